"""Where the twins of some families stand on a student's attempts."""

from typing import NamedTuple

from examsim import _raw_sql
from examsim.attempts.models import _SCORED_ENDINGS, TIMED_MODES, Attempt, AttemptItem

_OWN_ATTEMPTS = f"SELECT id FROM {Attempt._meta.db_table} WHERE student_id = %s"


class Meeting(NamedTuple):
    """A twin on one of the student's attempts."""

    question_id: int
    mode: str
    ending: str
    reviewed: bool
    seen: bool
    locked: bool
    response: str
    key: str
    revision_id: int

    @property
    def awaits_answer(self) -> bool:
        return not (self.ending or self.locked)

    @property
    def was_explained(self) -> bool:
        if self.mode not in TIMED_MODES:
            return self.locked
        return self.ending in _SCORED_ENDINGS and (self.seen or self.reviewed)


def meetings(attempt: Attempt, twin_ids: set[int]) -> list[Meeting]:
    """The oldest come first."""
    # Not by the index on the question, which holds every student's items.
    statement = f"""
        SELECT item.question_id, attempt.mode, attempt.ending, attempt.reviewed_at IS NOT NULL,
            item.seen, item.answered_at IS NOT NULL, item.response, item."key",
            item.revision_id
        FROM {Attempt._meta.db_table} attempt
        JOIN {AttemptItem._meta.db_table} item ON item.attempt_id = attempt.id
        WHERE attempt.student_id = %s AND {_raw_sql.is_found_by("item.attempt_id", _OWN_ATTEMPTS)}
            AND {_raw_sql.is_in_long_list("item.question_id")}
        ORDER BY attempt.started_at, item.position
    """
    values = [attempt.student_id, attempt.student_id, _raw_sql.listed(twin_ids)]
    return list(map(Meeting._make, _raw_sql.fetch(statement, values)))
