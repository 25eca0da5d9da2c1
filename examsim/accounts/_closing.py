"""Deleting one's own account. A class keeps its results, under an account that nobody can use."""

import secrets
from datetime import datetime

from django.contrib.auth import SESSION_KEY
from django.db import transaction
from django.dispatch import Signal
from django.http import HttpRequest

from examsim.accounts.models import User
from questions._bank.turns import in_turns

# Sent with `user` and `now` inside the transaction, so that the apps above can keep what is theirs.
account_closing = Signal()
# No username that a form accepts has a space in it.
CLOSED_PREFIX = "deleted account "
_ATTEMPTS_IN_A_BATCH = 50


def is_closed(user: User) -> bool:
    return user.username.startswith(CLOSED_PREFIX)


def is_shut_out(request: HttpRequest) -> bool:
    """Whether this browser was signed in to an account that is now deleted or inactive."""
    pk = None if request.user.is_authenticated else request.session.get(SESSION_KEY)
    return pk is not None and not User.objects.filter(pk=pk, is_active=True).exists()


def close_account(user: User, *, now: datetime) -> None:
    with transaction.atomic():
        account_closing.send(User, user=user, now=now)
        _shut(user).save()
    erase_closed_accounts()


def stand_in_for(user: User) -> User:
    """It has the name, and nothing else of theirs."""
    stand_in = _shut(User(first_name=user.first_name or user.username, last_name=user.last_name))
    stand_in.save()
    return stand_in


def _shut(user: User) -> User:
    user.username, user.email, user.is_active = CLOSED_PREFIX + secrets.token_hex(6), "", False
    user.set_unusable_password()
    return user


def erase_closed_accounts() -> None:
    """Those that no class has a record of. A long history goes in batches."""
    for user in User.objects.filter(username__startswith=CLOSED_PREFIX, memberships__isnull=True):
        for batch in in_turns(
            list(user.attempts.values_list("pk", flat=True)), _ATTEMPTS_IN_A_BATCH
        ):
            user.attempts.filter(pk__in=batch).delete()
        user.delete()
