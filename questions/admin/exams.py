"""An exam: its format, domains and editors, and the state of its bank."""

import uuid
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from questions._content import glossary
from questions.admin import access
from questions.admin._deleting import DeletesExams
from questions.admin.base import SiteAdmin, badge, page, some_names
from questions.admin.exports import export_page
from questions.admin.fields import TEXT_BOXES, ExactForm
from questions.linting import Blueprint, lint_bank
from questions.linting.findings import count
from questions.models import Domain, Exam, ExamQuerySet, Question, Tag

_FINDINGS_ON_A_PAGE = 50


def with_counts(exams: ExamQuerySet) -> QuerySet:
    """Adds `published`, `draft` and `retired`."""
    counts = {s: Count("questions", filter=Q(questions__status=s)) for s in Question.Status.values}
    return exams.annotate(**counts).order_by(*Exam._meta.ordering or ())


class DomainFormSet(forms.BaseInlineFormSet):
    def save_existing_objects(self, commit: bool = True) -> Any:
        """Names are unique, so each is freed before another row can take it."""
        for form in self.initial_forms:
            if "name" in form.changed_data or form in self.deleted_forms:
                Domain.objects.filter(pk=form.instance.pk).update(name=uuid.uuid4().hex)
        return super().save_existing_objects(commit)


class DomainInline(admin.StackedInline):
    model = Domain
    form = ExactForm
    formset = DomainFormSet
    formfield_overrides = TEXT_BOXES
    fields = ("name", "weight", "objectives")
    extra = 0
    template = "admin/edit_inline/domains.html"


class ExamForm(ExactForm):
    def clean_editors(self) -> Any:
        editors = self.cleaned_data["editors"]
        if self.initial.get("editors") and "editors" in self.changed_data and not editors:
            raise ValidationError("Keep at least one editor.")
        return editors

    def clean_glossary(self) -> str:
        text: str = self.cleaned_data["glossary"]
        if fault := glossary.fault_in(text):
            raise ValidationError(fault)
        return text

    def clean_kept_tags(self) -> str:
        """A misspelt tag would keep nothing, and nobody would notice."""
        names = list(filter(None, map(str.strip, self.cleaned_data["kept_tags"].splitlines())))
        used = Tag.objects.filter(questions__exam=self.instance.pk or 0)
        stored = self.instance.kept_tags.splitlines() if self.instance.pk else []
        known = {*used.values_list("name", flat=True), *stored}
        if unknown := [name for name in names if name not in known]:
            raise ValidationError(f"No question of this exam has the tag “{unknown[0]}”.")
        return "\n".join(dict.fromkeys(names))

    def clean_successor(self) -> Exam | None:
        """A successor that is hidden from this editor is not theirs to lose."""
        field: Any = self.fields["successor"]
        hidden = not field.queryset.filter(pk=self.instance.successor_id).exists()
        successor: Exam | None = self.cleaned_data["successor"]
        return successor or (self.instance.successor if hidden else None)


