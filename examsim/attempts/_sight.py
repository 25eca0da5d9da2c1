"""Who may see a key. Whatever shows one, or a result that gives one away, asks here."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime

from examsim.attempts.models import Attempt, AttemptItem


@dataclass(slots=True)
class Sight:
    """What one student may see at one moment. `withheld` is from `exposure.withheld`."""

    withheld: Collection[int]
    now: datetime
    # By attempt, since this is asked of each of a history's thousands of items.
    _known: dict[int, tuple[bool, bool]] = field(default_factory=dict)

    def takes_in(self, attempt: Attempt, item: AttemptItem) -> bool:
        return self.takes_in_question(attempt, item.question_id, item.answered_at)

    def takes_in_question(
        self, attempt: Attempt, question_id: int | None, answered_at: datetime | None
    ) -> bool:
        if (known := self._known.get(attempt.id.int)) is None:
            known = self._known[attempt.id.int] = attempt.shows_answers(self.now), attempt.is_timed
        is_released, is_timed = known
        is_done = is_timed or answered_at is not None
        return is_released and is_done and question_id not in self.withheld
