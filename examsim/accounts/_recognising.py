"""Django's `request.user`, in one query and not two for a page that says whose it is."""

from typing import Any

from django.contrib import auth
from django.contrib.auth.middleware import AuthenticationMiddleware, get_user
from django.utils.crypto import constant_time_compare

from examsim.accounts.models import User
from examsim.accounts.sessions import UserBackend

_BACKEND = f"{UserBackend.__module__}.{UserBackend.__name__}"
# Any such number fits the database's integers.
_MOST_DIGITS = 18


class RecogniseUser(AuthenticationMiddleware):
    def process_request(self, request: Any) -> None:
        """At once, since every request asks for it many times, and a lazy one is slow to ask."""
        super().process_request(request)
        named = str(request.META.get("HTTP_X_PAGE_USER", ""))
        is_named = named.isdecimal() and len(named) <= _MOST_DIGITS
        request.user = _user_of(request, int(named)) if is_named else get_user(request)


def _user_of(request: Any, named: int) -> Any:
    """The name is only a guess at whom to read. Django decides whatever the session leaves open."""
    user = request.session._load_with_user(named)
    return user if user and _is_signed_in(user, request.session) else get_user(request)


def _is_signed_in(user: User, session: Any) -> bool:
    return (
        user.is_active
        and session.get(auth.SESSION_KEY) == str(user.pk)
        and session.get(auth.BACKEND_SESSION_KEY) == _BACKEND
        and constant_time_compare(
            session.get(auth.HASH_SESSION_KEY, ""), user.get_session_auth_hash()
        )
    )
