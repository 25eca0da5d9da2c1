"""The exchange with the provider. Import this only once a sign-in has begun."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from authlib.integrations.base_client import OAuthError
from authlib.integrations.base_client.errors import InvalidIDTokenError
from authlib.integrations.django_client import DjangoIntegration, DjangoOAuth2App
from authlib.integrations.requests_client import OAuth2Session
from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from examsim import arrival
from examsim._outbound import bounded
from examsim._outbound.addresses import is_protected
from examsim.accounts._oidc import failures, issuers

LEEWAY_SECONDS = 120
# So that a key which the provider has withdrawn is not trusted for long.
_KEPT_SECONDS = 3600
_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")
_REFUSALS = ("access_denied", "consent_required", "interaction_required", "login_required")

_states = DjangoIntegration("sso")


class _Session(OAuth2Session):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        bounded.bound(self)


class _Client(DjangoOAuth2App):
    client_cls = _Session
    unreachable_at = datetime.min.replace(tzinfo=UTC)


@lru_cache(maxsize=1)
def _client(issuer: str, client_id: str, client_secret: str, period: float) -> _Client:
    return _Client(
        _states,
        client_id=client_id,
        client_secret=client_secret,
        server_metadata_url=issuer + issuers.DISCOVERY,
        client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256"},
        user_agent="examsim",
    )


@contextmanager
def _open_client(request: HttpRequest) -> Iterator[_Client]:
    """Whatever goes wrong inside comes out as a `Failure`."""
    period = time.monotonic() // _KEPT_SECONDS
    client = _client(
        settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET, period
    )
    # Or a whole class would wait out one timeout after another.
    if arrival.time_of(request) < client.unreachable_at:
        raise failures.Silent("It did not answer those who were ahead in the queue.")
    try:
        _discover(client)
        yield client
    except bounded.Unreachable as error:
        client.unreachable_at = timezone.now()
        raise failures.Silent(str(error)) from error
    except InvalidIDTokenError as error:
        raise failures.Untrusted(f"The ID token has {error}") from error
    # Authlib takes a reply's shape on trust, so a malformed one can raise anything.
    except Exception as error:
        if isinstance(error, OAuthError) and error.error == "invalid_grant":
            raise failures.Stale(str(error)) from error
        _client.cache_clear()
        raise failures.Broken(f"{type(error).__name__}: {error}") from error


def _discover(client: _Client) -> None:
    metadata = client.load_server_metadata()
    for name in _ENDPOINTS:
        if not is_protected(metadata.get(name) or ""):
            raise ValueError(f"Its {name} is missing, or is not HTTPS.")
    methods = metadata.get("token_endpoint_auth_methods_supported") or ()
    if "client_secret_post" in methods and "client_secret_basic" not in methods:
        client.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"


def begin(request: HttpRequest, callback: str, *, afresh: bool, errand: dict[str, Any]) -> str:
    """Where to send the browser. With `afresh`, the provider is to ask who is there."""
    hints: dict[str, Any] = {"prompt": "login", "max_age": "0"} if afresh else {}
    if settings.OIDC_ISSUER == issuers.GOOGLE:
        # It cannot be made to ask for a password.
        hints = {"prompt": "select_account"} if afresh else {}
        if domains := settings.OIDC_DOMAINS:
            hints["hd"] = domains[0] if len(domains) == 1 else "*"
    with _open_client(request) as client:
        begun = client.create_authorization_url(callback, **hints)
    url: str = begun.pop("url")
    client.save_authorize_data(request, redirect_uri=callback, errand=errand, **begun)
    return url


def take_begun(request: HttpRequest) -> dict[str, Any]:
    """What `begin` kept in the session, which is given only once."""
    state = request.GET.get("state", "")
    begun: dict[str, Any] | None = _states.get_state_data(request.session, state)
    if not begun:
        # Some providers leave the state out of a refusal.
        raise failures.Refused if request.GET.get("error") in _REFUSALS else failures.Stale
    _states.clear_state_data(request.session, state)
    # At once: Django would not save it along with a 502.
    request.session.save()
    return begun


def fetch_claims(request: HttpRequest, begun: dict[str, Any]) -> dict[str, Any]:
    error, code = request.GET.get("error"), request.GET.get("code")
    if error or not code:
        failure = failures.Refused if error in _REFUSALS else failures.Broken
        raise failure(f"{error or 'No code was sent'} {request.GET.get('error_description', '')}")
    with _open_client(request) as client:
        token = client.fetch_access_token(
            begun["redirect_uri"], code=code, code_verifier=begun["code_verifier"]
        )
        claims = _verify(client, token, begun["nonce"])
        if _needs_userinfo(claims) and client.server_metadata.get("userinfo_endpoint"):
            more = client.userinfo(token={**token, "userinfo": claims})
            # An address, and the word that it is verified, must come together.
            address = {name: more.get(name) for name in ("email", "email_verified")}
            claims = {**more, **claims, **(address if more.get("email") else {})}
    return claims


def _verify(client: _Client, token: dict[str, Any], nonce: str) -> dict[str, Any]:
    names = [client.server_metadata["issuer"]]
    if settings.OIDC_ISSUER == issuers.GOOGLE:
        names.append(issuers.GOOGLE.removeprefix("https://"))
    checks: Any = {"claims_options": {"iss": {"values": names}}, "leeway": LEEWAY_SECONDS}
    try:
        claims = client.parse_id_token(token, nonce, **checks)
    except InvalidIDTokenError:
        # Authlib notices new keys only if tokens name theirs, and only once a minute.
        client.fetch_jwk_set(force=True)
        claims = client.parse_id_token(token, nonce, **checks)
    if claims is None:
        raise ValueError("It sent no ID token.")
    return dict(claims)


def _needs_userinfo(claims: dict[str, Any]) -> bool:
    if settings.OIDC_ISSUER == issuers.GOOGLE or issuers.entra_tenant(settings.OIDC_ISSUER):
        return False
    return not ({"email", "email_verified"} <= claims.keys() and claims.get("name"))
