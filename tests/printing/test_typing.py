"""Typing in one script, and what becomes of it."""

import pytest
from django.utils import timezone

from examsim._printing.models import Transcription
from examsim.attempts.models import Attempt, Ruling
from examsim.classes import analysis, regrading, tasks
from examsim.classes._housekeeping import deleting
from tests import factories
from tests.factories import words
from tests.printing.desk import Desk, hidden, rows_of, soup


def only(desk, stem, cell, version="B"):
    cells = ["-"] * 9
    cells[desk.number_of(stem, version) - 1] = cell
    return cells


@pytest.mark.parametrize("version", "ABCD")
def test_the_printed_key_earns_full_marks_at_every_kind(mixed, version):
    assert "15.5 of 15.5 points" in words(mixed.type_in("ada", version, mixed.key(version)))
    grades = rows_of(mixed.client.get(f"/classes/{mixed.assignment.classroom_id}/grades.csv"))
    assert ["Ada Núñez", "ada", "100.0", "15.5", "15.5", "Pass"] in grades


@pytest.mark.parametrize(
    ("stem", "cell", "stored"),
    [
        ("π", " 3,14 ", "3,14"),
        ("π", "-", ""),
        ("symbol W", "a|b", "a|b"),
        ("Bastille", "paris|1789|c", '["paris","1789","Seine"]'),
        ("Bastille", "-; 1790; loire", '["","1790","Loire"]'),
        ("Bastille", r"a\|b | |", '["a|b","",""]'),
        ("sky", "Scattering,\nmostly.", "Scattering,\nmostly."),
    ],
)
def test_typed_answers_are_stored_as_the_room_would_and_come_back_the_same(
    mixed, stem, cell, stored
):
    mixed.type_in("ada", "B", only(mixed, stem, cell))
    assert mixed.attempt("ada").items.get(position=mixed.number_of(stem, "B")).response == stored
    if stored:
        assert "1 already saved" in words(mixed.preview(mixed.get("answers.csv").content))


@pytest.mark.parametrize(
    ("stem", "cell", "said"),
    [
        ("tree", "d", "not among the letters A to C"),
        ("tree", "2", "not among the letters A to C"),
        ("tree", "a b", "has 2 letters, and the question takes 1"),
        ("prime", "AA", "has a letter twice"),
        ("steps", "AAB", "has a letter twice"),
        ("animal", "AB", "must have 3 letters"),
        ("π", "2026-03-04", "is a date"),
        ("symbol W", "w" * 501, "at most 500"),
        ("Bastille", "Paris", "must have 3 answers"),
        ("Bastille", "Paris|1789|Thames", "not in the blank’s list"),
        ("sky", "4.5", "from 0 to 4"),
        ("sky", "3/4", "from 0 to 4"),
    ],
)
def test_a_bad_answer_is_named_and_kept_in_its_box(mixed, stem, cell, said):
    page = soup(mixed.type_in("ada", "B", only(mixed, stem, cell)))
    assert said in page.select_one(".errorlist").text
    assert page.select_one("[aria-invalid]")["value"] == cell
    assert not Attempt.objects.exists()


def test_a_student_is_found_by_the_start_of_a_name(desk):
    assert desk.get("answers/", student="núñ", version="C").url.endswith(
        desk.script_url("ada", "C")
    )
    assert "No student on this paper" in words(desk.get("answers/", student="zed", version="A"))


def test_a_correction_is_previewed_logged_and_made_once(desk):
    key, page = desk.key("B"), desk.open_script("ada", "B")
    for _ in range(2):
        desk.type_in("ada", "B", ["-", *key[1:]], page)
    first = desk.attempt("ada")
    preview = desk.type_in("ada", "B", key)
    assert "Grade: 91% Pass to 100% Pass" in words(preview)
    assert desk.attempt("ada").right == 11
    for _ in range(2):
        desk.type_in("ada", "B", key, preview)
    assert (desk.attempt("ada"), desk.attempt("ada").right) == (first, 12)
    assert Transcription.objects.count() == 2
    assert "Score: 12 of 12. It was 11 of 12." in words(desk.open_script("ada", "B"))


def test_a_colleagues_save_is_not_replaced_unseen(desk):
    page = desk.open_script("ada", "A")
    desk.type_in("ada", "A", ["A"])
    preview = desk.type_in("ada", "A", ["B"], page)
    assert "Someone else saved" in words(preview)
    desk.correct("ada", "A", ["C"])
    again = desk.type_in("ada", "A", ["B"], preview)
    assert "Q1 from “C” to “B”" in words(again)
    assert "Saved for Ada" in words(desk.type_in("ada", "A", ["B"], again))


def test_a_wrong_version_is_noticed_and_can_be_put_right(desk):
    singles = ["-" if len(cell) > 1 else cell for cell in desk.key("C")]
    desk.type_in("ada", "A", ["A"])
    desk.correct("ada", "C", singles)
    assert (desk.attempt("ada").paper_version, desk.attempt("ada").right) == ("C", 9)


