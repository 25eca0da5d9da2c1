"""Live's polls, followed as its page follows them."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from examsim.accounts.models import User
from examsim.attempts import lifecycle
from examsim.attempts._room import browsers
from examsim.attempts.models import Attempt
from examsim.classes import assigning, roster
from examsim.classes._exceptions import allowing
from examsim.classes._housekeeping import archiving, leaving
from examsim.classes.models import Allowance, Member
from tests import factories, kinds_of_question

pytestmark = pytest.mark.django_db


def rows_in(response):
    return {row["id"]: row for row in BeautifulSoup(response.text, "html.parser").select("tr[id]")}


class Watcher:
    def __init__(self, client, assignment, query=""):
        self.client, self.path, self.query = client, f"/assignments/{assignment.pk}/live/", query
        self.rows = self.reloaded()

    def reloaded(self):
        return rows_in(self.client.get(self.path + self.query))

    def ask(self):
        held = " ".join(row["data-version"] for row in self.rows.values())
        return self.client.post(f"{self.path}changes/{self.query}", {"rows": held})

    def poll(self):
        """The text of the rows that came. The page must then be as a reload would draw it."""
        changed = rows_in(reply := self.ask())
        self.rows |= changed
        order = BeautifulSoup(reply.text, "html.parser").tbody.get("data-order")
        if order is not None:
            self.rows = {f"row-{pk}": self.rows[f"row-{pk}"] for pk in order.split()}
        assert list(map(str, self.rows.values())) == list(map(str, self.reloaded().values()))
        return " | ".join(" ".join(row.get_text(" ").split()) for row in changed.values())


def add(classroom, name, **fields):
    roster.join(classroom, student := User.objects.create(username=name, **fields))
    return student


def test_an_idle_poll_is_as_small_and_as_cheap_for_any_size(teacher, classroom, assignment):
    costs = []
    for names in ("ab", "cdefghi"):
        for name in names:
            factories.start_assignment(add(classroom, name), assignment)
        watcher = Watcher(teacher, assignment)
        with CaptureQueriesContext(connection) as queries:
            costs.append((len(watcher.ask().content), len(queries)))
    assert costs[0] == costs[1]
    assert costs[0][0] < 1000


def test_each_step_of_a_sitting_sends_that_row_alone(teacher, classroom, student, instructor):
    exam = factories.make_exam(records=kinds_of_question.every_kind(), length=9)
    assignment, now = factories.make_assignment(classroom, exam), timezone.now()
    factories.start_assignment(add(classroom, "bystander"), assignment)
    watcher, asleep = Watcher(teacher, assignment), Watcher(teacher, assignment)
    member, own = Member.objects.get(student=student), student.attempts.all()

    def sends(text):
        said = watcher.poll()
        assert text in said
        assert "bystander" not in said
        assert watcher.poll() == ""

    attempt = factories.start_assignment(student, assignment)
    sends("0 of 9 answered")
    factories.answer(attempt, factories.right_answer)
    sends("9 of 9 answered")
    assigning.grant_time(assignment, 5, member=member, now=now)
    sends("Take back 5 min")
    own.update(browsers=[["one", 0], ["two", 0]])
    sends("Changed browser")
    own.update(two_browsers_at=now)
    sends("Open in two browsers")
    own.update(two_browsers_at=now - browsers.SILENCE)
    sends("Two browsers at")
    lifecycle.finish(attempt, now=now)
    sends("Awaiting marks")
    factories.give_marks(attempt.items.get(kind="written"), 400, by=instructor)
    sends("100%")
    factories.override(attempt, None, 1000, by=instructor)
    sends("Overridden")
    leaving.remove(member, now=now)
    watcher.poll()
    assert "bystander" not in asleep.poll()


def test_time_that_runs_out_is_sent(teacher, assignment, student):
    factories.start_assignment(student, assignment)
    watcher = Watcher(teacher, assignment)
    Attempt.objects.update(deadline=timezone.now() - timedelta(minutes=1))
    assert "Done" in watcher.poll()


def test_exceptions_are_sent(teacher, assignment, student, instructor):
    watcher, now = Watcher(teacher, assignment), timezone.now()
    own = Allowance(assignment=assignment, member=Member.objects.get(student=student))
    for name, value, text in [
        ("closes_at", now + timedelta(days=2), "Closes"),
        ("opens_at", now + timedelta(days=1), "Opens"),
        ("excused", True, "Excused"),
    ]:
        setattr(own, name, value)
        allowing.save_allowance(own, reason="", by=instructor, now=now)
        assert text in watcher.poll()


def test_students_join_move_and_go(teacher, classroom, assignment):
    watcher = Watcher(teacher, assignment)
    add(classroom, "one", first_name="Ann", last_name="Lee")
    assert watcher.poll().startswith("Ann Lee Not started")
    second = add(classroom, "two", first_name="Ann", last_name="Lee")
    assert watcher.poll().count("Ann Lee (") == 2
    User.objects.filter(username="one").update(last_name="Zed")
    assert "(" not in watcher.poll()
    leaving.remove(Member.objects.get(student=second), now=timezone.now())
    assert (watcher.poll(), len(watcher.rows)) == ("", 2)


def test_a_section_is_watched_alone(teacher, classroom, assignment):
    section = classroom.sections.create(name="Evening")
    watcher = Watcher(teacher, assignment, f"?section={section.pk}")
    assert "Nobody in this section" in factories.words(watcher.ask())
    Member.objects.filter(student=add(classroom, "late")).update(section=section)
    assert watcher.poll().startswith("late")
    assert len(watcher.rows) == 1


def test_nonsense_gets_every_row_even_once_archived(teacher, classroom, assignment):
    archiving.archive(classroom, now=timezone.now())
    reply = teacher.post(f"/assignments/{assignment.pk}/live/changes/", {"rows": "<b> . 1.x"})
    assert len(rows_in(reply)) == 1


def test_giving_time_keeps_the_minutes_and_tells_namesakes_apart(teacher, classroom, assignment):
    students = [add(classroom, name, first_name="Ann", last_name="Lee") for name in ("one", "two")]
    factories.start_assignment(students[1], assignment)
    asked = {"minutes": 25, "member": Member.objects.get(student=students[1]).pk}
    page = teacher.post(f"/assignments/{assignment.pk}/live/", asked, follow=True)
    assert "Added 25 min for Ann Lee (two)." in factories.words(page)
    assert BeautifulSoup(page.text, "html.parser").find(id="id_minutes")["value"] == "25"
