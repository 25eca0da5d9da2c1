"""Archiving a class, restoring it, and keeping it as it is in between."""

from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone

from examsim.accounts.middleware import SignedInRequest, View
from examsim.classes import access
from examsim.classes._housekeeping import archiving

# By the start of an address, the way from a class to the row that its `pk` names.
_ROWS = {
    "classes": "pk",
    "members": "members",
    "assignments": "assignments",
    "regrades": "assignments__regrades",
}
# These change no grade, or are a student's and make their own check.
_STILL_TAKEN = {
    *("archive_class", "edit_class", "class_duplicate", "assignment_duplicate"),
    *("dismiss_assistant", "assist", "leave_class", "assignment", "lms_status"),
    # It only reads.
    "live_changes",
}


def archive(request: SignedInRequest, pk: int) -> HttpResponse:
    now, classroom = timezone.now(), access.taught_class(request.user, pk)
    if "restore" in request.POST:
        archiving.restore(classroom)
        messages.success(request, "Restored. Any assignment that has not closed is open again.")
        return redirect(classroom)
    if classroom.archived_at:
        return redirect(classroom)
    context: dict[str, object] = {"classroom": classroom}
    if request.method == "POST":
        try:
            archiving.archive(classroom, now=now)
        except archiving.StillWorking as reason:
            context["obstacle"] = str(reason)
        else:
            return redirect(classroom)
    context["loose_ends"] = archiving.loose_ends(classroom, now=now)
    return render(request, "classes/housekeeping/archive.html", context)


class KeepArchives:
    """Refuses every form of an archived class that is not listed, and so any new one too."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return self.get_response(request)

    def process_view(self, request: Any, view: Any, args: Any, kwargs: Any) -> HttpResponse | None:
        if request.method != "POST" or "pk" not in kwargs:
            return None
        row = _ROWS.get(request.resolver_match.route.partition("/")[0])
        if not row or request.resolver_match.url_name in _STILL_TAKEN:
            return None
        # To anyone else, the view says that there is nothing here.
        archived = access._staffed_classes(request.user).exclude(archived_at=None)
        if not (classroom := archived.filter(**{row: kwargs["pk"]}).first()):
            return None
        context = {"classroom": classroom}
        return render(
            request, "classes/housekeeping/archived.html", context, status=HTTPStatus.CONFLICT
        )
