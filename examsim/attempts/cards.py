"""An answered question, as templates/jinja2/card.html shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from examsim.attempts._family_table import FamilyTable
from examsim.attempts._marks import Mark
from examsim.attempts._notices.replies import Told
from examsim.attempts.models import Attempt, AttemptItem, Award, Confidence
from questions._bank import display
from questions._content.points import ONE_POINT, spell, spell_weight


@dataclass(slots=True)
class Card:
    item: AttemptItem
    question: display.ShownQuestion
    # Its bookmark, note and report are under this address.
    url: str = ""
    bookmarked: bool = False
    reports: Sequence[Told] = field(default_factory=list)
    family: str = ""
    table: FamilyTable | None = None
    # Its table is fetched when the student unfolds it.
    table_waits: bool = False
    # The same question is on a timed attempt that the student has open.
    is_being_asked: bool = False
    partial_credit: bool = False
    award: Award | None = None
    on_paper: bool = False
    # The same question on the student's other attempts, where it has a note.
    other_notes: Sequence[AttemptItem] = ()
    highlights: str = ""
    is_assigned: bool = False
    # Why an instructor overrode its mark.
    override_reason: str = ""
    _mark: Mark = field(init=False)

    def __post_init__(self) -> None:
        self._mark = self.item.marked

    @property
    def outcome(self) -> str:
        mark = self._mark
        if mark.credit is None:
            return "awaiting" if mark.awaits else "dropped"
        if mark.credit == 1 or not self.item.response:
            return "right" if mark.credit == 1 else "blank"
        return "partly" if mark.share(partial=self.partial_credit) else "wrong"

    @property
    def points(self) -> str:
        """Nothing where the outcome says it all."""
        mark, weight = self._mark, self.item.weight
        share = mark.share(partial=self.partial_credit)
        if mark.credit is None or (weight == ONE_POINT and share in (0, 1) and not mark.by_hand):
            return ""
        return f"{spell(share * Fraction(weight, ONE_POINT))} of {spell_weight(weight)}"

    @property
    def first_answer(self) -> str:
        """As shown, if the student later moved away from it."""
        first = self.item.changed_from
        return first and self.item.rules.describe(first, self.item.order)

    @property
    def late_answer(self) -> str:
        return self.item.rules.describe(self.item.late_response or "", self.item.order)

    @property
    def sure_but_wrong(self) -> bool:
        return self.item.confidence == Confidence.SURE and self._mark.correct is False


def card_of(item: AttemptItem) -> Card:
    question = display.explained(item.revision, item.order, item.key, item.response, item.also)
    return Card(item, question, partial_credit=item.attempt.partial_credit)


def with_awards(cards: list[Card], attempt: Attempt) -> list[Card]:
    """Give each marked written answer its instructor's comment, and each override its reason."""
    for card in cards:
        if card.item.overridden is not None:
            reasons = {c["position"]: c["reason"] for c in attempt.corrections if "by_hand" in c}
            card.override_reason = reasons.get(card.item.position, "")
    if marked := [card for card in cards if card.item.awarded is not None]:
        last = {award.position: award for award in attempt.awards.order_by("pk")}
        for card in marked:
            card.award = last.get(card.item.position)
    return cards
