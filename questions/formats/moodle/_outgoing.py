"""What both exports do with the kinds that are not multiple choice."""

from questions._content.kinds.numbers import exactly, spell
from questions._content.records import QuestionRecord
from questions.formats import checks, images, losses
from questions.formats.markup import _words
from questions.formats.moodle import _plain

LEFT_OUT: losses.Losses = {
    "Retired questions would go live in Moodle, so they were left out": lambda q: (
        q.status == "retired"
    ),
    "Drafts without a text or two full options were left out": lambda q: (
        q.is_choice and not _is_whole(q)
    ),
    "Questions with an unfinished or faulty answer were left out": lambda q: (
        not q.is_choice and checks.faults(q)
    ),
    "Moodle's ordering has no spare items, so questions with them were left out": lambda q: (
        q.kind == "ordering" and len(q.options) > len(q.answers)
    ),
    "Moodle matches plain words only, so questions that need more were left out": lambda q: (
        q.kind == "matching" and not _has_plain_options(q)
    ),
}
LOSSES: losses.Losses = {
    "Moodle has no scenarios, so each was put above its questions' text": lambda q: q.scenario,
    "The answers to match lost their formatting": lambda q: (
        q.kind == "matching" and not all(_words.is_plain(option.text) for option in q.options)
    ),
    "The answers to match lost their rationales and any fixed order": lambda q: (
        q.kind == "matching" and (q.keep_order or any(option.rationale for option in q.options))
    ),
}


def under_scenario(question: QuestionRecord, stem: str) -> str:
    return f"{question.scenario.strip()}\n\n{stem}" if question.scenario else stem


def pairs(question: QuestionRecord) -> list[tuple[str, str]]:
    """Each prompt in Markdown with its answer in HTML. A spare answer has no prompt."""
    used = {answer.strip() for _, answer in question.answers}
    spare = [("", option.text) for option in question.options if option.text.strip() not in used]
    return [(prompt, listed(answer)) for prompt, answer in [*question.answers, *spare]]


def listed(markdown: str) -> str:
    """As an entry of a drop-down list, where a formula can only be its source."""
    return _plain.to_html(_words.or_none(markdown) or " ".join(markdown.split()))


def literal(answer: str) -> str:
    """A typed answer whose stars are no wildcards."""
    return " ".join(answer.split()).replace("*", r"\*")


def with_tolerance(bounds: list[float]) -> tuple[str, str]:
    low, high = map(exactly, bounds)
    return spell((low + high) / 2), spell((high - low) / 2)


def _is_whole(question: QuestionRecord) -> bool:
    parts = [question.stem, *(option.text for option in question.options)]
    return len(parts) > 2 and all(map(str.strip, parts))


def _has_plain_options(question: QuestionRecord) -> bool:
    texts = [option.text for option in question.options]
    has_picture = any(map(images.REFERENCE.search, texts))
    return not has_picture and len(set(map(listed, texts))) == len(texts)
