"""Work out what importing would do to the bank, then do all of it or none."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from questions._bank import editing, holdings, staging
from questions._bank.locks import lock_exams, lock_questions
from questions._bank.revisions import batches, record_of
from questions._bank.staging import Change
from questions._content.families import keys_of
from questions._content.records import OPTIONAL_MEMBERS, Bank, QuestionRecord
from questions._content.similarity import near_duplicates
from questions._transfer import differences, matching, pictures
from questions._transfer.differences import STATUS, Difference
from questions._transfer.matching import Contents, Match
from questions.formats import checks
from questions.models import Exam, Holding, Question, Revision


class Action(StrEnum):
    ADD = "add"
    UPDATE = "update"
    SKIP = "skip"


class _Choice(StrEnum):
    """What to do with a question that the bank has in another form."""

    KEEP = "keep"
    TAKE = "take"
    # Even the parts that were changed on the site since.
    OVERWRITE = "overwrite"
    ADD = "add"


@dataclass(frozen=True, slots=True)
class _Wishes:
    for_all: _Choice | None = None
    # By the id of the question in the bank.
    for_each: Mapping[int, _Choice] = field(default_factory=dict)


_NO_WISHES = _Wishes()


@dataclass(slots=True)
class Step:
    """What will happen to one question of a file."""

    record: QuestionRecord
    exam: Exam
    # The file and line, for messages.
    place: str
    # What the file's reader said of it.
    problems: list[str] = field(default_factory=list)
    action: Action = Action.ADD
    notes: list[str] = field(default_factory=list)
    # The question that it updates or, once carried out, the one that it added.
    existing: Question | None = None
    # A file that names no family, such as a CSV export, must not dissolve those in the bank.
    keeps_family: bool = False
    # The members that its file has no way to say, which an update leaves as they are.
    unsaid: list[str] = field(default_factory=list)
    file: str = ""
    # The rest is filled in by `plan`.
    match: Match | None = None
    differences: list[Difference] = field(default_factory=list)
    choices: list[_Choice] = field(default_factory=list)
    choice: _Choice | None = None
    # What it would be, had it not been chosen by itself.
    usual_choice: _Choice | None = None
    # The question as it will stand.
    result: QuestionRecord | None = None
    origin: str = ""

    @property
    def changes_key(self) -> bool:
        if not (self.action == Action.UPDATE and self.match and self.result):
            return False
        return differences.has_another_key(self.match.stored, self.result)


class NoExam(Exception):
    """A question names no exam of this site, and no other was given."""

    def __init__(self, place: str, record: QuestionRecord) -> None:
        named = f"“{record.exam}”, which is not an exam here" if record.exam else "no exam"
        super().__init__(f"{place}: the question names {named}.")


class ExamGone(Exception):
    """The message is for whoever was importing."""


def exam_named(title: str, exams: Iterable[Exam]) -> Exam | None:
    """The exam whose slug, code, title or alias stands in the title. The longest name wins."""

    def words(text: str) -> str:
        return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])

    wanted = words(title)
    found = [
        (exam.slug == title, len(name), exam)
        for exam in exams
        for name in map(words, exam.names)
        # One plain word, such as "Biology", is too weak a sign unless it is the whole title.
        if name.strip() and (name == wanted or (name.count(" ") > 2 and name in wanted))
    ]
    return max(found, key=lambda match: match[:2])[2] if found else None


def file_under_exams(
    name: str, bank: Bank, *, named: Sequence[Exam], default: Exam | None
) -> list[Step]:
    """Put each question under the one of `named` that its title names, else under `default`."""
    exams = {title: exam_named(title, named) for title in {q.exam for q in bank.questions}}
    steps, keeps_family = [], not any(q.family or q.deciding_fact for q in bank.questions)
    for record in bank.questions:
        spot = f":{record.line}" if bank.unit == "line" else f", {bank.place_of(record)}"
        place = name + spot if record.line else name
        exam = exams[record.exam] or default
        if exam is None:
            raise NoExam(place, record)
        said = [*bank.stated, *record.additions()]
        unsaid = [member for member in OPTIONAL_MEMBERS if member not in said]
        steps.append(Step(record, exam, place, keeps_family=keeps_family, unsaid=unsaid, file=name))
    for problem in bank.problems:
        if problem.question is not None:
            steps[problem.question].problems.append(problem.message)
    return steps


def plan(steps: Sequence[Step], *, wishes: _Wishes = _NO_WISHES) -> None:
    """Decide each step's action and notes, by what its exam already holds."""
    exams = [(Contents(own[0].exam), own) for own in grouped_by_exam(steps)]
    for contents, own in exams:
        held = (match.stored for match in contents.all.values())
        pictures.name_as_stored([step.record for step in own], held)
        _match_for_certain(contents, own)
    stored = [match for contents, _ in exams for match in contents.all.values()]
    unknown = [step for step in steps if step.action == Action.ADD and not step.match]
    near = _near_duplicates(unknown, stored)
    for contents, own in exams:
        files = defaultdict(list)
        for step in own:
            files[step.file].append(step)
        for file in files.values():
            _match_reworded(contents, file, near)
    _compare([(step, step.match) for step in steps if step.match])
    for step in steps:
        if step.match:
            _decide(step, step.match, wishes)
        if step.action == Action.ADD and (other := near.get(id(step))):
            name = other.place if isinstance(other, Step) else f"“{other.question}” in the bank"
            step.notes.append(f"It is close to {name}.")


