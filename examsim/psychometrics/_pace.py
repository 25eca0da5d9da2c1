"""How much of a form a student gets through before its time runs out.

Their reach is the time that a mock allows for a question, over the time that they take. Only a
sitting that ran out of time shows it. Any other gives a lower bound, as spare time gets used.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from examsim.psychometrics.rasch import Floats, logistic, normalise

# Reach is handled in logarithms. Before any sitting, one student in eight is taken to be too slow.
_REACHES: Floats = np.linspace(-2.0, 2.0, 201)
TYPICAL_REACH = 0.35
REACH_SPREAD = 0.3
# How far reach strays from one sitting to the next, and from one question to the next.
SITTING_SPREAD = 0.06
QUESTION_SPREAD = 0.5
# The share of sittings that say nothing of pace, such as one that a fire alarm cut short.
ODD_SITTINGS = 0.02
# A sitting's weight halves for each mock's worth of timed questions after it.
_FADING = 0.5
_QUANTILES = (np.arange(40) + 0.5) / 40


@dataclass(frozen=True, slots=True)
class Sitting:
    reached: int
    seconds: float
    # Time ended it with questions still unseen.
    ran_out: bool


def reach_chances(sittings: Sequence[Sitting], *, length: int, seconds: float) -> dict[int, float]:
    """The chance of reaching each number of a form's questions. `sittings` are oldest first."""
    logs, weight = -0.5 * ((_REACHES - TYPICAL_REACH) / REACH_SPREAD) ** 2, 1.0
    for sitting in reversed(sittings):
        shown = np.log(seconds / length * sitting.reached / max(sitting.seconds, 1))
        gaps = (_REACHES - shown) / _spread(sitting.reached)
        fit = np.exp(-0.5 * gaps**2) if sitting.ran_out else _normal_below(gaps)
        logs = logs + weight * np.log(fit + ODD_SITTINGS * _spread(sitting.reached))
        weight *= _FADING ** (sitting.reached / length)
    below = _straying(length) @ normalise(logs)
    reaches = np.exp(np.interp(_QUANTILES, below, _REACHES))
    counts, times = np.unique(np.clip(np.round(length * reaches), 1, length), return_counts=True)
    return dict(zip(counts.astype(int).tolist(), (times / times.sum()).tolist(), strict=True))


@lru_cache(maxsize=16)
def _straying(length: int) -> Floats:
    """The chance that a sitting's reach is below each (rows), given the usual one (columns)."""
    return _normal_below((_REACHES[:, None] - _REACHES) / _spread(length))


def _spread(questions: int) -> float:
    return math.sqrt(SITTING_SPREAD**2 + QUESTION_SPREAD**2 / questions)


def _normal_below(deviations: Floats) -> Floats:
    # Within 0.01 of the normal distribution function, which NumPy lacks.
    return logistic(1.702 * deviations)
