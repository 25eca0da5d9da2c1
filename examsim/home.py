"""The home page: the exams for a visitor, and the dashboard for a student."""

from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from examsim import _raw_sql
from examsim._raw_sql import select
from examsim.accounts.models import AccountEvent, User
from examsim.attempts._audience import open_among
from examsim.attempts.drawing import mock_format
from examsim.classes._appeals import docket
from examsim.classes._marking import piles
from examsim.classes._people import assistant_roles
from examsim.classes.models import Assistant, Classroom, Member
from examsim.classes.tasks import tasks_of_student
from examsim.progress import overview
from questions._bank.pool import pool_of
from questions.models import Exam, ProblemReport

# How long a regrade, a reply to a report or a change to the account stays on the dashboard.
NEWS = timedelta(days=7)
_EXAMS = f"{select(Exam)} WHERE NOT hidden ORDER BY retired_on DESC NULLS FIRST, title"
_NEWS_OF_STUDENT = f"""
    SELECT
        (SELECT COUNT(*) FROM {ProblemReport._meta.db_table}
            WHERE student_id = %s AND resolved_at > %s),
        EXISTS (SELECT 1 FROM {AccountEvent._meta.db_table} WHERE user_id = %s AND at > %s),
        EXISTS (SELECT 1 FROM {Member._meta.db_table} WHERE student_id = %s),
        EXISTS (SELECT 1 FROM {Assistant._meta.db_table} WHERE user_id = %s)
            OR EXISTS (SELECT 1 FROM {Classroom.invited.through._meta.db_table} WHERE user_id = %s)
"""


@login_not_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    user, exams = request.user, _raw_sql.load(Exam, _EXAMS, [])
    context = _dashboard(user, exams, timezone.now()) if user.is_authenticated else {}
    begun = [each.exam.pk for each in context.get("overviews", ())]
    others = open_among((exam for exam in exams if exam.pk not in begun), user)
    context["exams"] = [(exam, mock_format(exam, pool_of(exam).longest_form)) for exam in others]
    return render(request, "home.html", context)


def _news(student: User, since: datetime) -> tuple[int, bool, bool, bool]:
    """How many replies there are, and whether to look for account events, classes and ties."""
    moment = _raw_sql.moment(since)
    [row] = _raw_sql.fetch(
        _NEWS_OF_STUDENT, [student.pk, moment, student.pk, moment, *[student.pk] * 3]
    )
    return row[0], bool(row[1]), bool(row[2]), bool(row[3])


def _dashboard(student: User, exams: list[Exam], now: datetime) -> dict[str, Any]:
    since = now - NEWS
    attempts = overview.all_attempts(student, now=now, exams=exams)
    regraded = [
        attempt
        for attempt in attempts
        if attempt.is_timed
        and not attempt.is_open
        and attempt.corrections
        and not attempt.hides_score
        if datetime.fromisoformat(attempt.corrections[-1]["at"]) > since
    ]
    replies, has_events, has_joined, has_ties = _news(student, since)
    ties = assistant_roles.for_dashboard(student) if has_ties else assistant_roles.no_ties()
    is_on_staff = student.runs_classes or ties["assisting"]
    taught = list(student.taught_classes.all()) if student.runs_classes else []
    overviews = overview.overviews(student, attempts, now=now)
    # Today's step already offers these. Only a running clock is worth saying twice.
    offered = [each.under_way for each in overviews if each.standing.bank_size]
    unfinished = [a for a in attempts if a.is_open and (a.is_timed or a not in offered)]
    return {
        "open_attempts": sorted(unfinished, key=lambda a: not a.is_timed),
        "regraded": regraded,
        "replies": replies,
        "account_events": student.events.filter(at__gt=since).exclude(action="made")[:3]
        if has_events
        else [],
        "to_mark": piles.waiting_for(student, now=now) if is_on_staff else [],
        "appeals": docket.waiting_for(student) if is_on_staff else [],
        "taught": taught,
        # Whoever runs the site to study alone is its administrator.
        "teaches": student.runs_classes and (bool(taught) or not student.is_superuser),
        "ties": ties,
        "tasks": tasks_of_student(student, attempts, now=now) if has_joined else [],
        "overviews": overviews,
        "starts_clock": any(each.step.starts_clock for each in overviews),
    }
