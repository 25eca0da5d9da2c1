"""An exam's own page, and a student's settings for it."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from examsim.accounts.middleware import SignedInRequest
from examsim.attempts import drawing
from examsim.attempts._audience import open_exam
from examsim.attempts.models import Attempt, Ending
from examsim.attempts.scores import needed_to_pass
from examsim.progress import standing
from examsim.progress.forms import ExamDateForm
from examsim.progress.models import Study
from examsim.progress.overview import overview_of
from questions._bank.pool import pool_of


@login_not_required
@require_safe
def exam_page(request: HttpRequest, slug: str) -> HttpResponse:
    exam = open_exam(request.user, slug)
    pool = pool_of(exam)
    mock = drawing.mock_format(exam, pool.longest_form)
    shares, quotas = pool.shares(), drawing.quotas(pool, mock.question_count)
    context = {
        "exam": exam,
        "mock": mock,
        "pass_mark": exam.pass_mark,
        "by_points": exam.partial_credit or pool.has_points,
        "bank_size": len(pool),
        "blueprint": [
            (pool.domain_name(pk), round(100 * shares[pk]), quota) for pk, quota in quotas.items()
        ],
    }
    if request.user.is_authenticated:
        context["overview"] = overview = overview_of(request.user, exam, now=timezone.now())
        context["extra_minutes"] = request.user.extra_minutes
        context["leads_with_today"] = bool(overview.standing.seen) or (
            overview.needs_diagnostic and not overview.open_mock
        )
        context |= _terms_of(overview.open_mock) if overview.open_mock else {}
    return render(request, "progress/exam.html", context)


def _terms_of(mock: Attempt) -> dict[str, Any]:
    """An open mock keeps those that it began with, whatever the profile or the exam now says."""
    allowed = (mock.deadline or mock.started_at) - mock.started_at
    minutes = round(allowed.total_seconds() / 60) - mock.extra_minutes
    needed = needed_to_pass(mock.question_count, mock.pass_mark)
    return {
        "mock": drawing.MockFormat(mock.question_count, minutes, needed, shortened=False),
        "extra_minutes": mock.extra_minutes,
        "pass_mark": mock.pass_mark,
    }


@require_POST
def set_exam_date(request: SignedInRequest, slug: str) -> HttpResponse:
    exam = open_exam(request.user, slug)
    form = ExamDateForm(request.POST)
    form.is_valid()
    given = form.cleaned_data
    if (day := given.get("exam_date")) and day < timezone.localdate():
        del given["exam_date"]
    if "exam_date" not in given:
        messages.error(request, "The exam date must be a date from today on.")
    if form.has_error("daily_minutes"):
        messages.error(request, "The minutes a day must be a whole number from 5 to 600.")
    # What is valid is kept, so that only the mistake has to be typed again.
    changes = {name: value for name, value in given.items() if value or name == "exam_date"}
    Study.objects.update_or_create(student=request.user, exam=exam, defaults=changes)
    if len(given) == len(form.fields):
        messages.success(
            request, f"Your plan has been saved{'' if day else ', with no exam date'}."
        )
    return redirect(exam)


def reset(request: SignedInRequest, slug: str) -> HttpResponse:
    exam, now = open_exam(request.user, slug), timezone.now()
    if request.method != "POST":
        overview = overview_of(request.user, exam, now=now)
        own = [a for a in overview.attempts if not a.assignment_id and a.ending != Ending.DISCARDED]
        context = {
            "exam": exam,
            "count": len(own),
            "exam_date": overview.study.exam_date,
            "running": [attempt for attempt in own if attempt.is_open and attempt.is_timed],
        }
        return render(request, "progress/reset.html", context)
    standing.reset(request.user, exam, now=now)
    messages.success(request, "Your study of this exam has been reset.")
    return redirect(exam)
