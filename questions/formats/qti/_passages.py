"""Text that several questions share."""

from questions._content.records import Bank, Problem
from questions.formats import images, limits
from questions.formats._reading import Reading

_MISSING = "The passage that it refers to is not in the file."
_LONGEST_INSTRUCTIONS = 200


def ready_to_share(bank: Bank, passage: str) -> str:
    """Every question gets a copy, so it is made small once. One too long stays too long."""
    return images.extract(bank, passage)[: limits.MAX_TEXT_LENGTH + 1]


def of_section(bank: Bank, text: str, line: int | None, *, is_whole_test: bool) -> str:
    """A few words above a whole test say how to take it, and would tie every question together."""
    if text and is_whole_test and len(text) < _LONGEST_INSTRUCTIONS and "![" not in text:
        bank.problems.append(Problem(line, f"The test's instructions were left out: “{text}”"))
        return ""
    return ready_to_share(bank, text)


def add_question(bank: Bank, reading: Reading, *passages: str | None) -> None:
    """Under its passages, of which one that the file lacks is None."""
    reading.question.scenario = join(*passages)
    if None in passages:
        reading.doubts.insert(0, _MISSING)
    if reading.question.points == 0:
        reading.notes.append("The file gives it no points, so it is not scored.")
    reading.add_to(bank)


def join(*passages: str | None) -> str:
    return "\n\n".join(filter(None, passages))[: limits.MAX_TEXT_LENGTH + 1]
