"""Progress holds the database's write lock only briefly."""

import pytest
from django.db import connection
from django.utils import timezone

from examsim.progress import standing
from examsim.progress._adding_up import add_up
from examsim.progress.log import Encounter
from examsim.progress.models import Study, Tally
from examsim.progress.overview import overview_of, overviews_of
from examsim.psychometrics import rasch
from tests import factories

pytestmark = pytest.mark.django_db(transaction=True)


def statements_of(job):
    """Each with the transaction that it ran in, if any."""
    found = []

    def note(execute, sql, *args):
        found.append((sql, next(iter(connection.atomic_blocks), None)))
        return execute(sql, *args)

    with connection.execute_wrapper(note):
        job()
    return found


def test_a_standing_is_replayed_outside_any_transaction(student, exam):
    factories.sit_mock(student, exam)
    made = statements_of(lambda: overview_of(student, exam, now=timezone.now()))
    reads = [block for sql, block in made if "attemptitem" in sql or "questions_" in sql]
    assert set(reads) == {None}
    assert Tally.objects.count() == 6


@pytest.mark.parametrize("length", [3, 60])
def test_any_number_of_first_answers_is_tallied_in_two_statements(student, length):
    exam = factories.make_exam(size=length, length=length)
    factories.sit_mock(student, exam)
    Study.objects.create(student=student, exam=exam)
    made = statements_of(lambda: overview_of(student, exam, now=timezone.now()))
    under_lock = [sql.split()[0] for sql, block in made if block]
    assert under_lock == ["UPDATE", "INSERT"]
    assert Tally.objects.count() == length


def test_a_page_that_was_overtaken_adds_only_what_the_other_did_not(student, exam):
    first, second = exam.questions.all()[:2]
    factories.practise(student, exam, [first.pk])
    study = Study.objects.create(student=student, exam=exam)
    overview_of(student, exam, now=timezone.now())
    factories.practise(student, exam, [second.pk])
    attempts = list(student.attempts.order_by("started_at"))
    standing.refreshed(study, student, exam, attempts, now=timezone.now())
    assert list(Tally.objects.values_list("students", flat=True)) == [1, 1]
    assert Study.objects.get().tallied.keys() == {str(first.pk), str(second.pk)}


def test_the_database_adds_each_students_part_to_a_tally(exam):
    question, counts = exam.questions.first(), rasch.Counts(1, 1, -0.25, 1.5)

    def part(name, response):
        study = Study.objects.create(student=factories.make_user(name), exam=exam)
        answer = Encounter(question.pk, question.revision_id, None, True, response, "", False)
        return {study: [(answer, counts)]}

    early, late = part("early", "C"), part("late", "AB")
    assert add_up(late)
    # One that is already in keeps the others out too, and leaves no mark on them.
    assert not add_up(early | late)
    assert add_up(early | part("blank", "") | part("one", "B") | part("two", "B"))
    tally = Tally.objects.get()
    assert (tally.students, tally.choices) == (4, {"A": 1, "B": 3, "C": 1})
    assert tally.counts == [5, 5, -1.25, 7.5]


def test_students_replayed_together_are_tallied_as_if_one_by_one(exam):
    students = [factories.make_user(f"s{number}") for number in range(12)]
    for number, student in enumerate(students):
        factories.sit_mock(student, exam, factories.first_right(number % 7))

    def outcome(replay):
        Study.objects.all().delete()
        Tally.objects.all().delete()
        outlooks = [overview.standing.outlook for overview in replay(timezone.now())]
        tallies = Tally.objects.order_by("pk")
        tallied = dict(Study.objects.values_list("student", "tallied"))
        return outlooks, tallied, [(t.students, t.choices) for t in tallies], tallies

    *alone, tallies = outcome(lambda now: [overview_of(each, exam, now=now) for each in students])
    sums = [pytest.approx(tally.counts, abs=0.01) for tally in tallies]
    *together, tallies = outcome(lambda now: overviews_of(students, exam, now=now))
    assert together == alone
    assert [tally.counts for tally in tallies] == sums
    assert sum(tally.counts[0] for tally in tallies) == 12 * 6


def test_a_long_history_is_deleted_in_several_transactions(student, exam):
    question = exam.questions.first().pk
    for _ in range(60):
        factories.practise(student, exam, [question])
    made = statements_of(lambda: standing.reset(student, exam))
    deletions = {block for sql, block in made if sql.startswith('DELETE FROM "attempts_attempt"')}
    assert (len(deletions), student.attempts.count()) == (2, 0)
