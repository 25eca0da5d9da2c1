"""A make-up: an assignment for a few named students, which counts in another's column."""

import random
import statistics
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from django.db import transaction
from django.db.models import Q

from examsim.accounts.models import User
from examsim.attempts.models import AttemptItem
from examsim.classes import _papers, _windows, assigning
from examsim.classes._building import listing, secrecy
from examsim.classes._composition import composing
from examsim.classes._composition.parts import Part, as_stored, parts_of
from examsim.classes._exceptions import allowing
from examsim.classes._exceptions.matching import Matcher, Place
from examsim.classes._housekeeping.copying import code_in_place_of
from examsim.classes._windows import Window
from examsim.classes.models import Assignment, Concession, Member
from questions._bank.pool import Entry, Pool
from questions._bank.revisions import batches
from questions._forms.guards import locking

Kind = Concession.Kind
_INHERITED = (
    *("pass_mark", "partial_credit", "attempts_allowed", "counts"),
    *("release", "holds_scores", "instructions"),
)
_TITLE_LENGTH = 185


class SetMeanwhile(Exception):
    """Another make-up was set while the page lay open, so nothing was saved."""


@dataclass(frozen=True, slots=True)
class Draw:
    places: Sequence[Place]
    parts: list[Part]
    pool: Pool
    percent_right: Mapping[int, int]

    @property
    def entries(self) -> list[Entry]:
        return [place.match for place in self.places if place.match]

    @property
    def shortfalls(self) -> list[tuple[str, int, int]]:
        """For each domain with too few: its name, how many were found, and how many wanted."""
        wanted = Counter(place.original.domain_id for place in self.places)
        found = Counter(entry.domain_id for entry in self.entries)
        return [
            (self.pool.domain_name(pk), found[pk], count)
            for pk, count in wanted.items()
            if found[pk] < count
        ]

    @property
    def likeness(self) -> str:
        """How hard it is beside the original, as far as both have been measured."""
        known = self.percent_right
        pairs = [
            (known[place.match.question_id], known[place.original.question_id])
            for place in self.places
            if place.match and {place.match.question_id, place.original.question_id} <= known.keys()
        ]
        if not pairs:
            return "They match by domain alone, since too few students have answered them."
        new, old = (round(statistics.fmean(side)) for side in zip(*pairs, strict=True))
        return (
            f"Difficulty is measured for {len(pairs)} of them: {new}% right, "
            f"against {old}% for the questions that they replace."
        )


def met_by(members: Iterable[Member], exam_id: int) -> set[int]:
    """The ids of the questions that any of them has been shown, or dealt in an assignment."""
    met = (
        Q(seen=True) | Q(attempt__reviewed_at__isnull=False) | Q(attempt__assignment__isnull=False)
    )
    students = [member.student_id for member in members]
    items = AttemptItem.objects.filter(met, attempt__student__in=students, question__exam=exam_id)
    return set(items.order_by().values_list("question", flat=True).distinct())


def draw(
    original: Assignment,
    members: Collection[Member],
    *,
    by: User,
    now: datetime,
    rng: random.Random,
) -> Draw:
    """Nothing is saved. Nor does it take what classmates could pass on, or have yet to sit."""
    plan, parts = _papers.plan_of(original), parts_of(original)
    places = [
        Place(entry, index, parts[index].tag if parts and parts[index].count else "")
        for index, block in enumerate(plan.blocks)
        for entry in composing.entries_of(block, plan.pool, block.form)
    ]
    shared = [each for each in (original, *original.make_ups.all()) if each.same_questions]
    drafts = original.classroom.assignments.filter(exam=original.exam_id, is_draft=True)
    barred = met_by(members, original.exam_id).union(
        original.left_out,
        secrecy.running_elsewhere(original, by, now=now),
        *secrecy._questions_in([*shared, *drafts], original.exam_id).values(),
    )
    pool = _papers.available(Assignment(exam=original.exam, set_by=by))
    domains = {place.original.domain_id for place in places}
    stock = [e for pk, e in pool.entries.items() if pk not in barred and e.domain_id in domains]
    rng.shuffle(stock)
    ids = [entry.question_id for entry in (*stock, *plan.form)]
    measured = {
        pk: difficulty.percent_right
        for batch in batches(ids)
        for pk, difficulty in listing.difficulties(batch).items()
    }
    stock.sort(key=lambda entry: entry.question_id not in measured)
    Matcher(pool, stock, measured).fill(places)
    shuffled = [block.shuffled for block in plan.blocks]
    return Draw(places, _parts(places, shuffled), plan.pool, measured)


