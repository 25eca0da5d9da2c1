"""Setting an assignment, and watching it being sat."""

from copy import copy
from datetime import datetime
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from examsim.accounts.middleware import SignedInRequest
from examsim.attempts._room import browsers
from examsim.classes import _papers, _recounts, _warnings, _windows, access, assigning, forms, tasks
from examsim.classes._building import draft, secrecy
from examsim.classes._exceptions.narrowing import Narrowing, narrowing_of
from examsim.classes._housekeeping import deleting
from examsim.classes._late_answers import late_cases
from examsim.classes._live import announcing, live_rows
from examsim.classes.models import Assignment, Section
from examsim.classes.views._announcing import MessageForm
from questions._bank.revisions import digest_of
from questions._forms.guards import atomic_post
from questions.models import Exam

_RISKY_FIELDS = ("closes_at", "minutes", "attempts_allowed", "counts", "release")


def new_assignment(request: SignedInRequest, pk: int) -> HttpResponse:
    """Choosing an exam fetches the notice of its questions that are not secret."""
    now, assignment = timezone.now(), Assignment(classroom=access.taught_class(request.user, pk))
    if request.htmx and request.method == "GET":
        form = forms.AssignmentForm(None, instance=assignment, user=request.user, now=now)
        form.initial.update(request.GET.dict())
        return render(request, "classes/paper/not_secret.html", {"form": form, **form._exposed})
    return _edit(request, assignment, [], now)


def edit_assignment(request: SignedInRequest, pk: int) -> HttpResponse:
    now, assignment = timezone.now(), access.taught_assignment(request.user, pk)
    if "delete" not in request.POST:
        # Of a copy, since the form changes its instance.
        found = tasks.tasks_of_assignment(copy(assignment), now=now) if request.POST else []
        return _edit(request, assignment, found, now)
    deleting.delete_assignment(assignment, now=now)
    messages.success(request, f"“{assignment}” has been deleted.")
    return redirect(assignment.classroom)


@atomic_post
def _edit(
    request: SignedInRequest, assignment: Assignment, found: list[tasks.Task], now: datetime
) -> HttpResponse:
    form = forms.AssignmentForm(
        request.POST or None, instance=assignment, user=request.user, now=now
    )
    windows = form.sections.cleaned() if form.is_valid() else []
    warnings = (
        _warnings.about_saving(assignment, windows, found, now=now) if form.is_valid() else []
    )
    # A warning is waved through only for the values that caused it.
    risks = digest_of([request.POST.get(name) for name in (*_RISKY_FIELDS, *form.sections.names)])
    if form.is_valid() and (not warnings or request.POST.get("confirmed") == risks):
        assigning.save_assignment(assignment, now=now, windows=windows)
        before = form.initial["counts"]
        _recounts.log_change(assignment, found, before=before, by=request.user, now=now)
        if assignment.is_draft:
            return redirect("paper", assignment.pk)
        messages.success(request, "Saved. It is on your students’ dashboards.")
        return redirect("live", assignment.pk)
    context = {
        "form": form,
        "assignment": assignment,
        "zone": timezone.get_current_timezone_name(),
        "warnings": warnings,
        "risks": risks,
        **({} if assignment.pk else form._exposed),
    }
    return render(request, "classes/assignment_form.html", context)


def live(request: SignedInRequest, pk: int) -> HttpResponse:
    """POST gives more time, or takes it back."""
    now, assignment = timezone.now(), access._staffed_assignment(request.user, pk)
    form = forms.GrantTimeForm(request.POST or None, assignment.classroom)
    narrowing = narrowing_of(request, assignment.classroom_id)
    if form.is_valid():
        _change_time(request, assignment, form.cleaned_data, narrowing.chosen, now)
        query = {"section": narrowing.chosen.pk} if narrowing.chosen else {}
        # The next student is likely to be given the same.
        if form.cleaned_data["minutes"] != form.fields["minutes"].initial:
            query["minutes"] = form.cleaned_data["minutes"]
        return redirect(reverse("live", args=[pk], query=query))
    context = _progress(assignment, narrowing, now)
    if request.htmx:
        return render(request, "classes/live/progress.html", context)
    if request.GET.get("minutes", "").isdecimal():
        form.initial["minutes"] = request.GET["minutes"]
    context |= {
        "form": form,
        "window": _windows.window_of_section(assignment, narrowing.chosen),
        "has_grants": any(row.task.granted_minutes for row in context["rows"]),
        "released": assignment.is_released(now),
        "may_edit": _editable(request, assignment).exists(),
        "exposed": draft.count_exposed(assignment, request.user, now=now),
        "message_form": MessageForm(),
        "sent": announcing.log_of(assignment),
    }
    return render(request, "classes/live/page.html", context)


