"""Asking someone to assist in a class, their answer, and a student's attempt as staff read it."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from examsim.accounts.middleware import SignedInRequest
from examsim.accounts.models import User
from examsim.attempts import lifecycle
from examsim.attempts.cards import card_of
from examsim.classes import access
from examsim.classes._housekeeping import leaving
from examsim.classes._people import assistant_roles


class AssistantForm(forms.Form):
    username = forms.CharField(
        max_length=150, help_text="Any account. The invitation shows on their dashboard."
    )

    def clean_username(self) -> User:
        name = User.normalize_username(self.cleaned_data["username"])
        try:
            user = User.objects.get_by_natural_key(name)
        except User.DoesNotExist:
            raise ValidationError(f"Nobody has the username “{name}”.") from None
        if not user.is_active:
            raise ValidationError(f"The account “{name}” is switched off.")
        return user


def assistants(request: SignedInRequest, pk: int) -> HttpResponse:
    """POST invites one."""
    classroom = access.taught_class(request.user, pk)
    form = AssistantForm(request.POST or None)
    if form.is_valid():
        try:
            role = assistant_roles.invite(classroom, form.cleaned_data["username"])
        except assistant_roles.RoleConflict as reason:
            form.add_error("username", str(reason))
        else:
            state = "already assists" if role.accepted else "has been asked"
            messages.success(request, f"{role.user.username} {state}.")
            return redirect("assistants", pk)
    roles = classroom.assistants.select_related("user")
    context = {"classroom": classroom, "form": form, "roles": roles}
    return render(request, "classes/people/assistants.html", context)


@require_POST
def dismiss(request: SignedInRequest, pk: int, user_id: int) -> HttpResponse:
    assistant_roles.dismiss(access.taught_class(request.user, pk), user_id)
    messages.success(request, "Removed. Their marks and rulings stay.")
    return redirect("assistants", pk)


@require_POST
def answer_invitation(request: SignedInRequest, pk: int) -> HttpResponse:
    role = get_object_or_404(request.user.assisting, classroom=pk, classroom__deleted=False)
    if "accept" not in request.POST:
        assistant_roles.dismiss(role.classroom, request.user.pk)
        messages.success(request, f"You do not assist in “{role.classroom}”.")
        return redirect("home")
    try:
        assistant_roles.accept(role)
    except assistant_roles.RoleConflict as reason:
        messages.error(request, str(reason))
        return redirect("home")
    return redirect(role.classroom)


@require_GET
def attempt_page(request: SignedInRequest, pk: int, attempt_id: UUID) -> HttpResponse:
    """What the admin shows of an attempt, for those who have no way in there."""
    member = access._staffed_member(request.user, pk)
    attempt = get_object_or_404(leaving.attempts_in_class(member).kept(), pk=attempt_id)
    attempt = lifecycle.settle(attempt, now=timezone.now())
    context: dict[str, object] = {"member": member, "attempt": attempt}
    if attempt.is_open:
        context["answered"] = attempt.items.exclude(response="").count()
    else:
        context["cards"] = [card_of(item) for item in attempt.items.select_related("revision")]
    return render(request, "classes/attempt.html", context)
