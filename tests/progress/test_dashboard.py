import csv
import io
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from examsim.progress.models import Tally
from examsim.progress.overview import overview_of
from questions._bank import revisions
from tests import factories
from tests.factories import first_right, words, wrong_answer


@pytest.fixture
def exam(db):
    return factories.make_exam(size=90, length=30, code="XY-1")


def standing(student, exam, now=None):
    return overview_of(student, exam, now=now or timezone.now()).standing


def test_a_student_alone_needs_twenty_answers(student, student_client, exam):
    ids = list(exam.questions.values_list("pk", flat=True))
    for _ in range(2):
        factories.practise(student, exam, ids[:19])
    assert "Not enough evidence yet" in words(student_client.get("/"))
    assert "19 of 20 so far" in words(student_client.get("/"))
    factories.practise(student, exam, ids[19:20])
    text = words(student_client.get("/"))
    assert "chance of passing" in text
    assert "no forecast of the real exam" in text


def test_readiness_rises_with_learning_and_not_with_memorising(exam):
    now = timezone.now()
    learner, memoriser = factories.make_user("learner"), factories.make_user("memoriser")
    for user in (learner, memoriser):
        first = factories.sit_mock(user, exam, first_right(15), now=now)
    before = standing(memoriser, exam, now).outlook.pass_chance
    for day in (3, 6):
        now += timedelta(days=day)
        factories.sit_mock(learner, exam, first_right(27), now=now)
        factories.practise(memoriser, exam, factories.question_ids(first), now=now)
    assert before < 25
    assert standing(learner, exam, now).outlook.pass_chance > 65
    assert standing(memoriser, exam, now).outlook.pass_chance < 25


def test_a_cohort_tells_hard_questions_from_easy_ones(exam):
    ids = list(exam.questions.values_list("pk", flat=True))
    hard, easy = ids[:30], ids[30:60]
    for number in range(8):
        peer = factories.make_user(f"peer{number}")
        factories.practise(peer, exam, hard, wrong_answer)
        factories.practise(peer, exam, easy)
        standing(peer, exam)
    expected = []
    for name, questions in (("bold", hard), ("timid", easy)):
        user = factories.make_user(name)
        factories.practise(user, exam, questions, first_right(21))
        expected.append(standing(user, exam).outlook.expected)
    assert expected[0] > expected[1] + 20


def test_a_reset_forgets_own_study_but_no_assignment(student, student_client, instructor, exam):
    other = factories.sit_mock(student, factories.make_exam("other"))
    assignment = factories.make_assignment(factories.make_class(instructor, student), exam)
    assigned = factories.complete(factories.start_assignment(student, assignment))
    factories.sit_mock(student, exam)
    student.bookmarks.create(question=exam.questions.first())
    student_client.post("/exams/sample/reset/")
    assert set(student.attempts.all()) == {other, assigned}
    assert (standing(student, exam).seen, student.bookmarks.count()) == (30, 0)


def test_a_student_who_resets_is_not_counted_twice_in_the_cohort(student, student_client):
    exam = factories.make_exam("small", size=6)
    for _ in range(2):
        factories.sit_mock(student, exam)
        standing(student, exam)
        student_client.post("/exams/small/reset/")
    assert list(Tally.objects.values_list("students", flat=True)) == [1] * 6


def test_the_history_charts_each_score_against_the_pass_mark(student, student_client, exam):
    for right in (15, 21, 20):
        factories.sit_mock(student, exam, first_right(right))
    page = student_client.get("/history/").text
    assert "against the pass mark of 70%, oldest first: 50%, 70%, 66%" in page
    assert page.count('class="passed"') == 1


def test_the_history_as_csv_holds_no_formula(student, student_client):
    factories.sit_mock(student, factories.make_exam("sums", title="=1+1"), first_right(5))
    text = student_client.get("/history.csv").content.decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["Exam"], row["Score (%)"], row["Result"]) == ("'=1+1", "83", "Pass")


def test_a_retired_exam_points_to_its_successor(client, exam):
    factories.make_exam("old", retired_on="2026-03-31", successor=exam)
    assert "retired on 31 March 2026. Its successor is Exam sample" in words(
        client.get("/exams/old/")
    )


def test_teaching_comes_last_for_an_administrator_until_they_teach(signed_in, instructor, exam):
    def sections(user):
        page = BeautifulSoup(signed_in(user).get("/").text, "html.parser")
        return [each.text for each in page.select("main h2")]

    owner = factories.make_administrator()
    assert sections(owner) == ["Exams", "Teaching"]
    factories.make_class(owner)
    assert sections(owner) == sections(instructor) == ["Teaching", "Exams"]


def test_an_exam_that_has_lost_its_questions_offers_no_mock(student, student_client, exam):
    factories.sit_mock(student, exam)
    exam.questions.update(status="retired")
    revisions.revise(list(exam.questions.values_list("pk", flat=True)))
    dashboard, page = (words(student_client.get(each)) for each in ("/", "/exams/sample/"))
    assert ("It has no questions" in dashboard, "Mock exam" in dashboard) == (True, False)
    assert ("no published questions" in page, "Start mock exam" in page) == (True, False)