@admin.register(Exam)
class ExamAdmin(DeletesExams, SiteAdmin):
    list_display = ("name", "published", "drafts", "mock", "audience")
    search_fields = ("title", "code", "slug")
    search_help_text = "Search titles and codes"
    actions = None
    form = ExamForm
    inlines = (DomainInline,)
    formfield_overrides = TEXT_BOXES
    prepopulated_fields = {"slug": ("title",)}
    fieldsets = (
        (
            None,
            {
                "fields": (
                    "title",
                    "description",
                    ("question_count", "minutes", "pass_mark"),
                    "assignments_only",
                    "classes_only",
                    "editors",
                )
            },
        ),
        (
            "More settings",
            {
                "classes": ("collapse",),
                "fields": (
                    "partial_credit",
                    "calculator",
                    ("code", "slug"),
                    "kept_tags",
                    "aliases",
                    "format_note",
                    "provenance",
                    "glossary",
                    "provisional",
                    ("retired_on", "successor"),
                ),
            },
        ),
    )

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/export/", view(self.export), name="questions_exam_export"),
            path("<int:pk>/check/", view(self.check_bank), name="questions_exam_check"),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return with_counts(access.readable_exams(request))

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        allowed = super().has_change_permission(request)
        return allowed and (obj is None or access.edits(request, obj.pk))

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        allowed = super().has_delete_permission(request)
        return allowed and (obj is None or access.edits(request, obj.pk))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        (exam,) = objs
        reasons = []
        if exam.attempts.exists():
            reasons.append("Students have sat this exam, and their results depend on it.")
        if exam.assignments.exists():
            reasons.append("A class has it as an assignment.")
        questions = count(exam.questions.count(), "question")
        return [f"{name}, with its {questions}" for name in some_names(objs)], {}, set(), reasons

    def formfield_for_dbfield(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if db_field.name == "editors":
            kwargs["widget"] = forms.CheckboxSelectMultiple
        elif db_field.name == "successor":
            kwargs |= {"queryset": access.readable_exams(request), "empty_label": "None"}
        elif db_field.name == "retired_on":
            kwargs["widget"] = forms.DateInput({"type": "date"}, "%Y-%m-%d")
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"editors": [request.user.pk]}

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        exam = context["original"]
        # A form that failed has already written its values onto the instance.
        context["original"] = exam = exam and self.get_object(request, exam.pk)
        context["title"] = exam.title if exam else "New exam"
        return super().render_change_form(request, context, *args, **kw)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not change:
            form.instance.editors.add(request.user)

    def response_change(self, request: HttpRequest, obj: Exam) -> HttpResponse:
        """Whoever has handed it over may no longer be able to open its page."""
        if access.edits(request, obj.pk):
            return super().response_change(request, obj)
        messages.success(request, f"“{obj}” was saved, and you are no longer one of its editors.")
        return redirect("admin:questions_exam_changelist")

    def response_post_save_add(self, request: HttpRequest, obj: Exam) -> Any:
        """A new exam needs questions, and its own page says how to add them."""
        return redirect("admin:questions_exam_change", obj.pk)

    def export(self, request: HttpRequest, pk: int) -> HttpResponse:
        exam = self._readable(request, pk)
        readable = access._readable_questions(request).filter(exam=exam)
        return export_page(request, readable, exam.slug, exam)

    def check_bank(self, request: HttpRequest, pk: int) -> HttpResponse:
        exam = self._readable(request, pk)
        readable = access._readable_questions(request).filter(exam=exam)
        questions = list(readable.whole().order_by("pk").iterator(500))
        report = lint_bank([q.as_record() for q in questions], Blueprint.from_exam(exam))
        flaws = [(questions[f.question], f) for f in report.findings if f.question is not None]
        flaws.sort(key=lambda flaw: flaw[1].level != "error")
        return page(
            request,
            "questions/exam/check.html",
            "Check the bank",
            opts=self.opts,
            exam=exam,
            gaps=[finding for finding in report.findings if finding.question is None],
            guessers=report.guessers + report.option_guessers,
            page=Paginator(flaws, _FINDINGS_ON_A_PAGE).get_page(request.GET.get("page")),
        )

    def _readable(self, request: HttpRequest, pk: int) -> Exam:
        access.require(request, "view_exam", "view_question")
        return get_object_or_404(access.readable_exams(request), pk=pk)

    @admin.display(description="Exam", ordering="title")
    def name(self, exam: Exam) -> str:
        return format_html('{}<span class="aside">{}</span>', exam.title, exam.code)

    @admin.display(ordering="published")
    def published(self, exam: Any) -> str:
        return _link_to_questions(exam, Question.Status.PUBLISHED)

    @admin.display(ordering="draft")
    def drafts(self, exam: Any) -> str:
        return _link_to_questions(exam, Question.Status.DRAFT)

    @admin.display(description="A mock")
    def mock(self, exam: Exam) -> str:
        return f"{count(exam.question_count, 'question')}, {exam.minutes} min"

    @admin.display(description="Open to", ordering="assignments_only")
    def audience(self, exam: Exam) -> str:
        if exam.is_public:
            return badge("Everyone")
        return badge("Assignments" if exam.assignments_only else "Classes", "brand-tone")


def _link_to_questions(exam: Exam, status: str) -> str:
    if not (total := getattr(exam, status)):
        return "0"
    url = reverse("admin:questions_question_changelist", query={"exam": exam.pk, "status": status})
    return format_html('<a href="{}">{}</a>', url, f"{total:,}")
