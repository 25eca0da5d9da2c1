"""Try as a student: the real room, and no trace."""

import pytest
from django.utils import timezone

from examsim.attempts import exposure
from examsim.attempts.models import Attempt
from examsim.classes import _papers
from examsim.classes._building import listing
from examsim.classes._housekeeping import deleting
from examsim.progress.models import Tally
from tests import factories
from tests.classes.builder import Builder, asked
from tests.factories import words
from tests.kinds_of_question import every_kind


def try_paper(teacher, assignment):
    room = teacher.post(f"/assignments/{assignment.pk}/paper/try/", follow=True)
    assert "Review and finish" in words(room)
    return Attempt.objects.get(trial__assignment=assignment)


def test_a_draft_of_every_kind_can_be_sat_and_reviewed(teacher, classroom):
    exam = factories.make_exam(records=every_kind(), length=1)
    paper = Builder(teacher, classroom, exam, release="by_hand")
    paper.choose(list(exam.questions.values_list("pk", flat=True)))
    trial = factories.complete(try_paper(teacher, paper.assignment))
    assert asked(trial) == paper.listed()
    assert "This was a trial" in words(teacher.get(trial.get_absolute_url()))
    assert teacher.get(f"/attempts/{trial.pk}/review/?show=all").status_code == 200
    assert not _papers.is_fixed(paper.assignment)


@pytest.mark.parametrize("finished", [False, True])
def test_it_changes_no_other_page(teacher, instructor, assignment, exam, finished):
    own = f"/assignments/{assignment.pk}"
    urls = (
        *("/", "/history/", "/history.csv", "/admin/attempts/attempt/"),
        *(f"/exams/sample/{page}" for page in ("", "practice/", "notebook/", "objectives/")),
        *(f"{own}/{page}/" for page in ("report", "questions", "paper")),
        f"/classes/{assignment.classroom_id}/",
    )
    before = {url: words(teacher.get(url)) for url in urls}
    trial = try_paper(teacher, assignment)
    factories.answer(trial, factories.wrong_answer)
    if finished:
        factories.complete(trial, factories.wrong_answer)
        assert "Explanation of" in teacher.get(f"/attempts/{trial.pk}/review/").text
    assert {url: words(teacher.get(url)) for url in urls} == before
    assert not Tally.objects.exists()
    assert exposure.last_seen(instructor, exam) == {}


def test_trials_do_not_measure_difficulty(signed_in, assignment, exam):
    for number in range(5):
        colleague = factories.make_instructor(f"colleague{number}")
        assignment.classroom.instructors.add(colleague)
        signed_in(colleague).post(f"/assignments/{assignment.pk}/paper/try/")
        trial = factories.complete(colleague.attempts.get())
    assert listing.difficulties(asked(trial)) == {}


def test_one_is_kept_and_it_goes_with_the_assignment(teacher, assignment):
    first, second = try_paper(teacher, assignment), try_paper(teacher, assignment)
    assert list(Attempt.objects.all()) == [second] != [first]
    deleting.delete_assignment(assignment, now=timezone.now())
    assert not Attempt.objects.exists()
