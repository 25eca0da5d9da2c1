from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from examsim.attempts import lifecycle, untimed
from questions._bank import editing
from tests import factories
from tests.factories import family, make_exam, wrong_answer


@pytest.fixture
def exam(db):
    return make_exam(records=family("f", keep_order=True), length=1)


@pytest.fixture
def answer(student, exam):
    def answer(key, response):
        exam.refresh_from_db()
        pk = exam.questions.get(uid=f"f-{key}").pk
        return factories.practise(student, exam, [pk], lambda item: response)

    return answer


@pytest.fixture
def review(student_client):
    def review(attempt):
        """With every table unfolded."""
        page = fetch(f"/attempts/{attempt.pk}/review/")
        for waiting in page.select(".family > [hx-get]"):
            waiting.replace_with(fetch(waiting["hx-get"]))
        return page

    def fetch(address):
        return BeautifulSoup(student_client.get(address).text, "html.parser")

    return review


def texts(page, selector):
    return [" ".join(each.get_text(" ").split()) for each in page.select(selector)]


def told(page):
    """The twins whose deciding facts are anywhere in the page, and those whose stems are."""
    return tuple(
        "".join(key for key in "ABCD" if f"{what} of f-{key}" in str(page))
        for what in ("fact", "Stem")
    )


def edit(exam, key, change):
    question = exam.questions.get(uid=f"f-{key}")
    record = question.as_record()
    editing.update_question(question, change(record) or record)


def test_the_table_has_every_fact_and_no_other_stem(answer, review):
    page = review(answer("B", "C"))
    assert texts(page, ".family[open] tbody tr") == [
        "A Text aa of f fact of f-A",
        "B Text bb of f fact of f-B This question",
        "C Text cc of f fact of f-C",
        "D Text dd of f fact of f-D",
    ]
    assert (told(page), page.select(".pair")) == (("ABCD", "B"), [])


def test_rows_are_lettered_as_the_student_saw_the_options(student, review):
    keys = ["AB", "AC", "DE"]
    exam = make_exam("many", records=family("g", keys, options=5), length=1)
    page = review(factories.sit_mock(student, exam))
    letters = {text.split()[2]: text[0] for text in texts(page, ".option")}
    for row, fact in zip(page.select(".family tbody tr"), texts(page, ".family td"), strict=True):
        names = [letter.lower() * 2 for letter in fact.split()[2][-2:]]
        assert texts(row, "th > div") == sorted(f"{letters[n]} Text {n} of g" for n in names)
    assert len(page.select(".family:not([open]) tbody tr")) == 3


def test_a_miss_stands_beside_the_twin_whose_key_was_chosen_or_else_the_latest(answer, review):
    answer("C", "C")
    answer("A", "D")
    page = review(answer("B", "C"))
    assert texts(page, ".pair > *") == [
        "In this question, fact of f-B Right answer: B ✕ You chose C",
        "In a twin, which had the same options, fact of f-C Right answer: C ✓ You chose C",
        "Read that twin Stem of f-C?",
    ]
    assert texts(review(answer("B", "D")), ".pair > div")[1].endswith(
        "f-A Right answer: A ✕ You chose D"
    )


def test_a_twin_that_was_left_blank_keeps_its_stem(student, exam, answer, review):
    blank = factories.sit_mock(student, exam, lambda item: "").items.get()
    key = next(key for key in "ABCD" if key != blank.key)
    assert told(review(answer(key, blank.key))) == ("ABCD", key)


def test_practice_explains_with_the_table_but_not_before_the_answer(student, student_client, exam):
    pk = exam.questions.get(uid="f-A").pk
    attempt = untimed.start(student, exam, [pk], mode="practice", now=timezone.now())
    assert told(student_client.get(f"/attempts/{attempt.pk}/practice/").text) == ("", "A")
    page = student_client.post(f"/attempts/{attempt.pk}/1/answer/", {"choice": "A"}).text
    assert told(page) == ("ABCD", "A")


@pytest.mark.parametrize("status", ["draft", "retired"])
def test_nothing_is_told_of_an_unpublished_twin(exam, answer, review, status):
    answer("A", "A")
    attempt = answer("B", "A")
    edit(exam, "A", lambda record: replace(record, status=status))
    assert told(review(attempt)) == ("BCD", "B")


