"""How a cookie that only the server reads is set."""

from datetime import timedelta
from typing import Any

from django.conf import settings


def private_for(*, days: int) -> dict[str, Any]:
    """Options for `set_cookie`."""
    return {
        "max_age": timedelta(days=days),
        "secure": settings.SESSION_COOKIE_SECURE,
        "httponly": True,
        "samesite": "Lax",
    }
