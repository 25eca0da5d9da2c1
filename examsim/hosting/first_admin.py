"""There is no default password. Until an administrator exists, a one-time link makes one."""

import secrets

from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from examsim.accounts.models import User
from examsim.hosting.models import SiteSecret

_NAME = "setup-token"


def _lacks_administrator() -> bool:
    return not User.objects.filter(is_superuser=True, is_active=True).exists()


def setup_path() -> str | None:
    if not _lacks_administrator():
        SiteSecret.objects.filter(name=_NAME).delete()
        return None
    token, _ = SiteSecret.objects.get_or_create(
        name=_NAME, defaults={"value": secrets.token_urlsafe(24)}
    )
    return reverse("setup", args=[token.value])


def is_valid(token: str) -> bool:
    stored = SiteSecret.objects.filter(name=_NAME).first()
    return (
        stored is not None and constant_time_compare(stored.value, token) and _lacks_administrator()
    )


@transaction.atomic
def create(user: User, token: str) -> bool:
    """False if someone else has just used the link."""
    used, _ = SiteSecret.objects.filter(name=_NAME, value=token).delete()
    if used:
        user.is_staff = user.is_superuser = True
        user.save()
    return bool(used)
