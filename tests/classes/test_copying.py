from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from examsim.attempts.models import Ruling
from examsim.classes import _papers, assigning, regrading, roster
from examsim.classes._composition.parts import Part, as_stored
from examsim.classes._housekeeping import copying
from examsim.classes._live import announcing
from examsim.classes._people import assistant_roles
from examsim.classes.models import Assignment, Classroom, Section, SectionWindow
from questions._bank import editing
from tests import factories
from tests.factories import words

pytestmark = pytest.mark.django_db

# By model: the fields and relations that a copy carries or works out, and those it leaves behind.
FIELDS = {
    Assignment: (
        """id classroom title opens_at closes_at access_code set_by paper section_windows
        has_exceptions extended_to answers_at""",
        """form unreleased announcements deleted makes_up make_ups attempts regrades rulings
        allowances concessions recounts lms_links""",
    ),
    Classroom: (
        "id name join_code instructors sections assignments",
        "invited invitees archived_at deleted members assistants lms_course",
    ),
    Section: ("id classroom name windows", "members"),
    SectionWindow: ("id assignment section opens_at closes_at", ""),
}
JANUARY = datetime(2021, 1, 11, 9, tzinfo=UTC)
NEXT_TERM = {"name": "Summer", "first_day": "2071-07-06", "page_id": "a" * 32}


@pytest.mark.parametrize("model", FIELDS)
def test_every_field_is_either_copied_or_left_behind(model):
    listed = [*" ".join(FIELDS[model]).split(), *(copying.COPIED if model is Assignment else ())]
    assert sorted(listed) == sorted(field.name for field in model._meta.get_fields())


@pytest.fixture
def midterm(classroom, exam, student, instructor):
    """With nothing left at its default, sat, and with exceptions for a section and a student."""
    ids = list(exam.questions.order_by("pk").values_list("pk", flat=True))
    assignment = factories.make_assignment(
        classroom,
        exam,
        now=JANUARY,
        title="Midterm",
        parts=as_stored([Part(questions=ids[:2], weight=300, shuffled=False), Part(count=2)]),
        question_count=4,
        left_out=ids[-1:],
        opens_at=JANUARY,
        closes_at=JANUARY + timedelta(hours=2),
        attempts_allowed=2,
        counts="last",
        same_questions=False,
        partial_credit=True,
        instructions="No notes.",
        holds_scores=True,
        keeps_pace=True,
        release="at_close",
        access_code="plum",
    )
    section = classroom.sections.create(name="Tuesday")
    assignment.section_windows.create(section=section, closes_at=JANUARY + timedelta(days=1))
    later = JANUARY + timedelta(days=9)
    assignment.allowances.create(member=classroom.members.get(), closes_at=later)
    assigning._note_exceptions(assignment)
    attempt = factories.start_assignment(student, assignment, now=JANUARY)
    announcing.announce(assignment, "A typo", stays=True, by=instructor, now=JANUARY)
    factories.complete(attempt, now=JANUARY)
    factories.make_assignment(classroom, exam, title="Make-up", makes_up=assignment)
    return assignment


def copy_of(teacher, assignment, **changes):
    form = {"title": "Again", "classroom": assignment.classroom_id, "opens_at": "2071-07-06T14:00"}
    return teacher.post(f"/assignments/{assignment.pk}/copy/", form | changes, follow=True)


def test_a_class_is_copied_once_with_its_papers_and_without_its_people(
    teacher, classroom, midterm, instructor
):
    assistant_roles.accept(assistant_roles.invite(classroom, factories.make_user("helper")))
    teacher.post(f"/classes/{classroom.pk}/archive/")
    for _ in range(2):
        teacher.post(f"/classes/{classroom.pk}/copy/", NEXT_TERM)

    new = Classroom.objects.get(name="Summer", archived_at=None)
    copy, midterm = new.assignments.get(), Assignment.objects.get(pk=midterm.pk)
    assert list(new.instructors.all()) == [instructor]
    assert (new.members.count(), new.assistants.count()) == (0, 0)
    for name in copying.COPIED:
        assert getattr(copy, name) == getattr(midterm, name), name
    for name in FIELDS[Assignment][1].split():
        value = getattr(copy, name)
        assert not (value.exists() if hasattr(value, "exists") else value), name
    assert copy.access_code not in ("", "plum")

    opens = datetime(2071, 7, 6, 9, tzinfo=UTC)
    window = copy.section_windows.get(section__classroom=new, section__name="Tuesday")
    assert (copy.opens_at, copy.closes_at) == (opens, opens + timedelta(hours=2))
    assert (window.opens_at, window.closes_at) == (None, opens + timedelta(days=1))
    assert window.closes_at < copy.answers_at < window.closes_at + timedelta(hours=1)

    newcomer = roster.join(new, factories.make_user("newcomer")).student
    items = factories.start_assignment(newcomer, copy, now=opens).items.order_by("position")
    assert [item.question_id for item in items[:2]] == midterm.parts[0]["questions"]
    assert [item.weight for item in items] == [300, 300, 100, 100]


