"""Databases apart from the tests' own, which a test may start, fill and replace."""

import os
import secrets
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
from django.contrib.contenttypes.models import ContentType
from django.db import ConnectionHandler, connections
from django.test import override_settings

from examsim import environment
from examsim.hosting import schema
from examsim.hosting.backups.taking import LEFT_OUT


def on_postgres(*statements):
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as server:
        for statement in statements:
            server.execute(statement)


@contextmanager
def new_postgres(copy_of=""):
    """Gives its address. `copy_of` is another's."""
    name, template = f"test_hosting_{secrets.token_hex(6)}", urlsplit(copy_of).path[1:]
    on_postgres(f"CREATE DATABASE {name} TEMPLATE {template or 'DEFAULT'}")
    try:
        yield urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    finally:
        on_postgres(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def site_at(folder, postgres_url=""):
    """Makes this process the site that has this data folder and database."""
    folder.mkdir(exist_ok=True)
    os.environ["SCRATCH_DATABASE_URL"] = postgres_url
    database = environment.database("SCRATCH_DATABASE_URL", folder / "examsim.sqlite3")
    del os.environ["SCRATCH_DATABASE_URL"]
    usual = connections["default"]
    connections["default"] = ConnectionHandler({"default": database})["default"]
    ContentType.objects.clear_cache()
    try:
        with override_settings(DATA_DIR=folder, SECRET_KEY_FILE=folder / "secret-key"):
            yield
    finally:
        connections["default"].close()
        connections["default"] = usual
        ContentType.objects.clear_cache()


def every_row():
    """By table, for all that a backup should hold."""
    return {
        model._meta.label_lower: list(model._base_manager.order_by("pk").values())
        for model in schema.tables(schema.stored_apps())
        if model._meta.label_lower not in LEFT_OUT
    }
