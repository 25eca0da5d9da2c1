"""The class's answers on paper: who has them, and the tables that go out and come in."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core import signing
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.utils.text import get_text_list
from django.views.decorators.http import require_GET, require_POST

from examsim import spreadsheets
from examsim._printing import entering, previewing, responses, table, versions
from examsim._printing.cells import Given
from examsim._printing.forms import PickForm, UploadForm
from examsim._printing.scripts import Script, candidates, stored_scripts
from examsim._printing.versions import Edition, Refused
from examsim._printing.views.pages import version_asked
from examsim.accounts.middleware import SignedInRequest
from examsim.classes import access, tasks
from examsim.classes._exceptions.narrowing import narrowing_of
from examsim.classes.models import Member
from examsim.classes.views.classrooms import STUDENTS_PER_PAGE
from questions._content.records import UnreadableFile

# The preview carries the scripts to the save, which must fit in one request.
_LONGEST_PARCEL = 900_000
_MOST_FAULTS_SHOWN = 200


def overview(request: SignedInRequest, pk: int) -> HttpResponse:
    """POST previews a table."""
    now, assignment = timezone.now(), access._staffed_assignment(request.user, pk)
    edition, found = versions.edition_of(assignment), tasks.tasks_of_assignment(assignment, now=now)
    members = [task.member for task in found]
    is_ready = bool(edition.paper_id and edition.length)
    asked = request.GET if "student" in request.GET else None
    pick = PickForm(asked, members, initial={"version": version_asked(request)})
    if is_ready and pick.is_valid():
        address = reverse("paper_script", args=[pk, pick.cleaned_data["student"].pk])
        return redirect(f"{address}?version={pick.cleaned_data['version']}")
    upload = UploadForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if is_ready and upload.is_valid():
        try:
            context = _preview(edition, members, upload.cleaned_data)
            return render(request, "printing/preview.html", context)
        except UnreadableFile as error:
            upload.add_error("file", str(error))
    narrowing = narrowing_of(request, assignment.classroom_id)
    rows = [
        (task, next((each for each in task.attempts if each.paper_version), None))
        for task in narrowing.tasks(found)
    ]
    context = {
        "assignment": assignment,
        "edition": edition,
        "is_ready": is_ready,
        "pick": pick,
        "upload": upload,
        "members": members,
        "narrowing": narrowing,
        "entered": sum(bool(attempt) for _, attempt in rows),
        "page": Paginator(rows, STUDENTS_PER_PAGE).get_page(request.GET.get("page")),
        "released": assignment.is_released(now),
    }
    return render(request, "printing/answers.html", context)


def _preview(edition: Edition, members: Sequence[Member], upload: dict[str, Any]) -> dict[str, Any]:
    reading = table.read(upload["file"].read(), edition, members, version=upload["assumed"])
    found = previewing.preview(edition, reading.scripts, now=timezone.now())
    changes = sorted((each for each in found if not each.is_same), key=lambda c: not c.needs_a_look)
    rows = [(c.task.member.pk, c.state, c.script.version, c.script.answers) for c in changes]
    parcel = signing.dumps(rows, salt=_salt(edition), compress=True)
    if len(parcel) > _LONGEST_PARCEL:
        raise UnreadableFile("The file holds too much text to save at once. Split it.")
    return {
        "assignment": edition.assignment,
        "file_name": upload["file"].name,
        "reading": reading,
        "faults": reading.faults[:_MOST_FAULTS_SHOWN],
        "changes": changes,
        "unchanged": len(found) - len(changes),
        "parcel": parcel,
        "upload": UploadForm(initial={"assumed": upload["assumed"]}),
    }


def _salt(edition: Edition) -> str:
    return f"examsim.scripts.{edition.paper_id}"


@require_POST
def save_table(request: SignedInRequest, pk: int) -> HttpResponse:
    now, assignment = timezone.now(), access._staffed_assignment(request.user, pk)
    edition = versions.edition_of(assignment)
    members = {member.pk: member for member in candidates(assignment, now=now)}
    try:
        rows = signing.loads(request.POST.get("parcel", ""), salt=_salt(edition))
        scripts, shown = {}, {}
        for member_id, state, letter, answers in rows:
            if member := members.get(member_id):
                scripts[member] = Script(letter, [Given(*each) for each in answers])
                shown[member] = state
        left = entering.enter(edition, scripts, shown=shown, by=request.user, now=now)
    except (signing.BadSignature, Refused):
        messages.error(request, "The paper has changed since that preview. Upload the file again.")
        return redirect("paper_answers", pk)
    if saved := len(scripts) - len(left):
        messages.success(request, f"Saved the answers of {saved} student{pluralize(saved)}.")
    if left:
        names = get_text_list(list(map(str, left)), "and")
        messages.warning(
            request,
            f"Not saved for {names}, whose answers were changed after your preview. "
            "Upload the file again to see what it would replace.",
        )
    if gone := len(rows) - len(scripts):
        messages.warning(request, f"Not saved for {gone} who left the class after your preview.")
    return redirect("paper_answers", pk)


@require_GET
def template(request: SignedInRequest, pk: int, extension: str) -> HttpResponse:
    assignment = access._staffed_assignment(request.user, pk)
    members = candidates(assignment, now=timezone.now())
    stored = stored_scripts(assignment, [member.student_id for member in members])
    rows = table.template(versions.edition_of(assignment), members, stored)
    download = spreadsheets.csv_download if extension == "csv" else spreadsheets.xlsx_download
    return download(f"{assignment} answers on paper", rows)


@require_GET
def responses_csv(request: SignedInRequest, pk: int) -> HttpResponse:
    assignment = access._staffed_assignment(request.user, pk)
    rows = responses.rows_of(assignment, now=timezone.now())
    return spreadsheets.csv_download(f"{assignment} responses", rows)
