from collections import defaultdict

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET

from examsim import spreadsheets
from examsim.accounts.middleware import SignedInRequest
from examsim.accounts.models import User
from examsim.attempts import lifecycle
from examsim.attempts._notices.replies import reports_of
from examsim.attempts.models import _EXAM_MODES, Attempt, Mode, with_assignments
from examsim.progress import charts, sql
from examsim.progress._reviewing.problem_reports import with_links

PAGE_SIZE = 50


@require_GET
def history(request: SignedInRequest) -> HttpResponse:
    """Timed sittings by exam. Practice is on a tab of its own, so it never flatters a chart."""
    now = timezone.now()
    practice = request.GET.get("show") == "practice"
    modes = [mode.value for mode in Mode if (mode in _EXAM_MODES) != practice]
    page = _pages(request.user, modes).get_page(request.GET.get("page"))
    by_exam = defaultdict(list)
    for attempt in with_assignments(page):
        by_exam[attempt.exam].append(lifecycle.settle(attempt, now=now))
    sections = [
        (exam, listed, None if practice else _chart(listed)) for exam, listed in by_exam.items()
    ]
    context = {"sections": sections, "page": page, "practice": practice}
    return render(request, "progress/history.html", context)


def _pages(student: User, modes: list[str]) -> "Paginator[Attempt]":
    # Most histories fit on one page, and then need no count.
    newest = sql._latest_attempts(student.pk, modes, PAGE_SIZE + 1)
    if len(newest) <= PAGE_SIZE:
        return Paginator(newest, PAGE_SIZE)
    attempts = student.attempts.kept().filter(mode__in=modes).order_by("-started_at")
    return Paginator(attempts.select_related("exam").only(*sql._LISTED, "exam__title"), PAGE_SIZE)


def _chart(newest_first: list[Attempt]) -> charts.ScoreChart | None:
    ended = [
        attempt
        for attempt in reversed(newest_first)
        if not (attempt.is_open or attempt.awaiting or attempt.hides_score)
    ]
    return charts.score_chart(ended) if ended else None


@require_GET
def history_csv(request: SignedInRequest) -> HttpResponse:
    lifecycle.settle_all(request.user.attempts.all(), now=timezone.now())
    attempts = request.user.attempts.finished().select_related("exam", "assignment")
    header = ["Started", "Exam", "Kind", "Assignment", "Right", "Out of", "Score (%)"]
    header += ["Pass mark (%)", "Result", "Minutes", "Extra minutes"]
    rows = [
        [
            timezone.localtime(attempt.started_at).isoformat(" ", "seconds"),
            attempt.exam.title,
            attempt.get_mode_display(),
            attempt.assignment.title if attempt.assignment else "",
            *(
                ("",) * 3
                if attempt.awaiting or attempt.hides_score
                else (attempt.right, attempt.out_of, attempt.score.percent)
            ),
            attempt.pass_mark or "",
            _result(attempt),
            round(attempt.duration.total_seconds() / 60)
            if attempt.is_timed and not attempt.paper_version
            else "",
            attempt.extra_minutes,
        ]
        for attempt in attempts.order_by("started_at")
    ]
    return spreadsheets.csv_download("history", [header, *rows])


def _result(attempt: Attempt) -> str:
    if attempt.hides_score:
        return "Held back"
    return attempt.score.verdict if attempt.is_exam else ""


@require_GET
def reports(request: SignedInRequest) -> HttpResponse:
    own = reports_of(request.user).select_related("revision", "exam")
    page = Paginator(own, PAGE_SIZE).get_page(request.GET.get("page"))
    linked = with_links(request.user, list(page), now=timezone.now())
    return render(request, "progress/reports.html", {"page": page, "reports": linked})
