from datetime import datetime
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone

from examsim.accounts.middleware import SignedInRequest
from examsim.accounts.models import User
from examsim.attempts.models import Ruling
from examsim.classes import _papers, access, forms, regrading
from examsim.classes._regrades import history, keys, rulings
from examsim.classes._regrades.forms import UndoForm
from examsim.classes.models import Assignment, Regrade
from questions._bank import display
from questions._content.records import OptionRecord, QuestionRecord
from questions._content.references import position_references
from questions.models import Exam, Revision

EFFECTS_LISTED = 200


def regrade_assignment(request: SignedInRequest, pk: int, revision_id: int) -> HttpResponse:
    assignment = access.taught_assignment(request.user, pk)
    revision = get_object_or_404(Revision, pk=revision_id)
    if revision.pk not in history.revisions_sat(assignment):
        # Another version may have been written since the exam was made private.
        may_read = revision.question and _papers.may_use(request.user, revision.question.exam)
        if not (may_read and regrading.items_in_scope(revision, assignment).exists()):
            raise Http404
    return _regrade(request, revision, assignment)


def regrade_everywhere(request: SignedInRequest, revision_id: int) -> HttpResponse:
    """For the exam's editors: every attempt at the question, in any class or none."""
    revision = get_object_or_404(Revision, pk=revision_id)
    if not _may_edit(request.user, revision):
        raise Http404
    return _regrade(request, revision, None)


def _may_edit(user: User, revision: Revision) -> bool:
    if not (user.is_instructor and revision.question):
        return False
    return Exam.objects.editable_by(user).filter(pk=revision.question.exam_id).exists()


def _regrade(
    request: SignedInRequest, revision: Revision, assignment: Assignment | None
) -> HttpResponse:
    """The first POST previews. Only the preview's own button applies."""
    now, may_edit = timezone.now(), _may_edit(request.user, revision)
    log = list(rulings.log_on(revision, assignment).select_related("by"))
    marking = rulings.in_force(rulings.not_undone(log), revision.pk, revision.key)
    form = forms.RegradeForm(
        _with_a_reason(request.POST) or None,
        revision,
        may_edit=may_edit,
        key=marking.key,
        initial={"key": list(request.GET.get("key", ""))},
    )
    if form.is_valid() and "change" not in request.POST:
        data = form.cleaned_data
        proposal = regrading.Proposal(
            revision,
            assignment,
            Ruling(data["ruling"]),
            form.key_ids,
            data["reason"],
            data.get("mend_bank", False),
        )
        try:
            if "apply" in request.POST:
                return _apply(request, proposal, now)
            return _preview(request, proposal, form, now)
        except regrading.CannotRegrade as reason:
            form.add_error(None, f"Nothing was changed. {reason}")
    context = {
        "assignment": assignment,
        "revision": revision,
        "marking": marking.describe(revision),
        "written_key": marking.key != revision.key and keys.in_words(revision, revision.key),
        "question": display.as_written(revision, marking.key, marking.also),
        "form": form,
        "may_edit": may_edit,
        "log": history.lines(log, assignment),
    }
    return render(request, "classes/regrades/page.html", context)


def _with_a_reason(posted: QueryDict) -> QueryDict:
    """A report's “Accept” sends only the answer."""
    accepted = [text for name, text in posted.items() if name.startswith("accept")]
    data = posted.copy()
    if accepted:
        data.setdefault("reason", f"“{accepted[0]}” is now accepted too.")
    return data


def _undo(request: SignedInRequest, pk: int) -> HttpResponse:
    """GET previews."""
    now, user = timezone.now(), request.user
    regrade = get_object_or_404(Regrade, pk=pk, undoes=None)
    assignment = regrade.assignment and access.taught_assignment(user, regrade.assignment.pk)
    if not (regrade.revision and (assignment or _may_edit(user, regrade.revision))):
        raise Http404
    form = UndoForm(request.POST or None)
    proposal = regrading.Proposal(
        regrade.revision,
        assignment,
        Ruling(regrade.ruling),
        reason=form.cleaned_data["reason"] if form.is_valid() else "",
        mend_bank=_may_edit(user, regrade.revision),
        undoes=regrade,
    )
    try:
        return (
            _apply(request, proposal, now)
            if form.is_valid()
            else _preview(request, proposal, form, now)
        )
    except regrading.CannotRegrade as reason:
        messages.warning(request, str(reason))
        return _back_from(proposal)


def _preview(
    request: SignedInRequest,
    proposal: regrading.Proposal,
    form: Any,
    now: datetime,
    order: str = "",
) -> HttpResponse:
    outcome, user = regrading.preview(proposal, now=now), request.user
    own = set(access.taught_classes(user).values_list("pk", flat=True))
    named = [
        effect
        for effect in outcome.effects
        if user.is_superuser or (effect.member and effect.member.classroom_id in own)
    ]
    named.sort(key=lambda effect: effect.member.sort_key if effect.member else ())
    named = sorted(named, key=lambda effect: not effect.changes_verdict)[:EFFECTS_LISTED]
    context = {
        "proposal": proposal,
        "form": form,
        "outcome": outcome,
        "before": outcome.before and outcome.before.describe(proposal.revision, order),
        "after": outcome.after and outcome.after.describe(proposal.revision, order),
        "position": _position_named(proposal.reason, proposal.revision),
        "named": named,
        "unnamed": len(outcome.effects) - len(named),
    }
    return render(request, "classes/regrades/preview.html", context)


def _position_named(reason: str, revision: Revision) -> str:
    """The first words of the reason that hold only for one order of the options."""
    if not (revision.option_count and revision.shuffle):
        return ""
    options = [OptionRecord(text) for text in revision.option_texts.values()]
    record = QuestionRecord(revision.content["stem"], options=options, explanation=reason)
    return next(position_references(record), "")


def _apply(request: SignedInRequest, proposal: regrading.Proposal, now: datetime) -> HttpResponse:
    outcome = regrading.apply(proposal, by=request.user, now=now)
    scores, verdicts = len(outcome.effects), outcome.verdicts_changed
    done = f"{scores} score{pluralize(scores)} and {verdicts} verdict{pluralize(verdicts)} changed."
    if outcome.mend and outcome.mend.changes_key:
        done += " The bank has the new key: check its rationales and explanation in the admin."
    messages.success(request, f"{'Undone' if proposal.undoes else 'Regraded'}: {done}")
    return _back_from(proposal)


def _back_from(proposal: regrading.Proposal) -> HttpResponse:
    if proposal.assignment:
        return redirect("assignment_report", proposal.assignment.pk)
    return redirect("admin:questions_question_change", proposal.revision.question_id)
