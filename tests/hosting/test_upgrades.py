"""Later releases, played by migrations that the tests write for the `examsim` app."""

import importlib
import sqlite3
import sys
from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection

from examsim.hosting import preparing, schema
from tests import factories

FIRST = """
    dependencies = [("accounts", "0001_initial")]
    operations = [
        migrations.CreateModel("Memo", [
            ("id", models.AutoField(primary_key=True)),
            ("author", models.ForeignKey("accounts.User", models.CASCADE)),
            ("text", models.TextField()),
        ]),
    ]
"""
SHOUT = """
    dependencies = [("examsim", "0001_first")]
    operations = [
        migrations.RenameField("Memo", "text", "body"),
        migrations.RunSQL(
            "INSERT INTO examsim_memo (author_id, body) "
            "SELECT author_id, UPPER(body) FROM examsim_memo"
        ),
    ]
"""
PIN = """
    dependencies = [("examsim", "0002_shout")]
    operations = [migrations.AddField("Memo", "pinned", models.BooleanField(default=True))]
"""
SQUASHED = """
    replaces = [("examsim", name) for name in ("0001_first", "0002_shout", "0003_pin")]
    dependencies = [("accounts", "0001_initial")]
    operations = [
        migrations.CreateModel("Memo", [
            ("id", models.AutoField(primary_key=True)),
            ("author", models.ForeignKey("accounts.User", models.CASCADE)),
            ("body", models.TextField()),
            ("pinned", models.BooleanField(default=True)),
        ]),
    ]
"""
BROKEN = """
    dependencies = [("examsim", "0002_shout")]
    operations = [migrations.RunPython(lambda *arguments: 1 / 0)]
"""
UPGRADED = [(1, "hello", True), (1, "HELLO", True)]


@pytest.fixture
def release(tmp_path, settings, monkeypatch):
    """`release({name: body})` installs those migrations, and no others."""
    monkeypatch.syspath_prepend(tmp_path)
    settings.MIGRATION_MODULES = {"examsim": "later"}
    (package := tmp_path / "later").mkdir()

    def install(migrations):
        for path in package.glob("*.py"):
            path.unlink()
        (package / "__init__.py").touch()
        for name, body in migrations.items():
            head = (
                "from django.db import migrations, models\nclass Migration(migrations.Migration):"
            )
            (package / f"{name}.py").write_text(head + body)
        importlib.invalidate_caches()

    yield install
    for name in [name for name in sys.modules if name.partition(".")[0] == "later"]:
        del sys.modules[name]


def write_a_memo(release):
    release({"0001_first": FIRST})
    preparing.prepare()
    memos = schema.stored_apps().get_model("examsim.Memo").objects
    memos.create(author_id=factories.make_user("author").pk, text="hello")


def memos():
    model = schema.stored_apps().get_model("examsim.Memo")
    return [row[1:] for row in model.objects.order_by("pk").values_list()]


def test_an_old_backup_is_loaded_as_it_was_and_then_upgraded(release, new_site, vendor, tmp_path):
    new_site(migrated=True)
    write_a_memo(release)
    release({"0001_first": FIRST, "0002_shout": SHOUT, "0003_pin": PIN, "0001_all": SQUASHED})
    call_command("backup", tmp_path / "old.zip")
    assert memos() == [(1, "hello")], "a backup must not upgrade the site"

    new_site(vendor)
    call_command("restore", tmp_path / "old.zip")

    assert memos() == UPGRADED
    assert schema.is_current()


def test_a_backup_outlives_the_squashing_of_all_its_migrations(release, new_site, tmp_path):
    new_site(migrated=True)
    write_a_memo(release)
    release(parts := {"0001_first": FIRST, "0002_shout": SHOUT, "0003_pin": PIN})
    preparing.prepare()
    call_command("backup", tmp_path / "old.zip")

    release({**parts, "0001_all": SQUASHED})
    new_site()
    call_command("restore", tmp_path / "old.zip")

    assert memos() == UPGRADED


def test_an_upgrade_is_whole_or_not_at_all_and_keeps_a_copy(release, new_site, vendor):
    folder = new_site(vendor)
    write_a_memo(release)
    release({"0001_first": FIRST, "0002_shout": SHOUT, "0003_broken": BROKEN})
    with pytest.raises(ZeroDivisionError):
        preparing.prepare()
    assert memos() == [(1, "hello")]
    assert list(folder.glob("before-upgrade-*")) == []

    release({"0001_first": FIRST, "0002_shout": SHOUT, "0003_pin": PIN})
    preparing.prepare()
    preparing.prepare()
    assert memos() == UPGRADED
    if connection.vendor == "sqlite":
        (copy,) = folder.glob("before-upgrade-*")
        assert copy.stat().st_mode & 0o777 == 0o600
        with closing(sqlite3.connect(copy)) as old:
            assert old.execute("SELECT text FROM examsim_memo").fetchall() == [("hello",)]

    release({"0001_first": FIRST})
    with pytest.raises(ImproperlyConfigured, match=r"newer examsim \(it has examsim.0002_shout\)"):
        preparing.prepare()
