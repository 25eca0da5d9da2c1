"""Copies of an assignment or a class: what the instructor set, and nothing about students."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from examsim._papers.freezing import paper_of
from examsim.accounts.models import User
from examsim.classes import _papers, assigning
from examsim.classes._composition.parts import parts_of
from examsim.classes._regrades import rulings
from examsim.classes.models import Assignment, Classroom, Section, SectionWindow, readable_secret
from questions._bank.turns import in_turns
from questions.models import Exam

# A test lists the other fields, so a new one must be put here or there.
COPIED = (
    *("exam", "question_count", "same_questions", "parts", "left_out", "is_draft"),
    *("minutes", "keeps_pace", "attempts_allowed", "counts", "pass_mark", "partial_credit"),
    *("instructions", "release", "holds_scores"),
)
_CODE_LENGTH = 6


@dataclass(slots=True)
class Copier:
    by: User
    # On the calendar of the instructor's time zone, so that 09:00 stays 09:00 across seasons.
    shift: timedelta
    # What the instructor should look at afterwards.
    notes: list[str] = field(default_factory=list)

    @transaction.atomic
    def copy_class(self, source: Classroom, name: str) -> Classroom:
        classroom = Classroom.objects.create(name=name)
        classroom.instructors.set(source.instructors.all())
        Section.objects.bulk_create(
            Section(classroom=classroom, name=each.name) for each in source.sections.all()
        )
        copies = [self._copy(each, classroom, each.title) for each in copyable(source, self.by)]
        transaction.on_commit(partial(_lend_banks, copies))
        return classroom

    @transaction.atomic
    def copy_assignment(self, source: Assignment, classroom: Classroom, title: str) -> Assignment:
        copy = self._copy(source, classroom, title)
        _papers.lend(copy, afresh=True)
        return copy

    def _copy(self, source: Assignment, classroom: Classroom, title: str) -> Assignment:
        copy = Assignment(
            **{name: deepcopy(getattr(source, name)) for name in COPIED},
            classroom=classroom,
            title=title,
            opens_at=shift_local_time(source.opens_at, self.shift),
            closes_at=self._moved(source.closes_at),
            access_code=code_in_place_of(source),
            set_by=self.by,
        )
        self._fit_to_bank(copy)
        copy.save()
        if SectionWindow.objects.bulk_create(self._windows(source, copy)):
            assigning._note_exceptions(copy)
        assigning.schedule_release(copy)
        if any(not each.bank_change for each in rulings.not_undone(source.regrades.all())):
            self.notes.append(
                f"“{source}” had a regrade that left the bank as it was. "
                "The copy marks by the bank, so check that question."
            )
        return copy

    def _fit_to_bank(self, copy: Assignment) -> None:
        """Questions may have gone since, or be kept from whoever is copying."""
        in_parts = sum(part.count or len(part.questions) for part in parts_of(copy))
        found = len(_papers.draft_from(copy, _papers.available(copy)).form)
        if found < (asked := in_parts or copy.question_count) and not copy.is_draft:
            copy.is_draft = True
            self.notes.append(
                f"“{copy}” is a draft: only {found} of its {asked} questions can now be set."
            )
        copy.question_count = found or 1

    def _windows(self, source: Assignment, copy: Assignment) -> Iterator[SectionWindow]:
        """Between classes, sections are matched by name."""
        sections = {each.name.casefold(): each for each in copy.classroom.sections.all()}
        for window in source.section_windows.select_related("section"):
            if section := sections.get(window.section.name.casefold()):
                yield SectionWindow(
                    assignment=copy,
                    section=section,
                    opens_at=self._moved(window.opens_at),
                    closes_at=self._moved(window.closes_at),
                )
            else:
                self.notes.append(
                    f"This class has no section “{window.section}”, so its window was not copied."
                )

    def _moved(self, moment: datetime | None) -> datetime | None:
        return moment and shift_local_time(moment, self.shift)


def _lend_banks(copies: Sequence[Assignment]) -> None:
    """Each is a whole bank to write, so in turns. Until then a copy follows the bank itself."""
    for batch in in_turns([copy.pk for copy in copies], 1):
        with transaction.atomic():
            for copy in assigning._locked().filter(pk__in=batch):
                if not paper_of(copy.pk):
                    _papers.lend(copy, afresh=True)


def code_in_place_of(source: Assignment) -> str:
    """Those who sat it know its access code."""
    return source.access_code and readable_secret(_CODE_LENGTH)


def shift_local_time(moment: datetime, shift: timedelta) -> datetime:
    return timezone.localtime(moment) + shift


def originals(classroom: Classroom) -> QuerySet[Assignment]:
    """A make-up is about single students."""
    return classroom.assignments.filter(makes_up=None).order_by("opens_at", "pk")


def copyable(classroom: Classroom, user: User) -> QuerySet[Assignment]:
    """A copy is a new assignment, so it takes the right to its exam."""
    usable = originals(classroom).filter(exam__in=Exam.objects.usable_by(user))
    return usable.select_related("exam")
