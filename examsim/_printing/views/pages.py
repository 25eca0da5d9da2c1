"""The pages that are printed."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from examsim._printing import layout, versions
from examsim._printing.versions import LETTERS, Edition, Refused
from examsim.accounts.middleware import SignedInRequest
from examsim.attempts.views import _stored_image
from examsim.classes import access
from questions._content.points import ONE_POINT, spell


def version_asked(request: SignedInRequest, default: str = "A") -> str:
    letter = request.GET.get("version", default).upper()
    if letter not in LETTERS:
        raise Http404
    return letter


def _page(
    request: SignedInRequest, pk: int, name: str, content: Callable[[Edition, str], Any]
) -> HttpResponse:
    assignment, letter = access._staffed_assignment(request.user, pk), version_asked(request)
    edition = versions.edition_of(assignment)
    weights = [place.weight for place in edition.versions[letter]]
    may_change = not assignment.classroom.archived_at and access._teaches(
        request.user, assignment.classroom
    )
    context = {
        "assignment": assignment,
        "edition": edition,
        "letters": LETTERS,
        "version": letter,
        "content": content(edition, letter),
        "points": spell(Fraction(sum(weights), ONE_POINT)),
        "has_points": any(weight != ONE_POINT for weight in weights),
        "may_unfix": edition.paper_id and may_change and versions.may_unfix(assignment),
        "is_online": not (assignment.is_draft or assignment.has_closed(timezone.now())),
    }
    html = render_to_string(f"printing/{name}.html", context, request)
    # An assistant has no other right to a picture that no student has yet been shown.
    own = reverse("print_paper", args=[pk])
    return HttpResponse(html.replace('<img src="/images/', f'<img src="{own}images/'))


@require_GET
@never_cache
def paper(request: SignedInRequest, pk: int) -> HttpResponse:
    return _page(request, pk, "paper", lambda e, letter: layout.in_groups(e.versions[letter]))


@require_GET
@never_cache
def answer_sheet(request: SignedInRequest, pk: int) -> HttpResponse:
    return _page(request, pk, "sheet", lambda e, letter: layout.printed(e.versions[letter]))


@require_GET
@never_cache
def key(request: SignedInRequest, pk: int) -> HttpResponse:
    def lines(edition: Edition, letter: str) -> list[layout.KeyLine]:
        markings = edition.markings()
        return [
            layout.KeyLine(each, markings[each.revision.pk]) for each in edition.versions[letter]
        ]

    return _page(request, pk, "key", lines)


@require_GET
def image(request: SignedInRequest, pk: int, digest: str) -> HttpResponse:
    edition = versions.edition_of(access._staffed_assignment(request.user, pk))
    revisions = (place.revision for place in edition.versions["A"])
    if not any(digest in str([each.prompt_html, each.feedback_html]) for each in revisions):
        raise Http404
    return _stored_image(request, digest)


@require_POST
def fix(request: SignedInRequest, pk: int) -> HttpResponse:
    assignment = access._staffed_assignment(request.user, pk)
    try:
        versions.fix(assignment, shown=request.POST.get("code", ""), now=timezone.now())
        messages.success(request, "The paper is locked, and ready to print.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("print_paper", pk)


@require_POST
def unfix(request: SignedInRequest, pk: int) -> HttpResponse:
    assignment = access.taught_assignment(request.user, pk)
    try:
        versions.unfix(assignment, shown=request.POST.get("code", ""))
        messages.success(request, "The paper can be changed again. Throw away any copies.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("print_paper", pk)
