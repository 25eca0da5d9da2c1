"""Bring the database up to date. Replicas may all do this at once."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection, transaction
from django.utils import timezone

from examsim import environment
from examsim._files import written_atomically
from examsim.classes._housekeeping.deleting import finish_deleting
from examsim.classes._regrades import remarking
from examsim.hosting import schema
from examsim.hosting.models import SiteSecret
from questions._bank import holdings, revisions, shipping

logger = logging.getLogger(__name__)

_LOCK_ID = int.from_bytes(b"examsim")


def prepare() -> None:
    with exclusively():
        upgrade()
        refresh_bank()
        _share_secret_key()
    # Whatever a crash cut short.
    remarking.finish_pending(now=timezone.now())
    finish_deleting()
    holdings.sweep(now=timezone.now())


@contextmanager
def exclusively() -> Iterator[None]:
    """Take turns with every other process that prepares or restores this database."""
    if connection.vendor == "sqlite":
        _refuse_old_sqlite()
        with locked_data_folder():
            # SQLite would make it readable by everyone. Its other files copy this one's mode.
            if not (path := Path(connection.settings_dict["NAME"])).exists():
                path.touch(mode=0o600)
            yield
    else:
        # A lock that ends with its transaction works through PgBouncer too.
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK_ID])
            yield


def _refuse_old_sqlite() -> None:
    """Before 3.35, it does not tell the ids of rows that are added together."""
    if sqlite3.sqlite_version_info < (3, 35):
        raise ImproperlyConfigured(
            f"SQLite 3.35 or later is needed, and this Python has {sqlite3.sqlite_version}. "
            "Use a Python that brings its own, such as uv's or conda's, or set DATABASE_URL "
            "to use Postgres."
        )


@contextmanager
def locked_data_folder() -> Iterator[None]:
    """An empty SQLite database makes a lock that works everywhere and dies with its process."""
    with ExitStack() as stack:
        try:
            lock = sqlite3.connect(settings.DATA_DIR / "start.lock", timeout=3600)
            stack.enter_context(closing(lock))
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise ImproperlyConfigured(
                f"Cannot write in the folder {settings.DATA_DIR} ({error}). "
                "Check its owner and free space, or set EXAMSIM_DATA_DIR to another."
            ) from None
        yield


def upgrade() -> None:
    """Call inside `exclusively`. An upgrade that fails or is interrupted changes nothing."""
    started = bool(schema.applied())
    if schema.is_current():
        return
    copy = _copy_sqlite() if started and connection.vendor == "sqlite" else None
    if started:
        logger.info("Upgrading the database.%s", f" It is kept as it was in {copy}" if copy else "")
    try:
        with schema.all_or_nothing():
            schema.migrate_forward()
    except Exception:
        # A service that is restarted after each failure would fill the disk with copies.
        if copy:
            copy.unlink()
        raise


def refresh_bank() -> None:
    shipping.sync(settings.EXAM_FIXTURES_DIR)
    revisions.rebuild_stale_html()


def _copy_sqlite() -> Path:
    path: Path = settings.DATA_DIR / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    try:
        with written_atomically(path) as partial, closing(sqlite3.connect(partial)) as copy:
            connection.connection.backup(copy)
    except (OSError, sqlite3.Error) as error:
        raise ImproperlyConfigured(
            f"The database was not upgraded, because a copy of it cannot be kept in {path.parent} "
            f"({error})."
        ) from None
    return path


def _share_secret_key() -> None:
    """Replicas share only Postgres, so the first one's key is kept there for the rest."""
    if environment.text("EXAMSIM_SECRET_KEY"):
        return
    # No longer lazy, since every request signs with it.
    own = settings.SECRET_KEY = str(settings.SECRET_KEY)
    if connection.vendor == "postgresql":
        shared, _ = SiteSecret.objects.get_or_create(name="secret-key", defaults={"value": own})
        if shared.value != own:
            environment.keep_secret(settings.SECRET_KEY_FILE, shared.value)
            settings.SECRET_KEY = shared.value
