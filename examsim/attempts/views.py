from http import HTTPStatus
from pathlib import Path
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from examsim import arrival
from examsim.accounts.middleware import SignedInRequest
from examsim.attempts import _exchange, access, exposure, lifecycle, protocol, sql
from examsim.attempts._audience import open_exam
from examsim.attempts._rendered import asking
from examsim.attempts._room import browsers, late_answers
from examsim.attempts._timed_sets import is_short_set
from examsim.attempts.models import MAX_NOTE_LENGTH, Attempt, Confidence, Ending
from questions._bank import display
from questions.models import Image

# Keeps a script in an SVG from running, even when the image is opened by itself.
IMAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"


@require_POST
def start_mock(request: SignedInRequest, slug: str) -> HttpResponse:
    exam = open_exam(request.user, slug)
    try:
        return redirect(lifecycle.start_mock(request.user, exam, now=timezone.now()))
    except lifecycle.CannotStart as reason:
        messages.error(request, str(reason))
        return redirect(exam)


@require_GET
@ensure_csrf_cookie
def room(request: SignedInRequest, attempt_id: UUID) -> HttpResponse:
    """Every question at once, without keys, so that moving between them takes no request."""
    now = timezone.now()
    attempt = access.own_attempt(request.user, attempt_id, now=now)
    if not (attempt.is_open and attempt.is_timed):
        return redirect(attempt)
    browser = browsers.identify(request) if attempt.assignment_id else ""
    if browser:
        if not browsers.is_admitted(attempt, browser):
            return redirect("access_code", attempt_id)
        browsers.admit(attempt, browser, now=now)
    form = asking.form_of(attempt)
    seen = sql.seen_items(attempt) if form.is_touched else []
    context = {
        "attempt": attempt,
        "questions": [display.asked(*prompt) for prompt in form.prompts],
        "may_have_maths": form.may_have_maths,
        "state": protocol.state(attempt, seen, now=now),
        "max_note_length": MAX_NOTE_LENGTH,
        "confidences": tuple(Confidence),
        "is_short_set": is_short_set(attempt),
    }
    response = render(request, "attempts/room.html", context)
    return browsers.remember(response, browser) if browser else response


def _access_code(request: SignedInRequest, attempt_id: UUID) -> HttpResponse:
    """For a browser other than the one that started the attempt."""
    now, browser = timezone.now(), browsers.identify(request)
    attempt = access.own_attempt(request.user, attempt_id, now=now)
    if not attempt.is_open or browsers.is_admitted(attempt, browser):
        return redirect(attempt)
    context: dict[str, object] = {"attempt": attempt}
    if request.method == "POST":
        typed = request.POST.get("access_code", "")
        try:
            browsers.check_code(attempt.assignment, request.user, typed, now=now)
        except browsers.NeedsCode as reason:
            context["code_error"] = str(reason)
        else:
            browsers.admit(attempt, browser, now=now)
            return browsers.remember(redirect(attempt), browser)
    return browsers.remember(render(request, "attempts/code.html", context), browser)


@login_not_required
@require_GET
def _worker(request: HttpRequest) -> HttpResponse:
    """A service worker needs an address that never changes, above all that it serves."""
    script = Path(str(finders.find("attempts/worker.js"))).read_bytes()
    return HttpResponse(script, "text/javascript", headers={"Cache-Control": "no-cache"})


@require_http_methods(["GET", "POST"])
def sync(request: SignedInRequest, attempt_id: UUID) -> HttpResponse:
    """POST saves. GET only renews the CSRF cookie, for a page that has lost it."""
    now = arrival.time_of(request)
    if request.method == "GET":
        access.own_attempt(request.user, attempt_id, now=now)
        get_token(request)
        return HttpResponse(status=204)
    try:
        message, browser = protocol.parse(request.POST), browsers.named_by(request)
        reply = _exchange.reply_to(message, request.user, attempt_id, browser=browser, now=now)
    except protocol.BadMessage as error:
        return HttpResponse(str(error), content_type="text/plain", status=error.status)
    except browsers.NeedsCode:
        return HttpResponse(status=HTTPStatus.LOCKED)
    except Attempt.DoesNotExist:
        raise Http404 from None
    return JsonResponse(reply)


@require_POST
def discard(request: SignedInRequest, attempt_id: UUID) -> HttpResponse:
    now = timezone.now()
    attempt = access.own_attempt(request.user, attempt_id, now=now)
    if lifecycle.discard(attempt, now=now):
        name = "mock" if attempt.is_exam else "set"
        messages.success(request, f"The {name} was discarded. It has no score.")
    return redirect(attempt)


@require_GET
def result(request: SignedInRequest, attempt_id: UUID) -> HttpResponse:
    now = timezone.now()
    attempt = access.own_attempt(request.user, attempt_id, now=now)
    if attempt.is_open or attempt.ending == Ending.DISCARDED:
        return redirect(attempt)
    context = {
        "attempt": attempt,
        "score": attempt.score,
        "shows_answers": attempt.shows_answers(now),
        "explained": exposure.explained_positions(attempt, now=now),
        "domains": sorted(attempt.domains, key=lambda domain: domain[1].percent),
        "late": late_answers.account_of(attempt),
    }
    return render(request, "attempts/result.html", context)


@require_GET
def image(request: SignedInRequest, digest: str) -> HttpResponse:
    if not access.may_see_image(request.user, digest, now=timezone.now()):
        raise Http404
    return _stored_image(request, digest)


def _stored_image(request: SignedInRequest, digest: str) -> HttpResponse:
    stored = get_object_or_404(Image, pk=digest)
    headers = {"Cache-Control": "private, max-age=86400", "Content-Security-Policy": IMAGE_POLICY}
    return HttpResponse(bytes(stored.content), content_type=stored.media_type, headers=headers)
