"""Upload, look at what was understood, confirm."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.text import capfirst

from questions._bank import editing
from questions._bank.holdings import Superseded
from questions._bank.revisions import digest_of
from questions._content.surprises import surprises
from questions._transfer import blueprints, importing, pending, regrades
from questions._transfer.exporting import digests_in
from questions._transfer.steps import Action, Choice, Step
from questions.admin import access, filters, history
from questions.admin._twins import MOST_LISTED
from questions.admin.base import page
from questions.admin.import_forms import DestinationForm, UploadForm
from questions.admin.preview import preview_of
from questions.models import Exam, PendingImport, Question

_QUESTIONS_ON_A_PAGE = 20
_PROBLEMS_LISTED = 200
# An SVG file opened by itself must run no script.
_IMAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"
_VIEWS: dict[str, tuple[str, Callable[[Step], bool]]] = {
    "all": ("All", lambda step: True),
    "problems": ("With problems", lambda step: bool(step.problems)),
    "changed": ("Not shown as written", lambda step: bool(surprises(step.record))),
    "drafts": ("Drafts", lambda step: step.record.status == "draft"),
    "close": ("Near duplicates", lambda step: step.action == Action.ADD and bool(step.notes)),
    "different": ("Changed", lambda step: bool(step.differences)),
    "updated": ("Updates", lambda step: step.action == Action.UPDATE),
    "skipped": ("Skipped", lambda step: step.action == Action.SKIP),
}
_CHOICES = {
    Choice.KEEP: "Keep the bank’s",
    Choice.TAKE: "Take the changes",
    Choice.OVERWRITE: "Undo the edits made here too",
    Choice.ADD: "Add as a new question",
}


class _ChangedMeanwhile(Exception):
    pass


def upload(request: HttpRequest) -> HttpResponse:
    access.require(request, "add_question", "change_question")
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    exam = filters.exam_in_query(request, access.editable_exams(request))
    if not form.is_valid():
        return page(
            request, "questions/import/upload.html", "Import questions", form=form, exam=exam
        )
    kept = pending.keep(request.user, form.banks, tables=form.tables, now=timezone.now())
    query = {"exam": exam.pk} if exam else None
    return redirect(reverse("admin:questions_import_review", args=[kept.pk], query=query))


def review(request: HttpRequest, pk: int) -> HttpResponse:
    access.require(request, "add_question", "change_question")
    own = pending.owned_by(request.user, now=timezone.now()).filter(pk=pk)
    return _respond(request, own.first())


def image(request: HttpRequest, pk: int, digest: str) -> HttpResponse:
    """A file's images join the bank only once it is confirmed."""
    own = pending.owned_by(request.user, now=timezone.now()).filter(pk=pk)
    if len(digest) != 64 or not (found := pending.image_in(own, digest)):
        raise Http404
    headers = {"Content-Security-Policy": _IMAGE_POLICY}
    return HttpResponse(found.content, content_type=found.media_type, headers=headers)


def _respond(request: HttpRequest, kept: PendingImport | None) -> HttpResponse:
    if kept is None:
        messages.warning(request, "That import is no longer waiting. Upload the file again.")
        return redirect("admin:questions_import")
    confirming = request.method == "POST"
    if (outcome := pending.outcome_of(kept)) is not None:
        return redirect(request.path) if confirming else _summary(request, kept, outcome)
    banks = pending.banks_of(kept)
    if not all(bank.questions for bank in banks.values()):
        columns = reverse("admin:questions_import_columns", args=[kept.pk], query=request.GET)
        return redirect(columns)
    form = DestinationForm(
        request.POST if confirming else request.GET,
        banks=banks,
        exams=access.editable_exams(request),
    )
    if form.is_valid() and confirming:
        try:
            _confirm(request, kept, form)
        except _ChangedMeanwhile:
            messages.warning(
                request,
                "Nothing was imported: the bank has changed since this preview. "
                "Look over the changes again, and confirm.",
            )
            return _preview(request, kept, form)
        except Superseded:
            messages.info(request, "This import was confirmed twice, and is done only once.")
        except importing.ExamGone as error:
            messages.error(request, str(error))
        return redirect(request.path)
    return _preview(request, kept, form)


def _confirm(request: HttpRequest, kept: PendingImport, form: DestinationForm) -> None:
    steps = form.steps()
    if homeless := [step for step in steps if step.exam.pk is None]:
        access.require(request, "add_exam")

    def close() -> None:
        pending.claim(kept)
        if (seen := _updates_digest(steps)) and seen != request.POST.get("seen", seen):
            raise _ChangedMeanwhile
        if homeless:
            editing.create_exam(homeless[0].exam, editor=request.user, bank_size=len(homeless))
            blueprints.restore(homeless[0].exam, form.blueprint_for(homeless))
        outcome = [
            {"exam": own[0].exam.pk, **_tally(own), "rekeyed": _rekeyed_ids(own)}
            for own in importing.grouped_by_exam(steps)
        ]
        outcome[0]["skipped"] += importing._count_skipped(form.banks.values())
        pending.close(kept, outcome)

    # A second click takes over from the first, whose page the browser has already given up.
    job, banks, wishes = f"import {kept.pk}", form.banks.values(), form._wishes()
    importing.carry_out(steps, banks, wishes=wishes, job=job, along_with=close, now=timezone.now())
    doubted = (step for step in steps if step.problems and step.action != Action.SKIP)
    history.note_doubts(request, ((s.existing, s.place, s.problems) for s in doubted if s.existing))
    updated = (step for step in steps if step.action == Action.UPDATE)
    history._note_updates(request, {s.existing: s.place for s in updated if s.existing})


