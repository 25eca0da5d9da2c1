"""Typing in one student's script."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from examsim._printing import entering, previewing, versions
from examsim._printing.forms import ScriptForm
from examsim._printing.models import Transcription
from examsim._printing.scripts import candidates, state_of, stored_scripts
from examsim._printing.versions import LETTERS, Edition, Refused
from examsim._printing.views.pages import version_asked
from examsim.accounts.middleware import SignedInRequest
from examsim.classes import access
from examsim.classes.models import Member


def type_in(request: SignedInRequest, pk: int, member_id: int) -> HttpResponse:
    assignment = access._staffed_assignment(request.user, pk)
    members = {member.pk: member for member in candidates(assignment, now=timezone.now())}
    if not (member := members.get(member_id)):
        raise Http404
    edition = versions.edition_of(assignment)
    if not (edition.paper_id and edition.length):
        return redirect("paper_answers", pk)
    stored = stored_scripts(assignment, [member.student_id]).get(member.student_id)
    letter = version_asked(request, stored.version if stored else "A")
    is_saving = request.method == "POST" and "remove" not in request.POST
    form = ScriptForm(request.POST if is_saving else None, edition, letter, stored)
    context: dict[str, Any] = {"opened": f"{edition.code}.{state_of(stored)}"}
    try:
        if "remove" in request.POST:
            return _remove(request, edition, member)
        if form.is_valid():
            if not (change := _save(request, edition, member, form)):
                return redirect(f"{reverse('paper_answers', args=[pk])}?version={letter}")
            context |= {"change": change, "confirmed": state_of(change.script)}
            context["was_changed"] = request.POST.get("opened") != context["opened"]
        elif is_saving:
            context["opened"] = request.POST.get("opened", "")
    except Refused as refusal:
        context["refusal"] = refusal
    log = Transcription.objects.filter(assignment=assignment, member=member)
    context |= {
        "assignment": assignment,
        "edition": edition,
        "member": member,
        "letters": LETTERS,
        "version": letter,
        "form": form,
        "stored": stored,
        "log": log.select_related("by").order_by("-pk"),
    }
    return render(request, "printing/script.html", context)


def _save(
    request: SignedInRequest, edition: Edition, member: Member, form: ScriptForm
) -> previewing.Change | None:
    """Returns the change instead of making it, if it has to be seen first."""
    now, scripts = timezone.now(), {member: form.script}
    code, _, shown = request.POST.get("opened", "").partition(".")
    if code != edition.code:
        raise Refused(f"The paper is now {edition.code}. Check that the script has that code.")
    (change,) = previewing.preview(edition, scripts, now=now)
    is_confirmed = request.POST.get("confirmed") == state_of(change.script)
    if change.needs_a_look and not is_confirmed:
        return change
    if entering.enter(edition, scripts, shown={member: shown}, by=request.user, now=now):
        return previewing.preview(edition, scripts, now=now)[0]
    score = change.attempt.score
    result = "awaiting marks" if score.awaiting else score.summary
    messages.success(request, f"Saved for {member.label}: {result}.")
    return None


def _remove(request: SignedInRequest, edition: Edition, member: Member) -> HttpResponse:
    shown = request.POST.get("opened", "").partition(".")[2]
    entering.remove(edition, member, shown=shown, by=request.user, now=timezone.now())
    messages.success(request, f"{member.label} now has no answers on paper.")
    return redirect("paper_answers", edition.assignment.pk)
