"""One student's exceptions at an assignment, and its make-ups."""

import random
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from examsim.accounts.middleware import SignedInRequest
from examsim.classes import _papers, access, tasks
from examsim.classes._exceptions import allowing, cautions, forms, make_ups, reopening
from examsim.classes._windows import Window
from examsim.classes.models import Assignment, Member
from examsim.classes.tasks import Task
from questions._bank.revisions import digest_of
from questions._forms.guards import atomic_post

_LOG_LENGTH = 200


@require_GET
def exceptions(request: SignedInRequest, pk: int) -> HttpResponse:
    now, assignment = timezone.now(), access.taught_assignment(request.user, pk)
    listed = Member.by_student(assignment.classroom_id)
    members = [member for member in listed.values() if not member.left_at]
    for member in members:
        if str(member.pk) == request.GET.get("student"):
            return redirect("exception", pk, member.pk)
    found = tasks.tasks_of_assignment(assignment, now=now)
    own = {window.section_id: window for window in assignment.section_windows.all()}
    sections = [] if assignment.makes_up_id else assignment.classroom.sections.all()
    context = {
        "assignment": assignment,
        "members": members,
        "listed": listed,
        "windows": [(each, Window.of(assignment).moved_by(own.get(each.pk))) for each in sections],
        "rows": [task for task in found if task.has_exception or task.absence == "Missed"],
        "make_ups": assignment.make_ups.order_by("pk"),
        "log": allowing.log_of(assignment)[:_LOG_LENGTH],
        "now": now,
    }
    return render(request, "classes/exceptions/overview.html", context)


def _task(request: SignedInRequest, pk: int, member_id: int) -> Task:
    assignment = access.taught_assignment(request.user, pk)
    members = Member.recorded.filter(classroom=assignment.classroom_id).select_related("student")
    return _as_it_stands(assignment, get_object_or_404(members, pk=member_id), timezone.now())


def _as_it_stands(assignment: Assignment, member: Member, now: datetime) -> Task:
    found = tasks.tasks_of_class(assignment.classroom, [assignment], members=[member], now=now)
    return found[member][0]


def _lock_and_reload(task: Task) -> Task:
    """So that what is warned of is what is changed."""
    allowing.lock(task.member, task.assignment)
    return _as_it_stands(task.assignment, task.member, task.now)


def _is_confirmed(request: SignedInRequest, warnings: list[str]) -> bool:
    return not warnings or request.POST.get("confirmed") == digest_of(warnings)


def _page(request: SignedInRequest, name: str, task: Task, **context: Any) -> HttpResponse:
    context |= {"task": task, "assignment": task.assignment, "now": task.now}
    context["risks"] = digest_of(context["warnings"])
    return render(request, f"classes/exceptions/{name}.html", context)


def exception(request: SignedInRequest, pk: int, member_id: int) -> HttpResponse:
    return _allow(request, _task(request, pk, member_id))


@atomic_post
def _allow(request: SignedInRequest, task: Task) -> HttpResponse:
    task = _lock_and_reload(task) if request.method == "POST" else task
    if not task.is_theirs:
        return _name(request, task)
    here = redirect("exception", task.assignment.pk, task.member.pk)
    if "name" in request.POST:
        return here
    form = forms.AllowanceForm(request.POST or None, task)
    warnings = cautions.about_allowing(task, form.changed_task) if form.is_valid() else []
    if form.is_valid() and _is_confirmed(request, warnings):
        reason = form.cleaned_data["reason"]
        if allowing.save_allowance(form.instance, reason=reason, by=request.user, now=task.now):
            messages.success(
                request, f"Saved. {task.member.label} sees it on the assignment’s page."
            )
        else:
            messages.info(request, "That is how it stands already.")
        return here
    return _page(
        request,
        "student",
        task,
        form=form,
        warnings=warnings,
        may_reopen=not reopening.obstacle(task),
        log=allowing.log_of(task.assignment, task.member),
        zone=timezone.get_current_timezone_name(),
    )


def _name(request: SignedInRequest, task: Task) -> HttpResponse:
    warnings = cautions.about_naming(task)
    if "name" in request.POST and _is_confirmed(request, warnings):
        make_ups.name_student(
            task.assignment, task.member, reason="", by=request.user, now=task.now
        )
        return redirect("exception", task.assignment.pk, task.member.pk)
    return _page(request, "name", task, warnings=warnings)


