import pytest
from django.utils import timezone

from examsim.attempts import lifecycle, scoring, untimed
from examsim.attempts.models import Attempt
from examsim.classes import roster
from examsim.classes._housekeeping import leaving
from examsim.classes._regrades import remarking
from examsim.classes.models import Regrade
from examsim.progress.overview import overview_of
from questions._bank import editing
from questions._bank.revisions import revise
from tests import factories
from tests.factories import record, start_assignment, words


@pytest.fixture
def exam(db):
    """Both are keyed A, but the right answer to the first is B."""
    return factories.make_exam(records=[record("bad"), record("good")], length=2)


@pytest.fixture
def bad(exam):
    return exam.questions.get(stem="Stem of bad?")


def choosing(letter):
    return lambda item: item.as_shown(letter if "bad" in item.revision.content["stem"] else "A")


@pytest.fixture
def sat(assignment):
    """Students named a, b and c, after what they chose for the bad question."""
    for letter in "ABC":
        user = roster.join(assignment.classroom, factories.make_user(letter.lower())).student
        factories.complete(start_assignment(user, assignment), choosing(letter))


def scores():
    """As stored, after checking that marking from scratch agrees."""
    found = {}
    for attempt in Attempt.objects.finished():
        stored = attempt.right, attempt.out_of, attempt.domain_scores
        scoring.rescore(attempt, now=timezone.now())
        assert stored == (attempt.right, attempt.out_of, attempt.domain_scores)
        found[attempt.student.username] = f"{attempt.right}/{attempt.out_of}"
    return found


@pytest.fixture
def regrade(teacher, assignment, bad):
    def post(ruling="rekeyed", *, url=None, preview=False, **form):
        form = {"ruling": ruling, "key": "B", "reason": "The key was wrong.", **form}
        url = url or f"/assignments/{assignment.pk}/regrade/{bad.revision_id}/"
        return teacher.post(url, form if preview else {**form, "apply": ""})

    return post


@pytest.mark.parametrize(
    ("ruling", "expected"),
    [
        ("rekeyed", {"a": "1/2", "b": "2/2", "c": "1/2"}),
        ("credited", {"a": "2/2", "b": "2/2", "c": "2/2"}),
        ("dropped", {"a": "1/1", "b": "1/1", "c": "1/1"}),
    ],
)
def test_each_ruling_applies_once_and_can_be_undone(sat, regrade, ruling, expected):
    before = scores()
    regrade(ruling)
    regrade(ruling)
    assert (scores(), Regrade.objects.count()) == (expected, 1)
    regrade(key="A")
    assert scores() == before


def test_the_preview_names_whose_score_and_verdict_change_and_changes_nothing(sat, regrade):
    before, text = scores(), words(regrade(preview=True))
    assert "Scores that change 2 Verdicts that change 2" in text
    assert "a Falls Verdict changes 100% Pass 50% Fail b Verdict changes 50% Fail 100% Pass" in text
    assert (scores(), Regrade.objects.count()) == (before, 0)


def test_it_is_logged_and_students_see_what_changed_and_why(
    sat, regrade, teacher, assignment, signed_in
):
    regrade()
    report = words(teacher.get(f"/assignments/{assignment.pk}/report/"))
    assert "The key was corrected: Stem of bad? The key was wrong. instructor" in report
    attempt = Attempt.objects.get(student__username="b")
    client = signed_in(attempt.student)
    assert "was regraded" in client.get("/").text
    assert "“The key was wrong.” Your score went from 1 of 2 to 2 of 2." in words(
        client.get(attempt.get_absolute_url())
    )
    assert client.get(f"/attempts/{attempt.pk}/review/").text.count("✓ Correct · Your choice") == 2


def test_before_release_students_learn_only_that_there_was_one(sat, regrade, assignment, signed_in):
    assignment.release = "by_hand"
    assignment.save()
    regrade()
    attempt = Attempt.objects.get(student__username="b")
    page = signed_in(attempt.student).get(attempt.get_absolute_url()).text
    assert ("A question was regraded" in page, "The key was wrong" in page) == (True, False)


