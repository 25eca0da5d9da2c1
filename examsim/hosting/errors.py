"""Error pages. They are drawn without the database, which may be the thing that failed."""

import sys
from http import HTTPStatus

from django.core.exceptions import DisallowedHost
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string

from examsim.accounts.context import site
from examsim.hosting import outages, sizes
from questions.formats.limits import MAX_FILE_BYTES


def error_page(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    context = {**site(request), "status": int(status), "title": title, "advice": advice}
    page = render_to_string("hosting/error.html", context)
    return HttpResponse(page, status=status, headers={"Cache-Control": "private, no-store"})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if outages.behind(exception):
        return unavailable(request)
    if isinstance(exception, DisallowedHost):
        advice = "Use the address that you were given. If you run this site, its log says more."
        return error_page(request, HTTPStatus.BAD_REQUEST, "This is not the site’s address", advice)
    advice = "Go back, check the address and what you entered, and try again."
    return error_page(request, HTTPStatus.BAD_REQUEST, "That request was not understood", advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "If you think it should, ask your instructor or the site’s administrator."
    return error_page(request, HTTPStatus.FORBIDDEN, "Your account cannot do that", advice)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Nothing was changed. Go back, reload the page and try again. Cookies must be on."
    return error_page(request, HTTPStatus.FORBIDDEN, "That page had gone stale", advice)


def withdrawn(request: HttpRequest, **arguments: str) -> HttpResponse:
    """In place of a route of Django's that this site does not offer."""
    raise Http404


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "It may have been deleted, or belong to another account. Or the link is mistyped."
    return error_page(request, HTTPStatus.NOT_FOUND, "There is nothing here", advice)


def explain_wrong_method(request: HttpRequest, response: HttpResponse) -> None:
    """Django's own reply is a blank page."""
    title = "That address cannot be used this way"
    advice = "Nothing was changed. Go back, and use the button or link on the page."
    response.content = error_page(request, response.status_code, title, advice).content
    response["Content-Length"] = len(response.content)


def too_large(request: HttpRequest) -> HttpResponse:
    advice = "Nothing was saved. Go back and send less at a time."
    if sizes.takes_files(request.path):
        advice = f"A question file can be at most {MAX_FILE_BYTES // sizes.MEGABYTE} MB. {advice}"
    return error_page(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too large", advice)


def unavailable(request: HttpRequest) -> HttpResponse:
    title = "The site cannot save just now"
    advice = (
        "The database is down or out of space, so your last action may not have been saved. An "
        "open exam page keeps its answers and sends them when it can. Try again in a moment."
    )
    response = error_page(request, HTTPStatus.SERVICE_UNAVAILABLE, title, advice)
    response["Retry-After"] = "5"
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    if outages.behind(sys.exception()):
        return unavailable(request)
    advice = "It has been logged for whoever runs this site. Answers already saved are safe."
    return error_page(request, HTTPStatus.INTERNAL_SERVER_ERROR, "Something went wrong", advice)
