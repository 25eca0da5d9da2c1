"""What the cohort's first answers say about each question. Each student is added once."""

from collections.abc import Iterable, Mapping, Sequence

from examsim import _raw_sql
from examsim.progress._adding_up import add_up
from examsim.progress.log import Encounter
from examsim.progress.models import Study, Tally
from examsim.psychometrics import rasch

# Fewer than this, and a share could give away what a classmate chose.
MIN_OTHERS = 10
RECENT = 130
NOTHING = rasch.Counts.from_json([])


def counts_for(revision_ids: Iterable[int]) -> dict[int, rasch.Counts]:
    wanted = set(revision_ids)
    statement = f"""
        SELECT revision_id, counts FROM {Tally._meta.db_table}
        WHERE {_raw_sql.is_among("revision_id")}
    """
    rows = _raw_sql.fetch(statement, [_raw_sql.listed(wanted)])
    parsed = _raw_sql.parsed([counts for _, counts in rows])
    stored = {pk: rasch.Counts(*counts) for (pk, _), counts in zip(rows, parsed, strict=True)}
    return dict.fromkeys(wanted, NOTHING) | stored


def add_first_answers(study: Study, encounters: Sequence[Encounter]) -> None:
    """They are worked out first, so that the write is short."""
    earliest: dict[int, Encounter] = {}
    for encounter in encounters:
        earliest.setdefault(encounter.question_id, encounter)
    first = [e for e in earliest.values() if e.correct is not None]
    first = [e for e in first if not (e.rekeyed or e.given_away)]
    # A student's ability, when they gave the new answers, shows in their recent ones.
    first = [e for e in first[:-RECENT] if str(e.question_id) not in study.tallied] + first[
        -RECENT:
    ]
    is_new = [str(encounter.question_id) not in study.tallied for encounter in first]
    new = [encounter for encounter, flag in zip(first, is_new, strict=True) if flag]
    if not new:
        return
    counts = counts_for(encounter.revision_id for encounter in first)
    additions = rasch.contribution(
        [counts[e.revision_id] for e in first], [bool(e.correct) for e in first], is_new
    )
    waiting = list(zip(new, additions, strict=True))
    while waiting and not add_up(study, waiting):
        tallied = Study.objects.filter(pk=study.pk).values_list("tallied", flat=True).first()
        if tallied is None:
            return
        study.tallied = tallied
        waiting = [(e, counts) for e, counts in waiting if str(e.question_id) not in tallied]


def shares_of_others(students: int, choices: Mapping[str, int], own: str) -> dict[str, int] | None:
    """In percent, by option letter, once there are enough. `own` is this student's part in it."""
    others = students - bool(own)
    if others < MIN_OTHERS:
        return None
    return {each: round(100 * (count - (each in own)) / others) for each, count in choices.items()}
