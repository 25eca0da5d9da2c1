import re
from collections.abc import Sequence
from datetime import datetime
from itertools import count, takewhile
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect, replace_url

from examsim.accounts.middleware import SignedInRequest
from examsim.attempts import _timed_sets, access, exposure, lifecycle, untimed
from examsim.attempts._audience import may_study, open_exam
from examsim.attempts._family.filling import add_tables
from examsim.attempts.models import Attempt, AttemptItem, Confidence, Mode
from examsim.progress import review, selection
from examsim.progress.forms import AnswerForm, PracticeForm
from examsim.progress.overview import overview_of
from examsim.progress.views import _left_out
from questions._bank import display
from questions._bank.pool import kept_in, pool_of
from questions.models import Exam

_POSITION = re.compile("[0-9]{1,4}")
# Fields that the page which asks again has its own of.
_OF_ONE_PAGE = ("csrfmiddlewaretoken", "page_user", "page_id", "replaces")


@require_GET
def choose(request: SignedInRequest, slug: str) -> HttpResponse:
    exam = open_exam(request.user, slug)
    return _chooser(request, exam, PracticeForm(request.GET, pool_of(exam)), timezone.now())


def _chooser(
    request: SignedInRequest, exam: Exam, form: PracticeForm, now: datetime
) -> HttpResponse:
    choice = form.choice()
    matches = _matches(request, exam, choice, now)
    found = matches.by_source[choice.source]
    most = _timed_sets.longest_set(pool_of(exam), found) if choice.timed else len(found)
    size, own = min(choice.count, most), request.user.attempts.filter(exam=exam)
    context = {
        "exam": exam,
        "form": form,
        "choice": choice,
        "matches": matches,
        "sources": [(source, len(ids)) for source, ids in matches.by_source.items()],
        "size": size,
        "twins_left_out": size < min(choice.count, len(found)),
        "minutes": _timed_sets.minutes_for(request.user, exam, size),
        "current": own.open().filter(mode=Mode.PRACTICE).first(),
        "running": lifecycle.still_open(own.filter(mode=Mode.TIMED_SET), now=now),
    }
    return render(request, "progress/practice_choose.html", context)


def _matches(
    request: SignedInRequest, exam: Exam, choice: selection.Choice, now: datetime
) -> selection.Matches:
    standing = overview_of(request.user, exam, now=now).standing
    return selection.matches(request.user, exam, standing, choice, now=now)


@require_POST
def start_practice(request: SignedInRequest, slug: str) -> HttpResponse:
    now, exam = timezone.now(), open_exam(request.user, slug)
    form = PracticeForm(request.POST, pool_of(exam))
    if form.has_error("count"):
        return _chooser(request, exam, form, now)
    choice = form.choice()
    found = _matches(request, exam, choice, now).by_source[choice.source]
    if not choice.timed:
        return start_set(request, exam, found[: choice.count], Mode.PRACTICE, now)
    try:
        return redirect(
            _timed_sets.start_timed_set(request.user, exam, choice.count, among=found, now=now)
        )
    except lifecycle.CannotStart as reason:
        messages.error(request, str(reason))
        return redirect("choose_practice", exam.slug)


@require_POST
def start_review(request: SignedInRequest, slug: str) -> HttpResponse:
    now, exam = timezone.now(), open_exam(request.user, slug)
    due = overview_of(request.user, exam, now=now).to_review
    if current := request.user.attempts.open().filter(exam=exam, mode=Mode.SPACED).first():
        waiting = current.items.filter(answered_at=None).values_list("question", flat=True)
        if not due or set(waiting) == set(due):
            return redirect(current)
        # Nothing is lost by this, since what it did not reach is still due.
        text = (
            "Your unfinished review was ended, and its answers kept. This one has what is due now."
        )
        messages.warning(request, text)
    if not due:
        messages.info(request, "Nothing is due today.")
        return redirect(exam)
    return start_set(request, exam, due, Mode.SPACED, now)


def start_set(
    request: SignedInRequest, exam: Exam, question_ids: Sequence[int], mode: Mode, now: datetime
) -> HttpResponse:
    if mode == Mode.PRACTICE and question_ids and (warning := _before_replacing(request, exam)):
        return warning
    try:
        attempt = untimed.start(request.user, exam, question_ids, mode=mode, now=now)
    except lifecycle.CannotStart as reason:
        messages.error(request, str(reason))
        return redirect("choose_practice", exam.slug)
    if attempt.question_count < len(question_ids):
        barred = exposure.off_limits(request.user, now=now)
        messages.warning(request, _left_out.at_the_start(attempt, question_ids, barred))
    return redirect(attempt)


def _before_replacing(request: SignedInRequest, exam: Exam) -> HttpResponse | None:
    """Asks first, unless the open set is untouched or the student has been told of it."""
    current = request.user.attempts.open().filter(exam=exam, mode=Mode.PRACTICE).first()
    if not current or request.POST.get("replaces") == str(current.pk):
        return None
    if not (answered := current.items.exclude(answered_at=None).count()):
        return None
    sent = ((name, value) for name, values in request.POST.lists() for value in values)
    posted = [(name, value) for name, value in sent if name not in _OF_ONE_PAGE]
    context = {"current": current, "answered": answered, "posted": posted}
    return render(request, "progress/replace_set.html", context)


