"""When one student may sit one assignment. Whatever depends on that asks `Terms.window`."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from django.db.models import Max

from examsim.classes.models import Allowance, Assignment, Member, Section, SectionWindow


class Window(NamedTuple):
    opens_at: datetime
    closes_at: datetime | None

    @classmethod
    def of(cls, assignment: Assignment) -> Self:
        return cls(assignment.opens_at, assignment.closes_at)

    def moved_by(self, other: SectionWindow | Allowance | None) -> "Window":
        """An end that the other leaves blank stays where it is."""
        if other is None:
            return self
        return Window(other.opens_at or self.opens_at, other.closes_at or self.closes_at)

    @property
    def is_empty(self) -> bool:
        return self.has_closed(self.opens_at)

    def has_closed(self, now: datetime) -> bool:
        return self.closes_at is not None and now >= self.closes_at

    def deadline_for(self, started_at: datetime, minutes: int) -> datetime:
        """Before extra time, which runs on past the closing time."""
        full = started_at + timedelta(minutes=minutes)
        return min(full, self.closes_at) if self.closes_at else full


@dataclass(frozen=True, slots=True)
class Terms:
    """How an assignment differs for one student."""

    of_section: SectionWindow | None = None
    own: Allowance | None = None
    # An excuse covers the assignment's make-ups too.
    is_excused: bool = False

    def usual_window(self, assignment: Assignment) -> Window:
        return Window.of(assignment).moved_by(self.of_section)

    def window(self, assignment: Assignment) -> Window:
        return self.usual_window(assignment).moved_by(self.own)


_USUAL = Terms()


class Book:
    """The terms of some assignments. For those without exceptions it makes no query."""

    def __init__(
        self, assignments: Iterable[Assignment], members: Collection[Member] | None = None
    ) -> None:
        varied = [each for each in assignments if each.has_exceptions]
        ids = {pk for each in varied for pk in (each.pk, each.column_id)}
        self._windows: dict[tuple[int, int | None], SectionWindow] = {}
        self._own: dict[tuple[int, int], Allowance] = {}
        if ids:
            windows = SectionWindow.objects.filter(assignment__in=ids)
            own = Allowance.objects.filter(assignment__in=ids)
            own = own if members is None else own.filter(member__in=members)
            self._windows = {(each.assignment_id, each.section_id): each for each in windows}
            self._own = {(each.assignment_id, each.member_id): each for each in own}

    def terms(self, assignment: Assignment, member: Member) -> Terms:
        if not (self._windows or self._own):
            return _USUAL
        in_column = self._own.get((assignment.column_id, member.pk))
        return Terms(
            self._windows.get((assignment.pk, member.section_id)),
            self._own.get((assignment.pk, member.pk)),
            bool(in_column and in_column.excused),
        )


def terms_of(assignment: Assignment, member: Member) -> Terms:
    return Book([assignment], [member]).terms(assignment, member)


def window_of_section(assignment: Assignment, section: Section | None) -> Window | None:
    own = assignment.section_windows.filter(section=section).first() if section else None
    return Window.of(assignment).moved_by(own) if section else None


def latest_own_close(assignment: Assignment) -> datetime | None:
    """Even of an empty section, or of a student who has left, since either may yet be sat."""
    sources = assignment.section_windows.all(), assignment.allowances.filter(excused=False)
    closes = (rows.aggregate(last=Max("closes_at"))["last"] for rows in sources)
    return max(filter(None, closes), default=None)