def test_it_reaches_spaced_review(sat, regrade, exam, bad):
    a, b = (Attempt.objects.get(student__username=name).student for name in "ab")

    def missed():
        return [overview_of(user, exam, now=timezone.now()).standing.missed for user in (a, b)]

    assert missed() == [[], [bad.pk]]
    regrade()
    assert missed() == [[bad.pk], []]


@pytest.mark.parametrize(
    ("ruling", "score"), [("rekeyed", "2/2"), ("credited", "2/2"), ("dropped", "1/1")]
)
def test_open_attempts_and_late_starters_follow_it(regrade, assignment, student, ruling, score):
    working = start_assignment(student, assignment)
    regrade(ruling)
    late = roster.join(assignment.classroom, factories.make_user("late")).student
    for attempt in (working, start_assignment(late, assignment)):
        factories.complete(attempt, choosing("B"))
    assert scores() == {"student": score, "late": score}


def test_one_who_is_no_editor_reaches_only_their_assignment(sat, regrade, student, exam, bad):
    factories.sit_mock(student, exam, choosing("B"))
    regrade(mend_bank="on")
    assert scores()["student"] == "1/2"
    assert exam.questions.get(pk=bad.pk).revision.key == "A"
    assert regrade(url=f"/regrade/{bad.revision_id}/").status_code == 404


def test_an_editor_regrades_every_attempt_without_learning_whose(
    regrade, student, instructor, exam, bad
):
    exam.editors.add(instructor)
    factories.sit_mock(student, exam, choosing("B"))
    url = f"/regrade/{bad.revision_id}/"
    assert "student" not in words(regrade(url=url, preview=True))
    regrade(url=url, mend_bank="on")
    assert scores() == {"student": "2/2"}
    assert exam.questions.get(pk=bad.pk).revision.key == "B"


def test_it_is_all_or_nothing(sat, regrade, instructor, exam, bad):
    exam.editors.add(instructor)
    before = scores()
    bad.options.get(text="Text bb of bad").delete()
    regrade(mend_bank="on")
    assert (scores(), Regrade.objects.count()) == (before, 0)
    assert bad.options.get(correct=True).text == "Text aa of bad"


def test_a_key_follows_its_option_across_versions(sat, regrade, instructor, student, bad, exam):
    exam.editors.add(instructor)
    reordered = bad.as_record()
    reordered.options.reverse()
    editing.update_question(exam.questions.get(pk=bad.pk), reordered)
    exam.refresh_from_db()
    factories.sit_mock(student, exam, choosing("C"))
    regrade(url=f"/regrade/{bad.revision_id}/")
    assert scores() == {"a": "1/2", "b": "2/2", "c": "1/2", "student": "2/2"}


def test_a_key_mended_by_swapping_two_texts_stays_mended(
    sat, regrade, instructor, student, bad, exam
):
    exam.editors.add(instructor)
    for option, text in zip(bad.options.all(), ("Text bb of bad", "Text aa of bad"), strict=False):
        option.text = text
        option.save()
    revise([bad.pk])
    exam.refresh_from_db()
    factories.sit_mock(student, exam, choosing("A"))
    regrade(url=f"/regrade/{bad.revision_id}/", mend_bank="on")
    assert scores() == {"a": "1/2", "b": "2/2", "c": "1/2", "student": "2/2"}
    assert bad.options.get(correct=True).text == "Text bb of bad"


def test_the_preview_counts_each_grade_in_the_gradebook_once(sat, regrade, assignment):
    assignment.attempts_allowed = 2
    assignment.save()
    b, c = (assignment.classroom.members.get(student__username=name) for name in "bc")
    factories.complete(start_assignment(b.student, assignment), choosing("C"))
    leaving.remove(c, now=timezone.now())
    text = words(regrade("credited", preview=True))
    assert "Scores that change 1 Verdicts that change 1" in text
    assert text.count("Verdict changes") == 1


def test_a_credit_with_the_default_ticks_is_undone_in_the_bank_too(
    sat, regrade, teacher, instructor, exam, bad
):
    exam.editors.add(instructor)
    before = scores()
    regrade("credited", mend_bank="on")
    assert exam.questions.get(pk=bad.pk).status == "draft"
    by_key = words(regrade(key="A", mend_bank="on", preview=True))
    url = f"/regrades/{Regrade.objects.get().pk}/undo/"
    for preview in (by_key, words(teacher.get(url))):
        assert "At present everyone gets credit. Afterwards the key is A" in preview
        assert "The question is published again." in preview
    for _ in range(2):
        teacher.post(url, {"reason": "A slip."})
    assert (scores(), Regrade.objects.count()) == (before, 2)
    assert exam.questions.get(pk=bad.pk).status == "published"


