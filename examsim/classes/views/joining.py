"""A student's side of a class."""

from copy import copy
from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from examsim.accounts.middleware import SignedInRequest
from examsim.accounts.views import INVITED, may_sign_up
from examsim.attempts import lifecycle
from examsim.attempts._room import browsers
from examsim.classes import _sql, access, assigning, forms, roster
from examsim.classes._housekeeping import leaving
from examsim.classes._people import assistant_roles
from examsim.classes.models import Classroom
from examsim.classes.views import _briefing


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    classroom = get_object_or_404(Classroom, join_code=code.lower())
    user = request.user
    context = {"classroom": classroom}
    if classroom.archived_at:
        return render(request, "classes/join_archived.html", context, status=HTTPStatus.GONE)
    if not user.is_authenticated:
        request.session[INVITED] = classroom.join_code
        return render(
            request, "classes/join.html", {**context, "may_sign_up": may_sign_up(request)}
        )
    if "decline" in request.POST:
        roster._withdraw_invitation(classroom, user.pk)
        return redirect("home")
    form = forms.JoinForm(request.POST if request.method == "POST" else None, instance=copy(user))
    if form.is_valid():
        try:
            roster.join(classroom, user)
        except assistant_roles.RoleConflict as reason:
            messages.error(request, str(reason))
            return redirect(classroom)
        form.save()
    elif not classroom.members.filter(student=user).exists():
        return render(request, "classes/join.html", {**context, "form": form})
    messages.success(request, f"You are in “{classroom}”. Its assignments appear here.")
    return redirect("home")


@require_POST
def leave(request: SignedInRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(request.user.memberships, classroom=pk)
    leaving.leave(member, now=timezone.now())
    messages.success(request, f"You have left “{member.classroom}”.")
    return redirect("classes")


def assignment_page(request: SignedInRequest, pk: int) -> HttpResponse:
    """What a student reads before starting. POST starts. An instructor is sent on."""
    now = timezone.now()
    assignment, member = _sql.assignment_and_member(pk, request.user)
    if assignment is None:
        raise Http404
    if member is None:
        return redirect("live", access._staffed_assignment(request.user, pk).pk)
    if assignment.is_draft:
        raise Http404
    if assignment.makes_up_id and not assignment.allowances.filter(member=member).exists():
        raise Http404
    browser, code_error = browsers.identify(request), ""
    if request.method == "POST":
        try:
            typed = request.POST.get("access_code", "")
            browsers.check_code(assignment, request.user, typed, now=now)
            attempt = assigning.start(
                member, assignment, now=now, browser=browser, clock=timezone.now
            )
            browsers.admit(attempt, browser, now=now)
            return browsers.remember(redirect(attempt), browser)
        except browsers.NeedsCode as reason:
            code_error = str(reason)
        except lifecycle.CannotStart as reason:
            messages.error(request, str(reason))
            # It may have been put off at the last moment, and a redirect would lose the code.
            if not typed:
                return redirect(assignment)
    page = _briefing.respond(request, assignment, member, code_error=code_error, now=now)
    # Named before the start, so that a double click is one browser.
    return browsers.remember(page, browser)
