"""Large pages go out compressed, where their size can give no secret away.

A secret that is compressed together with a stranger's guess at it shows in the size (BREACH). So
only the pages listed here are, and none of them shows a password, a code or a private link. Their
CSRF tokens are masked afresh each time. A request that another site set off is never compressed.
"""

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import patch_vary_headers

# Several times as fast as zlib, which would add a quarter to the cost of a review.
from isal import igzip

from examsim.accounts.middleware import View

ROUTES = frozenset(
    {
        "room",
        "review",
        "image",
        "history",
        "notebook",
        "revision_sheet",
        "objectives",
        "glossary",
        "assignment_report",
        "class_readiness",
        "item_analysis",
        "member_attempt",
        "marking",
        "paper",
        "pick_questions",
        "print_paper",
        "print_key",
        "print_image",
        "admin:questions_import_review",
        "admin:questions_question_changelist",
    }
)
# A first flight of packets carries this much anyway.
_SMALL_BYTES = 14_000
_TEXTS = ("text/html", "image/svg")


def compress_large_pages(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response, route = get_response(request), request.resolver_match
        if (
            route
            and route.view_name in ROUTES
            and isinstance(response, HttpResponse)
            and response.get("Content-Type", "").startswith(_TEXTS)
            and len(response.content) > _SMALL_BYTES
        ):
            patch_vary_headers(response, ["Accept-Encoding"])
            if _may_compress(request):
                response.content = igzip.compress(response.content, 1)
                response["Content-Encoding"] = "gzip"
                response["Content-Length"] = len(response.content)
        return response

    return middleware


def _may_compress(request: HttpRequest) -> bool:
    # Browsers name the sender only over HTTPS. Without that, an eavesdropper needs no sizes.
    sender = request.META.get("HTTP_SEC_FETCH_SITE", "none")
    accepted = request.META.get("HTTP_ACCEPT_ENCODING", "")
    return "gzip" in accepted and sender in ("same-origin", "none")