def _updates_digest(steps: Sequence[Step]) -> str:
    """Of the questions that could be updated, as the bank has them. Empty if there are none."""
    found = [
        (step.match.question.revision_id, [(d.part, d.in_bank[:200]) for d in step.differences])
        for step in steps
        if step.match and step.differences
    ]
    return digest_of(found)[:16] if found else ""


def _rekeyed_ids(steps: Sequence[Step]) -> list[int]:
    return [step.match.question.pk for step in steps if step.match and step.changes_key]


def _tally(steps: Sequence[Step]) -> dict[str, Any]:
    actions = Counter(step.action for step in steps)
    drafts = sum(s.action == Action.ADD and s.record.status == "draft" for s in steps)
    return {
        "added": actions[Action.ADD],
        "drafts": drafts,
        "updated": actions[Action.UPDATE],
        "skipped": actions[Action.SKIP],
    }


def _preview(request: HttpRequest, kept: PendingImport, form: DestinationForm) -> HttpResponse:
    steps, wishes, banks = form.steps(), form._wishes(), form.banks
    importing.plan(steps, wishes=wishes)
    groups = {name: list(filter(holds, steps)) for name, (_, holds) in _VIEWS.items()}
    changed, show = groups["different"], request.GET.get("show", "")
    show = show if groups.get(show) else "different" if changed else "all"
    shown = Paginator(groups[show], _QUESTIONS_ON_A_PAGE).get_page(request.GET.get("page"))
    on_page, tally = set(map(id, shown)), _tally(steps)
    left_out = importing._count_skipped(banks.values())

    def place(name: str, found: Any) -> str:
        parts = [name if len(banks) > 1 else "", banks[name].place_of(found)]
        return ", ".join(filter(None, parts)) if parts[0] else str(capfirst(parts[1]))

    loose = [(name, p) for name, bank in banks.items() for p in bank.problems if p.question is None]
    unused = [(name, each) for name, bank in banks.items() for each in bank.unused]
    return page(
        request,
        "questions/import/review.html",
        "Check the import",
        form=form,
        kept=kept,
        has_columns=bool(kept.bank.get("tables")),
        tally=tally | {"skipped": tally["skipped"] + left_out, "left_out": left_out},
        several_exams=len({step.exam.pk for step in steps}) > 1,
        file_problems=[(place(name, p), p.message) for name, p in loose[:_PROBLEMS_LISTED]],
        file_problem_count=len(loose),
        unused=[(place(name, each), each.text) for name, each in unused[:_PROBLEMS_LISTED]],
        unused_count=len(unused),
        changed_count=len(changed),
        later_work_count=sum(Choice.OVERWRITE in step.choices for step in changed),
        rekeyed_count=len(_rekeyed_ids(changed)),
        for_all=wishes.for_all,
        chosen_elsewhere=[
            s for s in changed if s.choice != s.usual_choice and id(s) not in on_page
        ],
        seen=_updates_digest(steps),
        views=[(name, _VIEWS[name][0], len(group)) for name, group in groups.items() if group],
        show=show,
        page=shown,
        cards=[_card(kept, s, steps) | {"place": place(s.file, s.record) or s.file} for s in shown],
    )


def _card(kept: PendingImport, step: Step, steps: list[Step]) -> dict[str, Any]:
    name = step.record.family
    twins = [s.record for s in steps if name and s.record.family == name and s is not step]
    preview = preview_of(step.result or step.record, family=twins[:MOST_LISTED])
    html = str(
        render_to_string("admin/questions/question/shown.html", {"question": preview.question})
    )
    for digest in digests_in(step.record) & kept.bank["images"].keys():
        waiting = reverse("admin:questions_import_image", args=[kept.pk, digest])
        html = html.replace(f'<img src="/images/{digest}/"', f'<img src="{waiting}"')
    labels = _CHOICES | (
        {} if Choice.TAKE in step.choices else {Choice.OVERWRITE: "Undo the edits made here"}
    )
    choices = [(choice, labels[choice]) for choice in step.choices]
    return {
        "step": step,
        "html": SafeString(html),
        "warnings": preview.warnings,
        "choices": choices,
    }


def _summary(request: HttpRequest, kept: PendingImport, outcome: list[dict[str, Any]]) -> Any:
    exams: dict[int, Exam] = access.editable_exams(request).in_bulk()
    drafts = Question.objects.filter(status=Question.Status.DRAFT).order_by("pk")
    results = [
        {
            **tally,
            "exam": exam,
            "first_draft": drafts.filter(exam=exam).first(),
            "regrades": regrades.find_regrades(exam, tally.get("rekeyed", [])),
        }
        for tally in outcome
        if (exam := exams.get(tally["exam"]))
    ]
    return page(request, "questions/import/summary.html", "Import done", kept=kept, results=results)
