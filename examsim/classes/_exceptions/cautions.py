"""What an instructor must know before making an exception."""

from django.template.defaultfilters import date, pluralize
from django.utils import timezone

from examsim.classes import _papers, _warnings
from examsim.classes._exceptions import make_ups
from examsim.classes.models import Assignment
from examsim.classes.tasks import Task


def about_allowing(before: Task, after: Task) -> list[str]:
    said, graded = [], before.in_gradebook.counted
    if after.window != before.window:
        said += _warnings._about_cutting_short([after], before.now)
    if after.is_excused and graded:
        grade = "grade" if graded.awaiting else f"grade of {graded.score.percent}%"
        said.append(
            f"{after.member.label}’s {grade} will give way to “Excused”. The attempt is kept."
        )
    if _warnings._may_sit(after) and not _warnings._may_sit(before):
        said += _about_keys(after)
    return said


def about_reopening(task: Task) -> list[str]:
    said = []
    if any(attempt.overridden is not None for attempt in task.attempts):
        said.append("The grade was set by hand, and stands until you withdraw that.")
    if task.attempts[-1].items.exclude(overridden=None).exists():
        said.append("A mark was set by hand, and stands even if they change that answer.")
    return said + _about_keys(task)


def about_naming(task: Task) -> list[str]:
    """For a make-up that was drawn for others."""
    met = make_ups.met_by([task.member], task.assignment.exam_id)
    count = sum(entry.question_id in met for entry in _papers.form_of(task.assignment))
    seen = f"{task.member.label} has seen {count} question{pluralize(count)} of this make-up."
    closed = "It has closed, so they will need a later closing time too."
    return [*[seen] * bool(count), *[closed] * task.has_closed, *_about_keys(task)]


def _about_keys(task: Task) -> list[str]:
    assignment, said = task.assignment, []
    is_at_once = assignment.release == Assignment.Release.AT_ONCE
    if any(make_up.attempts for make_up in task.make_ups):
        said.append(
            f"{task.member.label} has sat a make-up, whose grade counts whatever they score here."
        )
    if task.saw_keys_at:
        when = date(timezone.localtime(task.saw_keys_at), "j M, H:i")
        said.append(
            f"{task.member.label} has seen the answers, on {when}. A make-up has new questions."
        )
    elif assignment.is_released(task.now) and not is_at_once:
        said.append(f"The answers are out, so {task.member.label} may know them from classmates.")
    elif assignment.is_released(task.now) and task.attempts:
        said.append(
            f"The answers are open to {task.member.label}, who has not looked at them so far."
        )
    if assignment.release == Assignment.Release.AT_CLOSE and assignment.is_released(task.now):
        said.append("The answers will be hidden from the class again until this time is up.")
    return said
