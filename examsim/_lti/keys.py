"""Signing with the site's key, and checking with a platform's.

joserfc is slow to import, so only the functions that need it do.
"""

import secrets
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.db.models import Q

from examsim._lti.asking import ask, json_of
from examsim._lti.models import Platform, SigningKey
from examsim._lti.vocabulary import Refusal, listing, mapping

if TYPE_CHECKING:
    from joserfc.jwk import RSAKey

_ALGORITHM = "RS256"
_SIGNED_FOR = timedelta(minutes=5)
_KEPT_FOR = timedelta(hours=1)
_BETWEEN_LAUNCHES_ASKING = timedelta(seconds=10)


def own_key() -> SigningKey:
    if found := SigningKey.objects.first():
        return found
    from joserfc.jwk import RSAKey

    key = RSAKey.generate_key(2048, {"alg": _ALGORITHM, "use": "sig"}, auto_kid=True)
    made = {"private_pem": key.as_pem(private=True).decode(), "public_jwk": key.as_dict(False)}
    return SigningKey.objects.get_or_create(pk=1, defaults=made)[0]


def sign(claims: dict[str, Any], *, now: datetime) -> str:
    from joserfc import jwt

    key = own_key()
    fresh = {"iat": now, "exp": now + _SIGNED_FOR, "jti": secrets.token_hex(16)}
    header = {"alg": _ALGORITHM, "kid": key.public_jwk["kid"]}
    return jwt.encode(header, claims | fresh, _read_key(key.private_pem))


@lru_cache(maxsize=1)
def _read_key(private_pem: str) -> "RSAKey":
    """Reading checks its primes, which takes far longer than signing."""
    from joserfc.jwk import RSAKey

    return RSAKey.import_key(private_pem)


def signed_claims(platform: Platform, token: str, *, now: datetime) -> dict[str, Any]:
    """Only the signature is checked here."""
    claims = _decode(token, platform.keys)
    if claims is None and _may_ask_for_keys(platform, now):
        try:
            fetch_keys(platform, now=now)
        except Refusal as reason:
            raise Refusal(f"The keys of {platform} could not be fetched: {reason}") from None
        claims = _decode(token, platform.keys)
    if claims is None:
        raise Refusal(
            f"The launch is not signed with a key that {platform} is known to have. Try again in a "
            "minute, and then ask this site’s administrator to check its public keyset URL."
        )
    return claims


def fetch_keys(platform: Platform, *, now: datetime) -> None:
    """If that fails, the earlier ones stay."""
    stored = Platform.objects.filter(pk=platform.pk)
    stored.update(keys_due_at=now + _KEPT_FOR)
    found = listing(mapping(json_of(ask("GET", platform.keys_url))).get("keys"))
    if not (keys := [key for key in found if mapping(key).get("kty") == "RSA"]):
        raise Refusal("Its public keyset URL gives no RSA key.")
    platform.keys = keys
    stored.update(keys=keys)


def _may_ask_for_keys(platform: Platform, now: datetime) -> bool:
    """One launch at a time, so that a silent platform cannot take every thread from the saves."""
    lately = Q(keys_asked_at__gt=now - _BETWEEN_LAUNCHES_ASKING)
    return bool(Platform.objects.filter(~lately, pk=platform.pk).update(keys_asked_at=now))


def _decode(token: str, keys: list[dict[str, Any]]) -> dict[str, Any] | None:
    from joserfc import jwt
    from joserfc.errors import JoseError
    from joserfc.jwk import RSAKey

    for key in keys:
        with suppress(JoseError, ValueError, TypeError):
            return mapping(jwt.decode(token, RSAKey.import_key(key), [_ALGORITHM]).claims)
    return None
