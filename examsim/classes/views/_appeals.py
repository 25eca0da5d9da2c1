"""An assignment's appeals, and the page where one is read and ruled on."""

from datetime import datetime

from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET

from examsim.accounts.middleware import SignedInRequest
from examsim.attempts.cards import card_of, with_awards
from examsim.attempts.models import Appeal
from examsim.classes import access, regrading
from examsim.classes._appeals import docket, overriding
from examsim.classes._appeals.forms import AnswerForm
from examsim.classes._marking.piles import digest
from examsim.classes.models import Assignment, Member
from examsim.classes.views import _overrides, regrades

APPEALS_PER_PAGE = 50


@require_GET
def appeals(request: SignedInRequest, pk: int) -> HttpResponse:
    assignment = access._staffed_assignment(request.user, pk)
    page = Paginator(docket.appeals_on(assignment), APPEALS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    members = Member.by_student(assignment.classroom_id)
    context = {"assignment": assignment, "page": page, "members": members}
    return render(request, "classes/appeals/list.html", context)


def appeal_page(request: SignedInRequest, pk: int, appeal_id: int) -> HttpResponse:
    """A reply alone is sent at once. A ruling that changes a grade is previewed first."""
    now, user = timezone.now(), request.user
    assignment = access._staffed_assignment(user, pk)
    appeal = get_object_or_404(docket.appeals_on(assignment), pk=appeal_id)
    appeal.attempt, member = _overrides.sitting(assignment, appeal.attempt_id, now)
    item = appeal.attempt.items.get(position=appeal.position)
    state, may_rule = docket.state_of(appeal, item), access._teaches(user, assignment.classroom)
    form = AnswerForm(
        request.POST or None,
        item,
        may_rule=may_rule,
        may_edit=may_rule and regrades._may_edit(user, item.revision),
        initial={"reply": appeal.report.reply},
    )
    if _was_just_applied(request, appeal, state):
        return _onwards(assignment)
    if form.is_valid() and "change" not in request.POST:
        answer, shown = form.answer(), form.cleaned_data["opened"]
        try:
            if answer.act and "apply" not in request.POST:
                docket.check(appeal, item, shown)
                return _preview(request, answer.act, member, form, now)
            docket.give_answer(appeal, answer, shown=shown, by=user, now=now)
        except (docket.NotAsShown, overriding.CannotOverride, regrading.CannotRegrade) as reason:
            form.add_error(None, f"Nothing was changed. {reason}")
        except ObjectDoesNotExist:
            raise Http404 from None
        else:
            done = f" {answer.outcome.label}." if answer.act else ""
            messages.success(request, f"Replied to {member.label}.{done}")
            return _onwards(assignment)
    is_shown = form.non_field_errors() or not form.is_bound
    context = {
        "assignment": assignment,
        "appeal": appeal,
        "member": member,
        "item": item,
        "cards": with_awards([card_of(item)], appeal.attempt),
        "at_present": overriding.in_words(appeal.attempt, item),
        "marking_handle": digest(item.attempt_id, item.revision_id),
        "members": Member.by_student(assignment.classroom_id),
        "others": docket.waiting_like(appeal, assignment),
        "form": form,
        "opened": state if is_shown else form["opened"].value(),
        "may_rule": may_rule,
    }
    return render(request, "classes/appeals/appeal.html", context)


def _was_just_applied(request: SignedInRequest, appeal: Appeal, state: str) -> bool:
    """A regrade is no longer on offer once it is made, so its second click would be an error."""
    posted = request.POST
    reply = posted.get("reply", "").replace("\r\n", "\n").strip()
    is_same = appeal.outcome == Appeal.Outcome.REGRADED and reply == appeal.report.reply
    return is_same and "apply" in posted and posted.get("opened") != state


def _preview(
    request: SignedInRequest,
    act: overriding.Change | regrading.Proposal,
    member: Member,
    form: AnswerForm,
    now: datetime,
) -> HttpResponse:
    if isinstance(act, overriding.Change):
        return _overrides.preview(request, act, member, form, now)
    return regrades._preview(request, act, form, now, form.item.order)


def _onwards(assignment: Assignment) -> HttpResponse:
    return redirect("appeals", assignment.pk)
