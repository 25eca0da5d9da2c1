"""The list of questions: its columns, search, filters and actions."""

import json
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import Truncator, smart_split

from questions._content import kinds
from questions._content.plain_text import opening_words
from questions._content.points import spell_weight, weight_of
from questions.admin import access, bulk, filters
from questions.admin.base import SiteAdmin, badge
from questions.formats import checks
from questions.models import Option, Question

_SEARCH_TERMS = 20
_TONES: dict[str, str] = {Question.Status.PUBLISHED: "good", Question.Status.DRAFT: "warn"}


class QuestionList(SiteAdmin):
    list_display = ("text", "filed_under", "state")
    list_filter = (
        filters.ExamFilter,
        filters.StatusFilter,
        filters.DomainFilter,
        filters.TagFilter,
        filters.KindFilter,
    )
    ordering = ("-pk",)
    search_fields = ("stem",)
    search_help_text = "Search text, answers, tags, families or an id"
    actions: Any = (
        bulk.publish,
        bulk._publish_regardless,
        bulk.retire,
        bulk.tag,
        bulk._keep,
        bulk._open_to_practice,
        bulk.move,
        bulk.export,
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Question]:
        return access._readable_questions(request).whole().select_related("exam")

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request)
        if not access.editable_exams(request).exists():
            return {name: action for name, action in actions.items() if name == "export"}
        if delete := actions.pop("delete_selected", None):
            actions["delete_selected"] = (*delete[:2], "Delete…")
        return actions

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        """Subqueries, since joins would multiply options by tags for every word."""
        for quoted in list(smart_split(search_term))[:_SEARCH_TERMS]:
            term = quoted.strip('"')
            options = Option.objects.filter(text__icontains=term)
            tagged = Question.tags.through.objects.filter(tag__name__icontains=term)
            queryset = queryset.filter(
                Q(stem__icontains=term)
                | Q(scenario__icontains=term)
                | Q(answers__icontains=term)
                # SQLite keeps JSON with its accents escaped.
                | Q(answers__icontains=json.dumps(term)[1:-1])
                | Q(uid__iexact=term)
                | Q(family__icontains=term)
                | Q(deciding_fact__icontains=term)
                | Q(pk__in=options.values("question"))
                | Q(pk__in=tagged.values("question"))
            )
        return queryset, False

    @admin.display(description="Question", ordering="stem")
    def text(self, question: Question) -> str:
        words = Truncator(opening_words(question.stem)).chars(150) or "No text"
        if traits := _traits(question):
            words = format_html('{}<span class="aside">{}</span>', words, " · ".join(traits))
        is_draft = question.status == Question.Status.DRAFT
        if is_draft and (faults := checks.faults(question.as_record())):
            return format_html('{}<span class="aside fault">{}</span>', words, " ".join(faults))
        return words

    @admin.display(description="Exam and domain", ordering="exam__title")
    def filed_under(self, question: Question) -> str:
        exam = question.exam.code or question.exam.title
        return format_html('{}<span class="aside">{}</span>', exam, question.domain or "")

    @admin.display(description="Status", ordering="status")
    def state(self, question: Question) -> str:
        return badge(question.get_status_display(), _TONES.get(question.status, ""))


def _traits(question: Question) -> list[str]:
    """How it differs from a plain choice."""
    kind = kinds.of(question.as_record())
    kept_tags = question.exam.kept_tags.splitlines()
    traits = {
        kind.label: kind.name not in kinds.UNNAMED,
        spell_weight(weight_of(question.points)): question.points != 1,
        "With a scenario": bool(question.scenario),
        "Kept for assignments": question.kept
        or any(t.name in kept_tags for t in question.tags.all()),
    }
    return [trait for trait, holds in traits.items() if holds]
