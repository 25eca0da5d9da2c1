"""Keep this release's database, backup and public names: python -m tests.releases.make

Run it once, just before the release. What it writes is never changed afterwards.
"""

import json
import os
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

import django


def write(target, scratch):
    from django.conf import settings
    from django.db import connection

    from examsim.hosting import preparing
    from examsim.hosting.backups import taking
    from tests.releases import _since, names, sample

    settings.EXAM_FIXTURES_DIR = scratch / "nothing-shipped"
    preparing.prepare()
    sample.populate(scratch)
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir()
    taking.back_up(target / "backup.zip", now=sample.NOW)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(target / "examsim.sqlite3")])
    facts = json.dumps(sample.facts(), indent=1, sort_keys=True)
    (target / "facts.json").write_text(f"{facts}\n")
    tables = {
        label: {"columns": columns, "rows": _since.rows(label, columns)}
        for label, columns in _since.columns().items()
    }
    (target / "tables.json").write_text(f"{json.dumps(tables)}\n")
    (target / "names.json").write_text(f"{json.dumps(names.surface(), indent=1)}\n")
    connection.close()


def main():
    target = Path(__file__).resolve().parent / version("examsim")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="examsim.settings", EXAMSIM_DATA_DIR=scratch, DATABASE_URL=""
        )
        django.setup()
        write(target, Path(scratch))
    print(f"Wrote {target}")


if __name__ == "__main__":
    main()
