"""One day's work: due reviews, then new questions where a point is cheapest to gain."""

import heapq
import random
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from examsim.progress._figures import Standing
from examsim.progress._plan.reserve import Reserve, Unused
from questions._bank.pool import Pool
from questions.models import MAX_FORM_LENGTH, Exam

# Reading a question's explanation takes half as long again as the exam allows for answering it.
WITH_EXPLANATION = 1.5
# However many reviews wait, this much of a day goes on new questions.
NEW_SHARE = 1 / 3
# The score to assume in a domain that is not yet measured, which gets it tried soon.
UNMEASURED = 50


@dataclass(frozen=True, slots=True)
class Work:
    """How many questions of each sort."""

    due: int
    new: int
    rested: int

    @property
    def total(self) -> int:
        return self.due + self.new + self.rested


def minutes_for(exam: Exam, questions: int) -> float:
    return questions * WITH_EXPLANATION * exam.minutes / exam.question_count


def daily_questions(exam: Exam, minutes: int) -> int:
    return min(max(1, round(minutes / minutes_for(exam, 1))), MAX_FORM_LENGTH)


def work_left(standing: Standing, *, due: int, daily: int) -> Work:
    """Never more than a day's worth, whatever was missed before."""
    room = max(0, daily - standing.done_today)
    due = min(due, room - min(standing.spare, int(room * NEW_SHARE)))
    new = min(standing.spare, room - due)
    return Work(due, new, min(len(standing.rested), room - due - new))


def new_questions(
    pool: Pool,
    standing: Standing,
    count: int,
    *,
    used: Collection[int],
    mocks: int,
    rng: random.Random,
) -> list[int]:
    """Shared among the domains by what each stands to gain, and leaving `mocks` fresh forms."""
    reserve = Reserve(Unused(pool, used, standing.length), mocks=mocks)
    met = Counter(pool.entries[pk].family for pk in used if pk in pool.entries)
    offers = [
        _offers(_unmet_first(pool, domain_id, used, met, rng), gain, reserve)
        for domain_id, gain in _gains(pool, standing).items()
    ]
    return [pk for _, pk in islice(heapq.merge(*offers), count)]


def _gains(pool: Pool, standing: Standing) -> dict[int | None, float]:
    """The points that a domain loses in a mock, over the number of things to learn in it."""
    expected: dict[int | None, int | None] = {d.id: d.percent for d in standing.domains}
    gains = {}
    for pk, share in pool.shares().items():
        percent = expected.get(pk)
        lost = 100 - (UNMEASURED if percent is None else percent)
        gains[pk] = share * lost / pool.families.sizes[pk].total()
    return gains


def _unmet_first(
    pool: Pool,
    domain_id: int | None,
    used: Collection[int],
    met: Mapping[str, int],
    rng: random.Random,
) -> list[int]:
    """A twin teaches less than the first of its family does."""
    unseen = [pk for pk in pool.by_domain[domain_id] if pk not in used]
    rng.shuffle(unseen)
    earlier, turns = Counter(met), {}
    for pk in unseen:
        family = pool.entries[pk].family
        turns[pk] = earlier[family] if family else 0
        earlier[family] += 1
    return sorted(unseen, key=turns.__getitem__)


def _offers(question_ids: list[int], gain: float, reserve: Reserve) -> Iterator[tuple[float, int]]:
    """Each with its cost, which rises so that the other domains get their turns."""
    for turn, pk in enumerate(filter(reserve.take, question_ids)):
        yield -(gain**2) / (2 * turn + 1), pk
