"""The paper builder: the draft, one part's settings, the picker, and a trial."""

from collections.abc import Callable
from dataclasses import replace

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from examsim.accounts.middleware import SignedInRequest
from examsim.attempts import lifecycle
from examsim.classes import _papers, access
from examsim.classes._building import draft, editing, forms, listing, secrecy, trying
from examsim.classes._building.editing import Editor, Refused
from examsim.classes._composition.parts import Part, new_id
from examsim.classes.models import Assignment
from questions._bank.pool import kept_in

_QUESTIONS_PER_PAGE = 50
_DEFAULT_COUNT = 5


def paper(request: SignedInRequest, pk: int) -> HttpResponse:
    now, assignment = timezone.now(), access.taught_assignment(request.user, pk)
    if request.method != "POST":
        context = draft.describe(assignment, request.user, now=now)
        context |= {"assignment": assignment, "new_id": new_id()}
        return render(request, "classes/paper/draft.html", context)
    form = forms.ActionForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest(form.errors.as_text(), content_type="text/plain")
    action, part_id, question = [*form.cleaned_data["action"].split(":"), "", ""][:3]
    try:
        change = _change(request, assignment, action, part_id, int(question or 0))
        with editing.changing(assignment, version=form.cleaned_data["version"], now=now) as editor:
            change(editor)
    except Refused as reason:
        messages.error(request, str(reason))
        return _back(assignment)
    if action == "publish":
        messages.success(request, "Saved. It is on your students’ dashboards.")
        return redirect("live", pk)
    return _back(assignment, part_id)


def _change(
    request: SignedInRequest, assignment: Assignment, action: str, part_id: str, question: int
) -> Callable[[Editor], None]:
    """What is slow to find is found here, before the lock is taken."""
    now, running, shown = timezone.now(), {}, {}
    if action in ("swap", "leave_out_running"):
        running = secrecy.running_elsewhere(assignment, request.user, now=now)
    if action in ("swap", "leave_out_shown"):
        shown = secrecy.shown_to_class(assignment)
    exposed = {*running, *shown}

    changes: dict[str, Callable[[Editor], None]] = {
        "swap": lambda editor: editor.swap(editor.part(part_id), question, avoid=exposed),
        "remove": lambda editor: editor.remove(editor.part(part_id), question),
        "up": lambda editor: editor.move_up(editor.part(part_id), question),
        "leave_out": lambda editor: editor.leave_out([question]),
        "leave_out_running": lambda editor: editor.leave_out(exposed),
        "leave_out_shown": lambda editor: editor.leave_out(exposed),
        "allow": Editor.allow_left_out,
        "part_up": lambda editor: editor.move_part_up(editor.part(part_id)),
        "remove_part": lambda editor: editor.parts.remove(editor.part(part_id)),
        "publish": lambda editor: editor.publish(now=now),
        "withdraw": Editor.withdraw,
        # Storing a plain paper is what pins its draw.
        "keep": lambda editor: None,
    }
    if action not in changes:
        raise Refused("That is not something that a paper can do.")
    return changes[action]


def _back(assignment: Assignment, part_id: str = "") -> HttpResponse:
    return redirect(reverse("paper", args=[assignment.pk]) + (part_id and f"#part-{part_id}"))


def _find(parts: list[Part], part_id: str) -> Part | None:
    return next((part for part in parts if part.id == part_id), None)


