"""Run a statement on the cursor that ran it last.

psycopg works out how to convert each parameter and column whenever a cursor meets a statement that
is new to it. With Django's setting up of a cursor, that is much of the cost of a short query.
"""

from collections.abc import Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections

_MOST_KEPT = 100
# A cursor holds its last result.
_MOST_ROWS = 100


def run(statement: str, values: Sequence[Any], *, has_rows: bool) -> list[Any]:
    database: Any = connections[DEFAULT_DB_ALIAS]
    database.close_if_health_check_failed()
    # A cursor that logs is of another class.
    kept = {} if database.queries_logged else vars(database).setdefault("kept_cursors", {})
    # psycopg knows a statement by its identity. After an error, the cursor is not put back.
    statement, cursor = kept.pop(statement, (statement, None))
    if cursor is None or cursor.connection is not database.connection:
        cursor = database.cursor()
    cursor.execute(statement, values)
    rows: list[Any] = cursor.fetchall() if has_rows else []
    if len(rows) <= _MOST_ROWS:
        kept[statement] = statement, cursor
    if len(kept) > _MOST_KEPT:
        del kept[next(iter(kept))]
    return rows
