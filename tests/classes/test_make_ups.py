"""A make-up is drawn from unseen questions, for those named, and counts in the same column."""

import csv
import io
from collections import Counter

import pytest

from examsim.attempts.lifecycle import CannotStart
from examsim.classes import _papers, roster
from examsim.classes._composition.parts import Part, as_stored
from examsim.classes.models import Assignment
from tests import factories
from tests.classes.posting import form_of, send, submit
from tests.factories import first_right, question_ids, record, words


@pytest.fixture
def exam(db):
    return factories.make_exam(size=24)


@pytest.fixture
def member(classroom, student):
    return student.memberships.get()


@pytest.fixture
def other(classroom):
    return roster.join(classroom, factories.make_user("other"))


def url_of(assignment):
    return f"/assignments/{assignment.pk}/make-up/"


@pytest.fixture
def set_for(teacher):
    def set_make_up(assignment, *members):
        response = send(teacher, url_of(assignment), students=[each.pk for each in members])
        assert response.status_code == 302, words(response)
        return assignment.make_ups.latest("pk")

    return set_make_up


def gradebook(teacher, classroom):
    text = teacher.get(f"/classes/{classroom.pk}/grades.csv").text
    return {row[1]: row[3:] for row in list(csv.reader(io.StringIO(text)))[1:]}


def ids(exam, *names):
    return [exam.questions.get(stem=f"Stem of {name}?").pk for name in names]


def built(classroom, exam, *parts):
    return factories.make_assignment(classroom, exam, parts=as_stored(parts))


def drawn(make_up):
    return [entry.question_id for entry in _papers.form_of(make_up)]


def test_it_is_unseen_and_has_the_same_domains(assignment, exam, member, other, set_for):
    first = factories.complete(factories.start_assignment(other.student, assignment))
    rest = exam.questions.exclude(pk__in=question_ids(first)).order_by("pk")
    practised = list(rest.values_list("pk", flat=True)[:8])
    factories.practise(member.student, exam, practised)
    second = factories.start_assignment(member.student, set_for(assignment, member))
    assert question_ids(second).isdisjoint([*question_ids(first), *practised])
    domains = [Counter(item.domain for item in each.items.all()) for each in (first, second)]
    assert domains[0] == domains[1]


def test_it_is_open_only_to_those_named(assignment, member, other, set_for, signed_in):
    make_up, client = set_for(assignment, member), signed_in(other.student)
    assert "make-up" not in words(client.get("/"))
    assert client.post(make_up.get_absolute_url()).status_code == 404
    with pytest.raises(CannotStart, match="for other students"):
        factories.start_assignment(other.student, make_up)
    assert "Midterm: make-up" in words(signed_in(member.student).get("/"))


def test_it_counts_in_the_same_column_even_if_lower(
    assignment, classroom, member, other, set_for, teacher
):
    factories.complete(factories.start_assignment(member.student, assignment))
    make_up = set_for(assignment, member)
    assert gradebook(teacher, classroom)["student"] == ["6", "6", "Pass"]
    factories.complete(factories.start_assignment(member.student, make_up), first_right(2))
    assert gradebook(teacher, classroom) == {
        "student": ["2", "6", "Fail"],
        "other": ["", "", "Not yet due"],
    }
    teacher.post(f"/assignments/{make_up.pk}/edit/", {"delete": ""})
    assert gradebook(teacher, classroom)["student"] == ["6", "6", "Pass"]


def test_it_ends_an_excuse_and_goes_with_its_original(
    assignment, classroom, member, set_for, teacher
):
    submit(teacher, f"/assignments/{assignment.pk}/exceptions/{member.pk}/", excused="on")
    factories.start_assignment(member.student, set_for(assignment, member))
    assert gradebook(teacher, classroom)["student"] == ["", "", "Working"]
    teacher.post(f"/assignments/{assignment.pk}/edit/", {"delete": ""})
    assert not Assignment.ever.exists()
    assert not member.student.attempts.exists()


