"""An instructor sits their own paper, in the real room."""

import random
from datetime import datetime, timedelta

from django.db import transaction

from examsim._papers.freezing import stocks_of, unlink_deleted
from examsim.accounts.models import User
from examsim.attempts import lifecycle
from examsim.attempts.models import Attempt, Mode
from examsim.classes import _papers, regrading
from examsim.classes._composition import composing
from examsim.classes.models import Assignment, Trial
from questions._forms.guards import locking


def start_trial(user: User, assignment: Assignment, *, now: datetime) -> Attempt:
    """In place of their last on this exam. It never fixes the paper."""
    rng, (pool, blocks) = random.Random(), _papers.plan_of(assignment)
    stocks = stocks_of(blocks, pool)
    entries = composing.deal(blocks, stocks, pool, last_seen={}, without=(), rng=rng)
    if not entries:
        raise lifecycle.CannotStart("Add some questions first.")
    attempt = Attempt(
        student=user,
        exam=assignment.exam,
        mode=Mode.TRIAL,
        pass_mark=assignment.pass_mark,
        partial_credit=bool(assignment.partial_credit),
        deadline=now + timedelta(minutes=assignment.minutes),
    )
    with transaction.atomic():
        # The second half of a double click waits here.
        locking(User).get(pk=user.pk)
        user.attempts.filter(exam=assignment.exam, mode=Mode.TRIAL).delete()
        attempt = lifecycle.begin(attempt, pool, unlink_deleted(entries), now=now, rng=rng)
        Trial.objects.create(attempt=attempt, assignment=assignment)
        if log := list(regrading.log_of(assignment)):
            regrading.apply_to_new_attempt(attempt, log)
    return attempt
