import hashlib
import json
import random
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest
from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import connection, connections
from django.test import Client, override_settings

from examsim.accounts.models import SignInTry, User
from examsim.hosting import first_admin, preparing, schema
from examsim.hosting.backups import archive, tables
from examsim.hosting.models import SiteSecret
from questions._bank import editing
from questions.models import Exam, PendingImport, Question
from tests import factories
from tests.hosting import databases
from tests.kinds_of_question import every_kind
from tests.releases import sample


def run(command, file):
    call_command(command, file, stdout=(output := StringIO()))
    return output.getvalue()


def refusal(command, file):
    with pytest.raises(CommandError) as refused:
        run(command, file)
    return str(refused.value)


@pytest.fixture(scope="module")
def original(tmp_path_factory, django_db_blocker, migrated_once):
    """A folder with a full site on SQLite, and its backup."""
    folder = tmp_path_factory.mktemp("original")
    shutil.copytree(migrated_once("sqlite")[0], folder, dirs_exist_ok=True)
    nothing_shipped = override_settings(EXAM_FIXTURES_DIR=folder / "none")
    with django_db_blocker.unblock(), databases.site_at(folder), nothing_shipped:
        preparing.prepare()
        sample.populate(folder)
        run("backup", folder / "backup.zip")
    return folder


@pytest.fixture
def backup(original, tmp_path):
    return shutil.copy(original / "backup.zip", tmp_path / "backup.zip")


def rewrite(backup, *, manifest=None, table=None, rows=None, checksum=True):
    with zipfile.ZipFile(backup) as file:
        members = {name: file.read(name) for name in file.namelist()}
    content = json.loads(members["manifest.json"])
    if table:
        changed = members[f"tables/{table}.jsonl"] = rows(members[f"tables/{table}.jsonl"])
        if checksum:
            (entry,) = (entry for entry in content["tables"] if entry["name"] == table)
            entry["sha256"] = hashlib.sha256(changed).hexdigest()
    members["manifest.json"] = json.dumps(content | (manifest(content) if manifest else {}))
    with zipfile.ZipFile(backup, "w") as file:
        for name, member in members.items():
            file.writestr(name, member)


def test_every_row_survives_a_move_there_and_back(original, new_site, vendor, tmp_path):
    new_site(copy_of=original)
    Question.objects.latest("pk").delete()
    rows, last_id = databases.every_row(), tables.last_id(Question)
    # A holding never outlasts its job, or a restore.
    empty = [name for name in rows if not rows[name] and name != "questions.holding"]
    assert empty == [], "the sample needs a row in each table"
    summary = "6 accounts, 21 questions, 6 attempts"
    there, back = tmp_path / "there.zip", tmp_path / "back.zip"
    assert run("backup", there) == f"Backed up {summary} to {there}\n"

    new_site(vendor)
    assert run("restore", there) == f"Restored {summary} from {there}\n"
    assert databases.every_row() == rows
    run("backup", back)
    (added,) = editing.add_questions(Exam.objects.first(), [factories.record()])
    assert added.pk == last_id + 1
    assert factories.make_user("newcomer").pk == 7

    new_site("sqlite")
    run("restore", back)
    assert databases.every_row() == rows


def test_every_kind_of_answer_and_its_marks_survive(new_site, vendor, tmp_path):
    new_site(migrated=True)
    preparing.prepare()
    instructor, student = factories.make_instructor("teacher"), factories.make_user("ada")
    exam = factories.make_exam(records=every_kind(), length=9, partial_credit=True)
    assignment = factories.make_assignment(factories.make_class(instructor, student), exam)
    attempt = factories.complete(factories.start_assignment(student, assignment))
    factories.give_marks(attempt.items.get(kind="written"), 275, sample.AWKWARD, by=instructor)
    rows = databases.every_row()
    run("backup", tmp_path / "kinds.zip")

    new_site(vendor)
    run("restore", tmp_path / "kinds.zip")
    assert databases.every_row() == rows
    restored = User.objects.get(username="ada").attempts.get()
    assert restored.score.summary == "14.25 of 15.5 points"
    assert (restored.awards.get().comment, restored.partial_credit) == (sample.AWKWARD, True)


def test_a_started_site_is_empty_whatever_its_ids(original, backup, new_site, vendor, settings):
    new_site(vendor, migrated=True)
    settings.EXAM_FIXTURES_DIR = original / "shipped"
    preparing.prepare()
    first_admin.setup_path()
    secrets = list(SiteSecret.objects.order_by("name").values_list())
    ContentType.objects.all().delete()
    ContentType.objects.clear_cache()
    with schema.all_or_nothing():
        schema.migrate_forward()
    own_id = ContentType.objects.get_for_model(Exam).pk

    run("restore", backup)

    assert ContentType.objects.get_for_model(Exam).pk != own_id
    assert LogEntry.objects.get().get_edited_object().slug == "sample"
    assert User.objects.get(username="teacher").has_perm("questions.change_question")
    assert User.objects.get(username="ben").get_all_permissions() == {"questions.view_tag"}
    assert Exam.objects.get(slug="tiny").questions.count() == 1
    assert list(SiteSecret.objects.order_by("name").values_list()) == secrets


def test_a_site_with_anything_of_its_own_is_refused(original, backup, new_site, vendor, settings):
    new_site(vendor, migrated=True)
    settings.EXAM_FIXTURES_DIR = original / "shipped"
    preparing.prepare()
    shipped, record = Question.objects.get(), factories.record("own")
    for contents, add in {
        "questions that have been changed": lambda: editing.update_question(shipped, record),
        "questions of its own": lambda: editing.add_questions(shipped.exam, [record]),
        "exams of its own": lambda: factories.make_exam(size=0),
        "accounts": lambda: factories.make_user("someone"),
    }.items():
        add()
        rows = databases.every_row()
        assert f"This site is in use: it has {contents}." in refusal("restore", backup)
        assert databases.every_row() == rows


