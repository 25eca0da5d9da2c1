"""What every request passes through inside Django. `settings.MIDDLEWARE` has the order."""

from django.core.exceptions import BadRequest
from django.db import DataError
from django.http import HttpRequest, HttpResponseNotAllowed
from django.http.response import HttpResponseBase

from examsim.accounts.middleware import View
from examsim.hosting import errors, sizes, views


def answer_health_checks(get_response: View) -> View:
    """First of all, since a load balancer asks by plain HTTP and by any host name."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        respond = views.health if request.path == "/health/" else get_response
        return respond(request)

    return middleware


class RefuseBadRequests:
    """A request that is too large, or that no database could take, is the sender's error."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > sizes.body_limit(request.path):
            return errors.too_large(request)
        # A form refuses a NUL in its own fields, and can say which field.
        texts = (request.path, *request.COOKIES.values())
        if "\0" in "".join(texts) or "%00" in request.META.get("QUERY_STRING", ""):
            raise BadRequest("A NUL character was sent")
        response = self.get_response(request)
        if isinstance(response, HttpResponseNotAllowed):
            errors.explain_wrong_method(request, response)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> None:
        """For a value that no form checks, such as one in the admin's filters."""
        if isinstance(error, DataError | OverflowError):
            raise BadRequest(f"A value is out of range ({type(error).__name__})") from error
