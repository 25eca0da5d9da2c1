"""Item analysis of an assignment, from each student's first finished attempt."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from string import ascii_uppercase
from typing import Any

from django.db.models import TextField
from django.db.models.functions import Cast

from examsim.attempts import sql
from examsim.attempts._marks import COLUMNS, mark_of
from examsim.attempts.models import Attempt, AttemptItem, Ruling
from examsim.classes._regrades import keys
from examsim.classes._reports import breakdowns
from examsim.classes.tasks import Task
from examsim.psychometrics import items as psychometrics
from questions._bank import display
from questions._content import kinds
from questions._content.kinds.choice import SelectN
from questions._content.kinds.slots import Slots
from questions._content.kinds.typed import Typed
from questions._content.options import match_options
from questions._content.points import ONE_POINT
from questions.models import Revision

_RIGHT = "right"


@dataclass(frozen=True, slots=True)
class QuestionReport:
    # The newest wording that any of these students saw. Letters are in its written order.
    revision: Revision
    key: str
    statistics: psychometrics.Item
    median_seconds: int
    rekeyed: bool
    # The question also appears with other options or another key.
    has_other_version: bool
    # What each taker gave, and the share of the points that it earned.
    responses: Sequence[str] = ()
    shares: Sequence[float] = ()
    # False if it was answered only on paper.
    has_times: bool = True
    # See `AttemptItem.also`.
    also: str = ""

    @property
    def misses(self) -> int:
        """How many earned less than full marks."""
        if self.shares:
            return sum(share < 1 for share in self.shares)
        return round(self.statistics.seen * (1 - (self.statistics.p or 0)))

    @property
    def has_part_marks(self) -> bool:
        return any(0 < share < 1 for share in self.shares)

    @property
    def slots(self) -> list[breakdowns.Slot]:
        if not isinstance(kinds.named(self.revision.kind), Slots):
            return []
        return list(breakdowns.slots(self.question, self.key, self.responses))

    @property
    def typed_parts(self) -> list[breakdowns.TypedPart]:
        if not isinstance(kind := kinds.named(self.revision.kind), Typed):
            return []
        return list(breakdowns.typed_parts(kind, self.key, self.responses))

    @property
    def key_in_words(self) -> str:
        answers, is_choice = (self.key, *self.also.split()), self.question.is_choice
        return " or ".join(a if is_choice else keys.in_words(self.revision, a) for a in answers)

    @property
    def suspect_in_words(self) -> str:
        question, suspect = self.question, self.statistics.suspect_key or ""
        if isinstance(question.kind, Slots):
            return keys.in_words(self.revision, suspect)
        return suspect if question.is_choice else question.kind.describe(suspect, "")

    @property
    def suspect_letters(self) -> str:
        """For the regrade form to start from."""
        return (self.revision.option_count and self.statistics.suspect_key) or ""

    @property
    def question(self) -> display.ShownQuestion:
        return display.as_written(self.revision, self.key, self.also)

    @property
    def options(self) -> list[tuple[display.ShownOption, psychometrics.OptionUse | None]]:
        return [(each, self.statistics.options.get(each.letter)) for each in self.question.options]

    @property
    def favourite_mistake(self) -> tuple[display.ShownOption, psychometrics.OptionUse] | None:
        wrong = [
            (o, use)
            for o, use in self.options
            if use and use.overall and o.letter not in self.key + self.also
        ]
        return max(wrong, key=lambda pair: pair[1].overall, default=None)


@dataclass(frozen=True, slots=True)
class Report:
    students: int
    alpha: float | None
    sem: float | None
    # Suspect keys first, then from hardest to easiest.
    questions: list[QuestionReport]
    # Written questions, which join the others once every answer is marked.
    unmarked: Sequence[Revision] = ()

    @property
    def has_points(self) -> bool:
        return any(q.revision.weight != ONE_POINT or q.has_part_marks for q in self.questions)

    @property
    def suspects(self) -> list[QuestionReport]:
        return [question for question in self.questions if question.statistics.suspect_key]

    def most_missed(self, count: int) -> list[QuestionReport]:
        """By how many missed it, so that a question which one student saw cannot lead."""
        missed = [q for q in self.questions if q.misses]
        return sorted(missed, key=lambda question: -question.misses)[:count]


@dataclass(slots=True)
class _Column:
    """One question with one set of options and one key, however it was reworded."""

    # The key and the responses are in this one's letters.
    revision: Revision
    key: str
    weight: int
    also: str
    rekeyed: bool = False
    awaits_marks: bool = False
    # By the student's row.
    responses: dict[int, str] = field(default_factory=dict)
    shares: dict[int, float] = field(default_factory=dict)
    seconds: list[int] = field(default_factory=list)

    def answers(self) -> dict[str, str]:
        """By response, a short name that all which are marked alike share. "" is no answer."""
        kind, given = kinds.named(self.revision.kind), sorted(set(self.responses.values()))
        if isinstance(kind, SelectN):
            return {response: response for response in given}
        names, firsts = dict.fromkeys(given, ""), dict[object, str]()
        for response in given:
            if response in self.also.split() or kind.credit(response, self.key) == 1:
                names[response] = _RIGHT
            elif kind.is_complete(response, self.key) and not kind.is_marked_by_hand:
                meaning = kind.meaning(response, self.key) if isinstance(kind, Typed) else response
                names[response] = firsts.setdefault(meaning, str(len(firsts)))
        return names

    @property
    def is_choice(self) -> bool:
        return isinstance(kinds.named(self.revision.kind), SelectN)


def analyse(tasks: Iterable[Task]) -> Report:
    firsts = [t.attempts[0] for t in tasks if t.attempts and not t.attempts[0].is_open]
    found = _columns(firsts)
    # Until the last is marked, only the blank ones and the marker's first few would count.
    columns = [column for column in found if not column.awaits_marks]
    answers, rows = [column.answers() for column in columns], range(len(firsts))
    named = [
        {row: names[response] for row, response in column.responses.items()}
        for column, names in zip(columns, answers, strict=True)
    ]
    analysis = psychometrics.analyse(
        [[column.get(row) for column in named] for row in rows],
        [column.key if column.is_choice else _RIGHT for column in columns],
        letters=[display.written_order(c.revision.option_count * c.is_choice) for c in columns],
        shares=[[column.shares.get(row, 0) for column in columns] for row in rows],
        points=[column.weight / ONE_POINT for column in columns],
        also=[column.also.split() if column.is_choice else () for column in columns],
    )
    versions: defaultdict[int | None, int] = defaultdict(int)
    for column in columns:
        versions[column.revision.question_id] += bool(column.revision.question_id)
    questions = [
        QuestionReport(
            revision=column.revision,
            key=column.key,
            statistics=replace(item, suspect_key=_response_named(item.suspect_key, column, names)),
            median_seconds=round(statistics.median(column.seconds or [0])),
            rekeyed=column.rekeyed,
            has_other_version=versions[column.revision.question_id] > 1,
            responses=list(column.responses.values()),
            shares=list(column.shares.values()),
            has_times=bool(column.seconds),
            also=column.also,
        )
        for column, names, item in zip(columns, answers, analysis.items, strict=True)
    ]
    questions.sort(key=lambda q: (not q.statistics.suspect_key, q.statistics.p, -q.statistics.seen))
    unmarked = [column.revision for column in found if column.awaits_marks]
    return Report(analysis.students, analysis.alpha, analysis.sem, questions, unmarked)


def _response_named(name: str | None, column: _Column, names: dict[str, str]) -> str | None:
    """As it was most often spelt."""
    spellings = (each for each in column.responses.values() if names[each] == name)
    return statistics.mode(sorted(spellings)) if name else None


def _columns(attempts: Sequence[Attempt]) -> list[_Column]:
    """Questions that were never reached, or were credited or dropped, say nothing."""
    # Making a UUID for each of a class's answers would take as long as all the rest.
    rows = {str(sql.stored(attempt.pk)): row for row, attempt in enumerate(attempts)}
    items = AttemptItem.objects.filter(attempt__in=attempts, seen=True).order_by()
    items = items.exclude(ruling__in=(Ruling.CREDITED, Ruling.DROPPED))
    revisions = Revision.objects.filter(pk__in=items.values("revision")).in_bulk()
    versions = _same_options(r for r in revisions.values() if r.kind in kinds.UNNAMED)

    @cache
    def relettered(revision_id: int, letters: str) -> str:
        return "".join(sorted(map(versions[revision_id][1].__getitem__, letters)))

    @cache
    def share_of(partial: bool, *marking: Any) -> float | None:
        mark = mark_of(*marking)
        return None if mark.awaits else float(mark.share(partial=partial))

    columns: dict[object, _Column] = {}
    for attempt_id, pk, seconds, *marking in items.values_list(
        Cast("attempt", TextField()), "revision", "seconds", *COLUMNS
    ):
        response, key, ruling, kind, weight, awarded, also, overridden = marking
        if not weight and kinds.named(kind).is_marked_by_hand:
            continue
        row, revision = rows[attempt_id], revisions[pk]
        # One that is worth nothing is being tried out, so it has figures too.
        share = share_of(
            attempts[row].partial_credit,
            response,
            key,
            "",
            kind,
            weight or ONE_POINT,
            awarded,
            also,
            overridden,
        )
        if pk in versions:
            revision, key, response = versions[pk][0], relettered(pk, key), relettered(pk, response)
            also = also and " ".join(sorted(relettered(pk, each) for each in also.split()))
        if (revision.pk, key, also) not in columns:
            columns[revision.pk, key, also] = _Column(revision, key, weight, also)
        column = columns[revision.pk, key, also]
        column.rekeyed |= ruling == Ruling.REKEYED
        column.awaits_marks |= share is None
        column.responses[row], column.shares[row] = response, share or 0
        if not attempts[row].paper_version:
            column.seconds.append(seconds)
    return list(columns.values())


def _same_options(revisions: Iterable[Revision]) -> dict[int, tuple[Revision, dict[str, str]]]:
    """By id: the newest version with the same options, and that one's letter for each letter."""
    found = {}
    newest: defaultdict[int, list[Revision]] = defaultdict(list)
    for revision in sorted(revisions, key=lambda each: -each.pk):
        known, texts = newest[revision.question_id or -revision.pk], revision.option_texts
        for version in [*known, revision]:
            matched = match_options(texts, version.option_texts)
            if len(matched) == len(texts) == version.option_count:
                break
        known += [revision] if version is revision else []
        letters = dict(zip(version.option_texts, ascii_uppercase, strict=False))
        theirs = (letters[matched[pk]] for pk in texts)
        found[revision.pk] = version, dict(zip(ascii_uppercase, theirs, strict=False))
    return found
