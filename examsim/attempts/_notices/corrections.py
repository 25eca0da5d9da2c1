"""Telling a student of a change that was made to their result."""

from datetime import datetime

from examsim.attempts.models import Attempt
from examsim.attempts.scores import Score
from examsim.attempts.scoring import Correction
from questions._content.points import spell


def add_correction(
    attempt: Attempt, before: Score | None, *, at: datetime, position: int, ruling: str, reason: str
) -> Correction:
    """Without saving. With `before`, the student is told how their score moved."""
    correction = Correction(
        at=at.isoformat(), position=position, ruling=ruling, reason=reason, before=None, after=None
    )
    after = attempt.score
    # A score that lacks some marks would look low.
    if before and not (before.awaiting or after.awaiting):
        correction["before"] = [before.right, before.out_of]
        correction["after"] = [after.right, after.out_of]
        if before.points or after.points:
            correction["points"] = [
                f"{spell(score.earned)} of {spell(score.possible)}" for score in (before, after)
            ]
    attempt.corrections.append(correction)
    return correction