def _parts(places: Sequence[Place], shuffled: Sequence[bool]) -> list[Part]:
    """As the original's, and split where a question needs the points of the one it replaces."""
    parts = []
    for index, own in groupby(places, lambda place: place.part):
        pairs = [(place.match, place.original.weight) for place in own if place.match]
        if all(entry.weight == weight for entry, weight in pairs):
            runs = [(None, pairs)] if pairs else []
        else:
            pairs = sorted(pairs, key=lambda pair: pair[1]) if shuffled[index] else pairs
            runs = [(weight, list(run)) for weight, run in groupby(pairs, lambda pair: pair[1])]
        for weight, run in runs:
            ids = [entry.question_id for entry, _ in run]
            parts.append(Part(questions=ids, weight=weight, shuffled=shuffled[index]))
    return parts


def latest_id(original: Assignment) -> int:
    return max(original.make_ups.values_list("pk", flat=True), default=0)


@transaction.atomic
def set_make_up(
    original: Assignment,
    members: Collection[Member],
    drawn: Draw,
    window: Window,
    *,
    after: int,
    reason: str,
    by: User,
    now: datetime,
) -> Assignment:
    """`after` is `latest_id` as the page knew it. A shorter paper gets less time in proportion."""
    list(locking(Member).filter(pk__in=[member.pk for member in members]).order_by("pk"))
    original.refresh_from_db(from_queryset=locking(Assignment))
    if latest_id(original) != after:
        raise SetMeanwhile
    count, earlier = len(drawn.entries), original.make_ups.count()
    make_up = Assignment(
        classroom_id=original.classroom_id,
        exam=original.exam,
        makes_up=original,
        has_exceptions=True,
        title=f"{original.title[:_TITLE_LENGTH]}: make-up{f' {earlier + 1}' if earlier else ''}",
        question_count=count,
        minutes=-(-original.minutes * count // len(drawn.places)),
        parts=as_stored(drawn.parts),
        access_code=code_in_place_of(original),
        set_by=by,
        **window._asdict(),
        **{name: getattr(original, name) for name in _INHERITED},
    )
    assigning.save_assignment(make_up, now=now)
    assigning._note_exceptions(original)
    for member in members:
        name_student(make_up, member, reason=reason, by=by, now=now)
    return make_up


@transaction.atomic
def name_student(
    make_up: Assignment, member: Member, *, reason: str, by: User, now: datetime
) -> None:
    """It ends any excuse, since they are now to have a grade. Safe to repeat."""
    member.refresh_from_db(from_queryset=locking(Member))
    original = locking(Assignment).get(pk=make_up.column_id)
    make_up.refresh_from_db(from_queryset=locking(Assignment))
    if not make_up.allowances.get_or_create(member=member)[1]:
        return
    if (own := _windows.terms_of(original, member).own) and own.excused:
        own.excused = False
        allowing.save_allowance(own, reason="", by=by, now=now)
    window = Window.of(make_up)._asdict()
    make_up.concessions.create(
        member=member, kind=Kind.MAKE_UP, reason=reason, by=by, at=now, **window
    )


@transaction.atomic
def withdraw(make_up: Assignment, member: Member, *, by: User, now: datetime) -> bool:
    """False if they have begun it, since that would take a grade away."""
    allowing.lock(member, make_up)
    if make_up.attempts.filter(student=member.student_id).exists():
        return False
    if make_up.allowances.filter(member=member).delete()[0]:
        make_up.concessions.create(member=member, kind=Kind.WITHDRAWN, by=by, at=now)
        assigning._note_exceptions(make_up)
        assigning.schedule_release(make_up)
    return True