def test_it_matches_measured_difficulty(classroom, member, teacher):
    # How many of five students get each question right.
    rights = {"hard": 1, "easy": 5, "also hard": 1, "also easy": 5, "fair": 3, "so-so": 2}
    exam = factories.make_exam("few", records=list(map(record, rights)), length=6)
    known = dict(zip(ids(exam, *rights), rights.values(), strict=True))
    for rank in range(5):
        factories.sit_mock(
            factories.make_user(f"s{rank}"),
            exam,
            lambda i, rank=rank: (
                factories.right_answer if rank < known[i.question_id] else factories.wrong_answer
            )(i),
        )
    original = built(classroom, exam, Part(questions=ids(exam, "hard", "easy"), shuffled=False))
    landed = teacher.get(send(teacher, url_of(original), students=[member.pk]).url)
    assert drawn(original.make_ups.get()) == ids(exam, "also hard", "also easy")
    assert "measured for 2 of them: 60% right, against 60%" in words(landed)


def test_it_keeps_a_parts_tag_and_points(classroom, exam, member, set_for):
    original = built(classroom, exam, Part(count=2, tag="thirds", weight=300))
    form = _papers.form_of(set_for(original, member))
    assert [entry.weight for entry in form] == [300, 300]
    tagged = _papers.available(original).by_tag["thirds"]
    assert all(entry.question_id in tagged for entry in form)


def test_scenarios_stay_whole_and_twins_apart(classroom, member, set_for):
    records = [
        *(record(name, scenario=f"Case {name[0]}") for name in ("a1", "a2", "b1", "b2")),
        *(record(name, scenario="Too long") for name in ("c1", "c2", "c3", "c4", "c5")),
        *(record("x"), record("y"), record("z"), *factories.family("f")),
    ]
    exam = factories.make_exam("cases", records=records, length=4)
    original = built(classroom, exam, Part(questions=ids(exam, "a1", "a2", "x", "y")))
    found = set(drawn(set_for(original, member)))
    assert len(found) == 4
    assert found > set(ids(exam, "b1", "b2", "z"))


def test_too_few_are_told_by_domain_before_anything_is_set(assignment, exam, member, teacher):
    spare = exam.questions.filter(domain__name="Alpha").exclude(pk__in=drawn(assignment))
    factories.practise(member.student, exam, list(spare.values_list("pk", flat=True))[1:])
    said = words(send(teacher, url_of(assignment), students=[member.pk]))
    assert "too few unseen questions: 4 of the 6" in said
    assert "Alpha: 1 of 3" in said
    assert not assignment.make_ups.exists()
    submit(teacher, url_of(assignment), students=[member.pk])
    assert assignment.make_ups.values_list("question_count", "minutes").get() == (4, 8)


def test_a_double_click_sets_one(assignment, member, other, teacher):
    form = form_of(teacher.get(url_of(assignment)), students=[member.pk])
    first, second = (teacher.post(url_of(assignment), form) for _ in range(2))
    assert first.url == second.url
    stale = teacher.post(url_of(assignment), form | {"students": [other.pk]})
    assert "The make-ups changed while you had this open" in words(stale)
    assert assignment.make_ups.count() == 1


def test_a_student_can_be_added_and_withdrawn_until_they_begin(
    assignment, exam, member, other, set_for, teacher
):
    make_up = set_for(assignment, member)
    factories.practise(other.student, exam, drawn(make_up)[:2])
    page = f"/assignments/{make_up.pk}/exceptions/{other.pk}/"
    warned = send(teacher, page, name="")
    assert "other has seen 2 questions of this make-up" in words(warned)
    confirmed = warned.context["risks"]
    teacher.post(page, {"name": "", "confirmed": confirmed})
    factories.start_assignment(other.student, make_up)
    for each in (member, other):
        teacher.post(f"/assignments/{make_up.pk}/exceptions/{each.pk}/withdraw/")
    assert [each.member for each in make_up.allowances.all()] == [other]


def test_a_private_exam_is_drawn_on_only_by_its_editors(assignment, exam, member, teacher):
    _papers.keep_for_assignments(exam)
    assert "only its editors" in words(send(teacher, url_of(assignment), students=[member.pk]))


