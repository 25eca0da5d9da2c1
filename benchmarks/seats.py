"""Students signed in and at work, where getting there is not what is measured.

Call through `Database.run`.
"""

import copy
from collections.abc import Sequence
from datetime import timedelta
from uuid import uuid4

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import get_random_string

from benchmarks.growing import _copy, _execute
from examsim.accounts.models import User
from examsim.accounts.sessions import SessionStore
from examsim.attempts.models import Attempt, AttemptItem


def sign_in(usernames: Sequence[str]) -> list[dict[str, str]]:
    """Returns each one's cookies."""
    expires, store = timezone.now() + timedelta(days=1), SessionStore()
    sessions = [
        Session(
            session_key=get_random_string(32),
            expire_date=expires,
            session_data=store.encode(
                {
                    auth.SESSION_KEY: str(user.pk),
                    auth.BACKEND_SESSION_KEY: settings.AUTHENTICATION_BACKENDS[0],
                    auth.HASH_SESSION_KEY: user.get_session_auth_hash(),
                }
            ),
        )
        for user in _users(usernames)
    ]
    Session.objects.bulk_create(sessions, batch_size=1000)
    return [{settings.SESSION_COOKIE_NAME: session.session_key} for session in sessions]


@transaction.atomic
def copy_attempt(attempt_id: str, usernames: Sequence[str]) -> list[str]:
    """Give each of them the same attempt, with its answers so far. On Postgres only."""
    original = Attempt.objects.get(pk=attempt_id)
    copies = [copy.copy(original) for _ in usernames]
    for attempt, student in zip(copies, _users(usernames), strict=True):
        attempt.pk, attempt.student = uuid4(), student
    Attempt.objects.bulk_create(copies, batch_size=500)
    # Checking the references of copies would take longer than making them.
    _execute("SET LOCAL session_replication_role = replica")
    join = "unnest(%s) copy ON t.attempt_id = %s ORDER BY copy, position"
    _copy(AttemptItem, join, [each.pk for each in copies], original.pk, attempt_id="copy")
    return [str(attempt.pk) for attempt in copies]


def _users(usernames: Sequence[str]) -> list[User]:
    found = User.objects.in_bulk(usernames, field_name="username")
    return [found[username] for username in usernames]
