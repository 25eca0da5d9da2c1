"""The tallies, as a few replays in a row see them. They are read once and written once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from examsim import _raw_sql
from examsim.progress._adding_up import Additions, add_up
from examsim.progress.log import Encounter
from examsim.progress.models import Study, Tally
from examsim.psychometrics import rasch

RECENT = 130
NOTHING = rasch.Counts()


class Ledger:
    def __init__(self) -> None:
        self._counts: dict[int, rasch.Counts] = {}
        self._unwritten: dict[Study, Additions] = {}

    def counts_for(self, revision_ids: Iterable[int]) -> Mapping[int, rasch.Counts]:
        """By revision id, for those and perhaps others."""
        if unread := set(revision_ids) - self._counts.keys():
            statement = f"""
                SELECT revision_id, counts FROM {Tally._meta.db_table}
                WHERE {_raw_sql.is_among("revision_id")}
            """
            rows = _raw_sql.fetch(statement, [_raw_sql.listed(unread)])
            stored = _raw_sql.parsed([counts for _, counts in rows])
            self._counts |= dict.fromkeys(unread, NOTHING)
            self._counts |= {pk: rasch.Counts(*c) for (pk, _), c in zip(rows, stored, strict=True)}
        return self._counts

    def add_first_answers(self, study: Study, encounters: Sequence[Encounter]) -> None:
        earliest = {encounter.question_id: encounter for encounter in reversed(encounters)}
        first = [e for e in encounters if earliest[e.question_id] is e and e.correct is not None]
        first = [e for e in first if not (e.rekeyed or e.given_away)]
        # A student's ability, when they gave the new answers, shows in their recent ones.
        older = [e for e in first[:-RECENT] if str(e.question_id) not in study.tallied]
        first = older + first[-RECENT:]
        is_new = [str(encounter.question_id) not in study.tallied for encounter in first]
        if not (new := [e for e, flag in zip(first, is_new, strict=True) if flag]):
            return
        counts = self.counts_for([encounter.revision_id for encounter in first])
        parts = rasch.contribution(
            [counts[e.revision_id] for e in first], [bool(e.correct) for e in first], is_new
        )
        self._unwritten[study] = additions = list(zip(new, parts, strict=True))
        for encounter, part in additions:
            self._counts[encounter.revision_id] += part

    def write(self) -> None:
        waiting, self._unwritten = self._unwritten, {}
        while waiting and not add_up(waiting):
            waiting = _still_to_add(waiting)


@contextmanager
def opened() -> Iterator[Ledger]:
    ledger = Ledger()
    try:
        yield ledger
    finally:
        ledger.write()


def _still_to_add(waiting: Mapping[Study, Additions]) -> dict[Study, Additions]:
    """Another page has added some of them, or a study has gone."""
    stored = Study.objects.filter(pk__in=[study.pk for study in waiting])
    tallied = dict(stored.values_list("pk", "tallied"))
    left: dict[Study, Additions] = {}
    for study in (each for each in waiting if each.pk in tallied):
        study.tallied = tallied[study.pk]
        if own := [(e, c) for e, c in waiting[study] if str(e.question_id) not in study.tallied]:
            left[study] = own
    return left
