"""A revision sheet: the principles that a student missed, what they confuse, and their notes."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from django.utils.html import format_html
from django.utils.safestring import SafeString

from examsim.attempts._family.filling import add_tables
from examsim.attempts.cards import Card
from examsim.attempts.models import Ruling
from examsim.progress._teaching.met import Meeting, Met, MetQuestion
from questions._bank.display import ShownOption, ShownQuestion
from questions._content.families import wording
from questions._content.plain_text import plain

_Pair = frozenset[frozenset[str]]
_NEW_KEYS = (Ruling.REKEYED, Ruling.ACCEPTED)


@dataclass(slots=True)
class Lesson:
    """A question that was missed or has a note."""

    question: MetQuestion
    card: Card
    is_edited: bool

    @property
    def stem(self) -> str:
        return plain(self.card.question.stem)

    @property
    def answer(self) -> list[SafeString]:
        return answer_to(self.card.question)

    @property
    def principle(self) -> SafeString | None:
        """Reasons that were written for another key would teach the wrong thing."""
        return None if self.card.item.ruling in _NEW_KEYS else self.card.question.explanation


@dataclass(slots=True)
class Side:
    options: list[ShownOption]
    # Completes "Choose this when". Without one, the options' own reasons are given.
    fact: str


@dataclass(slots=True)
class Confusion:
    chosen: Side
    right: Side
    times: int
    # Where it last happened.
    lesson: Lesson

    @property
    def sides(self) -> list[Side]:
        """In an order that does not depend on which was right."""
        return sorted((self.chosen, self.right), key=lambda side: sorted(_texts(side.options)))


@dataclass(slots=True)
class Sheet:
    # The most often missed come first, here and in `confusions`.
    principles: list[Lesson]
    confusions: list[Confusion]
    notes: list[Lesson]
    is_cut: bool


def build_sheet(met: Met, missed: Collection[int], *, limit: int | None = None) -> Sheet:
    """`missed` is from the standing. `limit` cuts each list but the notes. It shows keys."""
    wrong = sorted(met.among(set(missed)), key=lambda each: -len(_misses(each)))
    noted = [each for each in met.questions if each.notes]
    cards = met.cards([each.latest for each in (*wrong[:limit], *noted)])

    def lessons(questions: Sequence[MetQuestion]) -> list[Lesson]:
        found = ((each, cards.get(each.latest.item_id)) for each in questions)
        return [_lesson(met, question, card) for question, card in found if card]

    confusions = _confusions(met, set(missed))
    is_cut = limit is not None and max(len(wrong), len(confusions)) > limit
    sheet = Sheet(lessons(wrong[:limit]), confusions[:limit], lessons(noted), is_cut)
    _add_facts(met, sheet.confusions)
    shown = (*sheet.principles, *sheet.notes, *(each.lesson for each in sheet.confusions))
    met.mark_explained(lesson.question for lesson in shown)
    return sheet


def answer_to(question: ShownQuestion) -> list[SafeString]:
    """A line for each part. A written question has only its model answer."""
    if question.is_choice:
        return [option.text for option in question.options if option.correct]
    rights = [verdict.right for verdict in question.verdicts if verdict.right]
    if not question.kind.has_options:
        line = "<p>Blank {0}: {1}</p>" if len(rights) > 1 else "<p>{1}</p>"
        return [format_html(line, number, right) for number, right in enumerate(rights, 1)]
    return [
        format_html("<p>{}: {}</p>", plain(slot), question.option(verdict.right).words)
        for slot, verdict in zip(question.prompt["slots"], question.verdicts, strict=True)
        if verdict.right
    ]


def _misses(question: MetQuestion) -> list[Meeting]:
    return [meeting for meeting in question.tries if not meeting.correct]


def _lesson(met: Met, question: MetQuestion, card: Card) -> Lesson:
    entry = met.pool.entries.get(question.question_id or 0)
    return Lesson(question, card, bool(entry and entry.revision_id != card.item.revision_id))


def _confusions(met: Met, missed: Collection[int]) -> list[Confusion]:
    """Pairs that were mixed up more than once, or in a question that is still missed."""
    slips = [(q, each) for q in met.among(met.pool.entries) for each in _misses(q) if each.response]
    slips.sort(key=lambda slip: slip[1].at)
    alike = {(each.revision_id, each.key, each.response): each for _, each in slips}
    cards = met.cards(list(alike.values()))
    times: Counter[_Pair] = Counter()
    latest: dict[_Pair, Confusion] = {}
    unmended = set()
    for question, meeting in slips:
        card = cards.get(alike[meeting.revision_id, meeting.key, meeting.response].item_id)
        if card is None or card.item.ruling in _NEW_KEYS:
            continue
        for chosen, right in _swaps(card.question):
            pair = frozenset((_texts(chosen), _texts(right)))
            times[pair] += 1
            lesson = _lesson(met, question, card)
            latest[pair] = Confusion(Side(chosen, ""), Side(right, ""), times[pair], lesson)
            if question.question_id in missed:
                unmended.add(pair)
    kept = [each for pair, each in reversed(latest.items()) if each.times > 1 or pair in unmended]
    return sorted(kept, key=lambda each: -each.times)


def _swaps(question: ShownQuestion) -> Iterator[tuple[list[ShownOption], list[ShownOption]]]:
    """What was chosen wrongly, and what belonged in its place."""
    if question.is_choice:
        chosen = [each for each in question.options if each.chosen and not each.correct]
        right = [each for each in question.options if each.correct and not each.chosen]
        # "True" and "False" are not two things to tell apart.
        if chosen and right and len(question.options) > 2:
            yield chosen, right
    elif question.kind.name == "matching":
        wrong = (v for v in question.verdicts if v.given and v.right and not v.is_right)
        for letters in {frozenset((v.given, v.right)): (v.given, v.right) for v in wrong}.values():
            yield [question.option(letters[0])], [question.option(letters[1])]


def _texts(options: Sequence[ShownOption]) -> frozenset[str]:
    return frozenset(wording(option.text) for option in options)


def _add_facts(met: Met, confusions: Sequence[Confusion]) -> None:
    """From the families' tables, which hold only what the student may be told."""
    free = [each for each in confusions if each.lesson.question.question_id not in met.waiting]
    if free:
        cards = [each.lesson.card for each in free]
        add_tables(cards[0].item.attempt, cards, met.withheld)
    told: set[int] = set()
    for confusion in free:
        card = confusion.lesson.card
        rows = card.table.rows if card.table else []
        for side in (confusion.chosen, confusion.right):
            facts = [r.deciding_fact for r in rows if _texts(r.options) == _texts(side.options)]
            side.fact = "; or when ".join(fact.removesuffix(".") for fact in facts)
            told.update(met.pool.families.twins[card.family] if facts else ())
    met.mark_explained(met.among(told))
