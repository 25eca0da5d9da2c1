"""An ended attempt, question by question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.db import models
from django.utils import timezone

from examsim._links import link
from examsim.attempts._notices.replies import reports_of, sight_of, tell
from examsim.attempts._room import highlights
from examsim.attempts._sight import Sight
from examsim.attempts.cards import Card, with_awards
from examsim.attempts.models import Attempt, AttemptItem
from examsim.progress import sql, tallies
from examsim.progress._reviewing.own_notes import add_other_notes
from questions._bank import display
from questions.models import MAX_FORM_LENGTH


class Show(models.TextChoices):
    ALL = "all"
    WRONG = "wrong"
    UNANSWERED = "unanswered"
    FLAGGED = "flagged"
    CHANGED = "changed"


FILTERS: dict[str, Callable[[AttemptItem], bool]] = {
    Show.ALL: lambda item: True,
    Show.WRONG: lambda item: item.correct is False,
    Show.UNANSWERED: lambda item: not item.response,
    Show.FLAGGED: lambda item: item.flagged,
    Show.CHANGED: lambda item: bool(item.changed_from),
}


def own_cards(
    attempt: Attempt, *, first: int = 1, last: int = MAX_FORM_LENGTH, sight: Sight | None = None
) -> list[Card]:
    """With the student's bookmarks and reports, and what other students chose."""
    rows = sql.review_rows(attempt, first, last)
    told = []
    if any(row.reported for row in rows):
        told = tell(reports_of(attempt.student), sight or sight_of(attempt.student, timezone.now()))
    tallied = sql.own_tallied(attempt)
    room = link("room", attempt.pk)
    cards = []
    for row in rows:
        item = row.item
        question = display.explained(row.revision, item.order, item.key, item.response, item.also)
        own = tallied.get(item.revision_id, "")
        if (shares := tallies.shares_of_others(row.students, row.choices, own)) is not None:
            for option in question.options:
                option.share = shares.get(option.written, 0)
        url = f"{room}{item.position}/"
        reports = [each for each in told if each.is_about(item)] if row.reported else []
        card = Card(item, question, url, row.bookmarked, reports, row.family)
        card.is_assigned = attempt.assignment_id is not None
        card.partial_credit, card.on_paper = attempt.partial_credit, bool(attempt.paper_version)
        card.is_being_asked = row.is_being_asked
        cards.append(card)
    add_other_notes(attempt, [c for c, row in zip(cards, rows, strict=True) if row.noted_elsewhere])
    if any(card.item.highlights for card in cards):
        highlights.add_to(cards)
    return with_awards(cards, attempt)


def own_card(item: AttemptItem) -> Card:
    return own_cards(item.attempt, first=item.position, last=item.position)[0]


@dataclass(frozen=True, slots=True)
class Changes:
    """First full answers that differ from the ones handed in."""

    to_right: int
    to_wrong: int
    still_wrong: int
    # As when a number is changed to another that is also close enough.
    still_right: int = 0

    @property
    def total(self) -> int:
        return self.to_right + self.to_wrong + self.still_wrong + self.still_right


def _is_right(item: AttemptItem, response: str) -> bool:
    return response in item.also.split() or item.rules.credit(response, item.key) == 1


def changes(items: Sequence[AttemptItem]) -> Changes:
    moves = [
        tuple(_is_right(item, each) for each in (first, item.response))
        for item in items
        if (first := item.changed_from)
    ]
    kinds = ((False, True), (True, False), (False, False), (True, True))
    return Changes(*map(moves.count, kinds))
