"""Limit password guesses for each account, never for an address: a school may share one.

Each place has an allowance of its own for the account, so that a stranger's guesses elsewhere
cannot lock the owner out. A place is a browser that has signed in to it before, or else an address.
"""

import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta
from ipaddress import ip_address, ip_network

from django.conf import settings
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from examsim import _raw_sql
from examsim.accounts import _cookies
from examsim.accounts._usernames import fold
from examsim.accounts.models import AccountEvent, SignInTry, User

TRIES = 10
WINDOW = timedelta(minutes=10)
# From all addresses together, against one who has many.
_TRIES_FROM_ANYWHERE = 300
_COOKIE = "known_browser"
# Written out, since a whole year group signs in, or gives an access code, at once.
_TABLE = SignInTry._meta.db_table
_INSERT_TRY = f"INSERT INTO {_TABLE} (bucket, account, at) VALUES (%s, %s, %s) RETURNING id"
_COUNT_TRIES = f"""
    SELECT (SELECT COUNT(*) FROM {_TABLE} WHERE bucket = %s),
        (SELECT COUNT(*) FROM {_TABLE} WHERE account = %s)
"""


def _digest(*parts: str) -> str:
    return salted_hmac(__name__, "\n".join(parts), algorithm="sha256").hexdigest()


def _known_browser(request: HttpRequest, username: str) -> str:
    return request.get_signed_cookie(_COOKIE, default="", salt=username.casefold()) or ""


def _network(request: HttpRequest) -> str:
    peer = request.META.get("REMOTE_ADDR", "")
    # Only the last entry is the proxy's own word.
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
    try:
        is_proxy = settings.SECURE_PROXY_SSL_HEADER or ip_address(peer).is_loopback
        address = ip_address(forwarded if is_proxy and forwarded else peer)
    except ValueError:
        return ""
    address = getattr(address, "ipv4_mapped", None) or address
    # One household has a whole /64.
    return str(ip_network((address, 32 if address.version == 4 else 64), strict=False))


def bucket_for(request: HttpRequest, username: str) -> str:
    return _digest(fold(username), _known_browser(request, username) or _network(request))


def admit(bucket: str, *, now: datetime, account: str = "", most: int | None = None) -> bool:
    """Counts the try before the password is checked, so that parallel guesses gain nothing."""
    _raw_sql.execute(f"DELETE FROM {_TABLE} WHERE at <= %s", [_raw_sql.moment(now - WINDOW)])
    [(this_try,)] = _raw_sql.fetch(_INSERT_TRY, [bucket, account, _raw_sql.moment(now)])
    [(from_here, from_anywhere)] = _raw_sql.fetch(_COUNT_TRIES, [bucket, account if most else None])
    if from_here <= TRIES and from_anywhere <= (most or 0):
        return True
    SignInTry.objects.filter(pk=this_try).delete()
    return False


def _admit_guess(request: HttpRequest, username: str, *, now: datetime) -> bool:
    most = None if _known_browser(request, username) else _TRIES_FROM_ANYWHERE
    return admit(bucket_for(request, username), now=now, account=_digest(fold(username)), most=most)


def _find_locked_out(users: Iterable[User], *, now: datetime) -> list[User]:
    """Those who have used up their tries in some place, or in all places together."""
    tries = SignInTry.objects.filter(at__gt=now - WINDOW).order_by()
    accounts = {
        row["account"]
        for group, most in (("bucket", TRIES), ("account", _TRIES_FROM_ANYWHERE))
        for row in tries.values(*{"account", group}).annotate(n=Count("pk")).filter(n__gte=most)
    }
    return [user for user in users if accounts and _digest(fold(user.username)) in accounts]


def forgive(bucket: str) -> None:
    _raw_sql.execute(f"DELETE FROM {_TABLE} WHERE bucket = %s", [bucket])


def unlock(username: str) -> None:
    """In every place."""
    SignInTry.objects.filter(account=_digest(fold(username))).delete()


def _lift(user: User, *, by: User, now: datetime) -> None:
    if _find_locked_out([user], now=now):
        unlock(user.username)
        AccountEvent.of(user, AccountEvent.Action.UNLOCKED, by=by, now=now).save()


def remember_browser(response: HttpResponse, username: str) -> None:
    response.set_signed_cookie(
        _COOKIE,
        secrets.token_urlsafe(16),
        salt=username.casefold(),
        **_cookies.private_for(days=365),
    )