@require_GET
def practice(request: SignedInRequest, attempt_id: UUID) -> HttpResponse:
    """The next question, or with `?explained=N` the explanation that was on the screen."""
    now = timezone.now()
    attempt = access.own_attempt(request.user, attempt_id, now=now)
    if item := _item_to_explain(request, attempt, now):
        return _show(request, attempt, item)
    return _show_next(request, attempt, now)


def _item_to_explain(
    request: SignedInRequest, attempt: Attempt, now: datetime
) -> AttemptItem | None:
    position = request.GET.get("explained", "")
    if attempt.is_timed or not _POSITION.fullmatch(position):
        return None
    if not may_study(request.user, attempt.exam):
        return None
    answered = attempt.items.filter(position=position).exclude(answered_at=None)
    barred = exposure.off_limits(request.user, now=now) | kept_in(attempt.exam)
    return answered.exclude(question__in=barred).first()


def _show_next(request: SignedInRequest, attempt: Attempt, now: datetime) -> HttpResponse:
    if attempt.is_timed or not attempt.is_open:
        return _leave(request, attempt)
    length = attempt.question_count
    if item := untimed.show_next(attempt, now=now):
        return _show(request, attempt, item)
    if length > attempt.question_count and may_study(request.user, attempt.exam):
        messages.warning(request, _left_out.on_the_way(length - attempt.question_count))
    return _leave(request, attempt)


@require_POST
def _skip(request: SignedInRequest, attempt_id: UUID, position: int) -> HttpResponse:
    now = timezone.now()
    attempt, form = access.own_attempt(request.user, attempt_id, now=now), AnswerForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest(form.errors.as_text(), content_type="text/plain")
    if not attempt.is_timed:
        given = form.cleaned_data
        untimed._skip(attempt, position, struck=given["struck"], seconds=given["seconds"] or 0)
    return _show_next(request, attempt, now) if request.htmx else redirect(attempt)


@require_POST
def answer(request: SignedInRequest, attempt_id: UUID, position: int) -> HttpResponse:
    now = timezone.now()
    attempt = access.own_attempt(request.user, attempt_id, now=now)
    item = attempt.items.filter(position=position).first()
    if (
        attempt.is_timed
        or not may_study(request.user, attempt.exam)
        or not item
        or item.question_id in kept_in(attempt.exam)
        or item.question_id in exposure.off_limits(request.user, now=now)
    ):
        return _leave(request, attempt)
    form = AnswerForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest(form.errors.as_text(), content_type="text/plain")
    try:
        untimed.answer(
            item,
            item.rules.join(_values(request)),
            confidence=form.cleaned_data["confidence"],
            seconds=form.cleaned_data["seconds"] or 0,
            now=now,
        )
    except untimed.BadAnswer as error:
        return _show(request, attempt, item, str(error))
    except AttemptItem.DoesNotExist:
        # Another tab has just ended the set.
        return _leave(request, attempt)
    return _show(request, attempt, item)


@require_POST
def finish(request: SignedInRequest, attempt_id: UUID) -> HttpResponse:
    sets = request.user.attempts.filter(deadline=None)
    return redirect(lifecycle.finish(get_object_or_404(sets, pk=attempt_id), now=timezone.now()))


def _values(request: SignedInRequest) -> list[str]:
    """Of the options that are ticked, or else of each part's control in turn."""
    names = takewhile(request.POST.__contains__, (f"part{number}" for number in count(1)))
    return request.POST.getlist("choice") or [str(request.POST[name]) for name in names]


def _show(
    request: SignedInRequest, attempt: Attempt, item: AttemptItem, error: str = ""
) -> HttpResponse:
    waiting = list(attempt.items.filter(answered_at=None).values_list("question", flat=True))
    barred = exposure.off_limits(request.user, now=timezone.now()) | kept_in(attempt.exam)
    left_out = sum(pk in barred for pk in waiting)
    struck = item.struck and item.as_shown(item.struck)
    context = {
        "attempt": attempt,
        "item": item,
        "error": error,
        "given": _values(request),
        "confidences": Confidence,
        "answered": attempt.question_count - len(waiting),
        "number": item.position,
        "left_out": _left_out.on_the_way(left_out),
        "can_skip": len(waiting) - left_out > 1,
        "was_skipped": untimed._SKIPPED in item.stamps,
        "struck": request.POST.get("struck", "") if error else struck,
    }
    if item.answered_at:
        context["card"] = card = review.own_card(item)
        if card.family:
            add_tables(attempt, [card], exposure.withheld(request.user, now=timezone.now()))
    else:
        context["question"] = question = display.asked(item.revision, item.order, len(item.key))
        question.weight = item.weight
    part = "#step" if request.htmx else ""
    response = render(request, f"progress/practice.html{part}", context)
    # So that a reload shows the same step.
    query = f"?explained={item.position}" if item.answered_at else ""
    return replace_url(response, reverse("practice", args=[attempt.pk]) + query)


def _leave(request: SignedInRequest, attempt: Attempt) -> HttpResponse:
    if request.htmx:
        return HttpResponseClientRedirect(attempt.get_absolute_url())
    return redirect(attempt)
