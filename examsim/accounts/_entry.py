"""What signing up with a password and with a school account share: who may, and where they land."""

from django.apps import apps
from django.conf import settings
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme

# The session's key for the code of the last join link that was opened.
INVITED = "invited"


def admits_new_account(request: HttpRequest) -> bool:
    if settings.SIGNUP != "class-link":
        return settings.SIGNUP == "open"
    # Looked up by name, since classes depend on accounts. A replaced link stops working here too.
    classes = apps.get_model("classes", "Classroom").objects
    return bool(classes.filter(join_code=request.session.get(INVITED, "")).exists())


def destination_of(request: HttpRequest) -> str:
    """The page that was asked for, if it is on this site."""
    wanted = request.GET.get("next", "")
    is_safe = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_safe else "/"
