"""The backup file: a ZIP archive of a manifest and a file of JSON lines for each table.

The format is public, and every later release must read it: see docs/reference.md.
"""

import hashlib
import json
import lzma
import zipfile
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import date, time
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import Any

FORMAT = "examsim-backup"
VERSION = 1
_MANIFEST = "manifest.json"
# What reading raises, depending on which byte has changed.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


class Refused(Exception):
    """The message says why."""


@dataclass(frozen=True, slots=True)
class Table:
    # A model's label, such as "attempts.attempt".
    name: str
    columns: list[str]
    rows: int
    # The highest id ever given out, which may be that of a deleted row.
    last_id: int | None
    sha256: str


@dataclass(frozen=True, slots=True)
class Manifest:
    examsim: str
    taken_at: str
    # Such as "attempts.0001_initial".
    migrations: list[str]
    tables: list[Table]

    @property
    def summary(self) -> str:
        rows = {table.name: table.rows for table in self.tables}
        counts = {
            "account": rows.get("accounts.user", 0),
            "question": rows.get("questions.question", 0),
            "attempt": rows.get("attempts.attempt", 0),
        }
        return ", ".join(f"{n:,} {noun}{'' if n == 1 else 's'}" for noun, n in counts.items())


def create(path: Path) -> zipfile.ZipFile:
    return zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3)


def write_rows(
    archive: zipfile.ZipFile, name: str, rows: Iterable[Sequence[Any]], *, at_once: int
) -> tuple[int, str]:
    """Returns how many there were, and their checksum."""
    encode = json.JSONEncoder(separators=(",", ":"), default=_as_text).encode
    lines, count, digest = map(encode, rows), 0, hashlib.sha256()
    with archive.open(_member(name), "w", force_zip64=True) as file:
        while batch := list(islice(lines, at_once)):
            content = "\n".join(batch).encode() + b"\n"
            file.write(content)
            digest.update(content)
            count += len(batch)
    return count, digest.hexdigest()


def _as_text(value: object) -> str:
    """As `Field.to_python` reads it. Django's own encoder would drop the microseconds."""
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def write_manifest(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    content = {"format": FORMAT, "version": VERSION, **asdict(manifest)}
    archive.writestr(_MANIFEST, json.dumps(content, indent=1))


@contextmanager
def verified(path: Path) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    """Opens a backup, having read every byte of it against its checksums."""
    with path.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            manifest = _read_manifest(archive)
            for table in manifest.tables:
                with archive.open(_member(table.name)) as rows:
                    digest = hashlib.file_digest(rows, "sha256")  # type: ignore[arg-type]
                if digest.hexdigest() != table.sha256:
                    raise Refused(f"It is damaged: {table.name} does not match its checksum.")
        except _DAMAGE as error:
            raise Refused(f"It is damaged, or is not an examsim backup ({error}).") from None
        yield archive, manifest


def _read_manifest(archive: zipfile.ZipFile) -> Manifest:
    content = json.loads(archive.read(_MANIFEST))
    if content["format"] != FORMAT:
        raise Refused("It is not an examsim backup.")
    if content["version"] > VERSION:
        raise Refused(
            f"It is in backup format {content['version']}, and this examsim reads up to "
            f"{VERSION}. Upgrade examsim to restore it."
        )
    migrations = [str(name) for name in content["migrations"]]
    tables = [Table(**table) for table in content["tables"]]
    return Manifest(str(content["examsim"]), str(content["taken_at"]), migrations, tables)


def read_rows(archive: zipfile.ZipFile, name: str) -> Iterator[list[Any]]:
    with TextIOWrapper(archive.open(_member(name)), encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def _member(name: str) -> str:
    return f"tables/{name}.jsonl"
