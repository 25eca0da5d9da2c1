from collections import Counter
from dataclasses import asdict, replace
from decimal import Decimal
from typing import Any

from django import forms
from django.db.models import Q
from django.template.defaultfilters import pluralize

from examsim._papers.freezing import narrow_pool
from examsim.classes._composition.parts import Part
from questions._bank.pool import Pool
from questions._content import kinds
from questions._content.points import ONE_POINT
from questions.formats.limits import _MAX_POINTS
from questions.models import MAX_FORM_LENGTH, Option, Question

_SEARCH_WORDS = 10


class _FilterForm(forms.Form):
    domain = forms.TypedChoiceField(coerce=int, empty_value=None, required=False)
    tag = forms.ChoiceField(required=False)
    kind = forms.ChoiceField(required=False)

    def __init__(self, data: Any, pool: Pool, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        self.pool = pool
        sizes = Counter(entry.kind for entry in pool.entries.values())
        offered: dict[str, list[tuple[Any, str, int]]] = {
            "domain": [
                (pk, pool.domain_name(pk), len(i)) for pk, i in pool.by_domain.items() if pk
            ],
            "tag": [(tag, tag, len(ids)) for tag, ids in sorted(pool.by_tag.items())],
            "kind": [
                (name, each.label, sizes[name]) for name, each in kinds.ALL.items() if sizes[name]
            ],
        }
        for name, choices in offered.items():
            field: Any = self.fields[name]
            field.choices = [("", "Any"), *((v, f"{label} ({n})") for v, label, n in choices)]


class SearchForm(_FilterForm):
    q = forms.CharField(
        label="Search", max_length=200, required=False, widget=forms.TextInput({"type": "search"})
    )

    def found(self, exam_id: int) -> list[int]:
        """A question is listed if it matches, whatever the rest of its scenario does."""
        if not self.is_valid():
            return []
        asked, pool = self.cleaned_data, self.pool
        ids = Part(domain=asked["domain"], tag=asked["tag"], kind=asked["kind"]).fitting(pool)
        for word in asked["q"].split()[:_SEARCH_WORDS]:
            options = Option.objects.filter(question__exam=exam_id, text__icontains=word)
            tagged = Question.tags.through.objects.filter(tag__name__icontains=word)
            holding = Question.objects.filter(
                Q(stem__icontains=word)
                | Q(scenario__icontains=word)
                | Q(uid__iexact=word)
                | Q(pk__in=options.values("question"))
                | Q(pk__in=tagged.values("question")),
                exam=exam_id,
            )
            ids.intersection_update(holding.values_list("pk", flat=True))
        return sorted(ids)


class PartForm(_FilterForm):
    count = forms.IntegerField(label="Questions", min_value=1, max_value=MAX_FORM_LENGTH)
    points = forms.DecimalField(
        label="Points for each",
        help_text="Blank for each question’s own.",
        min_value=0,
        max_value=_MAX_POINTS,
        decimal_places=2,
        required=False,
    )
    shuffled = forms.BooleanField(label="Shuffle this part for each student", required=False)

    field_order = ("count", "points")

    def __init__(self, data: Any, pool: Pool, part: Part) -> None:
        points = None if part.weight is None else Decimal(part.weight) / ONE_POINT
        super().__init__(data, pool, initial={**asdict(part), "points": points})
        self.part = part
        for name in () if part.count else ("count", "domain", "tag", "kind"):
            del self.fields[name]

    def clean(self) -> None:
        if self.errors or not self.part.count:
            return
        part = self.applied_to(self.part)
        matches = narrow_pool(self.pool, part.matches(self.pool))
        if (most := matches.longest_form) < part.count:
            said = f"Only {len(matches)} published question{pluralize(len(matches), ' fits,s fit')}"
            twins = f", in {most} families, and a paper holds one of each"
            said += f"{twins if most < len(matches) else ''}."
            if len(matches) < len(part.fitting(self.pool)):
                said += " Others are in a scenario, which is drawn only if all of it fits."
            self.add_error("count", said)

    def applied_to(self, part: Part) -> Part:
        asked = dict(self.cleaned_data)
        points = asked.pop("points")
        return replace(part, **asked, weight=None if points is None else int(points * ONE_POINT))


class ActionForm(forms.Form):
    """A button on the draft. Its value names an action, then perhaps a part and a question."""

    version = forms.CharField()
    action = forms.RegexField(r"^[a-z_]+(:\w+(:[0-9]{1,18})?)?$")
