import re
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET

from examsim.accounts.middleware import SignedInRequest
from examsim.classes import _recounts, access, analysis, regrading, results, tasks
from examsim.classes._appeals import overriding
from examsim.classes._exceptions.narrowing import narrowing_of
from examsim.classes._late_answers import late_cases
from examsim.classes._regrades import history
from examsim.classes._reports import readiness_column
from examsim.classes.models import Member
from examsim.classes.views.classrooms import STUDENTS_PER_PAGE
from examsim.psychometrics.items import FEWEST_TO_ADVISE

MOST_MISSED = 5
QUESTIONS_PER_PAGE = 100


@require_GET
def report(request: SignedInRequest, pk: int) -> HttpResponse:
    now, assignment = timezone.now(), access._staffed_assignment(request.user, pk)
    narrowing = narrowing_of(request, assignment.classroom_id)
    found = narrowing.tasks(tasks.tasks_of_assignment(assignment, now=now))
    counted = [task.counted for task in found if task.counted]
    summary = results.summarise(counted)
    context: dict[str, Any] = {"assignment": assignment, "summary": summary, "narrowing": narrowing}
    context["size"] = sum(not task.is_excused for task in found)
    context["log"] = history.lines(regrading.log_of(assignment).select_related("by"), assignment)
    if counted:
        items = analysis.analyse(found)
        domains = [name for name, _ in summary.domains] if summary else []
        page = Paginator(found, STUDENTS_PER_PAGE).get_page(request.GET.get("page"))
        context |= {
            "handed_in": len(counted),
            "unmarked": sum(attempt.awaiting > 0 for attempt in counted),
            "analysis": items,
            "most_missed": items.most_missed(MOST_MISSED),
            "page": page,
            "rows": [(task, results.heat_row(task.counted, domains)) for task in page],
            "released": assignment.is_released(now),
            "late": late_cases.waiting(assignment),
            "to_mark": sum(task.to_mark for task in found),
            "overrides": overriding.log_of(assignment),
            "late_log": late_cases.log_of(assignment),
            "recounts": _recounts.log_of(assignment),
        }
    return render(request, "classes/reports/report.html", context)


@require_GET
def readiness(request: SignedInRequest, pk: int) -> HttpResponse:
    """A column of the report. Each reply asks for the `members` that it had no time for."""
    now, assignment = timezone.now(), access._staffed_assignment(request.user, pk)
    if "members" in request.GET:
        asked = request.GET["members"].split(",")[:STUDENTS_PER_PAGE]
        ids = [each for each in asked if re.fullmatch("[0-9]{1,18}", each)]
        in_class = Member.recorded.filter(classroom=assignment.classroom_id, pk__in=ids)
        members = Member.in_order(in_class.select_related("student"))
    else:
        narrowing = narrowing_of(request, assignment.classroom_id)
        found = narrowing.tasks(tasks.tasks_of_assignment(assignment, now=now))
        page = Paginator(found, STUDENTS_PER_PAGE).get_page(request.GET.get("page"))
        members = [task.member for task in page]
    outlooks = readiness_column.first_outlooks(members, assignment.exam, now=now)
    context = {"outlooks": outlooks, "rest": [each.pk for each in members if each not in outlooks]}
    return render(request, "classes/reports/readiness_cells.html", context)


@require_GET
def questions(request: SignedInRequest, pk: int) -> HttpResponse:
    assignment = access._staffed_assignment(request.user, pk)
    narrowing = narrowing_of(request, assignment.classroom_id)
    found = narrowing.tasks(tasks.tasks_of_assignment(assignment, now=timezone.now()))
    items = analysis.analyse(found)
    page = Paginator(items.questions, QUESTIONS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "assignment": assignment,
        "analysis": items,
        "page": page,
        "narrowing": narrowing,
        "fewest": FEWEST_TO_ADVISE,
    }
    return render(request, "classes/reports/item_analysis.html", context)
