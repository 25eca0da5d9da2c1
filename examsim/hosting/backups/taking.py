"""Take a backup. It only reads, so it can be taken before an upgrade, and during an exam."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.db import connection
from django.db.models import Q

from examsim._files import written_atomically
from examsim.hosting import schema
from examsim.hosting.backups import archive, tables
from questions._bank import holdings

# Every other table is included, so a new model needs no mention here.
LEFT_OUT = {
    "accounts.signintry",
    "hosting.sitesecret",
    "questions.pendingimport",
    "sessions.session",
}
_NO_SITE = "There is no site here. Set EXAMSIM_DATA_DIR or DATABASE_URL as the server has them."


def back_up(path: Path, *, now: datetime) -> archive.Manifest:
    _refuse_to_replace(path)
    with written_atomically(path) as partial, archive.create(partial) as file, _snapshot():
        migrations = sorted(map(".".join, schema.applied()))
        if not migrations:
            raise archive.Refused(_NO_SITE)
        models = schema.tables(schema.stored_apps())
        unfinished = _unfinished_imports(models)
        written = [
            _write(file, model, unfinished.get(model._meta.label_lower))
            for model in models
            if model._meta.label_lower not in LEFT_OUT
        ]
        manifest = archive.Manifest(version("examsim"), now.isoformat(), migrations, written)
        archive.write_manifest(file, manifest)
    return manifest


def _refuse_to_replace(path: Path) -> None:
    """An earlier backup may be replaced, but not a device or the site itself."""
    if path.exists() and not path.is_file():
        raise archive.Refused("It is not an ordinary file. Name the file to write.")
    database = Path(connection.settings_dict["NAME"])
    own = [settings.SECRET_KEY_FILE, *(Path(f"{database}{end}") for end in ("", "-wal", "-shm"))]
    if path.resolve() in own:
        raise archive.Refused("The site itself is kept in that file. Choose another name.")
    # Connecting would make an empty database.
    if connection.vendor == "sqlite" and not database.exists():
        raise archive.Refused(_NO_SITE)


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every table as it stood at one moment. On SQLite, `atomic` would hold the writers up."""
    kind = "DEFERRED" if connection.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ"
    # Within one transaction a cursor works through a pooler too, and keeps a table out of memory.
    usual = connection.settings_dict
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {kind}")
        connection.settings_dict = {**usual, "DISABLE_SERVER_SIDE_CURSORS": False}
        try:
            yield
        finally:
            connection.settings_dict = usual
            connection.rollback()


def _unfinished_imports(models: list[tables.Model]) -> dict[str, Q]:
    """By table, the rows of imports that have yet to arrive. An older database has none."""
    exam_ids = [
        exam_id
        for model in models
        if model._meta.label_lower == "questions.holding"
        for exam_id in model._base_manager.filter(outgoing=False).values_list("pk", flat=True)
    ]
    return {name: Q((f"{path}__in", exam_ids)) for name, path in holdings.STAGED_ROWS.items()}


def _write(file: ZipFile, model: tables.Model, without: Q | None) -> archive.Table:
    name, at_once = model._meta.label_lower, tables.rows_at_once(model)
    with closing(tables.read(model, without)) as rows:
        count, digest = archive.write_rows(file, name, rows, at_once=at_once)
    return archive.Table(name, list(tables.fields_of(model)), count, tables.last_id(model), digest)