def test_undoing_a_ruling_for_the_site_brings_back_a_classs_own(
    sat, regrade, teacher, instructor, student, exam, bad
):
    exam.editors.add(instructor)
    factories.sit_mock(student, exam, choosing("B"))
    regrade()
    before = scores()
    regrade(url=f"/regrade/{bad.revision_id}/", key="C", mend_bank="on")
    teacher.post(f"/regrades/{Regrade.objects.last().pk}/undo/", {"reason": "A slip."})
    assert scores() == before == {"a": "1/2", "b": "2/2", "c": "1/2", "student": "1/2"}
    assert exam.questions.get(pk=bad.pk).revision.key == "A"


def test_one_that_a_crash_cut_short_is_finished_before_any_grade_is_read(
    sat, regrade, teacher, classroom, monkeypatch
):
    def crash_after_one(rows, size):
        yield rows[:1]
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(remarking, "in_turns", crash_after_one)
        with pytest.raises(SystemExit):
            regrade("dropped")
    assert sorted(score[-1] for score in scores().values()) == ["1", "2", "2"]
    assert teacher.get(f"/classes/{classroom.pk}/grades.csv").text.count("100.0,1,1,") == 3
    assert [len(attempt.corrections) for attempt in Attempt.objects.all()] == [1, 1, 1]


def test_a_key_of_the_wrong_length_is_refused(sat, regrade):
    assert "the key needs 1" in regrade(key=["A", "B"]).text


def test_a_deleted_question_can_still_be_dropped(sat, regrade, exam, bad):
    exam.questions.filter(pk=bad.pk).delete()
    regrade("dropped")
    assert set(scores().values()) == {"1/1"}


def test_an_editors_ruling_reaches_late_starters_but_not_later_assignments(
    sat, regrade, assignment, student, instructor, exam, bad
):
    exam.editors.add(instructor)
    regrade("credited", url=f"/regrade/{bad.revision_id}/")
    factories.complete(start_assignment(student, assignment), choosing("C"))
    newcomer = roster.join(assignment.classroom, factories.make_user("newcomer")).student
    later = factories.make_assignment(assignment.classroom, exam)
    factories.complete(start_assignment(newcomer, later), choosing("C"))
    assert scores() == {"a": "2/2", "b": "2/2", "c": "2/2", "student": "2/2", "newcomer": "1/2"}


@pytest.mark.parametrize("page", ["result", "review"])
def test_its_reason_is_withheld_with_the_question(
    regrade, assignment, student, student_client, instructor, exam, bad, page
):
    exam.editors.add(instructor)
    url = f"/attempts/{factories.sit_mock(student, exam).pk}/{page}/"
    working = start_assignment(student, assignment)
    regrade(url=f"/regrade/{bad.revision_id}/", reason="It is bb.")
    assert "It is bb." not in student_client.get(url).text
    factories.complete(working)
    assert "It is bb." in student_client.get(url).text


def test_practice_forgets_a_regrade_of_a_question_it_never_reached(
    regrade, student, instructor, exam, bad
):
    exam.editors.add(instructor)
    now, good = timezone.now(), exam.questions.exclude(pk=bad.pk).get()
    practice = untimed.start(student, exam, [good.pk, bad.pk], mode="practice", now=now)
    first = practice.items.first()
    untimed.answer(first, factories.right_answer(first), confidence="", seconds=1, now=now)
    regrade(url=f"/regrade/{bad.revision_id}/")
    lifecycle.finish(practice, now=now)
    assert Attempt.objects.get().corrections == []


def test_an_assignments_regrade_page_opens_no_other_question(sat, teacher, assignment):
    kept = factories.make_exam("kept", size=1, assignments_only=True).questions.get()
    url = f"/assignments/{assignment.pk}/regrade/{kept.revision_id}/"
    assert teacher.get(url).status_code == 404
