"""Work a standing out from a student's log. It takes no lock, and runs outside any transaction."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime

from django.utils import timezone

from examsim.accounts.models import User
from examsim.attempts import exposure
from examsim.attempts._draw_rules.stock import longest_fresh_form
from examsim.attempts.drawing import mock_format
from examsim.attempts.models import Attempt
from examsim.progress import log, sql
from examsim.progress._figures import Standing
from examsim.progress._ledger import Ledger
from examsim.progress._past import Past
from examsim.progress._plan.mocks import mocks_kept, plan_mocks
from examsim.progress._plan.reserve import Reserve, Unused
from examsim.progress._replaying.chance import domains_of, evidence_in, forecast_from, outlook_of
from examsim.progress._replaying.pacing import sittings_of
from examsim.progress._replaying.points import Point, points_of
from examsim.progress.models import Study
from examsim.psychometrics import evidence
from examsim.psychometrics._pace import reach_chances
from examsim.psychometrics._rust import rust_of
from questions._bank.pool import Pool, pool_of
from questions.models import MAX_FORM_LENGTH, Exam

# The first answers that a chance needs, and so the length of the diagnostic.
_DIAGNOSTIC = 20
# A break is named as a cause once it costs about a point of score.
_COSTLY_RUST = 0.05
_MOST_RESTED = 200


def replay(
    study: Study,
    student: User,
    exam: Exam,
    attempts: Sequence[Attempt],
    ledger: Ledger,
    now: datetime,
) -> Standing:
    """On the way, the student's new first answers join the tallies."""
    withheld, past = exposure.withheld(student, now=now), Past(attempts)
    encounters = log._encounters(past, past.families(exam), withheld, now, study.given_away)
    if "tallied" in study.get_deferred_fields():
        study.tallied = sql._tallied(student.pk, exam.pk)
    ledger.add_first_answers(study, encounters)
    return _work_out(study, student, exam, past, withheld, encounters, ledger, now)


def _work_out(
    study: Study,
    student: User,
    exam: Exam,
    past: Past,
    withheld: Collection[int],
    encounters: Sequence[log.Encounter],
    ledger: Ledger,
    now: datetime,
) -> Standing:
    pool, today, zone = pool_of(exam), timezone.localdate(now), timezone.get_current_timezone()
    mock = mock_format(exam, pool.longest_form)
    length = mock.question_count
    gathered, counted = evidence_in(exam, encounters, now)
    forecast, reach = None, {}
    rust = rust_of([e.at for e in encounters if e.correct is not None], now=now)
    if gathered and pool:
        if sittings := sittings_of(past, now=now):
            seconds = 60 * (mock.minutes + student.extra_minutes)
            reach = reach_chances(sittings, length=length, seconds=seconds)
        forecast = forecast_from(ledger, exam, pool, counted, length, reach, rust)

    last_seen, barred = past.last_seen(), {*withheld, *past.being_asked()}
    used, fresh = {*last_seen, *barred}, longest_fresh_form(pool, last_seen)
    # A diagnostic that ran out of time must still give a chance, and so must a bank used up.
    needed = min(_DIAGNOSTIC, length)
    is_enough = gathered >= (needed / 2 if reach else needed) or gathered + fresh < needed

    live = [e for e in encounters if e.question_id in pool.entries and e.correct is not None]
    points = points_of(pool, [e for e in live if not study.reset_at or e.at > study.reset_at])
    unused = Unused(pool, used, length)
    forms = unused.fresh_mocks
    days = plan_mocks(study, exam, pool, past.attempts, fresh=forms, today=today)
    reserve = Reserve(unused, mocks=mocks_kept(study, days, forms, today=today))
    moments = Counter(e.at for e in encounters[-MAX_FORM_LENGTH:])
    # Without a date there are no last days, and a review matters more than a fresh mock.
    cards = list(_cards(points, last_seen, barred, reserve, must_keep=bool(days)))
    return Standing(
        seen=len(last_seen.keys() & pool.entries.keys()),
        fresh=fresh,
        bank_size=len(pool),
        evidence=gathered,
        evidence_needed=needed,
        outlook=outlook_of(forecast, reach) if forecast and is_enough else None,
        domains=domains_of(pool, forecast, live, exam.pass_mark),
        missed=[pk for point in points for pk in point.missed],
        cards=cards,
        length=length,
        fresh_mocks=forms,
        mock_days=[day.isoformat() for day in days],
        spare=reserve.spare,
        rested=_find_forgotten(pool, encounters, {*barred, *(pk for pk, *_ in cards)}, now),
        done_today=sum(
            count for at, count in moments.items() if at.astimezone(zone).date() == today
        ),
        is_rusty=rust >= _COSTLY_RUST,
    )


def _cards(
    points: Sequence[Point],
    last_seen: Mapping[int, int],
    barred: set[int],
    reserve: Reserve,
    *,
    must_keep: bool,
) -> Iterator[tuple[int, str, int]]:
    """What cannot be asked for now is left out, so that what is due is what a review asks."""
    zone = timezone.get_current_timezone()
    for point in points:
        if not (scheduled := point.schedule(zone)):
            continue
        pk = point.question_to_ask(last_seen, barred)
        if pk and pk not in last_seen and not reserve.take(pk) and must_keep:
            unseen = set(point.question_ids) - last_seen.keys()
            pk = point.question_to_ask(last_seen, barred | unseen)
        if pk:
            yield pk, scheduled[0].isoformat(), scheduled[1]


def _find_forgotten(
    pool: Pool, encounters: Sequence[log.Encounter], busy: set[int], now: datetime
) -> list[int]:
    latest = {e.question_id: e.at for e in encounters if e.question_id in pool.entries}
    old = [
        pk for pk, at in latest.items() if now - at >= evidence.FORGETTING_GAP and pk not in busy
    ]
    return sorted(old, key=latest.__getitem__)[:_MOST_RESTED]
