"""Work out what importing would do to the bank. Nothing is written."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from questions._bank.revisions import batches, record_of
from questions._content.families import keys_of
from questions._content.records import QuestionRecord
from questions._content.similarity import near_duplicates
from questions._transfer import differences, matching, pictures
from questions._transfer.differences import STATUS
from questions._transfer.matching import Contents, Match
from questions._transfer.steps import NO_WISHES, Action, Choice, Step, Wishes, grouped_by_exam
from questions.formats import checks
from questions.models import Revision


def plan(steps: Sequence[Step], *, wishes: Wishes = NO_WISHES) -> None:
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
            step.differences = differences.mark_older(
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


def _decide(step: Step, match: Match, wishes: Wishes) -> None:
    step.existing, step.action = match.question, Action.SKIP
    if not step.differences:
        step.notes = [_already_there(step, match)]
        return
    newer = {each.part for each in step.differences if not each.is_older}
    older = {each.part for each in step.differences if each.is_older}
    offered = {"keep": True, "take": newer, "overwrite": older, "add": match.is_reworded}
    step.choices = [Choice(name) for name, applies in offered.items() if applies]
    # Version 1.0.0 updated by examsim's own ids, and added whatever was only similar.
    unasked = Choice.TAKE if _has_its_id(step) else Choice.KEEP
    wanted = wishes.for_all or unasked
    wanted = Choice.ADD if match.is_doubtful and wanted == Choice.KEEP else wanted
    wanted = Choice.TAKE if wanted == Choice.OVERWRITE and not older else wanted
    step.usual_choice = wanted if wanted in step.choices else Choice.KEEP
    own = wishes.for_each.get(match.question.pk)
    step.choice = own if own in step.choices else step.usual_choice
    if step.choice == Choice.ADD:
        step.existing, step.action = None, Action.ADD
    elif step.choice == Choice.KEEP:
        step.notes = [f"It differs from “{match.question}” in the bank, which stays as it is."]
    else:
        taken = newer | older if step.choice == Choice.OVERWRITE else newer
        record = _without_its_scenario(step.record, match.stored)
        step.action, step.result = (
            Action.UPDATE,
            differences.merge_parts(match.stored, record, taken),
        )
        note = f"It updates “{step.record.id if _has_its_id(step) else match.question}”."
        if kept := [m.replace("_", " ") for m in step.unsaid if m in step.result.additions()]:
            note += f" The file cannot say these, so they stay as they are: {', '.join(kept)}."
        step.notes = [note]
