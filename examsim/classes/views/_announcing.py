from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from examsim.accounts.middleware import SignedInRequest
from examsim.classes import access
from examsim.classes._exceptions.narrowing import narrowing_of
from examsim.classes._live import announcing


class _Lines(forms.CharField):
    def to_python(self, value: str | None) -> str | None:
        """A browser counts a line break as one character, and sends two."""
        return super().to_python(value and value.replace("\r\n", "\n"))


class MessageForm(forms.Form):
    text = _Lines(
        label="Message",
        max_length=announcing.MAX_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        help_text="Numbers and letters may differ from student to student, so quote the words.",
    )
    stays = forms.BooleanField(label="Also show it to those who start later", required=False)


def new_message(request: SignedInRequest, pk: int) -> HttpResponse:
    """The form is on Live, and comes here by itself if it has a fault."""
    assignment = access._staffed_assignment(request.user, pk)
    form = MessageForm(request.POST or None)
    narrowing = narrowing_of(request, assignment.classroom_id)
    if form.is_valid() and "section" in request.GET and not narrowing.chosen:
        form.add_error(None, "It was not sent. That section has been deleted.")
    if form.is_valid():
        try:
            reached = announcing.announce(
                assignment,
                **form.cleaned_data,
                section=narrowing.chosen,
                by=request.user,
                now=timezone.now(),
            )
        except announcing.CannotAnnounce as reason:
            form.add_error(None, f"It was not sent. {reason}")
        else:
            sent = f"Sent to {reached} student{pluralize(reached)}. It shows within a minute."
            messages.success(request, sent if reached else "Students will see it as they start.")
            return redirect(reverse("live", args=[pk]) + narrowing.query)
    context = {"assignment": assignment, "form": form, "narrowing": narrowing}
    return render(request, "classes/live/message_form.html", context)


@require_POST
def take_down(request: SignedInRequest, pk: int) -> HttpResponse:
    assignment = access._staffed_assignment(request.user, pk)
    announcing.take_down(assignment, request.POST.get("message", ""))
    messages.success(request, "Those who start from now on will not see it.")
    return redirect("live", pk)