def carry_out(
    steps: Sequence[Step],
    banks: Iterable[Bank],
    *,
    wishes: _Wishes = _NO_WISHES,
    job: str = "",
    along_with: Callable[[], object] = lambda: None,
    now: datetime | None = None,
) -> None:
    """Write in turns and out of sight, then show it all at once. Call outside a transaction.

    `along_with` runs in that last transaction, and must save any exam that is new. If the same
    `job` is begun again meanwhile, this run raises `Superseded`, having changed nothing.
    """
    now = now or timezone.now()
    holding = holdings.open_holding(outgoing=False, job=job, now=now)
    images = [image for bank in banks for image in bank.images.values()]
    staged: dict[int, Change] = {}
    try:
        while True:
            versions = _versions_of({step.exam.pk for step in steps} - {None})
            plan(steps, wishes=wishes)
            changes = _stage(holding, steps, staged)
            editing.store_images(images)
            with staging.without_pauses(), transaction.atomic():
                holdings.keep_hold(holding)
                lock_questions([change.existing.pk for change in changes if change.existing])
                # Otherwise someone has changed one of the exams, so the plan is made again.
                if lock_exams(versions) == versions:
                    along_with()
                    staging.bring_in(changes)
                    break
    finally:
        holdings.clear_away(holding, now=now)
    for index, step in enumerate(steps):
        if step.action != Action.SKIP:
            step.existing = staged[index].question


def _left_out(banks: Iterable[Bank]) -> int:
    """How many of their questions the readers skipped."""
    problems = (problem for bank in banks for problem in bank.problems if problem.question is None)
    return sum("Skipped: " in problem.message for problem in problems)


def _versions_of(exam_ids: set[int]) -> dict[int, UUID]:
    versions = dict(Exam.objects.filter(pk__in=exam_ids).values_list("pk", "bank_version"))
    if versions.keys() != exam_ids:
        raise ExamGone("The exam was deleted while the import ran, so nothing was imported.")
    return versions


def _stage(holding: Holding, steps: Sequence[Step], staged: dict[int, Change]) -> list[Change]:
    """What was staged for an earlier plan is used again, unless its question has changed."""
    wanted = {index: step for index, step in enumerate(steps) if step.action != Action.SKIP}
    fresh = {
        index: Change(step.result or step.record, step.exam, step.existing, _as_imported(step))
        for index, step in wanted.items()
        if index not in staged
        or not staged[index].still_fits(step.existing)
        or staged[index].record != (step.result or step.record)
    }
    staging.stage(holding, list(fresh.values()))
    staged |= fresh
    return [staged[index] for index in wanted]


