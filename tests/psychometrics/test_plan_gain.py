"""Students who follow the plan, against themselves practising at random for the same time.

With SIMULATED_STUDENTS=20 and `pytest -s`, this prints the table in docs/scoring.md.
"""

import os
import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from examsim.attempts import lifecycle
from examsim.attempts.models import AttemptItem
from examsim.progress._planner.starting import start_today
from examsim.progress.models import Study
from examsim.progress.overview import overview_of
from examsim.psychometrics.readiness import score_chances
from tests import factories
from tests.psychometrics.simulation import Bank

STUDENTS = int(os.environ.get("SIMULATED_STUDENTS", "2"))
DAYS, FAMILIES, TWINS, DOMAINS, LENGTH, NEEDED = 21, 88, 4, 4, 60, 42
START = datetime(2030, 3, 1, 18, tzinfo=UTC)
# An explanation closes this share of the gap to mastering its family, which is worth these logits.
AFTER_A_MISS, MASTERY = 0.4, 1.5
# The half-life of a lesson in days, which doubles with each further day on which it is met, and
# how much a right answer teaches beside a miss.
MINDS = {
    "Forgets, and learns most from misses": (7, 0.5),
    "Forgets, and learns as much from right answers": (7, 1),
    "Forgets, and learns only from misses": (7, 0),
    "Never forgets, and learns most from misses": (np.inf, 0.5),
}


class Learner:
    """Question `q` is in family `q // TWINS`, and family `f` in domain `f % DOMAINS`."""

    def __init__(self, seed, half_life, from_right):
        self.bank, self.from_right = Bank(FAMILIES * TWINS, seed=seed), from_right
        rng = self.bank.rng
        self.bank.difficulties = np.repeat(rng.normal(0, 0.8, FAMILIES), TWINS)
        self.bank.difficulties += rng.normal(0, 0.6, self.bank.size)
        self.ability = rng.normal(-0.2, 0.5) + np.resize(rng.normal(0, 0.6, DOMAINS), FAMILIES)
        self.learnt, self.half_lives = np.zeros(FAMILIES), np.full(FAMILIES, half_life / 2)
        self.met_today = set()

    def chances(self):
        abilities = np.repeat(self.ability + MASTERY * self.learnt, TWINS)
        return self.bank.curve(abilities - self.bank.difficulties)

    def answer(self, question):
        right, family = self.bank.rng.random() < self.chances()[question], question // TWINS
        step = AFTER_A_MISS * (self.from_right if right else 1)
        self.learnt[family] += step * (1 - self.learnt[family])
        self.met_today.add(family)
        return right

    def sleep(self):
        self.half_lives[list(self.met_today)] *= 2
        self.learnt *= 0.5 ** (1 / self.half_lives)
        self.met_today = set()

    def result(self):
        """The score to expect on a fresh mock, and the chance of passing it."""
        mean = self.chances().mean(keepdims=True)
        return 100 * mean[0], 100 * score_chances(mean, np.zeros(1), LENGTH)[0, NEEDED:].sum()


def follow_the_plan(learner, student, exam, numbers, rng):
    """Gives the number of questions on each day. Each takes as long, in a mock or out of one."""
    Study.objects.create(student=student, exam=exam, exam_date=(START + timedelta(DAYS)).date())
    counts = []
    for day in range(DAYS):
        now = START + timedelta(day)
        overview = overview_of(student, exam, now=now)
        if overview.step.url == exam.get_absolute_url():
            attempt = lifecycle.start_mock(student, exam, now=now, rng=rng)
        else:
            attempt = None if overview.step.is_optional else start_today(student, overview, rng=rng)
        items = list(attempt.items.all()) if attempt else []
        for item in items:
            right = learner.answer(numbers[item.question_id])
            item.response = item.key if right else rng.choice("ABCD".replace(item.key, ""))
            item.seen, item.answered_at = True, now
        if attempt:
            AttemptItem.objects.bulk_update(items, ["response", "seen", "answered_at"])
            lifecycle.mark_reviewed(lifecycle.finish(attempt, now=now), now=now)
        counts.append(len(items))
        learner.sleep()
    return counts


def practise_at_random(learner, counts, rng):
    for count in counts:
        for question in rng.sample(range(learner.bank.size), count):
            learner.answer(question)
        learner.sleep()


@pytest.mark.parametrize("mind", MINDS if STUDENTS > 2 else list(MINDS)[:1])
def test_the_plan_teaches_and_is_no_more_than_a_point_behind_random_practice(db, mind):
    records = [
        twin
        for number in range(FAMILIES)
        for twin in factories.family(f"f{number}", domain=f"D{number % DOMAINS}")
    ]
    domains = {f"D{number}": 25 for number in range(DOMAINS)}
    results = []
    for seed in range(STUDENTS):
        # Each has a bank of their own, so nobody else's answers help the plan.
        exam = factories.make_exam(f"bank{seed}", records=records, length=LENGTH, domains=domains)
        ids = exam.questions.order_by("pk").values_list("pk", flat=True)
        numbers, rng = {pk: number for number, pk in enumerate(ids)}, random.Random(seed)
        random.seed(seed)
        planned, unplanned = (Learner(seed, *MINDS[mind]) for _ in range(2))
        before = planned.result()
        counts = follow_the_plan(planned, factories.make_user(f"s{seed}"), exam, numbers, rng)
        practise_at_random(unplanned, counts, rng)
        results.append([*before, *unplanned.result(), *planned.result(), sum(counts)])

    means = np.mean(results, axis=0)
    leads = np.array(results)[:, 4] - np.array(results)[:, 2]
    margin = 2 * leads.std(ddof=1) / np.sqrt(STUDENTS)
    pairs = " | ".join(f"{score:.1f}% / {chance:.0f}%" for score, chance in means[:6].reshape(3, 2))
    print(f"\n| {mind} | {pairs} | {leads.mean():+.1f} ± {margin:.1f} | {means[6]:.0f} questions")
    assert means[4] > means[0] + 5
    assert leads.mean() > -1
