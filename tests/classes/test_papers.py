"""Who may have which questions on a paper. test_grading_properties.py shows that it stays fixed."""

from django.utils import timezone

from examsim.classes._housekeeping import deleting
from examsim.classes.models import Assignment, Member
from questions._bank import editing
from questions.formats import ImageRecord
from tests import factories
from tests.classes.test_assignments import FORM
from tests.factories import record, start_assignment


def stems(attempt):
    return {item.revision.content["stem"] for item in attempt.items.all()}


def test_until_someone_starts_it_follows_the_bank(classroom, student):
    exam = factories.make_exam(records=[record()], length=1)
    assignment = factories.make_assignment(classroom, exam)
    editing.update_question(exam.questions.get(), record("mended"))
    assert stems(start_assignment(student, assignment)) == {"Stem of mended?"}


def test_nothing_written_after_an_exam_went_private_reaches_one_who_is_no_editor(
    classroom, student, teacher
):
    exam = factories.make_exam(records=[record(1), record(2)], length=1)
    teacher.post(f"/classes/{classroom.pk}/assign/", {**FORM, "exam": exam.pk})
    exam.assignments_only = True
    exam.save()
    image = ImageRecord(b"GIF89a", "image/gif")
    editing.store_images([image])
    editing.add_questions(exam, [record("secret", explanation=f"![](image:{image.digest})")])
    rewritten = exam.questions.order_by("pk").first()
    editing.update_question(rewritten, record("rewritten"))
    url = f"/assignments/{Assignment.objects.get().pk}"
    longer = {**FORM, "exam": exam.pk, "question_count": 3}
    assert "The exam has 2 published questions" in teacher.post(f"{url}/edit/", longer).text
    teacher.post(f"{url}/edit/", {**longer, "question_count": 2})
    assert stems(start_assignment(student, Assignment.objects.get())) == {
        "Stem of 1?",
        "Stem of 2?",
    }
    rewritten.refresh_from_db()
    assert teacher.get(f"{url}/regrade/{rewritten.revision_id}/").status_code == 404
    assert teacher.get(f"/images/{image.digest}/").status_code == 404


def test_an_editors_paper_follows_their_private_exam(classroom, student, teacher, instructor):
    exam = factories.make_exam(records=[record()], length=1, assignments_only=True)
    exam.editors.add(instructor)
    teacher.post(f"/classes/{classroom.pk}/assign/", {**FORM, "exam": exam.pk})
    editing.update_question(exam.questions.get(), record("mended"))
    assert stems(start_assignment(student, Assignment.objects.get())) == {"Stem of mended?"}


def test_deleting_hides_at_once_what_a_crash_left_unerased(
    assignment, student, student_client, teacher, monkeypatch
):
    attempt = factories.complete(start_assignment(student, assignment))
    with monkeypatch.context() as patch:
        patch.setattr(deleting, "finish_deleting", lambda: None)
        deleting.delete_class(assignment.classroom, now=timezone.now())
    for url in ("/", "/history/", "/classes/"):
        assert "Midterm" not in student_client.get(url).text
    assert teacher.get(assignment.classroom.get_absolute_url()).status_code == 404
    assert student_client.get(assignment.classroom.get_join_url()).status_code == 404
    assert student_client.get(f"/attempts/{attempt.pk}/review/").status_code == 302
    deleting.finish_deleting()
    assert [rows.count() for rows in (student.attempts, Assignment.ever, Member.ever)] == [0, 0, 0]
