"""What an instructor must know before a change that would cost time, move grades or leak keys."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from django.template.defaultfilters import date, pluralize
from django.utils import timezone
from django.utils.text import get_text_list

from examsim.classes import _recounts
from examsim.classes.models import Assignment, SectionWindow
from examsim.classes.tasks import Task

_MOST_NAMED = 30


def about_saving(
    changed: Assignment, windows: Sequence[SectionWindow], tasks: Sequence[Task], *, now: datetime
) -> list[str]:
    """`tasks` are those of the assignment as it is stored, and `windows` its sections' new ones."""
    is_past = all((each.closes_at or now) <= now for each in windows) and changed.has_closed(now)
    if is_past and not any(task.attempts or task.has_closed for task in tasks):
        when = date(timezone.localtime(changed.closes_at), "j M Y, H:i")
        return [f"It closes on {when}, which is past, so nobody will be able to start it."]
    of_section = {window.section_id: window for window in windows}
    after = [
        replace(
            task,
            assignment=changed,
            terms=replace(task.terms, of_section=of_section.get(task.member.section_id or 0)),
        )
        for task in tasks
    ]
    exposed = {task.member for task in tasks if _may_resit_with_keys(task)}
    return [
        *_about_cutting_short(after, now),
        *_about_grades(changed, tasks),
        *_about_windows(tasks, after),
        *about_resits([task for task in after if task.member not in exposed]),
    ]


def _about_grades(changed: Assignment, tasks: Sequence[Task]) -> list[str]:
    """Those that another of a student's attempts would now give."""
    if not (moves := list(map(str, _recounts.moves_under(changed, tasks)))):
        return []
    return [f"This changes {len(moves)} grade{pluralize(moves)}: {_join_names(moves)}."]


def _about_windows(before: Sequence[Task], after: Sequence[Task]) -> list[str]:
    said, pairs = [], list(zip(before, after, strict=True))
    if shut := [new for old, new in pairs if new.window.is_empty and not old.window.is_empty]:
        said.append(f"The exception for {_names(shut)} would close before it opens.")
    late = [
        new for old, new in pairs if new.terms.of_section and _may_sit(new) and not _may_sit(old)
    ]
    stored = before[0].assignment if late else None
    if stored and stored.release != stored.Release.AT_ONCE and stored.is_released(late[0].now):
        said.append(f"The answers are out, so {_names(late)} may know them from classmates.")
    return said


def about_releasing(assignment: Assignment, tasks: Sequence[Task]) -> list[str]:
    said = []
    if resitting := [task for task in tasks if _may_resit(task)]:
        said.append(
            f"{_names(resitting)} can sit “{assignment}” again, and would know the answers."
        )
    waiting = [task for task in tasks if _may_sit(task) and not task.counted]
    if waiting and any(task.terms.of_section or task.terms.own for task in tasks):
        have = pluralize(len(waiting), "has,have")
        said.append(f"{_names(waiting)} {have} yet to sit it, and could be told the answers.")
    return said


def about_resits(tasks: Sequence[Task]) -> list[str]:
    exposed = [task for task in tasks if _may_resit_with_keys(task)]
    seen = [task for task in exposed if task.saw_keys_at]
    unseen = [task for task in exposed if not task.saw_keys_at]
    said = []
    if seen:
        have = pluralize(len(seen), "has,have")
        said.append(f"{_names(seen)} {have} seen the answers, and can sit it again for the grade.")
    if unseen:
        said.append(f"{_names(unseen)} can open the answers, then sit it again for the grade.")
    return said


def about_settings(assignment: Assignment) -> list[str]:
    is_at_once = assignment.release == Assignment.Release.AT_ONCE
    if is_at_once and assignment.has_exceptions and assignment.section_windows.exists():
        return [
            "Students see the answers as they finish, so one section can pass them to the next. "
            "If the grade matters, show the answers at the close."
        ]
    if is_at_once and assignment.attempts_allowed > 1 and _resits_count(assignment):
        return [
            "Students see the answers between their attempts. If the grade matters, "
            "show the answers at the close, or let the first attempt count."
        ]
    return []


def _about_cutting_short(tasks: Sequence[Task], now: datetime) -> list[str]:
    """`tasks` are as they would be."""
    ends = {
        task.member: end
        for task in tasks
        if (attempt := task.open_attempt) and attempt.deadline and attempt.paused is None
        if (end := task.deadline_for(attempt.started_at))
        < attempt.deadline - timedelta(minutes=attempt.extra_minutes)
    }
    if not ends:
        return []
    names, are = (
        _names(task for task in tasks if task.member in ends),
        pluralize(len(ends), "is,are"),
    )
    if max(ends.values()) <= now:
        return [
            f"{names} {are} still working, and would be stopped at once, except for extra time."
        ]
    return [f"{names} {are} still working, and would lose time."]


def _resits_count(assignment: Assignment) -> bool:
    return assignment.counts != Assignment.Counts.FIRST


def _may_sit(task: Task) -> bool:
    """They have an attempt under way or to come."""
    has_more = not task.has_closed and len(task.attempts) < task.attempts_allowed
    is_out = task.member.left_at or task.is_excused or task.assignment.classroom.archived_at
    return bool(task.open_attempt or has_more) and not is_out


def _may_resit(task: Task) -> bool:
    """They have finished one attempt, and have another to come or under way that would count."""
    return bool(task.counted) and _may_sit(task) and _resits_count(task.assignment)


def _may_resit_with_keys(task: Task) -> bool:
    return _may_resit(task) and bool(task.saw_keys_at or task.assignment.is_released(task.now))


def _names(tasks: Iterable[Task]) -> str:
    return _join_names([task.member.label for task in tasks])


def _join_names(names: list[str]) -> str:
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} others"]
    return get_text_list(names, "and")