def test_the_responses_do_not_count_an_attempt_that_it_replaced(
    assignment, member, set_for, teacher
):
    def counts(paper):
        text = teacher.get(f"/assignments/{paper.pk}/responses.csv").text
        return [row["Counts"] for row in csv.DictReader(io.StringIO(text))]

    factories.complete(factories.start_assignment(member.student, assignment))
    first = set_for(assignment, member)
    assert counts(assignment) == ["Yes"]
    factories.complete(factories.start_assignment(member.student, first))
    assert (counts(assignment), counts(first)) == (["No"], ["Yes"])
    second = set_for(assignment, member)
    factories.complete(factories.start_assignment(member.student, second))
    assert [counts(each) for each in (assignment, first, second)] == [["No"], ["No"], ["Yes"]]


def test_a_result_says_when_a_make_up_has_replaced_it(assignment, member, set_for, student_client):
    def is_replaced(attempt):
        return "counts in place of" in student_client.get(f"/attempts/{attempt.pk}/result/").text

    original = factories.complete(factories.start_assignment(member.student, assignment))
    make_up = set_for(assignment, member)
    assert not is_replaced(original)
    second = factories.complete(factories.start_assignment(member.student, make_up))
    assert (is_replaced(original), is_replaced(second)) == (True, False)


def test_the_code_that_the_class_knows_does_not_open_it(
    classroom, exam, member, set_for, student_client
):
    make_up = set_for(factories.make_assignment(classroom, exam, access_code="owl"), member)
    student_client.post(make_up.get_absolute_url(), {"access_code": "owl"})
    assert not make_up.attempts.exists()
    student_client.post(make_up.get_absolute_url(), {"access_code": make_up.access_code})
    assert make_up.attempts.exists()


def test_it_takes_nothing_from_a_paper_that_is_still_a_draft(classroom, exam, member, set_for):
    first, *rest = exam.questions.filter(domain__name="Alpha").values_list("pk", flat=True)
    original = built(classroom, exam, Part(questions=[first]))
    final = as_stored([Part(questions=rest[1:])])
    factories.make_assignment(classroom, exam, parts=final, is_draft=True)
    assert drawn(set_for(original, member)) == rest[:1]


def make_draft(teacher, assignment):
    url = f"/assignments/{assignment.pk}/paper/"
    return words(teacher.post(url, form_of(teacher.get(url), action="withdraw"), follow=True))


def test_neither_it_nor_its_original_reaches_students_as_a_draft(
    assignment, member, set_for, teacher, student_client
):
    make_up = set_for(assignment, member)
    assert "It has a make-up" in make_draft(teacher, assignment)
    assert "make-up" in words(student_client.get(assignment.get_absolute_url()))
    assert "This is a draft" in make_draft(teacher, make_up)
    for url in ("/", assignment.get_absolute_url()):
        assert "make-up" not in words(student_client.get(url))


@pytest.mark.parametrize("instead", ["a make-up", "an excuse", ""])
def test_an_override_says_when_the_gradebook_will_not_have_it(
    instead, assignment, member, set_for, teacher
):
    attempt = factories.complete(factories.start_assignment(member.student, assignment))
    if instead == "a make-up":
        factories.start_assignment(member.student, set_for(assignment, member))
    elif instead:
        submit(teacher, f"/assignments/{assignment.pk}/exceptions/{member.pk}/", excused="on")
    url = f"/assignments/{assignment.pk}/override/{attempt.pk}/"
    preview = words(send(teacher, url, value="55", reason="Why"))
    assert "Nothing has changed yet" in preview
    assert ("The gradebook will not change" in preview) == bool(instead)


def test_a_release_names_the_make_up_that_is_still_held(classroom, exam, member, set_for, teacher):
    original = factories.make_assignment(classroom, exam, release="by_hand")
    factories.complete(factories.start_assignment(member.student, set_for(original, member)))
    page = words(teacher.post(f"/assignments/{original.pk}/release/", follow=True))
    assert "can now see the answers" in page
    assert "“Midterm: make-up” is released apart" in page
