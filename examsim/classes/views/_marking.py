"""Marking written answers, a question at a time."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET

from examsim.accounts.middleware import SignedInRequest
from examsim.attempts.models import AttemptItem
from examsim.classes import access
from examsim.classes._marking import awarding, comments, piles
from examsim.classes._marking.forms import MarksForm
from examsim.classes.models import Assignment
from questions._bank import display
from questions._content.points import spell_weight


@require_GET
def marking(request: SignedInRequest, pk: int) -> HttpResponse:
    assignment = access._staffed_assignment(request.user, pk)
    found = piles.piles_of(assignment, request.user, now=timezone.now())
    context = {
        "assignment": assignment,
        "piles": found,
        "first_waiting": next((pile for pile in found if pile.waiting), None),
    }
    return render(request, "classes/marking/page.html", context)


def mark_answer(request: SignedInRequest, pk: int, handle: str) -> HttpResponse:
    now, assignment = timezone.now(), access._staffed_assignment(request.user, pk)
    found = piles.piles_of(assignment, request.user, now=now)
    pile, slip = _find(found, handle)
    item = get_object_or_404(AttemptItem, pk=slip.item_id)
    if request.method != "POST":
        return _page(request, assignment, pile, slip, item)
    form = MarksForm(request.POST, weight=item.weight)
    if not form.is_valid():
        # The form keeps what it was opened on, so a change meanwhile is still noticed.
        return _page(request, assignment, pile, slip, item, form=form, opened=_opened(request))
    try:
        comment = form.cleaned_data["comment"]
        awarding.give_marks(
            item, form.awarded, comment, shown=_opened(request), by=request.user, now=now
        )
    except awarding.NotAsShown as change:
        return _page(request, assignment, pile, slip, item, form=form, clash=str(change))
    except ObjectDoesNotExist:
        raise Http404 from None
    number = len(pile.around(slip)[0]) + 1
    messages.success(request, f"Gave answer {number} {spell_weight(form.awarded)}.")
    if following := pile.next_to_mark(slip):
        return redirect("mark_answer", pk, following.handle)
    return redirect("marking", pk)


def _opened(request: SignedInRequest) -> str:
    return request.POST.get("opened", "")


def _find(found: list[piles.Pile], handle: str) -> tuple[piles.Pile, piles.Slip]:
    for pile in found:
        if slip := pile.find(handle):
            return pile, slip
    raise Http404


def _page(
    request: SignedInRequest,
    assignment: Assignment,
    pile: piles.Pile,
    slip: piles.Slip,
    item: AttemptItem,
    **posted: Any,
) -> HttpResponse:
    awards = awarding.awards_of(item)
    standing = awards[-1] if awards and item.awarded is not None else None
    initial = {"marks": standing.marks, "comment": standing.comment} if standing else {}
    before, after = pile.around(slip)
    keyed, others = comments.reusable(assignment, item.revision_id)
    context = {
        "assignment": assignment,
        "pile": pile,
        "slip": slip,
        "item": item,
        "question": display.as_written(pile.revision),
        "number": len(before) + 1,
        "previous": before[-1] if before else None,
        "next": after[0] if after else None,
        "standing": standing,
        "earlier": [award for award in reversed(awards) if award != standing],
        "keyed_comments": keyed,
        "other_comments": others,
        "form": MarksForm(None, weight=item.weight, initial=initial),
        "opened": awarding.state_of(item, awards),
    }
    return render(request, "classes/marking/answer.html", context | posted)
