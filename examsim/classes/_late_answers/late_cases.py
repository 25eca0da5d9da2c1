"""An instructor's ruling on answers that reached the server after an assignment had ended."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from django.db import transaction
from django.db.models import Min, QuerySet

from examsim.accounts.models import User
from examsim.attempts import lifecycle, scoring, sql
from examsim.attempts._room import late_answers, uptime
from examsim.attempts.models import GRACE, Attempt, HeldAnswer, Uptime
from examsim.classes._grade_changes import Effect, effects_on_grades
from examsim.classes.models import Assignment, Classroom, Member
from questions._bank.turns import in_turns

State = HeldAnswer.State
_ATTEMPTS_IN_A_BATCH = 25


@dataclass(frozen=True, slots=True)
class Case:
    """The answers of one student that do not count, with what is known of how they came."""

    member: Member
    answers: list[HeldAnswer]
    # None if the server kept no record of that time.
    outages: list[tuple[datetime, datetime]] | None
    # The grade now, and with these accepted.
    effect: Effect | None = None

    @property
    def token(self) -> str:
        """Names the student and the newest answer, so that only what was shown is ruled on."""
        return f"{self.member.student_id}:{max(answer.pk for answer in self.answers)}"

    @property
    def is_waiting(self) -> bool:
        return any(answer.state == State.WAITING for answer in self.answers)

    @property
    def arrived_at(self) -> datetime:
        return max(answer.arrived_at for answer in self.answers)

    @property
    def ended_at(self) -> datetime | None:
        return self.answers[-1].attempt.ended_at

    @property
    def came_after_the_keys(self) -> bool:
        return any(
            answer.attempt.reviewed_at and answer.attempt.reviewed_at < answer.arrived_at
            for answer in self.answers
        )


def _held(assignment: Assignment) -> QuerySet[HeldAnswer]:
    in_gradebook = Member.recorded.filter(classroom=assignment.classroom_id).values("student")
    return HeldAnswer.objects.filter(
        attempt__assignment=assignment, attempt__student__in=in_gradebook
    ).order_by("pk")


def _find_uncounted(answers: Iterable[HeldAnswer]) -> dict[Attempt, list[HeldAnswer]]:
    """Of several for one question, the last to be given stands for them all."""
    last = {(answer.attempt_id, answer.position): answer for answer in answers}
    found = defaultdict(list)
    for answer in last.values():
        if answer.state != State.ACCEPTED:
            found[answer.attempt].append(answer)
    return found


def waiting(assignment: Assignment) -> list[Case]:
    """For the pages that only point to them."""
    held = _held(assignment).filter(state=State.WAITING)
    return _cases(assignment, _find_uncounted(held.select_related("attempt")))


def assignments_waiting(classroom: Classroom) -> list[int]:
    """The ids of those that have any."""
    held = HeldAnswer.objects.filter(
        state=State.WAITING,
        attempt__assignment__classroom=classroom,
        attempt__student__in=Member.recorded.filter(classroom=classroom).values("student"),
    )
    return list(held.order_by().values_list("attempt__assignment", flat=True).distinct())


def preview(assignment: Assignment, *, now: datetime) -> list[Case]:
    """Those that wait or were declined, each with its effect. Nothing is saved."""
    by_attempt = _find_uncounted(_held(assignment).select_related("attempt"))
    for attempt, answers in by_attempt.items():
        late_answers.count_in(attempt, answers, now=now)
    effects = {effect.member: effect for effect in effects_on_grades(by_attempt)}
    return [
        replace(case, effect=effects.get(case.member)) for case in _cases(assignment, by_attempt)
    ]


def _cases(assignment: Assignment, by_attempt: dict[Attempt, list[HeldAnswer]]) -> list[Case]:
    if not by_attempt:
        return []
    own: defaultdict[int, list[HeldAnswer]] = defaultdict(list)
    for attempt, answers in by_attempt.items():
        own[attempt.student_id] += answers
    outages = uptime.outages(min(attempt.started_at for attempt in by_attempt))
    recorded_since = Uptime.objects.aggregate(first=Min("since"))["first"]
    members = Member.by_student(assignment.classroom_id).values()
    found = []
    for member in (each for each in members if each.student_id in own):
        answers = own[member.student_id]
        is_known = recorded_since and recorded_since < answers[0].attempt.ended_at
        found.append(
            Case(member, answers, _outages_during(answers, outages) or ([] if is_known else None))
        )
    return sorted(found, key=lambda case: not case.is_waiting)


def _outages_during(
    answers: Collection[HeldAnswer], outages: list[tuple[datetime, datetime]]
) -> list[tuple[datetime, datetime]]:
    """The outages between an answer being given and the last moment for it to arrive."""

    def overlaps(answer: HeldAnswer, down: datetime, up: datetime) -> bool:
        given = datetime.fromtimestamp(answer.stamp / 1000, UTC)
        attempt = answer.attempt
        return max(given, attempt.started_at) < up and down < (attempt.ended_at or given) + GRACE

    return [outage for outage in outages if any(overlaps(each, *outage) for each in answers)]


def decide(
    assignment: Assignment,
    tokens: Collection[str],
    *,
    accept: bool,
    reason: str,
    by: User,
    now: datetime,
) -> int:
    """Each student's answers are ruled on together. Returns for how many students."""
    cases = _cases(assignment, _find_uncounted(_held(assignment).select_related("attempt")))
    shown = [case for case in cases if case.token in tokens]
    decided = 0
    for batch in in_turns(shown, _ATTEMPTS_IN_A_BATCH):
        with transaction.atomic():
            ids = [answer.pk for case in batch for answer in case.answers]
            attempts = {answer.attempt for case in batch for answer in case.answers}
            for attempt in sorted(attempts, key=lambda attempt: attempt.pk):
                lifecycle.lock(attempt)
            still = HeldAnswer.objects.filter(pk__in=ids).select_related("attempt")
            by_attempt = _find_uncounted(still if accept else still.filter(state=State.WAITING))
            for attempt, answers in by_attempt.items():
                _rule(attempt, answers, accept, reason, by, now)
            decided += len({attempt.student_id for attempt in by_attempt})
    return decided


