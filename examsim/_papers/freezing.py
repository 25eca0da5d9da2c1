"""From a pool of the bank to a stored paper, and back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from datetime import datetime
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from examsim import _raw_sql
from examsim._papers.layout import Block
from examsim._papers.models import Paper
from questions._bank.pool import Entry, Pool, build_pool
from questions.models import Domain, Holding, Question

_REMAINING = f"""
    SELECT id FROM {Question._meta.db_table}
    WHERE exam_id NOT IN (SELECT exam_id FROM {Holding._meta.db_table})
"""
_row_of = attrgetter(*(field.name for field in fields(Entry)))


class StoredPaper(NamedTuple):
    """A paper, without the cost of reading it."""

    id: UUID
    fixed_at: datetime | None

    @property
    def pool(self) -> Pool:
        return _load(self.id).pool

    @property
    def blocks(self) -> Sequence[Block]:
        return _load(self.id).blocks

    @property
    def stocks(self) -> Mapping[int, Pool]:
        return _load(self.id).stocks


class _Content(NamedTuple):
    pool: Pool
    blocks: Sequence[Block]
    stocks: Mapping[int, Pool]


def paper_of(assignment_id: int) -> StoredPaper | None:
    found = Paper.objects.filter(assignment=assignment_id).values_list("pk", "fixed_at")
    return next((StoredPaper(*row) for row in found), None)


def papers_of(assignment_ids: Iterable[int]) -> dict[int, StoredPaper]:
    found = Paper.objects.filter(assignment__in=assignment_ids)
    rows = found.values_list("assignment", "pk", "fixed_at")
    return {assignment: StoredPaper(pk, fixed_at) for assignment, pk, fixed_at in rows}


def store_paper(
    assignment_id: int,
    pool: Pool,
    entries: Iterable[Entry],
    *,
    fixed_at: datetime | None,
    blocks: Sequence[Block] = (),
) -> StoredPaper:
    """In place of the assignment's last. Its lock must be held."""
    Paper.objects.filter(assignment=assignment_id).delete()
    paper = Paper.objects.create(
        assignment_id=assignment_id,
        fixed_at=fixed_at,
        domains=[[pk, domain.name, domain.weight] for pk, domain in pool.domains.items()],
        questions=list(map(_row_of, entries)),
        blocks=list(blocks),
        tags={} if fixed_at else pool.by_tag,
    )
    return StoredPaper(paper.pk, fixed_at)


@lru_cache(maxsize=128)
def _load(paper_id: UUID) -> _Content:
    paper = Paper.objects.get(pk=paper_id)
    domains = {pk: Domain(pk=pk, name=name, weight=weight) for pk, name, weight in paper.domains}
    tagged = ((tag, pk) for tag, ids in paper.tags.items() for pk in ids)
    pool = build_pool(domains, [Entry(*row) for row in paper.questions], tagged)
    blocks = [Block(*row) for row in paper.blocks]
    return _Content(pool, blocks, stocks_of(blocks, pool))


def narrow_pool(pool: Pool, question_ids: Iterable[int]) -> Pool:
    return build_pool(pool.domains, (pool.entries[pk] for pk in question_ids))


def stocks_of(blocks: Sequence[Block], pool: Pool) -> dict[int, Pool]:
    """By the index of each block that is drawn for each student."""
    return {
        i: narrow_pool(pool, each.candidates) for i, each in enumerate(blocks) if each.candidates
    }


def unlink_deleted(entries: list[Entry]) -> list[Entry]:
    """A paper outlives its questions, but an attempt can point only at those that remain."""
    statement = f"{_REMAINING} AND {_raw_sql.is_among('id')}"
    asked = _raw_sql.listed([entry.question_id for entry in entries])
    remaining = {pk for (pk,) in _raw_sql.fetch(statement, [asked])}
    return [e if e.question_id in remaining else replace(e, question_id=0) for e in entries]
