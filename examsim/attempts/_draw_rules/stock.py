"""What is left of a pool, counted in families, since a form holds one of each.

Here a question with no family is a family of one.
"""

from collections import Counter
from collections.abc import Collection

from questions._bank.pool import Entry, Pool


class Stock:
    """Its cost depends on how many questions are used, and not on the size of the bank."""

    def __init__(self, pool: Pool, used: Collection[int]) -> None:
        self._pool = pool
        entries = filter(None, map(pool.entries.get, used))
        self._used = Counter((entry.domain_id, entry.family) for entry in entries)
        self._sizes = {pk: sizes.copy() for pk, sizes in pool.families.sizes.items()}
        for place, count in self._used.items():
            sizes = self._sizes[place[0]]
            if size := pool.families.in_domain.get(place):
                sizes[size] -= 1
                sizes[size - count] += 1
            else:
                sizes[1] -= count

    def left_of(self, entry: Entry) -> int:
        """Of an unused question's family, in its domain."""
        place = entry.domain_id, entry.family
        return (
            self._pool.families.in_domain[place] - self._used.get(place, 0) if entry.family else 1
        )

    def usable(self, domain_id: int | None, forms: int = 1) -> int:
        """How many of the domain's questions that many forms could hold."""
        return sum(min(size, forms) * count for size, count in self._sizes[domain_id].items())

    def forms(self, domain_id: int | None, quota: int) -> int:
        """How many more times the domain can give its quota with no repeat."""
        most = self.usable(domain_id, len(self._pool)) // quota if quota else 0
        return next(n for n in range(most, -1, -1) if self.usable(domain_id, n) >= n * quota)


def longest_fresh_form(pool: Pool, used: Collection[int]) -> int:
    entries = [pool.entries[pk] for pk in used if pk in pool.entries]
    uses = Counter(entry.family for entry in entries)
    alone = uses.pop("", 0)
    return (
        pool.longest_form - alone - sum(n == len(pool.families.twins[f]) for f, n in uses.items())
    )
