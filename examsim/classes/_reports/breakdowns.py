"""What a class gave for each part of a question: a place, a prompt, a blank or the whole."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.utils.safestring import SafeString

from questions._bank.display import ShownOption, ShownQuestion
from questions._content.kinds.slots import EMPTY
from questions._content.kinds.typed import Part, Typed, parts_of

MOST_LISTED = 100


@dataclass(frozen=True, slots=True)
class Slot:
    prompt: SafeString
    key: ShownOption
    right: float
    # With the share who chose each, commonest first.
    mistakes: list[tuple[ShownOption, float]]
    blank: float


@dataclass(frozen=True, slots=True)
class WrongAnswer:
    # Commonest first. They are marked alike, so accepting one accepts them all.
    spellings: list[str]
    count: int


@dataclass(frozen=True, slots=True)
class TypedPart:
    number: int
    accepted: str
    right: float
    blank: float
    # Commonest first.
    wrong: list[WrongAnswer]
    unlisted: int


def slots(question: ShownQuestion, key: str, responses: Collection[str]) -> Iterator[Slot]:
    for index, (prompt, right) in enumerate(zip(question.prompt["slots"], key, strict=True)):
        counts = Counter(response[index : index + 1] or EMPTY for response in responses)
        shares = {letter: count / len(responses) for letter, count in _commonest(counts)}
        mistakes = [(question.option(x), shares[x]) for x in shares if x not in (right, EMPTY)]
        yield Slot(
            SafeString(prompt),
            question.option(right),
            shares.get(right, 0),
            mistakes,
            shares.get(EMPTY, 0),
        )


def typed_parts(kind: Typed, key: str, responses: Collection[str]) -> Iterator[TypedPart]:
    columns = zip(*(kind.split(response, key) for response in responses), strict=True)
    for number, (part, texts) in enumerate(zip(parts_of(key), columns, strict=True), 1):
        counts = Counter(" ".join(text.split()) for text in texts)
        wrong = _wrong_answers(part, counts)
        yield TypedPart(
            number,
            part.describe(),
            right=sum(count for text, count in counts.items() if part.takes(text)) / len(texts),
            blank=sum(count for text, count in counts.items() if not part.as_text(text))
            / len(texts),
            wrong=wrong[:MOST_LISTED],
            unlisted=len(wrong[MOST_LISTED:]),
        )


def _wrong_answers(part: Part, counts: Counter[str]) -> list[WrongAnswer]:
    alike = defaultdict(list)
    for text, _ in _commonest(counts):
        if part.as_text(text) and not part.takes(text):
            alike[part.meaning(text)].append(text)
    found = [WrongAnswer(texts, sum(counts[text] for text in texts)) for texts in alike.values()]
    return sorted(found, key=lambda answer: -answer.count)


def _commonest(counts: Counter[str]) -> list[tuple[str, int]]:
    """Ties are in a fixed order, so that a reload moves no button."""
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
