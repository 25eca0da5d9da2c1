"""Something worked out from each revision, kept for those that a process used last."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

from examsim import _raw_sql
from questions.models import Exam, Revision

_T = TypeVar("_T")
_MOST_KEPT = 2048


@dataclass(slots=True)
class _Slot(Generic[_T]):
    """Empty at first, so that all that a page lacks can be read in one query."""

    value: _T | None = None


class RevisionCache(Generic[_T]):
    def __init__(self, columns: str, read: Callable[..., _T]) -> None:
        """`read` is given the values of those columns."""
        self._select, self._read = f"SELECT id, {columns} FROM {Revision._meta.db_table}", read
        # A revision never changes, but after a restore its id may be another's. The version tells.
        self._slot = lru_cache(_MOST_KEPT)(lambda bank_version, revision_id: _Slot[_T]())

    def get(self, exam: Exam, revision_ids: Iterable[int]) -> dict[int, _T]:
        """By id, for revisions that were asked in the exam."""
        version = exam.bank_version.int
        slots = {pk: self._slot(version, pk) for pk in revision_ids}
        if missing := [pk for pk, slot in slots.items() if slot.value is None]:
            statement = f"{self._select} WHERE {_raw_sql.is_among('id')}"
            for pk, *values in _raw_sql.fetch(statement, [_raw_sql.listed(missing)]):
                slots[pk].value = self._read(*values)
        return {pk: slot.value for pk, slot in slots.items() if slot.value is not None}
