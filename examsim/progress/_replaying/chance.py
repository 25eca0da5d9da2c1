"""From a student's answers to their chance of passing, and their strength in each domain."""

import random
import uuid
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache

from examsim.progress import log
from examsim.progress._figures import DomainStanding, Outlook
from examsim.progress._ledger import NOTHING, Ledger
from examsim.progress._replaying.worth import worths
from examsim.psychometrics import evidence, readiness
from questions._bank.pool import Entry, Pool, pool_of
from questions._content import kinds
from questions.models import Exam

# Enough questions to stand for a bank of any size.
BANK_SAMPLE = 150
# An answer that has faded below this weight changes nothing, and is not worth looking up.
FADED = 0.02
# Fewer answers than this say nothing about a domain.
MIN_DOMAIN_ANSWERS = 3


def evidence_in(
    exam: Exam, encounters: Sequence[log.Encounter], now: datetime
) -> tuple[int, list[tuple[log.Encounter, float, float]]]:
    """How many first answers the log is worth, and each answer with its credit and its weight."""
    valued = list(zip(encounters, worths(exam, encounters), strict=True))
    exposures = [
        evidence.Exposure(e.question_id, e.at, None if e.given_away else e.correct, worth.novelty)
        for e, worth in valued
    ]
    count, weights = evidence._count_and_weights(exposures, now)
    weighed = zip(valued, weights, strict=True)
    counted = [(e, worth.credit, weight) for (e, worth), weight in weighed if weight >= FADED]
    return int(round(count, 6)), counted


def forecast_from(
    ledger: Ledger,
    exam: Exam,
    pool: Pool,
    counted: Sequence[tuple[log.Encounter, float, float]],
    length: int,
    reach: Mapping[int, float],
    rust: float,
) -> readiness.Forecast:
    """`counted` holds each answer with its credit and its weight."""
    sample = _sample_of(exam, exam.bank_version, exam.kept_tags)
    counts = ledger.counts_for(
        [*(e.revision_id for e, *_ in counted), *(pool.entries[pk].revision_id for pk in sample)]
    )
    answers = []
    for encounter, credit, weight in counted:
        entry = pool.entries.get(encounter.question_id)
        # A tally made under a wrong key says nothing about how hard the question is.
        known = NOTHING if encounter.rekeyed else counts[encounter.revision_id]
        domain = entry.domain_id if entry else None
        answers.append(readiness.Answer(known, domain, bool(encounter.correct), weight, credit))
    bank = [
        readiness.BankQuestion(
            counts[pool.entries[pk].revision_id], pool.entries[pk].domain_id, share
        )
        for pk, share in sample.items()
    ]
    return readiness.forecast(
        answers, bank, length=length, pass_mark=exam.pass_mark, reach=reach, rust=rust
    )


@lru_cache(maxsize=128)
def _sample_of(exam: Exam, bank_version: uuid.UUID, kept_tags: str) -> Mapping[int, float]:
    """Question ids that stand for the bank, each with its share of a form's points."""
    pool, rng = pool_of(exam), random.Random(0)
    sample: dict[int, float] = {}
    for domain, share in pool.shares().items():
        ids = pool.by_domain[domain]
        if len(pool) > BANK_SAMPLE:
            ids = rng.sample(ids, max(1, min(len(ids), int(share * BANK_SAMPLE))))
        sample |= dict.fromkeys(ids, share / len(ids))
    weights = {pk: _weight_in_a_mock(pool.entries[pk]) for pk in sample}
    total = sum(sample[pk] * weight for pk, weight in weights.items())
    if len(set(weights.values())) == 1 or not total:
        return sample
    return {pk: sample[pk] * weight / total for pk, weight in weights.items() if weight}


def _weight_in_a_mock(entry: Entry) -> int:
    return 0 if kinds.named(entry.kind).is_marked_by_hand else entry.weight


def outlook_of(forecast: readiness.Forecast, reach: Mapping[int, float]) -> Outlook:
    # Neither a pass nor a fail is ever certain.
    chance, untimed = (
        min(99, max(1, round(100 * each)))
        for each in (forecast.pass_chance, forecast.untimed_chance)
    )
    reached = round(sum(count * share for count, share in reach.items())) if reach else None
    return Outlook(chance, forecast.low, forecast.expected, forecast.high, untimed, reached)


def domains_of(
    pool: Pool,
    forecast: readiness.Forecast | None,
    answered: Sequence[log.Encounter],
    pass_mark: int,
) -> list[DomainStanding]:
    first = {encounter.question_id: encounter.correct for encounter in reversed(answered)}
    marks = Counter((pool.entries[pk].domain_id, correct) for pk, correct in first.items())
    domains, shares = [], pool.shares()
    for pk in filter(None, pool.by_domain):
        strength = forecast.domains.get(pk) if forecast else None
        right, answers = marks[pk, True], marks[pk, True] + marks[pk, False]
        percent = strength.expected if strength and answers >= MIN_DOMAIN_ANSWERS else None
        shortfall = 0 if percent is None else shares[pk] * max(0, pass_mark - percent)
        domains.append(DomainStanding(pk, pool.domain_name(pk), right, answers, percent, shortfall))
    return sorted(domains, key=lambda domain: (domain.percent is None, domain.percent))
