"""The Rasch model: a student of ability a answers a question of difficulty d with log-odds a - d.

It is fitted by EM. The E step reduces students to `Counts`, which add up, so a site can store
them, take in each student once, and run only the cheap M step when it needs difficulties.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

ABILITIES: Floats = np.linspace(-6.0, 6.0, 121)

# What is assumed before any answers, in logits: a typical student scores about 62%.
TYPICAL_LEAD = 0.6
TYPICAL_LEAD_VARIANCE = 0.5
TYPICAL_ABILITY_VARIANCE = 0.7
TYPICAL_DIFFICULTY_VARIANCE = 1.0
# How much data those two spreads are worth.
PRIOR_STUDENTS = 4
PRIOR_QUESTIONS = 6

_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(7)
_NODE_WEIGHTS /= _NODE_WEIGHTS.sum()
_TOLERANCE = 1e-3


# Not frozen, for speed: each forecast makes hundreds.
@dataclass(slots=True, unsafe_hash=True)
class Counts:
    """All that the model keeps of one question: its takers' results and abilities, summed."""

    students: int = 0
    right: int = 0
    ability_sum: float = 0.0
    ability_squares: float = 0.0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.students + other.students,
            self.right + other.right,
            self.ability_sum + other.ability_sum,
            self.ability_squares + other.ability_squares,
        )

    def to_json(self) -> list[float]:
        if not self.students:
            return []
        sums = round(self.ability_sum, 4), round(self.ability_squares, 4)
        return [self.students, self.right, *sums]

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        return cls(*stored) if stored else cls()


@dataclass(frozen=True, slots=True)
class Difficulties:
    """A normal belief about each question's difficulty, and about a new student's ability."""

    means: Floats
    variances: Floats
    ability_mean: float
    ability_variance: float

    def log_prior(self) -> Floats:
        """Over `ABILITIES`, for a student who has answered nothing."""
        return -0.5 * (ABILITIES - self.ability_mean) ** 2 / self.ability_variance

    def curves(self) -> Floats:
        """The chance of a right answer, by question and ability. Doubt flattens a curve."""
        slopes = 1 / np.sqrt(1 + np.pi / 8 * self.variances)
        return logistic(slopes[:, None] * (ABILITIES - self.means[:, None]))


def logistic(logits: Floats) -> Floats:
    # The clip keeps every chance strictly between 0 and 1, so its logarithms are finite.
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def normalise(logs: Floats) -> Floats:
    """Chances that sum to 1 along the last axis, from their logarithms up to a constant."""
    chances: Floats = np.exp(logs - logs.max(axis=-1, keepdims=True))
    chances /= chances.sum(axis=-1, keepdims=True)
    return chances


def log_likelihood(curves: Floats, right: Floats, wrong: Floats) -> Floats:
    """By ability. `right` and `wrong` weigh each question, and may have a row for each student."""
    return right @ np.log(curves) + wrong @ np.log1p(-curves)


def posterior(model: Difficulties, right: Floats, wrong: Floats) -> Floats:
    """The chance of each of `ABILITIES`, given the answers."""
    return normalise(model.log_prior() + log_likelihood(model.curves(), right, wrong))


def difficulties(counts: Sequence[Counts], *, typical: int | None = None) -> Difficulties:
    """The M step: each difficulty, shrunk towards the mean of them all.

    With `typical`, only that many leading questions are taken to be a fair sample of the bank.
    """
    table = [(c.students, c.right, c.ability_sum, c.ability_squares) for c in counts]
    return _maximise(np.array(table, dtype=float).reshape(-1, 4), slice(typical))


def contribution(
    counts: Sequence[Counts], correct: Sequence[bool], new: Sequence[bool]
) -> list[Counts]:
    """The E step for one student's first exposures: what to add to each question marked new."""
    right = np.array([correct], dtype=float)
    table = _expect(difficulties(counts), right, 1 - right)
    return [
        Counts(1, int(row[1]), row[2], row[3])
        for row, is_new in zip(table.tolist(), new, strict=True)
        if is_new
    ]


