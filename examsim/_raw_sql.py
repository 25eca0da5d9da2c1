"""Compose and run the statements that are written out, on either database.

They serve the busiest requests, where the ORM takes longer to compose a query than it takes to run.
"""

import json
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db import connection, connections, router
from django.db.models import Field, JSONField, Model, UUIDField
from django.db.models.base import ModelState
from django.db.models.expressions import DatabaseDefault

from examsim import _kept_cursors

_M = TypeVar("_M", bound=Model)
_UUID: "UUIDField[UUID, UUID]" = UUIDField()


def _fields_of(model: type[Model], only: tuple[str, ...]) -> list["Field[Any, Any]"]:
    """In the model's order. Those that `only` leaves out are deferred, as by the ORM's."""
    return [field for field in model._meta.concrete_fields if not only or field.name in only]


def all_but(model: type[Model], *names: str) -> tuple[str, ...]:
    return tuple(field.name for field in model._meta.concrete_fields if field.name not in names)


def columns(model: type[Model], alias: str, only: tuple[str, ...] = ()) -> str:
    """By name and not as *, so that a prepared statement outlives a new column."""
    return ", ".join(f'{alias}."{field.column}"' for field in _fields_of(model, only))


@cache
def select(model: type[Model], only: tuple[str, ...] = ()) -> str:
    return f"SELECT {columns(model, 't', only)} FROM {model._meta.db_table} t"


def execute(statement: str, values: Sequence[Any]) -> None:
    _kept_cursors.run(statement, values, has_rows=False)


def fetch(statement: str, values: Sequence[Any]) -> list[Any]:
    return _kept_cursors.run(statement, values, has_rows=True)


def load(
    model: type[_M], statement: str, values: Sequence[Any], only: tuple[str, ...] = ()
) -> list[_M]:
    """As `raw`, which works out how to read a row anew each time, for `select`."""
    return instances(model, fetch(statement, values), only)


def load_first(
    model: type[_M], statement: str, values: Sequence[Any], only: tuple[str, ...] = ()
) -> _M | None:
    return next(iter(load(model, statement, values, only)), None)


def in_bulk(model: type[_M], ids: Collection[Any]) -> dict[Any, _M]:
    statement = f"{select(model)} WHERE {is_among('id')}"
    return {each.pk: each for each in load(model, statement, [listed(ids)])}


def joined(models: Sequence[type[Model]], row: Sequence[Any]) -> list[Any]:
    """From the `columns` of each model in turn. None where an outer join found none."""
    found = []
    for model in models:
        fields = model._meta.concrete_fields
        exists = row[fields.index(model._meta.pk)] is not None
        found.append(instances(model, [row])[0] if exists else None)
        row = row[len(fields) :]
    return found


def instances(
    model: type[_M], rows: Sequence[Sequence[Any]], only: tuple[str, ...] = ()
) -> list[_M]:
    """Each row begins with `columns`. Whatever follows them is left alone."""
    alias = router.db_for_read(model)
    database, found = connections[alias], []
    names, converters, json_names = _layout(model, only, alias, database.vendor)
    for row in rows:
        # As unpickling makes one. The constructor would set each field through its descriptor.
        instance = model.__new__(model)
        values = vars(instance)
        values.update(zip(names, row, strict=False))
        for name, convert, column in converters:
            values[name] = convert(values[name], column, database)
        instance._state = state = ModelState()
        state.adding, state.db = False, alias
        found.append(instance)
    if json_names:
        places = [(vars(instance), name) for instance in found for name in json_names]
        texts = [values[name] for values, name in places]
        for (values, name), value in zip(places, parsed(texts), strict=True):
            values[name] = value
    return found


def parsed(texts: Sequence[str | None]) -> list[Any]:
    """The values of JSON columns. To begin parsing costs more than a short value does."""
    values: list[Any] = json.loads(f"[{','.join([text or 'null' for text in texts])}]")
    return values


@cache
def _layout(
    model: type[Model], only: tuple[str, ...], alias: str, vendor: str
) -> tuple[list[str], list[tuple[str, Callable[..., Any], Any]], list[str]]:
    """Kept for each vendor, since the benchmark points one alias at each database in turn."""
    database, fields = connections[alias], _fields_of(model, only)
    json_names = [field.attname for field in fields if isinstance(field, JSONField)]
    columns = [f.get_col(model._meta.db_table) for f in fields if f.attname not in json_names]
    converters = [
        (column.target.attname, convert, column)
        for column in columns
        for convert in database.ops.get_db_converters(column) + column.get_db_converters(database)
    ]
    return [field.attname for field in fields], converters, json_names


def insert(instance: Model) -> None:
    """As `save`, without signals, for a new row that has its primary key already."""
    meta, alias = instance._meta, router.db_for_write(type(instance))
    fields, database = meta.concrete_fields, connections[alias]
    for field in fields:
        if isinstance(getattr(instance, field.attname), DatabaseDefault):
            setattr(instance, field.attname, field.db_default)
    values = [f.get_db_prep_save(getattr(instance, f.attname), database) for f in fields]
    names, marks = ", ".join(f'"{f.column}"' for f in fields), ", ".join(["%s"] * len(fields))
    with database.cursor() as cursor:
        cursor.execute(f"INSERT INTO {meta.db_table} ({names}) VALUES ({marks})", values)
    instance._state.adding, instance._state.db = False, alias


def update(instance: Model, names: Collection[str]) -> None:
    """As `save` with `update_fields`, without signals."""
    meta, database = instance._meta, connections[router.db_for_write(type(instance))]
    fields = [*(field for field in meta.concrete_fields if field.name in names), meta.pk]
    values = [f.get_db_prep_save(getattr(instance, f.attname), database) for f in fields]
    *changes, row = (f'"{field.column}" = %s' for field in fields)
    with database.cursor() as cursor:
        cursor.execute(f"UPDATE {meta.db_table} SET {', '.join(changes)} WHERE {row}", values)


def locking(statement: str, lock: str) -> str:
    # SQLite has no row locks, and needs none: its transactions run one at a time.
    return f"{statement} {lock}" if connection.features.has_select_for_update else statement


def moment(at: datetime) -> Any:
    """As a parameter."""
    return connection.ops.adapt_datetimefield_value(at)


def identifier(value: UUID) -> Any:
    """As a parameter."""
    return _UUID.get_db_prep_value(value, connection)


def is_among(column: str) -> str:
    """As IN, with one parameter from `listed`, so that the statement is planned only once."""
    if connection.vendor == "postgresql":
        return f"{column} = ANY(%s)"
    return f"{column} IN (SELECT value FROM json_each(%s))"


def is_in_long_list(column: str) -> str:
    """As `is_among`, for whole numbers, by hashing them. No index is used."""
    if connection.vendor == "postgresql":
        return f"({column} IN (SELECT unnest(%s::bigint[]))) IS TRUE"
    return is_among(f"{column} + 0")


def is_found_by(column: str, query: str) -> str:
    """As IN, through the column's index. To join a small table, Postgres would read all of it."""
    if connection.vendor == "postgresql":
        return f"{column} = ANY(ARRAY({query}))"
    return f"{column} IN ({query})"


def listed(values: Collection[int] | Collection[str]) -> Any:
    """Whole numbers, identifiers or plain words. As text: psycopg is slow to convert a list."""
    text = json.dumps(list(values), default=str)
    return f"{{{text[1:-1]}}}" if connection.vendor == "postgresql" else text
