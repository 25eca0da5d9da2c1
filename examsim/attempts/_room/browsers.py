"""Which browsers have had an assignment's attempt open, and the code that admits a new one.

A browser is known by a cookie, which its tabs share and which outlasts a reload or a sign-in.
Only a change of browser is written down, so a student who keeps to one costs no query.
"""

import re
import secrets
import unicodedata
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare

from examsim.accounts import _cookies, throttle
from examsim.accounts.models import User
from examsim.attempts import lifecycle
from examsim.attempts.models import Attempt

_COOKIE = "exam_browser"
_MOST_REMEMBERED = 10
# An assignment's open room is heard from at least once a minute.
SILENCE = timedelta(seconds=90)


class NeedsCode(Exception):
    """With what to tell the student, if they gave one."""


def named_by(request: HttpRequest) -> str:
    cookie = request.COOKIES.get(_COOKIE, "")
    return cookie if re.fullmatch("[0-9a-f]{24}", cookie) else ""


def identify(request: HttpRequest) -> str:
    """Pass a new name on with `remember`."""
    return named_by(request) or secrets.token_hex(12)


def remember(response: HttpResponse, browser: str) -> HttpResponse:
    response.set_cookie(_COOKIE, browser, **_cookies.private_for(days=365))
    return response


def first(browser: str, now: datetime) -> list[list[Any]]:
    """For a new attempt's `browsers`."""
    return [[browser, now.timestamp()]] if browser else []


def is_admitted(attempt: Attempt, browser: str) -> bool:
    known = browser in dict(attempt.browsers)
    return known or not (attempt.assignment and attempt.assignment.access_code)


def is_news(attempt: Attempt, browser: str) -> bool:
    """Whether `hear` may have anything to do."""
    is_watched = attempt.assignment_id and attempt.is_open and (browser or attempt.browsers)
    return bool(is_watched) and not _is_latest(attempt, browser)


def hear(attempt: Attempt, browser: str, *, now: datetime) -> None:
    """A request from an open room. The attempt's lock must be held."""
    if not is_news(attempt, browser):
        return
    if not is_admitted(attempt, browser):
        raise NeedsCode
    _note(attempt, browser, now)


def admit(attempt: Attempt, browser: str, *, now: datetime) -> None:
    if not _is_latest(attempt, browser):
        with transaction.atomic():
            lifecycle.lock(attempt)
            _note(attempt, browser, now)


def _is_latest(attempt: Attempt, browser: str) -> bool:
    return bool(attempt.browsers) and attempt.browsers[-1][0] == browser


def _note(attempt: Attempt, browser: str, now: datetime) -> None:
    if not browser or _is_latest(attempt, browser):
        return
    others = [each for each in attempt.browsers if each[0] != browser]
    # Moving to another browser is one thing. Hearing from both by turns means that both are open.
    is_back = len(others) < len(attempt.browsers)
    if is_back and now.timestamp() - others[-1][1] < SILENCE.total_seconds():
        attempt.two_browsers_at = now
    attempt.browsers = [*others, *first(browser, now)][-_MOST_REMEMBERED:]
    attempt.save(update_fields=["browsers", "two_browsers_at"])


def check_code(assignment: Any, student: User, typed: str, *, now: datetime) -> None:
    """Neither case nor spaces count. A new code gives everyone their tries back."""
    if not (code := _fold(assignment.access_code)):
        return
    if not _fold(typed):
        raise NeedsCode("Enter the access code that your instructor gave out.")
    bucket = throttle._digest("access code", str(assignment.pk), str(student.pk), code)
    if not throttle.admit(bucket, now=now):
        minutes = throttle.WINDOW // timedelta(minutes=1)
        raise NeedsCode(f"Too many wrong codes. Wait {minutes} minutes, or tell your instructor.")
    if not constant_time_compare(_fold(typed), code):
        raise NeedsCode("That is not the access code.")
    throttle.forgive(bucket)


def _fold(code: str) -> str:
    return "".join(unicodedata.normalize("NFKC", code).casefold().split())
