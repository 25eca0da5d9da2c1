"""Answers that arrived after the end, for an instructor to accept or decline."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone

from examsim.accounts.middleware import SignedInRequest
from examsim.classes import access
from examsim.classes._late_answers import late_cases
from examsim.classes._late_answers.forms import LateAnswersForm
from examsim.classes._regrades import remarking


def late_answers(request: SignedInRequest, pk: int) -> HttpResponse:
    """The page is the preview. POST rules on the students who are ticked."""
    now, assignment = timezone.now(), access._staffed_assignment(request.user, pk)
    remarking.finish_pending(now=now)
    form = LateAnswersForm(request.POST or None)
    if form.is_valid():
        accept, shown = form.cleaned_data["ruling"] == "accept", form.cleaned_data["students"]
        reason = form.cleaned_data["reason"]
        done = late_cases.decide(
            assignment, shown, accept=accept, reason=reason, by=request.user, now=now
        )
        if done:
            verb = "Accepted" if accept else "Declined"
            messages.success(
                request, f"{verb} the late answers of {done} student{pluralize(done)}."
            )
        if left := len(shown) - done:
            why = "were already ruled on, or have changed since you saw them"
            messages.warning(request, f"The answers of {left} student{pluralize(left)} {why}.")
        return redirect("late_answers", pk)
    context = {
        "assignment": assignment,
        "form": form,
        "cases": late_cases.preview(assignment, now=now),
        "log": late_cases.log_of(assignment),
    }
    return render(request, "classes/late_answers/page.html", context)
