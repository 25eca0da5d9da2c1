"""Parts of the few queries that are written out: see docs/architecture.md."""

from typing import Any

from django.db.models import Field, Model


def _fields_of(model: type[Model], only: tuple[str, ...]) -> list["Field[Any, Any]"]:
    """In the model's order. Those that `only` leaves out are deferred, as by the ORM's."""
    return [field for field in model._meta.concrete_fields if not only or field.name in only]


def _all_but(model: type[Model], *names: str) -> tuple[str, ...]:
    return tuple(field.name for field in model._meta.concrete_fields if field.name not in names)


def columns(model: type[Model], alias: str, only: tuple[str, ...] = ()) -> str:
    """By name and not as *, so that a prepared statement outlives a new column."""
    return ", ".join(f'{alias}."{field.column}"' for field in _fields_of(model, only))


def select(model: type[Model], only: tuple[str, ...] = ()) -> str:
    return f"SELECT {columns(model, 't', only)} FROM {model._meta.db_table} t"
