"""Fill in the tables, with only what the student may be told."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from django.utils.safestring import SafeString

from examsim.attempts._family.history import meetings
from examsim.attempts._family_table import Answered, FamilyTable, Row
from examsim.attempts._rendered.explaining import explanations
from examsim.attempts.cards import Card
from examsim.attempts.models import Attempt
from questions._bank.display import ShownOption
from questions._bank.pool import kept_in
from questions._bank.twins import Prompt, Twin, twins_of

_letter_of = attrgetter("letter")


def add_tables(attempt: Attempt, cards: Sequence[Card], withheld: Collection[int]) -> None:
    """It takes one query, and none where there are no families."""
    if cards := [card for card in cards if card.family]:
        knowledge = _Knowledge(attempt, cards, withheld)
        for card in cards:
            card.table = knowledge.table_for(card)


def add_tables_of_misses(
    attempt: Attempt, cards: Sequence[Card], withheld: Collection[int]
) -> None:
    """A right answer's table is folded, so it can wait wherever it is sure to have a row."""
    if right := [card for card in cards if card.family and card._mark.correct]:
        by_revision = twins_of(attempt.exam).by_revision
        for card in right:
            current = by_revision.get(card.item.revision_id)
            card.table_waits = bool(current and current.deciding_fact)
    add_tables(attempt, [card for card in cards if not card.table_waits], withheld)


class _Knowledge:
    def __init__(self, attempt: Attempt, cards: Sequence[Card], withheld: Collection[int]) -> None:
        self._twins = twins_of(attempt.exam)
        self._families = self._twins.by_family
        self._only_shown = not attempt.exam_is_open
        missed = self._twins_of(card for card in cards if card._mark.correct is False)
        met = meetings(attempt, self._twins_of(cards))
        self._secret = {*withheld, *(each.question_id for each in met if each.awaits_answer)}
        explained = [each for each in met if each.was_explained]
        self._shown = {each.question_id for each in explained}
        self._secret |= kept_in(attempt.exam) - self._shown
        # The latest answer to each, and its place in time.
        self._answers = {e.question_id: (n, e) for n, e in enumerate(explained) if e.response}
        beside_a_miss = {e.revision_id for pk, (_, e) in self._answers.items() if pk in missed}
        self._revisions = explanations(attempt.exam, beside_a_miss)

    def _twins_of(self, cards: Iterable[Card]) -> set[int]:
        return {twin.question_id for card in cards for twin in self._families.get(card.family, ())}

    def table_for(self, card: Card) -> FamilyTable | None:
        """Options are matched by their words, so a row is true of any revision that has them."""
        item, shown = card.item, card.question.options
        prompt = self._prompt(item.revision_id, card.question.prompt)
        options = {prompt.text(option.written): option for option in shown}
        twins = [
            twin
            for twin in self._known(card.family, item.question_id)
            if twin.deciding_fact and twin.keys <= options.keys()
            if twin.question_id != item.question_id or twin.still_asks(prompt, item.key)
        ]
        if not twins:
            return None
        own = next((twin for twin in twins if twin.question_id == item.question_id), None)
        rows = [Row(_among(options, twin.keys), twin.deciding_fact, twin is own) for twin in twins]
        rows.sort(key=lambda row: [*map(_letter_of, row.options)])
        if not own or card._mark.correct is not False:
            return FamilyTable(rows, None)
        chosen = prompt.texts(item.response)
        other = self._answered([twin for twin in twins if twin is not own], chosen, options)
        miss = Answered(own.deciding_fact, _letters(options, own.keys), _letters(options, chosen))
        return FamilyTable(rows, (miss, other) if other else None)

    def _prompt(self, revision_id: int, prompt_html: Any) -> Prompt:
        current = self._twins.by_revision.get(revision_id)
        return current.prompt if current else Prompt.of(prompt_html)

    def _known(self, family: str, own_id: int | None) -> Sequence[Twin]:
        twins = self._families.get(family, ())
        secret = {twin.question_id for twin in twins if twin.question_id != own_id} & self._secret
        # Were only its own row left out, the gap would give a secret twin's key away.
        if secret or self._only_shown:
            known = {own_id, *self._shown} - secret
            return [twin for twin in twins if twin.question_id in known]
        return twins

    def _answered(
        self, twins: Sequence[Twin], chosen: frozenset[str], options: Mapping[str, ShownOption]
    ) -> Answered | None:
        """The twin whose key the student chose here, or else the one answered last."""
        answered = [twin for twin in twins if twin.question_id in self._answers]
        answered.sort(key=lambda twin: (twin.keys != chosen, -self._answers[twin.question_id][0]))
        for twin in answered:
            _, meeting = self._answers[twin.question_id]
            html = self._revisions[meeting.revision_id].prompt_html
            prompt = self._prompt(meeting.revision_id, html)
            response = prompt.texts(meeting.response)
            if twin.still_asks(prompt, meeting.key) and response <= options.keys():
                letters = _letters(options, twin.keys), _letters(options, response)
                return Answered(twin.deciding_fact, *letters, SafeString(html["stem"]))
        return None


def _among(options: Mapping[str, ShownOption], texts: frozenset[str]) -> list[ShownOption]:
    return [option for text, option in options.items() if text in texts]


def _letters(options: Mapping[str, ShownOption], texts: frozenset[str]) -> str:
    return ", ".join(map(_letter_of, _among(options, texts)))