def test_answers_that_fit_another_version_are_questioned(signed_in, instructor, classroom):
    records = [factories.record(str(number)) for number in range(60)]
    assignment = factories.make_assignment(
        classroom, factories.make_exam(records=records, length=60)
    )
    desk = Desk(signed_in(instructor), assignment).fix()
    assert "fit version C far better" in words(desk.type_in("ada", "A", desk.key("C")))
    assert not Attempt.objects.exists()


def test_a_script_under_the_wrong_name_is_removed_and_an_online_attempt_stays(desk, student):
    online = factories.complete(factories.start_assignment(student, desk.assignment))
    assert "Also sat online. The best attempt counts, which is an online one" in words(
        desk.type_in("student", "A", ["A"])
    )
    desk.correct("student", "A", ["A"])
    assert Attempt.objects.count() == 2
    fields = hidden(desk.open_script("student", "A"), "#script")
    desk.post(desk.script_url("student", "A"), fields | {"remove": ""})
    assert list(Attempt.objects.all()) == [online]
    assert "Removed version A" in words(desk.open_script("student", "A"))


def test_a_written_answer_waits_for_marking_and_keeps_its_marks(mixed, instructor):
    cells = only(mixed, "sky", "?")
    assert "awaiting marks" in words(mixed.type_in("ada", "B", cells))
    pile = soup(mixed.client.get(f"/assignments/{mixed.assignment.pk}/marking/"))
    link = pile.select_one("main a.button[href*='/marking/']")["href"]
    assert "Ada Núñez (ada): version B" in words(mixed.client.get(link))
    item = mixed.attempt("ada").items.get(kind="written")
    factories.give_marks(item, 250, "Say why.", by=instructor)
    assert "2.5 of 15.5" in words(mixed.type_in("ada", "B", cells))
    mixed.correct("ada", "B", only(mixed, "sky", "3,5"))
    awards = mixed.attempt("ada").awards.order_by("pk").values_list("awarded", "comment")
    assert list(awards) == [(250, "Say why."), (350, "Say why.")]


def test_scripts_join_the_analysis_and_follow_a_regrade(desk, student, instructor):
    online = factories.complete(factories.start_assignment(student, desk.assignment))
    online.items.update(seconds=30)
    desk.type_in("ada", "B", desk.key("B"))
    desk.type_in("007", "C", ["-"])
    report = analysis.analyse(tasks.tasks_of_assignment(desk.assignment, now=timezone.now()))
    assert [(round(q.statistics.p, 2), q.median_seconds) for q in report.questions] == [
        (0.67, 30)
    ] * 12
    proposal = regrading.Proposal(report.questions[0].revision, desk.assignment, Ruling.CREDITED)
    regrading.apply(proposal, by=instructor, now=timezone.now())
    assert desk.attempt("007").right == 1


def test_the_student_reviews_their_version_and_cannot_sit_or_change_it(
    desk, student, student_client
):
    desk.type_in("student", "D", ["-"])
    attempt = desk.attempt("student")
    assert "Sat on paper Version D" in words(student_client.get(attempt.get_absolute_url()))
    review = soup(student_client.get(f"/attempts/{attempt.pk}/review/"))
    assert [stem.text.strip() for stem in review.select(".stem")] == desk.stems("D")
    assert "On paper" in words(student_client.get("/history/"))
    factories.answer(attempt, factories.right_answer, now=attempt.ended_at)
    student_client.post(desk.assignment.get_absolute_url())
    assert (Attempt.objects.get().right, attempt.held_answers.count()) == (0, 0)


def test_a_class_with_scripts_can_be_deleted(desk):
    desk.type_in("ada", "A", ["A"])
    deleting.delete_class(desk.assignment.classroom, now=timezone.now())
    assert (Attempt.objects.count(), Transcription.objects.count()) == (0, 0)


def test_a_correction_keeps_an_overridden_mark_and_previews_it(desk):
    desk.type_in("ada", "A", ["-"])
    desk.attempt("ada").items.filter(position=12).update(overridden=100)
    preview = desk.type_in("ada", "A", desk.key("A")[:2])
    assert "overridden, and that stands. Grade: 0% Fail to 25% Fail" in words(preview)
    desk.type_in("ada", "A", desk.key("A")[:2], preview)
    assert desk.attempt("ada").score.percent == 25


def test_an_excused_student_is_pointed_out_and_a_make_up_takes_only_its_own(desk, classroom):
    ada = classroom.members.get(student__username="ada")
    first = desk.assignment
    second = factories.make_assignment(classroom, first.exam, makes_up=first, has_exceptions=True)
    first.allowances.create(member=ada, excused=True)
    classroom.assignments.update(has_exceptions=True)
    assert "Is excused" in words(desk.type_in("ada", "A", ["A"]))
    second.allowances.create(member=ada)
    make_up = Desk(desk.client, second).fix()
    assert [row[0] for row in rows_of(make_up.get("answers.csv"))] == ["Username", "ada"]
    assert make_up.open_script("007", "A").status_code == 404
