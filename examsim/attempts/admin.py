"""Attempts, to read only. Instructors see those at their own classes' assignments."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.html import format_html

from examsim.attempts import access, lifecycle
from examsim.attempts.cards import card_of, with_awards
from examsim.attempts.models import Attempt, AttemptQuerySet, Mode
from questions.admin.base import SiteAdmin, badge, page
from questions.admin.filters import OfferedFilter
from questions.models import Exam


def _supervised(request: Any) -> AttemptQuerySet:
    return access.supervised_attempts(request.user)


class ExamFilter(OfferedFilter):
    title = parameter_name = lookup = "exam"
    resets = ("assignment",)

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        sat = Exists(_supervised(request).filter(exam=OuterRef("pk")))
        return Exam.objects.filter(sat).values_list("pk", "title")


class AssignmentFilter(OfferedFilter):
    title = parameter_name = lookup = "assignment"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        rows = _supervised(request).filter(assignment__isnull=False).order_by("-assignment_id")
        names = rows.values_list("assignment", "assignment__classroom__name", "assignment__title")
        return [(pk, f"{classroom}: {title}") for pk, classroom, title in names.distinct()]


class ModeFilter(OfferedFilter):
    title = "kind"
    parameter_name = lookup = "mode"

    def lookups(self, request: Any, model_admin: Any) -> Any:
        return Mode.choices if request.user.is_superuser else []


@admin.register(Attempt)
class AttemptAdmin(SiteAdmin):
    list_display = ("who", "what", "started_at", "result")
    list_filter = (ExamFilter, AssignmentFilter, ModeFilter)
    ordering = ("-started_at",)
    search_fields = ("student__username", "student__first_name", "student__last_name")
    search_help_text = "Search students"
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Attempt]:
        return _supervised(request).select_related("student", "exam", "assignment__classroom")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if self.has_view_permission(request):
            lifecycle.settle_all(_supervised(request), now=timezone.now())
        return super().changelist_view(request, extra_context)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        if request.method == "POST" or not self.has_view_permission(request):
            raise PermissionDenied
        attempt = self.get_object(request, object_id)
        if attempt is None:
            raise Http404
        lifecycle.settle(attempt, now=timezone.now())
        context: dict[str, Any] = {"attempt": attempt, "opts": self.opts}
        if attempt.is_open:
            context["answered"] = attempt.items.exclude(response="").count()
        else:
            cards = [card_of(item) for item in attempt.items.select_related("revision")]
            context["cards"] = with_awards(cards, attempt)
        return page(
            request, "attempts/attempt/detail.html", attempt.student.name_and_username, **context
        )

    @admin.display(description="Student", ordering="student__username")
    def who(self, attempt: Attempt) -> str:
        return attempt.student.name_and_username

    @admin.display(description="Exam")
    def what(self, attempt: Attempt) -> str:
        setting = attempt.assignment.classroom if attempt.assignment else attempt.get_mode_display()
        return format_html('{}<span class="aside">{}</span>', attempt.title, setting)

    @admin.display
    def result(self, attempt: Attempt) -> str:
        if attempt.is_open:
            return badge("In progress", "brand-tone")
        score = attempt.score
        if score.awaiting:
            return badge(score.verdict, "")
        verdict = (
            badge(score.verdict, "good" if score.passed else "bad") if attempt.has_verdict else ""
        )
        return format_html("<b>{}%</b> {}", score.percent, verdict)