@require_POST
def withdraw(request: SignedInRequest, pk: int, member_id: int) -> HttpResponse:
    task = _task(request, pk, member_id)
    is_make_up = task.assignment.makes_up_id
    if is_make_up and not make_ups.withdraw(
        task.assignment, task.member, by=request.user, now=task.now
    ):
        messages.error(request, f"{task.member.label} has begun this make-up, so it stays theirs.")
    return redirect("exceptions", pk)


def reopen(request: SignedInRequest, pk: int, member_id: int) -> HttpResponse:
    return _reopen(request, _task(request, pk, member_id))


@atomic_post
def _reopen(request: SignedInRequest, task: Task) -> HttpResponse:
    task = _lock_and_reload(task) if request.method == "POST" else task
    back = redirect("exception", task.assignment.pk, task.member.pk)
    if obstacle := reopening.obstacle(task):
        messages.info(request, obstacle)
        return back
    attempt, warnings = task.attempts[-1], cautions.about_reopening(task)
    initial = {"minutes": reopening.minutes_to_offer(attempt)}
    form, state = (
        forms.ReopenForm(request.POST or None, initial=initial),
        reopening.state_of(attempt),
    )
    if form.is_bound and request.POST.get("state") != state:
        form.add_error(
            None, f"{task.member.label} has handed in since you opened this. Check it again."
        )
    if form.is_valid() and _is_confirmed(request, warnings):
        minutes, reason = form.cleaned_data["minutes"], form.cleaned_data["reason"]
        reopening.reopen(task, minutes, reason=reason, by=request.user, now=task.now)
        messages.success(
            request, f"Reopened. {task.member.label} can resume it from their dashboard."
        )
        return back
    return _page(
        request, "reopen", task, form=form, attempt=attempt, state=state, warnings=warnings
    )


def make_up(request: SignedInRequest, pk: int) -> HttpResponse:
    now, original = timezone.now(), access.taught_assignment(request.user, pk)
    if original.makes_up_id:
        return redirect("make_up", original.makes_up_id)
    if original.is_draft:
        return redirect("paper", pk)
    form, drawn = forms.MakeUpForm(request.POST or None, original, now=now), None
    if form.is_bound and not _papers.may_use(request.user, original.exam):
        form.add_error(None, "The exam is private, so only its editors can draw from it.")
    if form.is_valid():
        members = list(form.cleaned_data["students"])
        if form.cleaned_data["after"] == make_ups.latest_id(original):
            drawn = make_ups.draw(original, members, by=request.user, now=now, rng=random.Random())
        if done := _set_make_up(request, form, members, drawn):
            return done
    found = [
        each for each in tasks.tasks_of_assignment(original, now=now) if not each.member.left_at
    ]
    missed = [task for task in found if task.in_gradebook.absence == "Missed"]
    ticked = request.POST.getlist("students") if form.is_bound else request.GET.getlist("student")
    ticked = ticked if form.is_bound or ticked else [str(task.member.pk) for task in missed]
    first = [task for task in found if task in missed or str(task.member.pk) in ticked]
    context = {
        "assignment": original,
        "form": form,
        "first": first,
        "others": [task for task in found if task not in first],
        "ticked": ticked,
        "drawn": drawn,
        "after": make_ups.latest_id(original),
        "zone": timezone.get_current_timezone_name(),
    }
    return render(request, "classes/exceptions/make_up.html", context)


def _set_make_up(
    request: SignedInRequest,
    form: forms.MakeUpForm,
    members: list[Member],
    drawn: make_ups.Draw | None,
) -> HttpResponse | None:
    """Without a draw, another was set meanwhile. None leaves the form to say what is wrong."""
    original, after = form.original, form.cleaned_data["after"]
    if drawn:
        count = len(drawn.entries)
        if not count or (drawn.shortfalls and request.POST.get("shorter") != str(count)):
            return None
        with suppress(make_ups.SetMeanwhile):
            reason = form.cleaned_data["reason"]
            made = make_ups.set_make_up(
                original,
                members,
                drawn,
                form.window,
                after=after,
                reason=reason,
                by=request.user,
                now=form.now,
            )
            said = f"The make-up is set, with {count} unseen question{pluralize(count)}."
            code = " It has an access code of its own." if made.access_code else ""
            messages.success(request, f"{said} {drawn.likeness}{code}")
            return redirect("live", made.pk)
    newest = original.make_ups.filter(pk__gt=after).order_by("pk").last()
    if newest and {each.member for each in newest.allowances.all()} == set(members):
        messages.info(request, "They have that make-up already, so no second one was made.")
        return redirect("live", newest.pk)
    form.add_error(None, "The make-ups changed while you had this open. Check the list again.")
    return None
