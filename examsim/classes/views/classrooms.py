"""An instructor's classes and their rosters."""

from copy import copy
from datetime import datetime

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Q, Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator
from django.views.decorators.http import require_GET, require_POST

from examsim import spreadsheets
from examsim._links import origin_of
from examsim.accounts import throttle
from examsim.accounts._usernames import fold
from examsim.accounts.middleware import SignedInRequest
from examsim.attempts import lifecycle
from examsim.attempts.models import Attempt
from examsim.classes import access, assigning, forms, results, roster, tasks
from examsim.classes._appeals import docket
from examsim.classes._exceptions.narrowing import narrowing_of
from examsim.classes._housekeeping import deleting, leaving
from examsim.classes._lists.planning import may_create_accounts
from examsim.classes._people import assistant_roles, student_accounts
from examsim.classes._reports import class_grades
from examsim.classes.models import Classroom, Member
from examsim.classes.views import _lists
from examsim.progress.overview import overview_of
from questions._forms.guards import atomic_post

STUDENTS_PER_PAGE = 50


def classes(request: SignedInRequest) -> HttpResponse:
    user = request.user
    if request.method == "POST" and not user.is_instructor:
        raise PermissionDenied
    form = forms.NewClassForm(request.POST or None)
    if form.is_valid():
        return redirect(roster.create_class(form.cleaned_data["name"], user))
    present = Q(members__left_at=None)
    taught = access.taught_classes(user).annotate(size=Count("members", filter=present))
    taught = taught.order_by("name")
    context = {
        "form": form,
        "taught": [classroom for classroom in taught if not classroom.archived_at],
        "archived": [classroom for classroom in taught if classroom.archived_at],
        "roles": user.assisting.filter(accepted=True, classroom__deleted=False).select_related(
            "classroom"
        ),
        "memberships": user.memberships.select_related("classroom"),
    }
    return render(request, "classes/classes.html", context)


@require_GET
def classroom_page(request: SignedInRequest, pk: int) -> HttpResponse:
    now, classroom = timezone.now(), access._staffed_class(request.user, pk)
    lifecycle.settle_all(Attempt.objects.filter(assignment__classroom=classroom), now=now)
    narrowing = narrowing_of(request, pk)
    members = narrowing.members(Member.by_student(pk).values())
    on_roster = Q(attempts__student__in=[member.student_id for member in members])
    ended = Q(attempts__ended_at__isnull=False)
    handed_in = Count("attempts__student", filter=on_roster & ended, distinct=True)
    to_mark = Sum("attempts__awaiting", filter=on_roster & ended)
    counted = classroom.assignments.annotate(
        done=handed_in, to_mark=to_mark, appeals=docket.waiting_count()
    )
    assignments = list(counted.filter(is_draft=False).order_by("opens_at", "pk"))
    columns = [assignment for assignment in assignments if not assignment.makes_up_id]
    headings = class_grades.distinct_headings([Truncator(each.title).chars(40) for each in columns])
    page = Paginator(members, STUDENTS_PER_PAGE).get_page(request.GET.get("page"))
    origin = origin_of(request)
    context = {
        "classroom": classroom,
        "join_link": origin + classroom.get_join_url(),
        "assignments": assignments,
        "drafts": classroom.assignments.filter(is_draft=True),
        "columns": list(zip(columns, headings, strict=True)),
        "narrowing": narrowing,
        "page": page,
        "rows": tasks.tasks_of_class(classroom, columns, members=list(page), now=now).items(),
        "locked": throttle._find_locked_out((m.student for m in page if not m.left_at), now=now),
        "has_passwords": bool(student_accounts.lent_passwords(classroom, request.user, now=now)),
        "invited": classroom.invited.all(),
        "now": now,
    }
    return render(request, "classes/classroom.html", context)


@require_GET
def gradebook(request: SignedInRequest, pk: int, extension: str) -> HttpResponse:
    classroom = access._staffed_class(request.user, pk)
    assignments = class_grades.columns_of(classroom)
    narrowing = narrowing_of(request, pk)
    members = narrowing.members(Member.by_student(pk).values())
    entries = class_grades.read(classroom, assignments, members, now=timezone.now())
    name = " ".join(str(part) for part in (classroom, narrowing.chosen, "grades") if part)
    download = spreadsheets.xlsx_download if extension == "xlsx" else spreadsheets.csv_download
    return download(name, results._rows(assignments, entries))


