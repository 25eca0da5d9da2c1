"""What the admin's stock views do not put in their context."""

from collections.abc import Iterable
from string import ascii_uppercase
from typing import Any

from django import template
from django.http import HttpRequest
from django.utils.html import format_html

from questions._content.families import keys_of
from questions._content.plain_text import opening_words
from questions.admin import access
from questions.admin.exams import with_counts
from questions.models import ProblemReport, Question

register = template.Library()


@register.simple_tag
def own_exams(request: HttpRequest) -> Iterable[Any]:
    return with_counts(access.editable_exams(request))


@register.simple_tag
def open_report_count(request: HttpRequest) -> int:
    exams = access.editable_exams(request)
    return ProblemReport.objects.about(exams).filter(resolved_at=None, appeal=None).count()


@register.filter
def row_letter(loop: dict[str, Any]) -> str:
    """For a `forloop` over option rows. The last is only the pattern for new ones."""
    index = loop["counter0"]
    return "" if loop["last"] else ascii_uppercase[index : index + 1]


@register.simple_tag(name="only_for")
def _only_for(form: Any, names: str) -> str:
    """The attributes of a part of the question form that only these kinds have."""
    is_shown = form["asks"].value() in names.split()
    return format_html('data-kinds="{}"{}', names, "" if is_shown else " hidden")


register.filter("opening_words", opening_words)


@register.filter(name="keys_in_words")
def _keys_in_words(question: Question) -> list[str]:
    return sorted(map(opening_words, keys_of(question.as_record())))
