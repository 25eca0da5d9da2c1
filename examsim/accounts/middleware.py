from collections.abc import Callable
from functools import cache
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote
from zoneinfo import available_timezones

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import is_valid_path
from django.utils import timezone
from django_htmx.middleware import HtmxDetails

from examsim.accounts._closing import is_shut_out
from examsim.accounts.models import User
from questions._forms.posted import PAGE_ID

View = Callable[[HttpRequest], HttpResponseBase]


class SignedInRequest(HttpRequest):
    """What every view receives, unless it is marked `login_not_required`."""

    user: User
    htmx: HtmxDetails


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: Any, view_func: Any) -> Any:
        if request.htmx:
            # htmx would follow a redirect, and swap the sign-in page into a panel.
            sign_in = redirect_to_login(request.htmx.current_url_abs_path or "/")
            headers = {"X-Sign-In": sign_in.url}
            if is_shut_out(request):
                headers["X-Account-Gone"] = "1"
            return HttpResponse(status=HTTPStatus.UNAUTHORIZED, headers=headers)
        if request.method != "POST":
            return super().handle_no_permission(request, view_func)
        # A beacon shows no page, and its message would turn up on a later one.
        if PAGE_ID in request.POST and not is_shut_out(request):
            messages.warning(request, "You had been signed out. Sign in, and then try that again.")
        return redirect_to_login(_page_that_sent(request))


def _page_that_sent(request: HttpRequest) -> str:
    """The address that a form posts to may be no page at all, as with "Start mock exam"."""
    sender, site = request.headers.get("Referer", ""), request.build_absolute_uri("/")
    if sender.startswith(site):
        return f"/{sender.removeprefix(site)}"
    above = (f"{parent}/" for parent in PurePosixPath(request.path).parents)
    return next(filter(is_valid_path, above), "/")


@cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones())


def personalise(get_response: View) -> View:
    """Use the viewer's time zone, and keep their pages out of every cache."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        # Without a session cookie this reads no database, so health checks stay independent.
        chosen = request.user.time_zone if request.user.is_authenticated else ""
        zone = chosen or unquote(request.COOKIES.get("time_zone", ""))
        with timezone.override(zone if zone and zone in time_zones() else None):
            response = get_response(request)
        # Back must never show an ended exam, or a review after signing out.
        if not response.has_header("Cache-Control"):
            response["Cache-Control"] = "private, no-store"
        return response

    return middleware