def grouped_by_exam(steps: Iterable[Step]) -> Iterable[list[Step]]:
    groups = defaultdict(list)
    for step in steps:
        groups[step.exam.pk].append(step)
    return groups.values()


def _as_imported(step: Step) -> dict[str, Any]:
    """For `Question.imported`."""
    earlier = step.existing.imported if step.existing else {}
    return {
        "origin": earlier.get("origin") or step.origin,
        "id": step.record.file_id or earlier.get("id", ""),
        "said": differences.digests_of(step.record),
    }


def _match_for_certain(contents: Contents, steps: Sequence[Step]) -> None:
    arriving: dict[tuple[str, object], str] = {}
    for step in steps:
        step.action, step.notes, step.differences, step.choices = Action.ADD, [], [], []
        step.existing = step.choice = step.usual_choice = step.result = None
        step.match = contents.claim(contents.with_id(step.record))
    for step in steps:
        record = step.record
        # Copies with ids of their own were made on purpose.
        marks: list[tuple[str, object]]
        marks = [("id", record.id)] if record.id else [("text", checks.fingerprint(record))]
        marks += [("number", record.number)] if record.number is not None and not record.id else []
        if earlier := next((arriving[mark] for mark in marks if mark in arriving), None):
            step.action, step.notes = Action.SKIP, [f"It repeats {earlier}."]
            continue
        arriving |= dict.fromkeys(marks, step.place)
        if step.match:
            continue
        same = contents.with_text(record)
        found = same or contents.with_number(record)
        # An id that the exam lacks makes it another question than the one with its number.
        step.match = contents.claim(same if record.id else found)
        if not step.match and (found or contents.has_with_its_scenario(record)):
            step.action, step.notes = Action.SKIP, [_already_there(step, found)]


def _already_there(step: Step, match: Match | None) -> str:
    number = step.record.number
    if match and number is not None and number == match.stored.number and not _has_its_id(step):
        return f"Question {number} of {step.exam.slug} is already in the bank."
    return "It is already in the bank."


def _has_its_id(step: Step) -> bool:
    return step.match is not None and step.record.id == step.match.stored.id


def _near_duplicates(new: Sequence[Step], stored: Sequence[Match]) -> dict[int, Step | Match]:
    """By the identity of the step."""
    if not new:
        return {}
    both: list[Step | Match] = [*stored, *new]
    found = near_duplicates([*(match.stored for match in stored), *(step.record for step in new)])
    return {id(both[later]): both[first] for later, first in found.items() if later >= len(stored)}


def _match_reworded(
    contents: Contents, file: Sequence[Step], near: Mapping[int, Step | Match]
) -> None:
    known = [(step.record, step.match) for step in file if step.match]
    origin = matching.likely_origin(match for _, match in known)
    ids_hold = matching.ids_hold(known)
    for step in file:
        if contents.all and step.action == Action.ADD and not step.match:
            other = near.get(id(step))
            alike = contents.all.get(other.question.pk) if isinstance(other, Match) else None
            found = contents.reworded(step.record, alike, origin, ids_hold=ids_hold)
            step.match = contents.claim(found)
    matches = [step.match for step in file if step.match]
    is_returning = contents.is_returning(matches, origin, len(file))
    mark = (is_returning and origin) or matching.new_origin()
    for step in file:
        step.origin = mark
    # In a file that is mostly new, a question that is like a stored one is new too.
    if not is_returning and 2 * len(matches) < len(file):
        for step in file:
            if (
                step.match
                and step.match.is_reworded
                and step.match.stored.id != step.record.file_id
            ):
                contents.claimed.remove(step.match.question.pk)
                step.match = None