@pytest.mark.parametrize("where", ["mock", "practice", "assignment"])
def test_no_gap_in_the_table_gives_away_a_twin_under_way(
    student, instructor, exam, answer, review, where
):
    answer("A", "A")
    attempt, now = answer("B", "A"), timezone.now()
    if where == "mock":
        other = lifecycle.start_mock(student, exam, now=now)
    elif where == "practice":
        other = untimed.start(
            student, exam, [exam.questions.get(uid="f-C").pk], mode=where, now=now
        )
    else:
        classroom = factories.make_class(instructor, student)
        task = factories.make_assignment(classroom, exam, release="manual", same_questions=False)
        other = factories.complete(factories.start_assignment(student, task))
    assert other.items.get().key in "CD"
    assert told(review(attempt)) == ("AB", "AB")


def test_an_answered_twin_is_secret_again_while_it_is_asked_again(student, exam, answer, review):
    again = answer("A", "A").items.get().question_id
    attempt = answer("B", "A")
    untimed.start(student, exam, [again], mode="practice", now=timezone.now())
    assert told(review(attempt)) == ("B", "B")


def test_a_private_exam_shows_only_the_rows_of_twins_that_were_shown(
    student, instructor, exam, review
):
    exam.editors.add(instructor)
    exam.assignments_only = True
    exam.save()
    classroom, keys = factories.make_class(instructor, student), ""
    for _ in range(2):
        task = factories.make_assignment(classroom, exam, same_questions=False)
        attempt = factories.complete(factories.start_assignment(student, task), wrong_answer)
        keys = "".join(sorted(keys + attempt.items.get().key))
        assert told(review(attempt)) == (keys, keys)


def test_an_old_review_keeps_only_the_rows_that_are_true_of_its_options(exam, answer, review):
    answer("C", "C")
    attempt = answer("B", "C")

    def rework(record):
        record.options[2].text = "Something new"
        record.options.reverse()

    for key in "ABCD":
        edit(exam, key, rework)
    page = review(attempt)
    assert texts(page, ".family tbody tr") == [
        "A Text aa of f fact of f-A",
        "B Text bb of f fact of f-B This question",
        "D Text dd of f fact of f-D",
    ]
    edit(exam, "B", lambda record: replace(record, stem="Another scenario?"))
    assert told(review(attempt)) == ("AD", "B")


def test_a_folded_table_is_not_served_once_its_question_is_withheld(
    student, student_client, instructor
):
    exam = make_exam("one", records=family("f", "A"), length=1)
    address = f"/attempts/{factories.sit_mock(student, exam).pk}/1/family/"
    assert told(student_client.get(address).text) == ("A", "")
    task = factories.make_assignment(factories.make_class(instructor, student), exam)
    under_way = factories.start_assignment(student, task)
    assert told(student_client.get(address).text) == ("", "")
    assert student_client.get(f"/attempts/{under_way.pk}/1/family/").status_code == 404


def test_a_deciding_fact_is_text(exam, answer, review):
    edit(exam, "A", lambda record: replace(record, deciding_fact="<b>x</b> & *y*"))
    assert texts(review(answer("B", "B")), ".family td")[0] == "<b>x</b> & *y*"


def test_families_add_one_query_to_a_review_of_any_length(student, review):
    def queries(slug, size, **fields):
        records = [q for n in range(size) for q in family(f"f{n}", **fields)]
        exam = make_exam(slug, records=records, length=size)
        for _ in range(2):
            review(attempt := factories.sit_mock(student, exam, wrong_answer))
        with CaptureQueriesContext(connection) as made:
            review(attempt)
        return len(made)

    assert queries("none", 2, family="") + 1 == queries("few", 2) == queries("more", 12)


@pytest.mark.parametrize("is_timed", [False, True])
def test_a_note_follows_to_a_twin_unless_its_own_question_is_being_asked(
    student, student_client, exam, answer, review, is_timed
):
    noted = answer("A", "B")
    student_client.post(f"/attempts/{noted.pk}/1/note/", {"note": "Mind the deadline"})
    twin, again = answer("B", "B"), answer("A", "A")
    [on_twin], [on_itself] = (texts(review(each), ".question .notice") for each in (twin, again))
    assert on_twin.startswith("Your note on a twin, from")
    assert on_twin.replace("on a twin, ", "") == on_itself
    assert on_itself.endswith("Mind the deadline")
    if is_timed:
        asking = lifecycle.start_mock(student, exam, now=timezone.now())
        asking.items.update(question=noted.items.get().question)
    else:
        ids = list(factories.question_ids(noted))
        untimed.start(student, exam, ids, mode=noted.mode, now=timezone.now())
    assert "Mind the deadline" not in student_client.get(f"/attempts/{twin.pk}/1/").text
