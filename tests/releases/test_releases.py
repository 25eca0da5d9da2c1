"""What each release wrote must open whole with today's code. `make.py` adds a release."""

import json
from datetime import timedelta
from importlib.metadata import version
from pathlib import Path

import pytest
from django.contrib.auth import authenticate
from django.core.management import call_command
from django.test import Client

from examsim import settings as real_settings
from examsim.attempts.models import Attempt
from examsim.classes import roster
from examsim.classes.models import Assignment
from examsim.hosting import preparing, schema
from questions._bank import editing
from questions._content import rendering
from questions.models import Exam, Question, Revision
from tests import factories
from tests.releases import _since, sample

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/facts.json"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, settings):
    settings.PASSWORD_HASHERS = real_settings.PASSWORD_HASHERS
    return request.param


def assert_whole(release):
    assert schema.is_current()
    assert sample.facts() == json.loads((release / "facts.json").read_text())
    # Release 1.0.0 kept none.
    for kept in release.glob("tables.json"):
        for label, table in json.loads(kept.read_text()).items():
            assert _since.rows(label, table["columns"]) == table["rows"], label
    assert set(Revision.objects.values_list("renderer", flat=True)) == {rendering.VERSION}
    ada = authenticate(username="ada", password=factories.PASSWORD)
    client = Client()
    client.force_login(ada)
    for attempt in ada.attempts.all():
        review = factories.words(client.get(f"/attempts/{attempt.pk}/review/"))
        assert attempt.items.first().revision.content["explanation"] in review
    mock = factories.sit_mock(ada, Exam.objects.get(slug="sample"))
    assert Attempt.objects.get(pk=mock.pk).right == 6


def test_this_release_is_kept():
    assert version("examsim") in [folder.name for folder in RELEASES]


def test_its_database_is_upgraded_whole(release, new_site):
    new_site(copy_of=release)
    preparing.prepare()
    assert_whole(release)


def test_its_backup_is_restored_whole(release, new_site, vendor):
    new_site(vendor)
    call_command("restore", release / "backup.zip")
    assert_whole(release)


def test_a_running_assignment_goes_on_with_its_paper_and_its_rulings(release, new_site):
    new_site(copy_of=release)
    preparing.prepare()
    assignment = Assignment.objects.get()
    first = assignment.attempts.get(student__username="ada")
    Question.objects.filter(pk=first.items.first().question_id).delete()
    editing.set_status([first.items.all()[1].question_id], "retired")
    late = roster.join(assignment.classroom, factories.make_user("late")).student
    second = factories.start_assignment(late, assignment, now=sample.NOW + timedelta(hours=1))
    papers = [
        set(a.items.values_list("revision", "key", "ruling", "domain")) for a in (first, second)
    ]
    assert papers[0] == papers[1]
    assert "credited" in {ruling for _, _, ruling, _ in papers[1]}
