"""What a class's staff see of its course: the links, the roster and the outbox."""

from datetime import timedelta

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from examsim._lti import outbox
from examsim._lti.models import Course, Grade
from examsim.accounts.middleware import SignedInRequest
from examsim.classes import access
from examsim.classes._housekeeping import copying
from examsim.classes.models import Member

_FAILURES_PER_PAGE = 50
_STALLED = timedelta(minutes=5)


def status(request: SignedInRequest, pk: int) -> HttpResponse:
    """A POST only brings the next try forward, so a silent platform keeps nobody waiting."""
    now, classroom = timezone.now(), access._staffed_class(request.user, pk)
    course = get_object_or_404(Course.objects.select_related("platform"), classroom=classroom)
    if request.method == "POST":
        outbox.hurry(course, everything="everything" in request.POST, now=now)
        messages.success(request, "That is under way. Reload this page in half a minute.")
        return redirect("lms_status", pk)
    is_ready = Q(grades__waits_for="")
    is_due = is_ready & Q(grades__due_at__isnull=False)
    links = course.links.filter(assignment__deleted=False).select_related("assignment")
    links = links.order_by("assignment__opens_at", "pk").annotate(
        sent=Count("grades", filter=is_ready & Q(grades__due_at=None, grades__earned__gte=0)),
        queued=Count("grades", filter=is_due & Q(grades__error="")),
        failed=Count("grades", filter=is_due & Q(grades__error__gt="")),
        unmarked=Count("grades", filter=Q(grades__waits_for=Grade.Wait.MARKS)),
        held=Count("grades", filter=Q(grades__waits_for=Grade.Wait.RELEASE)),
    )
    failing = Grade.objects.failing().filter(link__course=course).order_by("link", "pk")
    failing = failing.select_related("link__assignment", "enrolment__identity__user")
    enrolled = set(course.enrolments.values_list("identity__user", flat=True))
    listed = Member.by_student(pk)
    present = [member for member in listed.values() if not member.left_at]
    context = {
        "classroom": classroom,
        "course": course,
        "links": links,
        "unlinked": copying.originals(classroom).filter(lms_links=None, is_draft=False),
        "page": Paginator(failing, _FAILURES_PER_PAGE).get_page(request.GET.get("page")),
        "outsiders": [member.label for member in present if member.student_id not in enrolled],
        "listed": listed,
        "is_stalled": not course.platform.round_due_at
        or course.platform.round_due_at < now - _STALLED,
    }
    return render(request, "lti/status.html", context)
