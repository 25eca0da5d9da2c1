"""Add a student's first answers to the tallies in two statements, however many there are.

SQLite has one writer, so the database does the sums and no Python runs for each row under its lock.
"""

import json
from collections.abc import Sequence

from django.db import connection, transaction

from examsim.progress.log import Encounter
from examsim.progress.models import Study, Tally
from examsim.psychometrics.rasch import Counts

_STUDIES, _TALLIES = Study._meta.db_table, Tally._meta.db_table
# It changes nothing if another page has added any of those questions meanwhile.
_CLAIM = {
    "postgresql": f"""
        UPDATE {_STUDIES} SET tallied = tallied || %(new)s::jsonb
        WHERE id = %(study)s AND NOT tallied ?| ARRAY(SELECT jsonb_object_keys(%(new)s::jsonb))
    """,
    "sqlite": f"""
        UPDATE {_STUDIES} SET tallied = json_patch(tallied, %(new)s)
        WHERE id = %(study)s AND NOT EXISTS (
            SELECT 1 FROM json_each(tallied) WHERE key IN (SELECT key FROM json_each(%(new)s))
        )
    """,
}
_INSERT = f"INSERT INTO {_TALLIES} AS tally (revision_id, students, choices, counts)"


def _sums(term: str) -> str:
    """Of the four numbers in `Counts.to_json`, which are absent until the first student."""
    sums = (
        f"COALESCE({term.format('tally', n)}, 0) + {term.format('excluded', n)}" for n in range(4)
    )
    return "{}, {}, ROUND({}, 4), ROUND({}, 4)".format(*sums)


_ADD = {
    # In one order, so that two students with the same questions cannot deadlock.
    "postgresql": f"""
        {_INSERT}
        SELECT (value ->> 0)::bigint, (value ->> 1)::int, value -> 2, value -> 3
        FROM jsonb_array_elements(%s::jsonb) ORDER BY 1
        ON CONFLICT (revision_id) DO UPDATE SET
            students = tally.students + excluded.students,
            choices = tally.choices || (
                SELECT COALESCE(
                    jsonb_object_agg(letter, 1 + COALESCE((tally.choices ->> letter)::int, 0)),
                    '{{}}'
                )
                FROM jsonb_object_keys(excluded.choices) letter
            ),
            counts = jsonb_build_array({_sums("({}.counts ->> {})::numeric")})
    """,
    "sqlite": f"""
        {_INSERT}
        SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'),
            json_extract(value, '$[2]'), json_extract(value, '$[3]')
        FROM json_each(%s) WHERE TRUE
        ON CONFLICT (revision_id) DO UPDATE SET
            students = tally.students + excluded.students,
            choices = json_patch(tally.choices, (
                SELECT json_group_object(
                    key, 1 + COALESCE(json_extract(tally.choices, '$.' || key), 0)
                )
                FROM json_each(excluded.choices)
            )),
            counts = json_array({_sums("json_extract({}.counts, '$[{}]')")})
    """,
}


def add_up(study: Study, additions: Sequence[tuple[Encounter, Counts]]) -> bool:
    """False if it added nothing, since `study.tallied` is out of date or the study has gone."""
    new = {str(e.question_id): [e.revision_id, e.response] for e, _ in additions}
    claim: dict[str, int | str] = {"study": study.pk, "new": json.dumps(new)}
    # Shares are of those who chose something.
    rows = json.dumps(
        [
            (e.revision_id, int(bool(e.response)), dict.fromkeys(e.response, 1), counts.to_json())
            for e, counts in additions
        ]
    )
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(_CLAIM[connection.vendor], claim)
        if not cursor.rowcount:
            return False
        cursor.execute(_ADD[connection.vendor], [rows])
    study.tallied |= new
    return True
