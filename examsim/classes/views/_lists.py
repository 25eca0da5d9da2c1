"""A class list on its way in, and the gradebook on its way to an LMS."""

from datetime import datetime
from typing import Any

from django.contrib import messages
from django.core import signing
from django.db import IntegrityError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.text import get_text_list
from django.views.decorators.http import require_GET

from examsim import spreadsheets
from examsim.accounts.middleware import SignedInRequest
from examsim.classes import access
from examsim.classes._exceptions.narrowing import narrowing_of
from examsim.classes._housekeeping import leaving
from examsim.classes._lists import adding, entries, gradebooks, planning
from examsim.classes._lists.forms import ColumnsForm, ListForm
from examsim.classes._lists.planning import Action, Plan, Step
from examsim.classes._people import student_accounts
from examsim.classes._reports import class_grades
from examsim.classes.models import Classroom, Member
from questions._content.records import UnreadableFile

_EXPORTS = {"Canvas": gradebooks.for_canvas, "Moodle": gradebooks.for_moodle}


def take_list(request: SignedInRequest, classroom: Classroom) -> HttpResponse:
    """The form, then its preview as often as the columns are corrected, then the save."""
    posted, parcel = request.POST, request.POST.get("parcel", "")
    form = ListForm(*((posted, request.FILES) if request.method == "POST" and not parcel else ()))
    if parcel or form.is_valid():
        try:
            columns = ColumnsForm(
                posted if parcel else None,
                parcel or form.parcel,
                may_create=planning.may_create_accounts(request.user),
                create=planning.needs_accounts(classroom),
            )
            return _preview_or_save(request, classroom, columns)
        except signing.BadSignature:
            messages.error(request, "That preview is no longer valid. Give the list again.")
        except UnreadableFile as error:
            messages.error(request, str(error))
    return render(
        request, "classes/people/add_students.html", {"form": form, "classroom": classroom}
    )


def _preview_or_save(
    request: SignedInRequest, classroom: Classroom, form: ColumnsForm
) -> HttpResponse:
    now, posted = timezone.now(), request.POST
    context: dict[str, Any] = {"classroom": classroom, "form": form}
    context |= {name: posted.getlist(name) for name in ("leave_out", "remove")}
    if not form.is_valid():
        return render(request, "classes/lists/preview.html", context)
    reading = entries.read(form.table, form.roles)
    plan = planning.plan_for(classroom, reading.entries, create=form.creates)
    if "add" in posted:
        if posted["add"] == plan.digest:
            try:
                taken = adding.add_list(
                    classroom,
                    reading.entries,
                    plan,
                    create=form.creates,
                    leaving_out=context["leave_out"],
                    by=request.user,
                    now=now,
                )
            except (adding.NotAsPlanned, IntegrityError):
                plan = planning.plan_for(classroom, reading.entries, create=form.creates)
            else:
                return _finish(request, classroom, plan, taken, now)
        if _is_a_second_press(request, form, plan):
            return _onwards(request, classroom, plan, now)
        context["is_stale"] = True
    context |= {
        "plan": plan,
        "steps": sorted(plan.steps, key=lambda step: step.action == Action.KEEP),
        "counts": {action.value: plan.count(action) for action in Action},
        "faults": reading.faults + plan.faults,
        "notes": reading.notes + plan.notes,
        "choices": form.choices,
    }
    return render(request, "classes/lists/preview.html", context)


def _is_a_second_press(request: SignedInRequest, form: ColumnsForm, plan: Plan) -> bool:
    posted = request.POST
    undone = (s for s in plan.steps if s.writes and s.token not in posted.getlist("leave_out"))
    is_as_shown = posted.get("choices") == form.choices
    return is_as_shown and not (any(undone) or _to_remove(request, plan))


def _to_remove(request: SignedInRequest, plan: Plan) -> list[Member]:
    return [member for member in plan.absent if str(member.pk) in request.POST.getlist("remove")]


def _finish(
    request: SignedInRequest, classroom: Classroom, plan: Plan, taken: list[Step], now: datetime
) -> HttpResponse:
    removed = _to_remove(request, plan)
    for member in removed:
        leaving.remove(member, now=now)
    done = Plan(taken)
    counts = {
        "added": done.count(Action.CREATE),
        "invited": done.count(Action.INVITE),
        "updated": done.count(Action.UPDATE),
        "removed": len(removed),
    }
    said = [f"{n} student{pluralize(n)} {verb}" for verb, n in counts.items() if n]
    hint = " An invitation shows on the student’s dashboard." * bool(counts["invited"])
    messages.success(request, f"{get_text_list(said, 'and') or 'Nothing was changed'}.{hint}")
    return _onwards(request, classroom, plan, now)


def _onwards(
    request: SignedInRequest, classroom: Classroom, plan: Plan, now: datetime
) -> HttpResponse:
    """To the passwords, if any of the list's students has one waiting."""
    listed = {step.user.pk for step in plan.steps if step.user}
    lent = student_accounts.lent_passwords(classroom, request.user, now=now)
    if any(student.pk in listed for student, _ in lent):
        return redirect("passwords", classroom.pk)
    return redirect(classroom)


@require_GET
def for_an_lms(request: SignedInRequest, pk: int, lms: str = "") -> HttpResponse:
    """The file for one LMS, or else the page that offers each."""
    classroom, narrowing = access._staffed_class(request.user, pk), narrowing_of(request, pk)
    assignments = class_grades.columns_of(classroom)
    members = narrowing.members(Member.by_student(pk).values())
    found = class_grades.read(classroom, assignments, members, now=timezone.now())
    if lms:
        name = " ".join(str(part) for part in (classroom, narrowing.chosen, "for", lms) if part)
        return spreadsheets._csv_for_a_program(name, _EXPORTS[lms](assignments, found).rows)
    context = {
        "classroom": classroom,
        "narrowing": narrowing,
        "canvas": gradebooks.for_canvas(assignments, found),
        "moodle": gradebooks.for_moodle(assignments, found),
        "replaced": gradebooks.replaced_accounts(found),
        "held": [
            each
            for each in assignments
            if each.holds_scores and not each.is_released(timezone.now())
        ],
    }
    return render(request, "classes/lists/for_an_lms.html", context)