@require_POST
def _live_changes(request: SignedInRequest, pk: int) -> HttpResponse:
    """It changes nothing, but the list of a page's rows is too long for an address."""
    now, assignment = timezone.now(), access._staffed_assignment(request.user, pk)
    context = _progress(assignment, narrowing_of(request, assignment.classroom_id), now)
    changes = live_rows.changes(context["rows"], request.POST.get("rows", "").split())
    return render(request, "classes/live/progress.html", context | changes._asdict())


def _progress(assignment: Assignment, narrowing: Narrowing, now: datetime) -> dict[str, Any]:
    found = narrowing.tasks(tasks.tasks_of_assignment(assignment, now=now))
    return {
        "assignment": assignment,
        "rows": live_rows.rows_of(found, narrowing),
        "size": len(found),
        "narrowing": narrowing,
        "working": sum(bool(task.open_attempt) for task in found),
        "done": sum(bool(task.attempts) and not task.open_attempt for task in found),
        "not_started": sum(not (task.attempts or task.is_excused) for task in found),
        "late": late_cases.waiting(assignment),
        "to_mark": sum(task.to_mark for task in found),
        "warnings": _warnings.about_settings(assignment) + _warnings.about_resits(found),
        "heard_since": now - browsers.SILENCE,
        "now": now,
    }


def _change_time(
    request: SignedInRequest,
    assignment: Assignment,
    asked: dict[str, Any],
    section: Section | None,
    now: datetime,
) -> None:
    if "take_back" in request.POST:
        member, minutes = asked["take_back"], None
        done, failure = "Took back the added time", "Nobody who is working has added time."
    else:
        member, minutes = asked["member"], asked["minutes"]
        done = f"Added {minutes} min"
        failure = "No time was added: it can only go to an attempt under way."
    if reached := assigning.grant_time(
        assignment, minutes, member=member, section=section, now=now
    ):
        whom = member.label if member else f"{reached} student{pluralize(reached)}"
        messages.success(request, f"{done} for {whom}.")
    else:
        messages.error(request, failure)


@require_POST
def release(request: SignedInRequest, pk: int) -> HttpResponse:
    now, assignment = timezone.now(), access.taught_assignment(request.user, pk)
    warnings = _warnings.about_releasing(assignment, tasks.tasks_of_assignment(assignment, now=now))
    running = secrecy.given_away_by_release(assignment, request.user, now=now)
    if (warnings or running.ids) and "confirmed" not in request.POST:
        context = {"assignment": assignment, "warnings": warnings, "running": running}
        return render(request, "classes/release.html", context)
    # First, so that they are not out for even a moment.
    left_out = running.ids if request.POST.get("confirmed") == "rest" else ()
    secrecy.leave_out_of_release(assignment, left_out, now=now)
    assigning.release_answers(assignment, now=now)
    messages.success(request, "Students who have finished can now see the answers.")
    for make_up in assignment.make_ups.filter(is_draft=False).order_by("pk"):
        if not make_up.is_released(now):
            messages.info(request, f"“{make_up}” is released apart, and is still held.")
    return redirect("live", pk)


def _editable(request: SignedInRequest, assignment: Assignment) -> QuerySet[Exam]:
    return Exam.objects.editable_by(request.user).filter(pk=assignment.exam_id)


@require_POST
def keep_exam(request: SignedInRequest, pk: int) -> HttpResponse:
    exam = get_object_or_404(_editable(request, access.taught_assignment(request.user, pk)))
    _papers.keep_for_assignments(exam)
    messages.success(request, "Students now meet this exam only in assignments.")
    return redirect("live", pk)
