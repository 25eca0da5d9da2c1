"""What staff do to a class while a student starts, or a colleague acts, on real connections."""

from contextlib import suppress
from functools import partial

import pytest
from django.utils import timezone

from examsim.attempts.lifecycle import CannotStart
from examsim.classes import _papers, assigning, roster
from examsim.classes._building import editing
from examsim.classes._exceptions import allowing
from examsim.classes._housekeeping import archiving
from examsim.classes.models import Assignment, Classroom
from tests import factories
from tests.classes.posting import form_of, send
from tests.test_races import at_once

pytestmark = pytest.mark.django_db(transaction=True)

ROUNDS = 6


def try_to_start(student, assignment):
    with suppress(CannotStart):
        return factories.start_assignment(student, Assignment.objects.get(pk=assignment.pk))


def try_to_archive(classroom):
    with suppress(archiving.StillWorking):
        archiving.archive(classroom, now=timezone.now())


def is_archived(classroom):
    return Classroom.objects.get(pk=classroom.pk).archived_at is not None


def test_either_a_start_or_the_archiving_gives_way(instructor, student, exam):
    for _ in range(ROUNDS):
        classroom = factories.make_class(instructor, student)
        assignment = factories.make_assignment(classroom, exam)
        started, _ = at_once(
            partial(try_to_start, student, assignment), partial(try_to_archive, classroom)
        )
        assert bool(started) != is_archived(classroom)


def test_a_reopening_that_was_overtaken_by_archiving_is_refused(
    classroom, assignment, student, teacher, monkeypatch
):
    factories.complete(factories.start_assignment(student, assignment))
    url = f"/assignments/{assignment.pk}/exceptions/{student.memberships.get().pk}/reopen/"
    confirmed = teacher.get(url).context["risks"]
    lock = allowing.lock

    def lock_after_archiving(*rows):
        try_to_archive(classroom)
        lock(*rows)

    monkeypatch.setattr(allowing, "lock", lock_after_archiving)
    send(teacher, url, confirmed=confirmed)
    assert is_archived(classroom)
    assert not assignment.attempts.open().exists()


@pytest.mark.parametrize("edit", ["swap", "withdraw"])
def test_a_start_gets_the_paper_as_it_stays(edit, classroom, student, exam):
    def change(assignment):
        now = timezone.now()
        with suppress(editing.Refused), editing.changing(assignment, version=None, now=now) as ed:
            part = ed.parts[0]
            ed.swap(part, part.questions[0], avoid=()) if edit == "swap" else ed.withdraw()

    for _ in range(ROUNDS):
        assignment = factories.make_assignment(classroom, exam)
        started, _ = at_once(
            partial(try_to_start, student, assignment), partial(change, assignment)
        )
        assignment.refresh_from_db()
        assert bool(started) != assignment.is_draft
        paper = {entry.question_id for entry in _papers.form_of(assignment)}
        assert not started or factories.question_ids(started) == paper


def test_naming_for_a_make_up_and_giving_time_do_not_deadlock(classroom, student, teacher):
    original = factories.make_assignment(classroom, factories.make_exam(size=24))
    member = student.memberships.get()
    send(teacher, f"/assignments/{original.pk}/make-up/", students=[member.pk])
    make_up = original.make_ups.get()

    def give_time():
        for minutes in range(1, 9):
            assigning.set_extra_time(member, minutes=minutes, multiple=1, now=timezone.now())

    for number in range(ROUNDS):
        other = roster.join(classroom, factories.make_user(f"other{number}"))
        url = f"/assignments/{make_up.pk}/exceptions/{other.pk}/"
        at_once(partial(teacher.post, url, {"name": ""}), give_time)
    assert make_up.allowances.count() == 1 + ROUNDS


def test_of_two_who_set_a_make_up_at_once_one_does(classroom, student, instructor, signed_in):
    original = factories.make_assignment(classroom, factories.make_exam(size=24))
    url, clients = f"/assignments/{original.pk}/make-up/", [signed_in(instructor) for _ in "ab"]
    data = form_of(clients[0].get(url), students=[student.memberships.get().pk])
    at_once(*(partial(client.post, url, data) for client in clients))
    assert original.make_ups.count() == 1
