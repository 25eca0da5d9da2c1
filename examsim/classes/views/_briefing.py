"""The page that a student reads, and waits on, before starting. See static/classes/waiting.js."""

import hashlib
from dataclasses import replace
from datetime import datetime
from http import HTTPStatus

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from examsim.accounts.middleware import SignedInRequest
from examsim.attempts._room import static_files
from examsim.attempts.saving import milliseconds
from examsim.classes import _papers, _windows, tasks
from examsim.classes._exceptions import allowing
from examsim.classes.models import Assignment, Member

_SHOWN = (
    *("title", "instructions", "question_count", "minutes", "pass_mark", "partial_credit"),
    *("counts", "release", "answers_at", "holds_scores"),
)


def respond(
    request: SignedInRequest,
    assignment: Assignment,
    member: Member,
    *,
    code_error: str = "",
    now: datetime,
) -> HttpResponse:
    """An open page names the edition that it shows, and gets no content while that is current."""
    task = tasks.Task(assignment, member, [], now, _windows.terms_of(assignment, member))
    if request.htmx and request.GET.get("edition") == _edition(task):
        return _add_server_time(HttpResponse(status=HTTPStatus.NO_CONTENT))
    # Regrades and make-ups matter here only to one who has sat it.
    if request.user.attempts.filter(assignment=assignment).exists():
        own = tasks.tasks_of_class(assignment.classroom, [assignment], members=[member], now=now)
        task = own[member][0]
    demands = _papers.demands_of(assignment)
    opening = replace(task, now=max(now, task.window.opens_at))
    context = {
        "task": task,
        "assignment": assignment,
        "demands": demands,
        "code_error": code_error,
        "typed_code": "" if code_error else request.POST.get("access_code", "")[:100],
        "log": assignment.has_exceptions
        and allowing.log_of(assignment, member).filter(assignment__is_draft=False),
        "may_start": not (task.open_attempt or opening.obstacle),
        "edition": _edition(task),
        "opens_at": milliseconds(task.window.opens_at),
        "server_time": milliseconds(timezone.now()),
        "room_files": static_files.addresses(demands.controls),
    }
    return _add_server_time(render(request, "classes/briefing.html", context))


def _edition(task: tasks.Task) -> str:
    """Changes with what the page says, but not at the opening, which the page sees to itself."""
    assignment = task.assignment
    facts = (
        [getattr(assignment, name) for name in _SHOWN],
        (bool(assignment.access_code), assignment.classroom.archived_at),
        (task.window, task.has_closed, task.is_excused, task.attempts_allowed, task.extra_minutes),
        task.is_cut_short and task.minutes_available,
    )
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def _add_server_time(response: HttpResponse) -> HttpResponse:
    response["X-Server-Time"] = milliseconds(timezone.now())
    return response