def part_page(request: SignedInRequest, pk: int, part_id: str) -> HttpResponse:
    """An id that is not yet on the paper makes a part, so a form sent twice makes one."""
    assignment = access.taught_assignment(request.user, pk)
    if request.method != "POST" and _papers.is_fixed(assignment):
        return _back(assignment)
    plan = _papers.plan_of(assignment)
    stored = _find(editing.settled_parts(assignment, plan), part_id)
    part = stored or Part(_DEFAULT_COUNT, id=part_id)
    form = forms.PartForm(request.POST or None, plan.pool, part)
    if form.is_valid():
        try:
            with editing.changing(assignment, version=None, now=timezone.now()) as editor:
                current = _find(editor.parts, part_id) or replace(part, questions=[])
                changed = form.applied_to(current)
                if _settings(current) not in (request.POST.get("opened"), _settings(changed)):
                    raise Refused("Someone has changed this part meanwhile. Save to replace that.")
                editor.put(changed)
            return _back(assignment, part_id)
        except Refused as reason:
            form.add_error(None, str(reason))
    context = {"assignment": assignment, "form": form, "stored": stored, "opened": _settings(part)}
    return render(request, "classes/paper/part.html", context)


def _settings(part: Part) -> str:
    return editing.version_of([replace(part, questions=[])])


def pick(request: SignedInRequest, pk: int, part_id: str) -> HttpResponse:
    """Ticks travel in the form, so they outlast a search or another page."""
    assignment = access.taught_assignment(request.user, pk)
    if request.method != "POST" and _papers.is_fixed(assignment):
        return _back(assignment)
    plan, asked = _papers.plan_of(assignment), request.POST or request.GET
    pool = _papers.readable(plan.pool, assignment.exam, request.user)
    offered = {str(each): each for each in pool.entries}
    ticked = [offered[each] for each in dict.fromkeys(asked.getlist("pick")) if each in offered]
    replacing = next((e for e in plan.form if str(e.question_id) == asked.get("for")), None)
    if request.method == "POST" and "add" in asked:
        try:
            _add(assignment, part_id, ticked, replacing.question_id if replacing else None)
            return _back(assignment, part_id)
        except Refused as reason:
            messages.error(request, str(reason))
    form = forms.SearchForm(asked, pool)
    page = Paginator(form.found(assignment.exam_id), _QUESTIONS_PER_PAGE).get_page(
        asked.get("page")
    )
    parts = editing.settled_parts(assignment, plan)
    rows = listing.rows_of(
        [pool.entries[each] for each in page],
        pool,
        on_paper=plan.form,
        used=secrecy.used_before(assignment, request.user),
        shown=secrecy.shown_to_class(assignment, list(page)),
        kept=kept_in(assignment.exam),
    )
    context = {
        "assignment": assignment,
        "form": form,
        "page": page,
        "rows": rows,
        "ticked": ticked,
        "ticked_elsewhere": [each for each in ticked if each not in page],
        "chosen": {each for part in parts if not part.count for each in part.questions},
        "replacing": replacing,
    }
    return render(request, "classes/paper/pick.html", context)


def _add(assignment: Assignment, part_id: str, ticked: list[int], replacing: int | None) -> None:
    with editing.changing(assignment, version=None, now=timezone.now()) as editor:
        if not ticked:
            raise Refused("Tick at least one question.")
        part = _find(editor.parts, part_id) or Part(shuffled=False, id=part_id)
        if part.count:
            raise Refused("That part is drawn at random. Add a part for chosen questions.")
        editor.choose(part, ticked, replacing=replacing)
        if part.questions:
            editor.put(part)


@require_POST
def trial(request: SignedInRequest, pk: int) -> HttpResponse:
    assignment = access.taught_assignment(request.user, pk)
    try:
        return redirect(trying.start_trial(request.user, assignment, now=timezone.now()))
    except lifecycle.CannotStart as reason:
        messages.error(request, str(reason))
        return _back(assignment)


@require_POST
def hold_answers(request: SignedInRequest, pk: int) -> HttpResponse:
    """Leave what is in other running papers out of its answers, or let everything out."""
    now, assignment = timezone.now(), access.taught_assignment(request.user, pk)
    running = secrecy.given_away_by_release(assignment, request.user, now=now)
    ids = () if "free" in request.POST else {*running.ids, *assignment.unreleased}
    secrecy.leave_out_of_release(assignment, ids, now=now)
    return _back(assignment)
