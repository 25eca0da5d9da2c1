from datetime import datetime
from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from examsim.accounts.middleware import SignedInRequest
from examsim.attempts import access, exposure, lifecycle, saving
from examsim.attempts._audience import open_exam
from examsim.attempts._family.filling import add_tables, add_tables_of_misses
from examsim.attempts._sight import Sight
from examsim.attempts.models import AttemptItem, Ending, Mode
from examsim.progress import charts, review
from examsim.progress._reviewing.given_away_keys import give_away, overlaps
from examsim.progress._reviewing.problem_reports import send_report, takes_appeals
from examsim.progress.forms import NoteForm, ReportForm
from examsim.progress.models import Bookmark
from examsim.progress.views.practice import start_set
from examsim.templatetags.jinja_macros import _drawn, macro

MAX_OPEN_REPORTS = 50
_QUESTIONS = "<!-- questions -->"


@require_http_methods(["GET", "POST"])
def review_page(request: SignedInRequest, attempt_id: UUID) -> HttpResponse:
    """POST practises the questions that the filter shows, or agrees to see an open mock's keys."""
    now = timezone.now()
    attempt = access.own_attempt(request.user, attempt_id, now=now)
    if attempt.is_open or attempt.ending == Ending.DISCARDED or not attempt.shows_answers(now):
        return redirect(attempt)
    withheld = exposure.withheld(request.user, now=now)
    sight = Sight(withheld, now)
    cards = [
        card
        for card in review.own_cards(attempt, sight=sight)
        if sight.takes_in(attempt, card.item)
    ]
    items = [card.item for card in cards]
    show = request.GET.get("show", "")
    show, domain = show if show in review.FILTERS else review.Show.ALL, request.GET.get("domain")
    in_domain = [card for card in cards if not domain or card.item.domain == domain]
    filtered = {
        name: [card for card in in_domain if passes(card.item)]
        for name, passes in review.FILTERS.items()
    }
    shown = filtered[show]
    being_asked = [card.item.question_id for card in cards if card.is_being_asked]
    shared = overlaps(attempt, being_asked, now=now)
    if "show_keys" in request.POST:
        for running, question_ids, _ in shared:
            give_away(running, question_ids)
        return redirect(request.get_full_path())
    if request.method == "POST":
        # No question has the id 0, so a deleted one is counted among those left out.
        chosen = [card.item.question_id or 0 for card in shown]
        return start_set(
            request, open_exam(request.user, attempt.exam.slug), chosen, Mode.PRACTICE, now
        )
    if any(overlap.is_new for overlap in shared):
        if request.htmx:
            return HttpResponseClientRedirect(request.get_full_path())
        return render(request, "progress/keys_ahead.html", {"overlaps": shared})
    lifecycle.mark_reviewed(attempt, now=now)
    add_tables_of_misses(attempt, shown, withheld)
    context = {
        "attempt": attempt,
        "cards": shown,
        "given_away": shared,
        "show": show,
        "domain": domain,
        "domains": sorted({item.domain for item in items} - {""}),
        "filters": [(name, len(filtered[name])) for name in review.Show],
        "hidden": attempt.question_count - len(items),
        "explained": {item.position for item in items},
        "pacing": charts.pacing_chart(attempt, items),
        "changes": review.changes(items),
    }
    # The questions go in last, or each layer of the layout would copy all of them twice.
    before, after = render_to_string("progress/review.html", context, request).split(_QUESTIONS)
    return HttpResponse([before, _drawn("card.each_of", shown), after])


def _own_item(
    request: SignedInRequest, attempt_id: UUID, position: int, now: datetime
) -> AttemptItem:
    """An item whose answer the student has been shown."""
    attempt = access.own_attempt(request.user, attempt_id, now=now)
    item = get_object_or_404(attempt.items, position=position)
    # A bookmark or a note tells no key, so a question that is withheld for now may have one.
    if not Sight((), now).takes_in(attempt, item):
        raise Http404
    return item


def _tools(item: AttemptItem) -> HttpResponse:
    return HttpResponse(macro("card.tools", review.own_card(item)))


@require_GET
def _family(request: SignedInRequest, attempt_id: UUID, position: int) -> HttpResponse:
    now = timezone.now()
    item = _own_item(request, attempt_id, position, now)
    card, withheld = review.own_card(item), exposure.withheld(request.user, now=now)
    if Sight(withheld, now).takes_in(item.attempt, item):
        # The table tells the key, just as the page that holds it does.
        if not item.attempt.is_open:
            lifecycle.mark_reviewed(item.attempt, now=now)
        add_tables(item.attempt, [card], withheld)
    return HttpResponse(macro("card.family_table", card.table))


@require_POST
def bookmark(request: SignedInRequest, attempt_id: UUID, position: int) -> HttpResponse:
    item = _own_item(request, attempt_id, position, timezone.now())
    if item.question_id and request.GET.get("on") == "1":
        Bookmark.objects.get_or_create(student=request.user, question_id=item.question_id)
    else:
        request.user.bookmarks.filter(question=item.question_id).delete()
    return _tools(item)


def note(request: SignedInRequest, attempt_id: UUID, position: int) -> HttpResponse:
    now = timezone.now()
    item = _own_item(request, attempt_id, position, now)
    form = NoteForm(request.POST if request.method == "POST" else None, initial={"note": item.note})
    if form.is_valid():
        saving.set_note(item, form.cleaned_data["note"], now=now)
    elif "cancel" not in request.GET:
        context = {"field": form["note"], "label": "Your private note", "action": "Save note"}
        return render(request, "progress/card_form.html", context | {"item": item})
    return _tools(item)


def report(request: SignedInRequest, attempt_id: UUID, position: int) -> HttpResponse:
    now = timezone.now()
    item = _own_item(request, attempt_id, position, now)
    is_appeal = takes_appeals(item.attempt)
    # A paper outlives its questions, and so can an appeal.
    if item.question_id is None and not item.attempt.assignment_id:
        raise Http404
    form = ReportForm(request.POST if request.method == "POST" else None)
    if (
        form.is_valid()
        and request.user.reports.filter(resolved_at=None).count() >= MAX_OPEN_REPORTS
    ):
        form.add_error(
            "message", f"You have {MAX_OPEN_REPORTS} reports waiting for a reply already."
        )
    if form.is_valid():
        send_report(item, form.cleaned_data["message"], now=now)
    elif "cancel" not in request.GET:
        label = "What is wrong with this question? Its editors will see your name."
        context = {"field": form["message"], "label": label, "action": "Send report"}
        if is_appeal:
            context["action"] = "Send appeal"
            context["label"] = (
                "What is wrong with this question, or with your mark? Your class’s staff will see "
                "this with your answer. The exam’s editors can read it too."
            )
        return render(request, "progress/card_form.html", context | {"item": item})
    return _tools(item)