def accept_all(attempt: Attempt, *, reason: str, by: User, now: datetime) -> None:
    """Hold the attempt's lock."""
    for answers in _find_uncounted(attempt.held_answers.order_by("pk")).values():
        _rule(attempt, answers, True, reason, by, now)


def _rule(
    attempt: Attempt, answers: list[HeldAnswer], accept: bool, reason: str, by: User, now: datetime
) -> None:
    if accept:
        sql.update_items(late_answers.count_in(attempt, answers, now=now))
        attempt.save(update_fields=scoring.SCORE_FIELDS)
    for answer in answers:
        answer.state = State.ACCEPTED if accept else State.DECLINED
        answer.decided_by, answer.decided_at, answer.reason = by, now, reason
        answer.save()


@dataclass(frozen=True, slots=True)
class Decision:
    at: datetime | None
    by: User | None
    state: str
    reason: str
    # How many answers, by student.
    counts: dict[Member, int] = field(default_factory=dict)


def log_of(assignment: Assignment) -> list[Decision]:
    decided = _held(assignment).exclude(state=State.WAITING).order_by("decided_at", "pk")
    answers = list(decided.select_related("attempt", "decided_by"))
    members = Member.by_student(assignment.classroom_id) if answers else {}
    decisions: dict[object, Decision] = {}
    for each in answers:
        made = Decision(each.decided_at, each.decided_by, each.state, each.reason)
        counts = decisions.setdefault((each.decided_at, each.state), made).counts
        member = members[each.attempt.student_id]
        counts[member] = counts.get(member, 0) + 1
    return list(decisions.values())
