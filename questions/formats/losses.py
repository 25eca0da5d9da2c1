"""What an export could not hold."""

from collections.abc import Callable, Mapping

from questions._content.records import Bank, QuestionRecord

Losses = Mapping[str, Callable[[QuestionRecord], object]]

_OF_OTHER_SYSTEMS: Losses = {
    "Sources and question numbers were left out": lambda q: q.source or q.number is not None,
    "Families and deciding facts were left out": lambda q: q.family or q.deciding_fact,
}


def _sift(bank: Bank, left_out: Losses, changed: Losses) -> tuple[list[QuestionRecord], list[str]]:
    """The questions that can be written, and what was lost. Each is left out for one reason."""
    kept, said = bank.questions, []
    for reason, applies in left_out.items():
        said += describe(Bank(kept), {reason: applies})
        kept = [question for question in kept if not applies(question)]
    return kept, said + describe(Bank(kept), changed)


def describe(bank: Bank, losses: Losses) -> list[str]:
    """A sentence for each loss that affects a question of the bank, with how many it affects."""
    counts = {
        loss: sum(bool(affects(q)) for q in bank.questions) for loss, affects in losses.items()
    }
    return [
        f"{loss} ({count:,} question{'s' if count > 1 else ''})."
        for loss, count in counts.items()
        if count
    ]