def edit_class(request: SignedInRequest, pk: int) -> HttpResponse:
    classroom = access.taught_class(request.user, pk)
    if "delete" in request.POST:
        deleting.delete_class(classroom, now=timezone.now())
        messages.success(request, f"“{classroom}” has been deleted.")
        return redirect("classes")
    if "replace_link" in request.POST:
        roster.replace_join_link(classroom)
        messages.success(
            request,
            "The class has a new join link. The old one, and any invitations, no longer work.",
        )
        return redirect(classroom)
    return _save_class(request, classroom)


@atomic_post
def _save_class(request: SignedInRequest, classroom: Classroom) -> HttpResponse:
    # A copy, since even a refused form changes its instance.
    form = forms.ClassForm(request.POST or None, instance=copy(classroom))
    if form.is_valid():
        form.save()
        still_taught = access.taught_classes(request.user).filter(pk=classroom.pk).exists()
        return redirect(classroom) if still_taught else redirect("classes")
    return render(request, "classes/class_form.html", {"form": form, "classroom": classroom})


def add_students(request: SignedInRequest, pk: int) -> HttpResponse:
    now, classroom = timezone.now(), access.taught_class(request.user, pk)
    # What 1.0.0's page sent, a username to a line, still needs no preview.
    usernames = request.POST.get("usernames", "")
    is_plain = "," not in usernames and not ("preview" in request.POST or request.FILES)
    form = forms.AddStudentsForm(request.POST, may_create=may_create_accounts(request.user))
    if not (usernames and is_plain and form.is_valid()):
        return _lists.take_list(request, classroom)
    additions = roster.add_students(classroom, form.students, by=request.user, now=now)
    if additions.invited:
        messages.success(request, f"Invited {len(additions.invited)}. It shows on their dashboard.")
    # A second press makes no account, and must still lead to the first one's passwords.
    named = {fold(student.username) for student in form.students}
    lent = student_accounts.lent_passwords(classroom, request.user, now=now)
    if any(student.folded_username in named for student, _ in lent):
        return redirect("passwords", pk)
    return redirect(classroom)


def member_page(request: SignedInRequest, pk: int) -> HttpResponse:
    now, member = timezone.now(), access._staffed_member(request.user, pk)
    form = _take_extra_time(request, member, now)
    if form.is_valid():
        messages.success(request, "Saved. An exam under way gets it within a minute.")
        return redirect(member)
    assignments = list(member.classroom.assignments.filter(is_draft=False).select_related("exam"))
    found = tasks.tasks_of_class(member.classroom, assignments, members=[member], now=now)
    exams = dict.fromkeys(assignment.exam for assignment in assignments if not member.left_at)
    context = {
        "member": member,
        "form": form,
        "tasks": [task for task in found[member] if task.is_theirs],
        "standings": [
            (exam, overview_of(member.student, exam, now=now).standing) for exam in exams
        ],
        "why_no_reset": student_accounts.why_not_resettable(member, request.user),
        "is_locked": bool(throttle._find_locked_out([member.student], now=now)),
        "events": member.student.events.filter(by__in=assistant_roles.people_of(member.classroom))[
            :10
        ],
    }
    return render(request, "classes/people/member.html", context)


@atomic_post
def _take_extra_time(
    request: SignedInRequest, member: Member, now: datetime
) -> forms.ExtraTimeForm:
    form = forms.ExtraTimeForm(None if member.left_at else request.POST or None, instance=member)
    if form.is_valid():
        minutes, multiple = form.cleaned_data["extra_minutes"], form.cleaned_data["time_multiple"]
        assigning.set_extra_time(member, minutes=minutes, multiple=multiple, now=now)
    return form


@require_POST
def reset_password(request: SignedInRequest, pk: int) -> HttpResponse:
    member = access.taught_member(request.user, pk)
    roster.reset_password(member, by=request.user, now=timezone.now())
    shown = reverse("passwords", args=[member.classroom_id], query={"student": member.student_id})
    return redirect(shown)


@require_POST
def remove_member(request: SignedInRequest, pk: int) -> HttpResponse:
    member = access.taught_member(request.user, pk)
    leaving.remove(member, now=timezone.now())
    said = f"{member.label} was removed. To keep them out, replace the join link."
    messages.success(request, said)
    return redirect(member.classroom)
