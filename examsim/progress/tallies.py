"""What the cohort's first answers say about each question. Each student is added once."""

from collections.abc import Iterable, Mapping, Sequence

from examsim.progress import _ledger
from examsim.progress._ledger import NOTHING, RECENT
from examsim.progress.log import Encounter
from examsim.progress.models import Study
from examsim.psychometrics import rasch

__all__ = ["MIN_OTHERS", "NOTHING", "RECENT", "add_first_answers", "counts_for", "shares_of_others"]

# Fewer than this, and a share could give away what a classmate chose.
MIN_OTHERS = 10


def counts_for(revision_ids: Iterable[int]) -> dict[int, rasch.Counts]:
    return dict(_ledger.Ledger().counts_for(revision_ids))


def add_first_answers(study: Study, encounters: Sequence[Encounter]) -> None:
    with _ledger.opened() as ledger:
        ledger.add_first_answers(study, encounters)


def shares_of_others(students: int, choices: Mapping[str, int], own: str) -> dict[str, int] | None:
    """In percent, by option letter, once there are enough. `own` is this student's part in it."""
    others = students - bool(own)
    if others < MIN_OTHERS:
        return None
    return {each: round(100 * (count - (each in own)) / others) for each, count in choices.items()}
