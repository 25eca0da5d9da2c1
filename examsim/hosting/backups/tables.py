"""Read and fill whole tables, in values that mean the same to SQLite and to Postgres."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models.functions import Cast

from examsim.hosting import schema

Model = type[models.Model]

# Kept as the database has them. JSON stays text: that is quicker, and its null is not NULL.
_PLAIN = (
    models.BooleanField,
    models.CharField,
    models.FloatField,
    models.IntegerField,
    models.JSONField,
    models.TextField,
)


def fields_of(model: Model) -> dict[str, Any]:
    """By column name."""
    fields: Any = model._meta.local_fields
    return {field.column: field for field in fields if field.concrete and not field.generated}


def rows_at_once(model: Model) -> int:
    has_files = any(isinstance(field, models.BinaryField) for field in fields_of(model).values())
    return 1 if has_files else 500


def read(model: Model, without: models.Q | None = None) -> Generator[tuple[Any, ...], None, None]:
    values = [
        Cast(field.name, models.TextField()) if isinstance(field, models.JSONField) else field.name
        for field in fields_of(model).values()
    ]
    rows = model._base_manager.exclude(without or models.Q()).order_by("pk")
    yield from rows.values_list(*values).iterator(chunk_size=rows_at_once(model))


def fill(model: Model, columns: Sequence[str], rows: Iterable[list[Any]]) -> None:
    """Past the models, so that no default, signal or `save` method changes a value."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    fields = fields_of(model)
    prepared = _prepare_rows([fields[column] for column in columns], rows)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            places = ", ".join(["%s"] * len(columns))
            # Django would keep every row of an iterator in memory.
            while batch := list(islice(prepared, rows_at_once(model))):
                cursor.executemany(f"INSERT INTO {target} VALUES ({places})", batch)
        else:
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in prepared:
                    copy.write_row(row)


def _prepare_rows(fields: Sequence[Any], rows: Iterable[list[Any]]) -> Iterator[list[Any]]:
    database = connections[DEFAULT_DB_ALIAS]
    stored = [field.target_field if field.is_relation else field for field in fields]
    special = [(at, field) for at, field in enumerate(stored) if not isinstance(field, _PLAIN)]
    for row in rows:
        for at, field in special:
            if row[at] is not None:
                value = field.to_python(row[at])
                is_file = isinstance(value, memoryview)
                row[at] = value if is_file else field.get_db_prep_save(value, database)
        yield row


def last_id(model: Model) -> int | None:
    if (key := model._meta.auto_field) is None:
        return None
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(sql, [connection.ops.quote_name(table), key.column])
        return cursor.fetchone()[0] or None


def continue_after(model: Model, last: int | None) -> None:
    """Never give a deleted row's id out again: an assignment's form, for one, may still hold it."""
    if (key := model._meta.auto_field) is None:
        return
    last = max(last or 0, model._base_manager.aggregate(last=models.Max("pk"))["last"] or 0)
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        elif last:
            sql = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            cursor.execute(sql, [connection.ops.quote_name(table), key.column, last])


@contextmanager
def emptied_for_loading() -> Iterator[None]:
    """Inside `schema.all_or_nothing`. Foreign keys are checked once, at the end."""
    quote = connection.ops.quote_name
    names = [quote(model._meta.db_table) for model in schema.tables(schema.stored_apps())]
    with connection.cursor() as cursor:
        keys = []
        if connection.vendor == "postgresql":
            # Left in place, each would queue a check for every row.
            cursor.execute(
                "SELECT conrelid::regclass::text, conname, pg_get_constraintdef(oid) "
                "FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])",
                [names],
            )
            keys = cursor.fetchall()
        for table, name, _ in keys:
            cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {quote(name)}")
        # A migration may have made rows, which the backup has too.
        for table in names:
            cursor.execute(f"DELETE FROM {table}")
        yield
        for table, name, definition in keys:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {quote(name)} {definition}")
        if connection.vendor == "postgresql":
            cursor.execute(f"ANALYZE {', '.join(names)}")
    connection.check_constraints()