def test_times_of_day_outlast_a_change_of_the_clocks(classroom, midterm, instructor):
    with timezone.override("Europe/London"):
        copier = copying.Copier(instructor, timedelta(weeks=26))
        copy = copier.copy_class(classroom, "Summer").assignments.get()
    assert copy.opens_at == datetime(2021, 7, 12, 8, tzinfo=UTC)


def test_an_assignment_goes_to_another_class_whose_sections_match_by_name(
    teacher, midterm, instructor
):
    bare, alike = (factories.make_class(instructor, name=name) for name in ("Bare", "Alike"))
    section = alike.sections.create(name="TUESDAY")
    assert "no section “Tuesday”" in words(copy_of(teacher, midterm, classroom=bare.pk))
    copy_of(teacher, midterm, classroom=alike.pk)
    assert bare.assignments.get().closes_at == datetime(2071, 7, 6, 16, tzinfo=UTC)
    assert section.windows.get().closes_at == datetime(2071, 7, 7, 14, tzinfo=UTC)


def test_a_copy_is_refused_for_the_past_and_for_a_class_that_cannot_take_it(
    teacher, midterm, instructor
):
    theirs = factories.make_class(factories.make_instructor("stranger"))
    archived = factories.make_class(instructor)
    teacher.post(f"/classes/{archived.pk}/archive/")
    for other in (theirs, archived):
        assert "Select a valid choice" in words(copy_of(teacher, midterm, classroom=other.pk))
    assert "which is past" in words(copy_of(teacher, midterm, opens_at="2021-02-01T09:00"))
    assert "Give a year" in words(copy_of(teacher, midterm, opens_at="9999-12-31T23:00"))
    assert copy_of(teacher, midterm.make_ups.get()).status_code == 404
    assert not Assignment.objects.filter(title="Again").exists()


def test_released_answers_are_held_again_in_the_copy(teacher, assignment):
    assigning.release_answers(assignment, now=timezone.now())
    copy_of(teacher, assignment)
    assert not Assignment.objects.get(title="Again").is_released(timezone.now())


def test_an_exam_that_has_become_private_is_not_set_again(teacher, classroom, assignment, exam):
    _papers.keep_for_assignments(exam)
    assert "only its editors" in words(copy_of(teacher, assignment))
    assert f"Not copied: {assignment}" in words(teacher.get(f"/classes/{classroom.pk}/copy/"))
    teacher.post(f"/classes/{classroom.pk}/copy/", NEXT_TERM)
    assert (Classroom.objects.count(), Assignment.objects.count()) == (2, 1)


def test_a_copy_made_before_the_exam_became_private_gets_none_of_its_new_questions(
    teacher, classroom, assignment, exam, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        teacher.post(f"/classes/{classroom.pk}/copy/", NEXT_TERM)
    copy_of(teacher, assignment)
    size = exam.questions.count()
    _papers.keep_for_assignments(exam)
    editing.add_questions(exam, [factories.record("secret")])
    assert [len(_papers.available(each)) for each in Assignment.objects.all()] == [size] * 3


def test_a_paper_that_has_lost_a_question_is_copied_as_a_draft(teacher, midterm):
    editing.set_status(midterm.parts[0]["questions"][:1], "retired")
    assert "only 3 of its 4 questions" in words(copy_of(teacher, midterm))
    assert Assignment.objects.get(title="Again").is_draft


def test_a_regrade_that_the_bank_lacks_is_pointed_out(teacher, midterm, instructor):
    assert "had a regrade" not in words(copy_of(teacher, midterm))
    revision = midterm.attempts.get().items.first().revision
    proposal = regrading.Proposal(revision, midterm, Ruling.DROPPED, reason="Unclear")
    regrading.apply(proposal, by=instructor, now=timezone.now())
    assert "had a regrade that left the bank" in words(copy_of(teacher, midterm))