def _compare(matched: Sequence[tuple[Step, Match]]) -> None:
    for step, match in matched:
        record = _without_its_scenario(step.record, match.stored)
        unsaid, exact = _unsaid(step, match), _has_its_id(step)
        step.differences = differences.between(match.stored, record, unsaid=unsaid, exact=exact)
        if not (exact or _means_its_status(step, match)):
            step.differences = [each for each in step.differences if each.part != STATUS]
    for batch in batches([(step, match) for step, match in matched if step.differences]):
        revisions = defaultdict(list)
        rows = Revision.objects.filter(question__in=[match.question.pk for _, match in batch])
        for pk, content in rows.values_list("question", "content"):
            revisions[pk].append(record_of(content))
        for step, match in batch:
            step.differences = differences.dated(
                step.differences,
                last_said=matching.last_said(match.question),
                revisions=revisions[match.question.pk],
            )


def _without_its_scenario(record: QuestionRecord, stored: QuestionRecord) -> QuestionRecord:
    """An export to a format that has no scenarios writes each above its stems."""
    if record.scenario or not stored.scenario:
        return record
    return replace(record, stem=record.stem.removeprefix(f"{stored.scenario}\n\n"))


def _unsaid(step: Step, match: Match) -> set[str]:
    """The parts that stay as they are, whatever the record has."""
    if not _has_its_id(step):
        return differences.blank_parts(step.record) - ({"points"} - set(step.unsaid))
    is_same_kind = match.stored.kind == step.record.kind
    unsaid = {part for part in step.unsaid if is_same_kind or part in ("points", "scenario")}
    return unsaid | ({"family", "deciding_fact"} if step.keeps_family else set())


def _means_its_status(step: Step, match: Match) -> bool:
    """In other formats a draft is only a reader's doubt, which the instructor may have settled."""
    others = {each.part for each in step.differences} - {STATUS}
    said = matching.last_said(match.question).get(STATUS)
    is_news = said != differences.digests_of(step.record)[STATUS]
    if step.record.status == "draft":
        return differences.KEY in others or bool(others and is_news and keys_of(step.record))
    return is_news and bool(said or (others and match.stored.status != "retired"))


def _decide(step: Step, match: Match, wishes: _Wishes) -> None:
    step.existing, step.action = match.question, Action.SKIP
    if not step.differences:
        step.notes = [_already_there(step, match)]
        return
    newer = {each.part for each in step.differences if not each.is_older}
    older = {each.part for each in step.differences if each.is_older}
    offered = {"keep": True, "take": newer, "overwrite": older, "add": match.is_reworded}
    step.choices = [_Choice(name) for name, applies in offered.items() if applies]
    # Version 1.0.0 updated by examsim's own ids, and added whatever was only similar.
    unasked = _Choice.TAKE if _has_its_id(step) else _Choice.KEEP
    wanted = wishes.for_all or unasked
    wanted = _Choice.ADD if match.is_doubtful and wanted == _Choice.KEEP else wanted
    wanted = _Choice.TAKE if wanted == _Choice.OVERWRITE and not older else wanted
    step.usual_choice = wanted if wanted in step.choices else _Choice.KEEP
    own = wishes.for_each.get(match.question.pk)
    step.choice = own if own in step.choices else step.usual_choice
    if step.choice == _Choice.ADD:
        step.existing, step.action = None, Action.ADD
    elif step.choice == _Choice.KEEP:
        step.notes = [f"It differs from “{match.question}” in the bank, which stays as it is."]
    else:
        taken = newer | older if step.choice == _Choice.OVERWRITE else newer
        record = _without_its_scenario(step.record, match.stored)
        step.action, step.result = Action.UPDATE, differences.merged(match.stored, record, taken)
        note = f"It updates “{step.record.id if _has_its_id(step) else match.question}”."
        if kept := [m.replace("_", " ") for m in step.unsaid if m in step.result.additions()]:
            note += f" The file cannot say these, so they stay as they are: {', '.join(kept)}."
        step.notes = [note]
