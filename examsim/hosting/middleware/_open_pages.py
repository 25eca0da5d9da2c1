"""What a page may do when it was drawn a while ago: for another account, or before a save."""

import re
from functools import partial
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone

from examsim.accounts import _pages
from examsim.accounts.middleware import View
from examsim.hosting.errors import error_page
from questions._forms.once import AlreadySaved, save_once
from questions._forms.posted import filled_in

# The names of the routes whose forms make something. They run in one transaction.
MAKES_SOMETHING = re.compile(r"new_\w+|\w+_add|\w+_duplicate|classes")


def refuse_other_accounts(get_response: View) -> View:
    """The CSRF token cannot do this, since site.js renews it for a student who signs in again."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not _pages.is_from_anothers_page(request):
            return get_response(request)
        if request.headers.get("HX-Request") or request.path.endswith("/sync/"):
            return HttpResponse(status=HTTPStatus.CONFLICT, headers={"X-Other-Account": "1"})
        advice = (
            "Someone else has signed in on this browser since that page was opened, so nothing "
            "was changed. If the page is yours, sign in as yourself, then go back to it."
        )
        return error_page(request, HTTPStatus.CONFLICT, "That page was another account’s", advice)

    return middleware


class ReceiveForms:
    """Last of all, so that only a request which every other check let through is noted."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        page_id = _pages.posted_page_id(request) if request.user.is_authenticated else ""
        response = self.get_response(request)
        if page_id and response.status_code < HTTPStatus.BAD_REQUEST:
            # Tells static/site/drafts.js that what was typed has arrived.
            receipt = f"{page_id}.{response.status_code}"
            response.set_cookie("received", receipt, samesite="Lax", secure=request.is_secure())
        return response

    def process_view(
        self, request: Any, view: Any, args: Any, kwargs: Any
    ) -> HttpResponseBase | None:
        page_id, route = _pages.posted_page_id(request), request.resolver_match.url_name or ""
        if not (page_id and MAKES_SOMETHING.fullmatch(route)):
            return None
        save = partial(view, request, *args, **kwargs)
        try:
            return save_once(request, page_id, save, now=timezone.now())
        except AlreadySaved as earlier:
            if earlier.unchanged:
                messages.info(request, "That was already saved, so no second one was made.")
                return redirect(earlier.led_to)
            request.page_id = _pages.new_page_id()
            context = {"led_to": earlier.led_to, "fields": filled_in(request.POST)}
            return render(request, "hosting/already_saved.html", context)
