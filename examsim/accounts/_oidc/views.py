import logging
from collections.abc import Callable
from datetime import datetime
from enum import StrEnum
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET

from examsim._links import origin_of
from examsim.accounts import _cookies, _entry
from examsim.accounts._oidc import failures, identities, issuers, people, proof
from examsim.accounts.middleware import SignedInRequest

logger = logging.getLogger(__name__)

# Signing out here leaves the school's own session open, for whoever sits down next.
_SIGNED_OUT = "signed_out"
_TO_LINK = "sso_to_link"
_CLOCKS_DIFFER = 120


class Purpose(StrEnum):
    SIGN_IN = ""
    LINK = "link"
    CONFIRM = "confirm"


_PAGES = {Purpose.LINK: "profile", Purpose.CONFIRM: "delete_account"}


def _if_set_up(view: Callable[[Any], HttpResponse]) -> Callable[[Any], HttpResponse]:
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponse:
        if not settings.OIDC_ISSUER:
            raise Http404
        return view(request)

    return guarded


@login_not_required
@_if_set_up
@require_GET
def start(request: HttpRequest) -> HttpResponse:
    """Reached by a link, since the CSP lets no form lead to another site."""
    from examsim.accounts._oidc import provider

    purpose = request.GET.get("to", "")
    purpose = purpose if purpose in _PAGES else Purpose.SIGN_IN
    if purpose and not request.user.is_authenticated:
        return redirect(_PAGES[Purpose(purpose)])
    errand = {
        "to": purpose,
        "next": _entry.destination_of(request),
        "user": request.user.pk,
        "at": timezone.now().timestamp(),
    }
    origin = origin_of(request)
    afresh = (
        request.user.is_authenticated or _SIGNED_OUT in request.COOKIES or "afresh" in request.GET
    )
    try:
        url = provider.begin(
            request, origin + reverse("sso_callback"), afresh=afresh, errand=errand
        )
    except failures.Failure as failure:
        return _explain(request, failure, errand)
    return redirect(url)


@login_not_required
@_if_set_up
@require_GET
def callback(request: Any) -> HttpResponse:
    from examsim.accounts._oidc import provider

    errand: dict[str, Any] = {}
    try:
        begun = provider.take_begun(request)
        errand = begun["errand"]
        if errand["to"] and errand["user"] != request.user.pk:
            raise failures.Stale
        claims = provider.fetch_claims(request, begun)
        person, now = people.admit(claims), timezone.now()
        if errand["to"] == Purpose.LINK:
            return _offer_link(request, person, now)
        if errand["to"] == Purpose.CONFIRM:
            _check_asked_since(errand["at"], claims)
            return _confirm(request, person, now)
        return _sign_in(request, person, errand["next"])
    except failures.Failure as failure:
        return _explain(request, failure, errand)


def _sign_in(request: HttpRequest, person: people.Person, destination: str) -> HttpResponse:
    # Anyone at all can have a Google account, so it vouches for nothing by itself.
    is_vouched_for = settings.OIDC_ISSUER != issuers.GOOGLE or bool(settings.OIDC_DOMAINS)
    may_make = is_vouched_for or _entry.admits_new_account(request)
    auth.login(request, identities.find_or_make_account(person, may_make=may_make))
    response = redirect(destination)
    response.delete_cookie(_SIGNED_OUT)
    return response


def _check_asked_since(began: float, claims: people.Claims) -> None:
    asked = claims.get("auth_time")
    is_old = isinstance(asked, int | float) and asked < began - _CLOCKS_DIFFER
    if is_old and settings.OIDC_ISSUER != issuers.GOOGLE:
        raise failures.NotAsked("The provider ignored prompt=login and max_age=0.")


def _confirm(request: SignedInRequest, person: people.Person, now: datetime) -> HttpResponse:
    if identities.owner_of(person.subject) != request.user:
        raise failures.SomeoneElse
    proof.note_confirmed(request, now=now)
    return redirect("delete_account")


def _offer_link(request: SignedInRequest, person: people.Person, now: datetime) -> HttpResponse:
    if identities.owner_of(person.subject) not in (None, request.user):
        raise failures.Taken
    request.session[_TO_LINK] = [person.subject, person.label, now.timestamp()]
    return redirect("sso_link")


@_if_set_up
def link(request: SignedInRequest) -> HttpResponse:
    """A browser that was left signed in must not be enough to add a way in."""
    now, user = timezone.now(), request.user
    subject, label, offered_at = request.session.get(_TO_LINK, ("", "", 0))
    if identities.identity_of(user):
        return redirect("profile")
    if not proof.is_recent(offered_at, now=now):
        messages.info(request, "Nothing was linked. Choose “Link school account” to start again.")
        return redirect("profile")
    form = proof.PasswordForm(request) if user.has_usable_password() else None
    if not (form or (user.last_login and proof.is_recent(user.last_login.timestamp(), now=now))):
        messages.info(request, "Sign in again first, then link your school account straight away.")
        return redirect("profile")
    if request.method != "POST" or (form and not form.is_valid()):
        return render(request, "accounts/oidc/link.html", {"form": form, "label": label})
    del request.session[_TO_LINK]
    try:
        identities.link(user, subject, label)
    except failures.Failure as failure:
        return _explain(request, failure, {"to": Purpose.LINK})
    messages.success(request, "Linked. You can now sign in with your school account.")
    return redirect("profile")


@_if_set_up
def unlink(request: SignedInRequest) -> HttpResponse:
    user, identity = request.user, identities.identity_of(request.user)
    # It may be their only way in.
    if not (identity and user.has_usable_password() and user._may_use_password):
        return redirect("profile")
    form = proof.PasswordForm(request)
    if not form.is_valid():
        return render(request, "accounts/oidc/unlink.html", {"form": form, "identity": identity})
    identity.delete()
    messages.success(request, "Unlinked. Sign in with your password from now on.")
    return redirect("profile")


class SignOutView(LogoutView):
    def post(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().post(request, *args, **kwargs)
        if settings.OIDC_ISSUER:
            response.set_cookie(_SIGNED_OUT, "1", **_cookies.private_for(days=30))
        return response


def _explain(
    request: HttpRequest, failure: failures.Failure, errand: dict[str, Any]
) -> HttpResponse:
    if failure.args:
        logger.warning("Single sign-on failed (%s): %.300r", type(failure).__name__, str(failure))
    query = {name: errand[name] for name in ("to", "next") if errand.get(name)}
    # Or the provider would answer with the same account again, without asking.
    if isinstance(failure, failures.Outsider | failures.Deactivated | failures.NoNewAccounts):
        query["afresh"] = "1"
    context = {"failure": failure, "again": reverse("sso", query=query), "next": query.get("next")}
    return render(request, "accounts/oidc/failed.html", context, status=failure.status)
