"""The chance of passing a fresh mock: a posterior over ability, then the tail of the score."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from examsim.psychometrics import rasch
from examsim.psychometrics.rasch import ABILITIES, Counts, Floats

# How far ability in one domain strays from overall ability, in logits.
DOMAIN_SPREAD = 0.4
# Students practise what they have studied. So in a domain that they have passed over, this much
# of the forecast is that of a student about whom nothing is known.
UNKNOWN_WHEN_NEGLECTED = 2 / 3
# A domain is not neglected once it has this many answers, or half its share of them.
ENOUGH_IN_A_DOMAIN = 8
# Some forget nothing, and some twice the usual.
RUST_SPREAD = 0.6

# The chance of each ability in a domain (columns), given the overall ability (rows).
_STRAYING = rasch.normalise(-0.5 * ((ABILITIES - ABILITIES[:, None]) / DOMAIN_SPREAD) ** 2)


# Not frozen, for speed: each forecast makes hundreds.
@dataclass(slots=True, unsafe_hash=True)
class Answer:
    counts: Counts
    domain: int | None
    correct: bool
    weight: float
    # In place of 1 for right and 0 for wrong, where guessing was easier than usual.
    credit: float | None = None


@dataclass(slots=True, unsafe_hash=True)
class BankQuestion:
    counts: Counts
    domain: int | None
    # Its weight in a fresh form. Shares need not sum to 1.
    share: float


@dataclass(frozen=True, slots=True)
class DomainStrength:
    expected: int
    # Those that carry any weight.
    answers: int


@dataclass(frozen=True, slots=True)
class Forecast:
    """`pass_chance` is from 0 to 1. Scores are in percent, and 80% fall from `low` to `high`."""

    pass_chance: float
    low: int
    expected: int
    high: int
    # Of the questions that are reached.
    domains: dict[int | None, DomainStrength]
    # The chance, were there time for every question.
    untimed_chance: float = 0.0


def forecast(
    answers: Sequence[Answer],
    bank: Sequence[BankQuestion],
    *,
    length: int,
    pass_mark: int,
    reach: Mapping[int, float] | None = None,
    rust: float = 0,
) -> Forecast:
    """`reach` is the chance of getting through each number of questions in time, and `rust` the
    log-odds that are likely to have been forgotten since the answers.
    """
    answers = [answer for answer in answers if answer.weight > 0]
    bank = [q for q in bank if q.share > 0] or [BankQuestion(Counts(), None, 1.0)]
    questions: list[Answer | BankQuestion] = [*bank, *answers]
    model = rasch.difficulties([q.counts for q in questions], typical=len(bank))
    bank_curves, answer_curves = np.split(model.curves(), [len(bank)])

    # From here on, tables have a row for each domain.
    domains: dict[int | None, int] = {}
    rows = [domains.setdefault(q.domain, len(domains)) for q in questions]
    member = np.arange(len(domains))[:, None] == np.array(rows)
    drawn = member[:, : len(bank)] * np.array([q.share for q in bank])
    evidence = member[:, len(bank) :] * np.array([a.weight for a in answers])
    right = evidence * np.array([a.correct if a.credit is None else a.credit for a in answers])
    shares = drawn.sum(axis=1) / drawn.sum()
    # A domain that has left the bank is judged on the bank as a whole.
    drawn[shares == 0] = drawn.sum(axis=0)
    curves = drawn @ bank_curves / drawn.sum(axis=1, keepdims=True)

    logs = rasch.log_likelihood(answer_curves, right, evidence - right)
    logs, means, variances = _given_overall_ability(logs, curves)
    ability = rasch.normalise(model.log_prior() + logs.sum(axis=0))

    prior = rasch.normalise(model.log_prior())
    unknown = UNKNOWN_WHEN_NEGLECTED * _neglect(evidence.sum(axis=1), shares)
    means = (1 - unknown[:, None]) * means + (unknown * (curves @ prior))[:, None]
    # One unknown ability serves every neglected domain, so their doubts do not cancel out.
    stranger = (shares * unknown) @ curves
    variance = prior @ (stranger - prior @ stranger) ** 2
    variance += (shares * (1 - unknown)) ** 2 @ variances

    if rust:
        means = rasch.logistic(np.log(means / (1 - means)) - rust)
        overall = shares @ means
        variance += (RUST_SPREAD * rust * overall * (1 - overall)) ** 2

    reach = reach or {length: 1.0}
    # A question that is never reached scores nothing.
    given = {count: np.zeros(length + 1) for count in {length, *reach}}
    for count, chances in given.items():
        chances[: count + 1] = ability @ score_chances(shares @ means, variance, count)
    scores = np.sum([chance * given[count] for count, chance in reach.items()], axis=0)
    low, high = 100 * np.searchsorted(scores.cumsum(), [0.1, 0.9]) / length
    expected = round(100 * float(scores @ np.arange(length + 1)) / length)
    answered = Counter(answer.domain for answer in answers)
    return Forecast(
        pass_chance=float(_tail(scores, pass_mark)),
        low=min(round(low), expected),
        expected=expected,
        high=max(round(high), expected),
        domains={
            domain: DomainStrength(round(100 * strength), answered[domain])
            for domain, strength in zip(domains, (means @ ability).tolist(), strict=True)
        },
        untimed_chance=float(_tail(given[length], pass_mark)),
    )


def pass_chances(right: Floats, wrong: Floats, *, length: int, pass_mark: float) -> Floats:
    """For a whole cohort at once, on a fresh form drawn from the questions that it answered."""
    model = rasch.fit(right, wrong)
    curve = model.curves().mean(axis=0)
    scores = score_chances(curve, np.zeros_like(curve), length)
    return _tail(rasch.posterior(model, right, wrong) @ scores, pass_mark)


def score_chances(mean: Floats, variance: Floats, length: int) -> Floats:
    """The chance of each number right (columns), for each belief about the chance of one.

    It is the beta-binomial distribution, which is the binomial where the variance is 0.
    """
    if length < 1:
        raise ValueError(f"A form has at least one question, not {length}.")
    excess = (variance / (mean * (1 - mean) - variance))[:, None]
    right, left = np.arange(length), np.arange(length)[::-1]
    odds = (mean[:, None] + right * excess) / (1 - mean[:, None] + left * excess)
    logs = np.log(odds * (left + 1) / (right + 1)).cumsum(axis=1)
    return rasch.normalise(np.column_stack([np.zeros(len(logs)), logs]))


def _tail(scores: Floats, pass_mark: float) -> Floats:
    length = scores.shape[-1] - 1
    passing = 100 * np.arange(length + 1) >= round(pass_mark * length, 6)
    chances: Floats = np.minimum(scores @ passing, 1)
    return chances


def _given_overall_ability(logs: Floats, curves: Floats) -> tuple[Floats, Floats, Floats]:
    """Each domain's log-likelihood, and the mean and variance of its share right."""
    if len(logs) == 1:
        return logs, curves, np.zeros_like(curves)
    likelihood = rasch.normalise(logs)
    total = likelihood @ _STRAYING.T
    means = (likelihood * curves) @ _STRAYING.T / total
    squares = (likelihood * curves**2) @ _STRAYING.T / total
    return np.log(total), means, np.maximum(squares - means**2, 0)


def _neglect(evidence: Floats, shares: Floats) -> Floats:
    """From 0 to 1: how far each domain falls short of its part of the student's work."""
    enough = np.minimum(shares * evidence.sum() / 2, ENOUGH_IN_A_DOMAIN)
    shortfall: Floats = np.maximum(enough - evidence, 0) / np.maximum(enough, 1e-9)
    return shortfall
