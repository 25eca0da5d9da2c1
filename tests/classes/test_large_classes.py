"""The readiness column in its parts, and the gradebook that is read a student at a time."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from examsim import spreadsheets
from examsim.accounts.models import User
from examsim.classes import results, roster, tasks
from examsim.classes._reports import readiness_column
from examsim.classes.models import Member
from examsim.progress.models import Study
from examsim.progress.overview import overview_of
from tests import factories

pytestmark = pytest.mark.django_db


def add_sitters(assignment, names):
    for right, name in enumerate(names):
        roster.join(assignment.classroom, student := User.objects.create(username=name))
        attempt = factories.start_assignment(student, assignment)
        factories.complete(attempt, factories.first_right(2 * right))


def test_readiness_comes_in_parts_and_is_the_dashboards(teacher, instructor, exam, monkeypatch):
    monkeypatch.setattr(readiness_column, "_SECONDS_IN_A_PART", 0)
    monkeypatch.setattr(readiness_column, "_FEWEST_IN_A_PART", 1)
    assignment = factories.make_assignment(factories.make_class(instructor), exam)
    add_sitters(assignment, "dcba")
    paths, shown = [f"/assignments/{assignment.pk}/report/readiness/"], {}
    while paths:
        text = teacher.get(paths.pop()).text
        ((pk, chance),) = re.findall(r'id="readiness-(\d+)"[^>]*>(\d+)%', text)
        shown[int(pk)], paths = int(chance), re.findall(r'hx-get="([^"]+)"', text)
    assert all(Study.objects.values_list("tallied", flat=True))
    assert shown == {
        member.pk: overview_of(
            member.student, exam, now=timezone.now()
        ).standing.outlook.pass_chance
        for member in Member.objects.all()
    }
    assert len(set(shown.values())) > 2


def test_readiness_is_only_of_the_classs_own_members(teacher, assignment, student):
    other = factories.make_class(factories.make_instructor("other"), factories.make_user("theirs"))
    own = Member.objects.get(student=student)
    asked = {"members": f"{other.members.get().pk},{own.pk},x,,²,{'9' * 30}"}
    text = teacher.get(f"/assignments/{assignment.pk}/report/readiness/", asked).text
    assert re.findall(r'id="readiness-(\d+)"', text) == [str(own.pk)]


@pytest.mark.parametrize("name", ["grades.csv", "grades.xlsx", "grades/lms/", "grades/canvas.csv"])
def test_a_gradebook_takes_the_same_queries_at_any_size(teacher, classroom, assignment, name):
    counts = []
    for names in ("a", "bcd"):
        add_sitters(assignment, names)
        with CaptureQueriesContext(connection) as queries:
            assert teacher.get(f"/classes/{classroom.pk}/{name}").status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_download_is_the_whole_gradebook_in_its_order(teacher, classroom, assignment):
    add_sitters(assignment, "zam")
    whole = tasks.tasks_of_class(classroom, [assignment], now=timezone.now())
    wanted = spreadsheets.csv_download("", results.gradebook_rows([assignment], whole))
    assert teacher.get(f"/classes/{classroom.pk}/grades.csv").content == wanted.content
