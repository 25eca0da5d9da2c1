"""Passwords that an instructor hands out, and what an account may do while it has one.

Whoever set such a password can sign in with it, so it opens the student's classes and no more.
Private study from before a reset stays sealed until the student proves who they are.
"""

import secrets
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.hashers import check_password
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.crypto import salted_hmac

from examsim.accounts.models import User

# No letter that looks like another.
ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"

_SIGNING_IN = {"login", "logout", "password_change", "password_reset", "password_reset_confirm"}
_SIGNING_IN |= {"sso", "sso_callback"}
_CLASSWORK = {"assignment", "image", "private_study"}
_FROM_AN_LMS = {"lti_login", "lti_launch", "lti_pick", "lti_picker"}
_AN_ATTEMPT = {"room", "access_code", "sync", "result"}
_BEYOND_THE_CLASS = {"start_mock", "start_practice", "start_review", "join", "profile", "sso_link"}


def lend_password(user: User, *, seal: bool = False) -> str:
    """Without saving. It is worked out from a seed, so it can be shown again but is not stored."""
    earlier = user.sealed_by or (user.password if seal else "")
    is_reset, seed = user.pk is not None, secrets.token_hex(16)
    user.set_password(password := _password_from(seed))
    user.lent_seed, user.must_choose_password = (
        f"{seed}:{_derive_key('check', seed).hex()}",
        is_reset,
    )
    user.sealed_by = earlier
    return password


def lent_password(user: User) -> str | None:
    """None once they have chosen their own, or if the site's secret key has changed."""
    seed, _, check = user.lent_seed.partition(":")
    return _password_from(seed) if seed and check == _derive_key("check", seed).hex() else None


def _derive_key(purpose: str, seed: str) -> bytes:
    return salted_hmac(f"examsim lent password {purpose}", seed, algorithm="sha256").digest()


def _password_from(seed: str) -> str:
    letters = "".join(ALPHABET[byte % len(ALPHABET)] for byte in _derive_key("letters", seed)[:12])
    return f"{letters[:4]}-{letters[4:8]}-{letters[8:]}"


def unseal(user: User, earlier_password: str) -> bool:
    if not check_password(earlier_password, user.sealed_by):
        return False
    user.sealed_by = ""
    user.save(update_fields=["sealed_by"])
    return True


class KeepToClasswork:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: Any, view: Any, args: Any, kwargs: Any) -> HttpResponse | None:
        user, name = request.user, request.resolver_match.url_name
        if (
            not (user.is_authenticated and (user.lent_seed or user.sealed_by))
            or name in _SIGNING_IN
        ):
            return None
        if request.path.endswith(".js") or name in _FROM_AN_LMS:
            return None
        if user.must_choose_password:
            return redirect("password_change")
        if user.sealed_by:
            assigned = user.attempts.exclude(assignment=None)
            is_assigned = name in _AN_ATTEMPT and assigned.filter(pk=kwargs["attempt_id"]).exists()
            return None if is_assigned or name in _CLASSWORK else redirect("private_study")
        if name in _BEYOND_THE_CLASS:
            messages.info(request, "First choose a password that your instructor does not know.")
            return redirect("password_change")
        return None