def test_a_failure_at_the_last_step_changes_nothing(original, backup, new_site, vendor, settings):
    new_site(vendor, migrated=True)
    settings.EXAM_FIXTURES_DIR = original / "shipped"
    preparing.prepare()
    rows = databases.every_row()
    rewrite(backup, table="questions.image", rows=lambda lines: lines * 2)
    assert "The database refused one of its rows" in refusal("restore", backup)
    rewrite(backup, table="questions.image", rows=lambda lines: b"")
    rewrite(backup, table="accounts.user", rows=lambda lines: lines.partition(b"\n")[2])
    assert "foreign key" in refusal("restore", backup)
    assert databases.every_row() == rows


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"manifest": lambda _: {"version": 2}}, "backup format 2, and this examsim reads up to 1"),
        ({"manifest": lambda _: {"format": "other"}}, "It is not an examsim backup."),
        ({"manifest": lambda _: {"tables": 7}}, "It is damaged"),
        (
            {"manifest": lambda m: {"migrations": [*m["migrations"], "attempts.0999_later"]}},
            "which has attempts.0999_later). Upgrade examsim",
        ),
        (
            {"table": "accounts.user", "rows": lambda r: r.upper(), "checksum": False},
            "accounts.user does not match its checksum",
        ),
    ],
)
def test_a_bad_file_is_refused_before_a_database_is_made(backup, new_site, change, reason):
    folder = new_site()
    rewrite(backup, **change)
    assert reason in refusal("restore", backup)
    assert list(folder.iterdir()) == []


def test_a_backup_that_lacks_a_table_is_refused(backup, new_site):
    new_site()
    rewrite(backup, manifest=lambda m: {"tables": m["tables"][:-1]})
    assert "its tables do not fit its migrations (questions.tag)" in refusal("restore", backup)
    assert connection.introspection.table_names() == []


def test_no_changed_or_missing_byte_changes_what_is_read(backup):
    def contents():
        with archive.verified(backup) as (file, manifest):
            return manifest, [list(archive.read_rows(file, t.name)) for t in manifest.tables]

    whole, expected, rng, refused = backup.read_bytes(), contents(), random.Random(0), 0
    for at in rng.sample(range(len(whole)), 100):
        flipped = whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :]
        for damaged in (flipped, whole[:at]):
            backup.write_bytes(damaged)
            try:
                assert contents() == expected
            except archive.Refused:
                refused += 1
    assert refused > 150


def test_a_backup_is_one_moment_and_holds_no_writer_up(backup, new_site, vendor, monkeypatch):
    new_site(vendor)
    run("restore", backup)
    rows, read, own = databases.every_row(), tables.read, connections["default"]

    def sit_a_mock():
        connections["default"] = own.copy()
        factories.sit_mock(factories.make_user("latecomer"), Exam.objects.get(slug="sample"))
        connection.close()

    def read_during_a_mock(model, without):
        if model._meta.label == "attempts.AttemptItem":
            with ThreadPoolExecutor() as elsewhere:
                elsewhere.submit(sit_a_mock).result()
        return read(model, without)

    monkeypatch.setattr(tables, "read", read_during_a_mock)
    run("backup", backup)

    assert User.objects.get(username="latecomer").attempts.get().right == 6
    with archive.verified(backup) as (_, manifest):
        counts = {table.name: table.rows for table in manifest.tables}
    assert counts == {name: len(table) for name, table in rows.items()}


def test_a_backup_is_private_and_holds_no_key_to_the_site(original, backup, new_site):
    new_site(copy_of=original)
    Client().force_login(ada := User.objects.get(username="ada"))
    SiteSecret.objects.create(name="secret-key", value="the-secret-key")
    SignInTry.objects.create(bucket="the-bucket", at=sample.NOW)
    PendingImport.objects.create(owner=ada, name="the-upload", bank={}, created_at=sample.NOW)
    backup.chmod(0o644)
    run("backup", backup)
    with zipfile.ZipFile(backup) as file:
        text = b"".join(map(file.read, file.namelist())).decode()
    secrets = [Session.objects.get().pk, "the-secret-key", "the-bucket", "the-upload"]
    assert [found for found in (*secrets, ada.password) if found in text] == [ada.password]
    assert backup.stat().st_mode & 0o777 == 0o600


def test_a_backup_that_fails_leaves_the_last_one(original, backup, new_site, monkeypatch):
    def fill_the_disk(*arguments):
        raise OSError(28, "No space left on device")

    new_site(copy_of=original)
    before = backup.read_bytes(), sorted(backup.parent.iterdir())
    monkeypatch.setattr(archive, "write_manifest", fill_the_disk)
    assert refusal("backup", backup) == f"{backup} was not written: No space left on device."
    assert (backup.read_bytes(), sorted(backup.parent.iterdir())) == before


def test_a_mistaken_path_or_site_is_refused(original, new_site, vendor, tmp_path):
    new_site(vendor)
    assert "There is no site here" in refusal("backup", tmp_path / "new.zip")
    assert not (tmp_path / "new.zip").exists()
    folder = new_site(copy_of=original)
    assert "No such file or directory" in refusal("backup", tmp_path / "absent" / "new.zip")
    assert "No such file or directory" in refusal("restore", tmp_path / "new.zip")
    assert "not an ordinary file" in refusal("backup", tmp_path)
    for own in (folder / "examsim.sqlite3", settings.SECRET_KEY_FILE):
        assert "The site itself is kept in that file" in refusal("backup", own)
    assert "is not an examsim backup" in refusal("restore", folder / "examsim.sqlite3")