def fit(right: Floats, wrong: Floats) -> Difficulties:
    """Both steps in turn until they agree, on tables of 0 and 1 with a row for each student."""
    model = difficulties([Counts()] * right.shape[1])
    for _ in range(100):
        before, model = model, _maximise(_expect(model, right, wrong), slice(None))
        # Only differences between ability and difficulty mean anything.
        moves = (model.means - model.ability_mean) - (before.means - before.ability_mean)
        spread_move = abs(model.ability_variance - before.ability_variance)
        if np.abs(moves).max(initial=spread_move) < _TOLERANCE:
            break
    return model


def _expect(model: Difficulties, right: Floats, wrong: Floats) -> Floats:
    """A row for each question, with the fields of `Counts`."""
    seen = right + wrong
    moments = posterior(model, right, wrong) @ np.column_stack([ABILITIES, ABILITIES**2])
    return np.column_stack([seen.sum(axis=0), right.sum(axis=0), seen.T @ moments])


def _maximise(table: Floats, sample: slice) -> Difficulties:
    students, right, sums, squares = table.T
    takers_mean = sums / np.maximum(students, 1)
    takers_variance = np.maximum(squares / np.maximum(students, 1) - takers_mean**2, 0)
    # A question's first answer or two say nothing of how far difficulties spread.
    telling = students[sample] > 2

    centre, spread = 0.0, TYPICAL_DIFFICULTY_VARIANCE
    means = takers_mean - np.log((right + 1) / (students - right + 1))
    variances = 1 / (1 / spread + students / 5)
    for _ in range(50):
        # Newton's method, on chances averaged over the takers and the doubt in the difficulty.
        widths = np.sqrt(takers_variance + variances)
        chances = logistic((takers_mean - means)[:, None] + widths[:, None] * _NODES)
        information = students * ((chances * (1 - chances)) @ _NODE_WEIGHTS)
        pull = information * means + students * (chances @ _NODE_WEIGHTS) - right
        variances = 1 / (information + 1 / spread)
        shrinkage = variances / spread
        # The 1 anchors the scale: with no data, the mean difficulty is 0.
        centre = (shrinkage * pull)[sample].sum() / (1 + (shrinkage * information)[sample].sum())
        steps = np.clip(variances * pull + shrinkage * centre - means, -1, 1)
        means = means + steps
        if np.abs(steps).max(initial=0) < _TOLERANCE:
            break
        spread = (
            PRIOR_QUESTIONS * TYPICAL_DIFFICULTY_VARIANCE
            + ((means[sample] - centre) ** 2) @ telling
        ) / (PRIOR_QUESTIONS + (1 - shrinkage[sample]) @ telling)
    return Difficulties(means, variances, *_new_student(table[sample], centre))


def _new_student(table: Floats, mean_difficulty: float) -> tuple[float, float]:
    """The mean and variance of ability: the cohort's, as far as there is one."""
    answers, _, sums, squares = table.sum(axis=0)
    # At least this many students have answered, besides the one who is asking.
    others = max(table[:, 0].max(initial=0) - 1, 0)
    cohort_mean = sums / max(answers, 1)
    cohort_variance = max(squares / max(answers, 1) - cohort_mean**2, 0)
    variance = (PRIOR_STUDENTS * TYPICAL_ABILITY_VARIANCE + others * cohort_variance) / (
        PRIOR_STUDENTS + others
    )
    doubt = 1 / (1 / TYPICAL_LEAD_VARIANCE + others / variance)
    assumed = mean_difficulty + TYPICAL_LEAD
    mean = doubt * (assumed / TYPICAL_LEAD_VARIANCE + others * cohort_mean / variance)
    return float(mean), float(variance + doubt)
