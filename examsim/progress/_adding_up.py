"""Add first answers to the tallies: one statement for each student, and one for all the sums.

SQLite has one writer, so the database does the sums and no Python runs for each row under its lock.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import chain
from operator import add, attrgetter
from typing import Any

from django.db import connection, transaction

from examsim.progress.log import Encounter
from examsim.progress.models import Study, Tally
from examsim.psychometrics.rasch import Counts

Additions = Sequence[tuple[Encounter, Counts]]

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
                    jsonb_object_agg(key, value::int + COALESCE((tally.choices ->> key)::int, 0)),
                    '{{}}'
                )
                FROM jsonb_each(excluded.choices)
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
                    key, value + COALESCE(json_extract(tally.choices, '$.' || key), 0)
                )
                FROM json_each(excluded.choices)
            )),
            counts = json_array({_sums("json_extract({}.counts, '$[{}]')")})
    """,
}


def add_up(additions: Mapping[Study, Additions]) -> bool:
    """False if it added nothing, since a study's `tallied` is out of date or the study has gone."""
    new = {
        study: {str(e.question_id): [e.revision_id, e.response] for e, _ in additions[study]}
        for study in sorted(additions, key=attrgetter("pk"))
    }
    claims: list[Any] = [{"study": study.pk, "new": json.dumps(own)} for study, own in new.items()]
    rows = json.dumps(_by_revision(chain.from_iterable(additions.values())))
    with transaction.atomic(), connection.cursor() as cursor:
        for claim in claims:
            cursor.execute(_CLAIM[connection.vendor], claim)
            if not cursor.rowcount:
                transaction.set_rollback(True)
                return False
        cursor.execute(_ADD[connection.vendor], [rows])
    for study, own in new.items():
        study.tallied |= own
    return True


def _by_revision(additions: Iterable[tuple[Encounter, Counts]]) -> list[tuple[Any, ...]]:
    responses, parts = defaultdict(list), defaultdict(list)
    for encounter, counts in additions:
        parts[encounter.revision_id].append(counts)
        # Shares are of those who chose something.
        if encounter.response:
            responses[encounter.revision_id].append(encounter.response)
    return [
        (pk, len(responses[pk]), Counter("".join(responses[pk])), reduce(add, own).to_json())
        for pk, own in parts.items()
    ]
