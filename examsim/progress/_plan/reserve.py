"""The unseen questions that are kept back for mocks."""

from collections import Counter
from collections.abc import Collection

from examsim.attempts import drawing
from examsim.attempts._draw_rules.stock import Stock
from questions._bank.pool import Pool


class Unused:
    """What a student has not used of a pool, and what a mock of `length` takes from each domain."""

    def __init__(self, pool: Pool, used: Collection[int], length: int) -> None:
        self.pool, self.stock = pool, Stock(pool, used)
        self.quotas = drawing._quotas(pool, length, Stock(pool, ()), self.stock)

    @property
    def fresh_mocks(self) -> int:
        """How many more mocks can follow the blueprint with no repeat."""
        forms = (self.stock.forms(pk, quota) for pk, quota in self.quotas.items() if quota)
        return min(forms, default=0)


class Reserve:
    """Gives out unused questions for as long as `mocks` fresh forms can still be drawn."""

    def __init__(self, unused: Unused, *, mocks: int) -> None:
        self._pool, self._mocks, self._stock = unused.pool, mocks, unused.stock
        self._taken: Counter[tuple[int | None, str]] = Counter()
        self._slack = {
            pk: max(0, self._stock.usable(pk, mocks) - mocks * quota)
            for pk, quota in unused.quotas.items()
        }
        # How many more it will give. A mock holds one of a family, so twins beyond those are free.
        self.spare = sum(
            slack + self._stock.usable(pk, len(self._pool)) - self._stock.usable(pk, mocks)
            for pk, slack in self._slack.items()
        )

    def take(self, question_id: int) -> bool:
        entry = self._pool.entries[question_id]
        place = entry.domain_id, entry.family
        if self._stock.left_of(entry) - self._taken[place] <= self._mocks:
            if not self._slack[entry.domain_id]:
                return False
            self._slack[entry.domain_id] -= 1
        self._taken[place] += bool(entry.family)
        self.spare -= 1
        return True
