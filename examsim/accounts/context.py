from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.http import HttpRequest

SCHEMES = {"auto": "Match device", "light": "Light", "dark": "Dark", "contrast": "High contrast"}
TEXT_SIZES = {"normal": "Normal", "large": "Large", "largest": "Largest"}


def site(request: HttpRequest) -> dict[str, Any]:
    """Display choices come from cookies, so that a page is right from its first paint."""
    scheme, text_size = request.COOKIES.get("scheme"), request.COOKIES.get("text_size")
    return {
        "schemes": tuple(SCHEMES.items()),
        "scheme": scheme if scheme in SCHEMES else "auto",
        "text_sizes": tuple(TEXT_SIZES.items()),
        "text_size": text_size if text_size in TEXT_SIZES else "normal",
        "return_query": lambda: _return_query(request),
        "signup_open": settings.SIGNUP == "open" and settings.PASSWORD_SIGNIN == "everyone",
        "sso_on": bool(settings.OIDC_ISSUER),
        "passwords_off": settings.PASSWORD_SIGNIN != "everyone",
    }


def _return_query(request: HttpRequest) -> str:
    """For the header's links to sign in and up, so that they lead back to this place."""
    on_the_way_in = request.path.startswith(("/accounts/", "/setup/"))
    place = request.GET.get("next", "/") if on_the_way_in else request.get_full_path()
    return "" if place == "/" else f"?next={quote(place)}"
