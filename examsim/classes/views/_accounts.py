"""Students' accounts, from their class: new passwords, sign-in locks and invitations."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from examsim import spreadsheets
from examsim.accounts import throttle
from examsim.accounts.middleware import SignedInRequest
from examsim.classes import access, roster
from examsim.classes._people import student_accounts


@require_GET
def passwords(request: SignedInRequest, pk: int, download: bool = False) -> HttpResponse:
    classroom = access.taught_class(request.user, pk)
    lent = student_accounts.lent_passwords(classroom, request.user, now=timezone.now())
    if only := request.GET.get("student"):
        lent = [(student, password) for student, password in lent if str(student.pk) == only]
    if download:
        rows = [[student.username, password, student.get_full_name()] for student, password in lent]
        return spreadsheets.csv_download(
            f"{classroom} passwords", [["Username", "Password", "Name"], *rows]
        )
    context = {"classroom": classroom, "passwords": lent, "days": student_accounts.LISTED_FOR.days}
    return render(request, "classes/people/passwords.html", context)


@require_POST
def lift_lock(request: SignedInRequest, pk: int) -> HttpResponse:
    member = access._staffed_member(request.user, pk)
    if not member.left_at:
        throttle._lift(member.student, by=request.user, now=timezone.now())
        messages.success(request, f"{member.label} can try their password again now.")
    return redirect(member)


@require_POST
def withdraw_invitation(request: SignedInRequest, pk: int, student_id: int) -> HttpResponse:
    classroom = access.taught_class(request.user, pk)
    roster._withdraw_invitation(classroom, student_id)
    messages.success(request, "Withdrawn. If they may have copied the join link, replace it too.")
    return redirect(classroom)
