import random

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET, require_POST

from examsim.accounts.middleware import SignedInRequest
from examsim.attempts import lifecycle
from examsim.attempts._audience import open_exam
from examsim.progress._planner.calendar_file import calendar_of
from examsim.progress._planner.starting import start_today
from examsim.progress.overview import overview_of


@require_POST
def today(request: SignedInRequest, slug: str) -> HttpResponse:
    exam = open_exam(request.user, slug)
    overview = overview_of(request.user, exam, now=timezone.now())
    if overview.under_way:
        return redirect(overview.under_way)
    # A page that lay open overnight must not start a clock, or anything, that it did not name.
    if overview.step.url != request.path or overview.step.starts_clock != ("timed" in request.POST):
        messages.info(request, f"Today’s step has changed. {overview.step.reason}")
        return redirect(exam)
    try:
        return redirect(start_today(request.user, overview, rng=random.Random()))
    except lifecycle.CannotStart as reason:
        messages.error(request, str(reason))
        return redirect(exam)


@require_GET
def calendar(request: SignedInRequest, slug: str) -> HttpResponse:
    exam = open_exam(request.user, slug)
    overview = overview_of(request.user, exam, now=timezone.now())
    if overview.days_left is None:
        messages.error(request, "Give the date of your exam, and the plan can be downloaded.")
        return redirect(exam)
    url = request.build_absolute_uri(exam.get_absolute_url())
    return HttpResponse(
        calendar_of(request.user, overview, url=url),
        "text/calendar; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{exam.slug}-plan.ics")},
    )
