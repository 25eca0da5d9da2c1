"""What was saved while a form lay open, and the form with those changes taken in.

A form carries a marker: a digest of each field as it was stored when the page was drawn. So a
posted field tells whether its sender changed it, and a stored one whether someone else did.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.forms.widgets import ChoiceWidget
from django.http import QueryDict
from django.utils.text import capfirst

from questions._forms.rows import Rows

MARKER = "opened"
# The key of the form's own fields in a marker. Each row of a formset has `prefix/pk`.
_OWN = ""

# By field name, what a browser would post.
Values = dict[str, list[str]]


@dataclass(frozen=True, slots=True)
class Change:
    label: str
    # What is stored now, in words.
    stored: str
    # The sender changed it too, and the form keeps their version.
    clashes: bool = False


class Meanwhile:
    """`form` and its inline `formsets` have what is stored now as their initial values.

    `data` is what was posted, and becomes the same with the `changes` taken in.
    """

    def __init__(self, form: Any, formsets: Sequence[Any] = (), data: Any = None) -> None:
        self.changes: list[Change] = []
        self.data = data
        rows = {_key(s, row.instance.pk): row for s in formsets for row in s.initial_forms}
        digests = {
            key: _digests(_stored_values(part)) for key, part in ({_OWN: form} | rows).items()
        }
        self.marker = json.dumps(digests, separators=(",", ":"))
        posted = data.get(MARKER, "") if data else ""
        self._opened = _read(posted)
        if self._opened and posted != self.marker:
            self.data = data.copy()
            merged = self._merge_fields(form, _typed_values(form, data, form.prefix), _OWN)
            for field in _fields(form):
                if isinstance(widget := field.field.widget, Rows):
                    widget.put(self.data, field.html_name, json.loads(*merged.pop(field.name)))
            _write(self.data, form.prefix, merged)
            for formset in formsets:
                self._merge_rows(formset)

    def _merge_fields(
        self, form: Any, typed: Values, key: str, contested: Sequence[str] = ()
    ) -> Values:
        opened, merged = self._opened.get(key, {}), dict(typed)
        for name, stored in _stored_values(form).items():
            if stored == typed[name] or _digest(stored) == opened.get(name):
                continue
            clashes = _digest(typed[name]) != opened.get(name) or name in contested
            merged[name] = typed[name] if clashes else stored
            label = form[name].label
            label = label if key == _OWN else f"{_row_name(form)}: {label.lower()}"
            self.changes.append(Change(label, _in_words(form[name], stored), clashes))
        return merged

    def _merge_rows(self, formset: Any) -> None:
        """Rows are matched by id, and take the order in which they are stored."""
        posted = list(_posted_rows(formset, self.data))
        new = [values for pk, values in posted if not pk]
        old = {pk: values for pk, values in posted if pk}
        contested = self._ticks_changed(formset, posted)
        kept = []
        for row in formset.initial_forms:
            pk, stored = str(row.instance.pk), _stored_values(row)
            if pk in old:
                stored = self._merge_fields(row, old.pop(pk), _key(formset, pk), contested)
            elif stored in new:
                # The same form, sent twice.
                new.remove(stored)
            else:
                self.changes.append(Change(_row_name(row), "Added"))
            kept.append(stored | {"id": [pk]})
        rescued = [values for pk, values in old.items() if self._rescues(formset, pk, values)]
        self._compare_order(formset)
        _write_rows(self.data, formset.prefix, kept, rescued + new)

    def _ticks_changed(self, formset: Any, posted: list[tuple[str, Values]]) -> list[str]:
        """A column of ticks is one choice: two people's keys must not add up to a third."""
        columns = [field.name for field in _fields(formset.empty_form) if _is_tick(field)]
        unticked = dict.fromkeys(columns, _digest([]))
        return [
            name
            for pk, values in posted
            for name in columns
            if _digest(values[name]) != self._opened.get(_key(formset, pk), unticked).get(name)
        ]

    def _rescues(self, formset: Any, pk: str, typed: Values) -> bool:
        """Whether a row that is no longer stored stays on the form, as a new one."""
        if "DELETE" in typed or not any(typed.values()):
            return False
        edited = _digests(typed) != self._opened.get(_key(formset, pk))
        text = next(value[0] for value in typed.values() if value)
        label = f"{capfirst(formset.model._meta.verbose_name)} “{text}”"
        self.changes.append(Change(label, "Removed", edited))
        return edited

    def _compare_order(self, formset: Any) -> None:
        stored = [_key(formset, row.instance.pk) for row in formset.initial_forms]
        if [k for k in stored if k in self._opened] != [k for k in self._opened if k in stored]:
            label = capfirst(formset.model._meta.verbose_name_plural)
            self.changes.append(Change(label, "In another order"))


def _read(marker: str) -> dict[str, dict[str, str]]:
    """Nothing for a program that sends no marker of ours: its save simply goes through."""
    try:
        return {key: dict(digests) for key, digests in json.loads(marker).items()}
    except (AttributeError, RecursionError, TypeError, ValueError):
        return {}


def _key(formset: Any, pk: object) -> str:
    return f"{formset.prefix}/{pk}"


def _digest(value: list[str]) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def _digests(values: Values) -> dict[str, str]:
    return {name: _digest(value) for name, value in values.items()}


def _fields(form: Any) -> list[forms.BoundField]:
    return [f for f in form.visible_fields() if not f.field.disabled and f.name != "DELETE"]


def _is_tick(field: forms.BoundField) -> bool:
    return isinstance(field.field.widget, forms.CheckboxInput)


def _as_posted(field: forms.BoundField, value: Any) -> list[str]:
    if _is_tick(field):
        return ["on"] if value else []
    shown = field.field.widget.format_value(value)
    texts = shown if isinstance(shown, list) else [shown or ""]
    return sorted(filter(None, (text.rstrip().replace("\r\n", "\n") for text in texts)))


def _stored_values(form: Any) -> Values:
    return {f.name: _as_posted(f, f.field.prepare_value(f.initial)) for f in _fields(form)}


def _typed_values(form: Any, data: QueryDict, prefix: str | None) -> Values:
    return {
        f.name: _as_posted(f, f.field.widget.value_from_datadict(data, {}, _name(prefix, f.name)))
        for f in _fields(form)
    }


def _posted_rows(formset: Any, data: QueryDict) -> Iterator[tuple[str, Values]]:
    """Each with its id, which is blank for a new row."""
    total = data.get(f"{formset.prefix}-TOTAL_FORMS", "")
    pattern = formset.empty_form
    for index in range(min(int(total[:9]), formset.absolute_max) if total.isdecimal() else 0):
        prefix = formset.add_prefix(index)
        removal = {"DELETE": ["on"]} if data.get(f"{prefix}-DELETE") else {}
        yield data.get(f"{prefix}-id", ""), _typed_values(pattern, data, prefix) | removal


def _name(prefix: str | None, name: str) -> str:
    return f"{prefix}-{name}" if prefix else name


def _write(data: QueryDict, prefix: str | None, values: Values) -> None:
    for name, value in values.items():
        if value:
            data.setlist(_name(prefix, name), value)
        else:
            data.pop(_name(prefix, name), None)


def _write_rows(data: QueryDict, prefix: str, stored: list[Values], new: list[Values]) -> None:
    for name in [name for name in data if name.startswith(f"{prefix}-")]:
        if not name.endswith("_FORMS"):
            del data[name]
    for index, values in enumerate(stored + new):
        _write(data, f"{prefix}-{index}", values)
    data[f"{prefix}-INITIAL_FORMS"] = str(len(stored))
    data[f"{prefix}-TOTAL_FORMS"] = str(len(stored) + len(new))


def _row_name(row: Any) -> str:
    return f"{capfirst(row.instance._meta.verbose_name)} “{row.instance}”"


def _in_words(field: forms.BoundField, value: list[str]) -> str:
    widget = field.field.widget
    if _is_tick(field):
        return "Ticked" if value else "Not ticked"
    if isinstance(widget, Rows):
        return widget.in_words(json.loads(value[0])) or "Blank"
    if isinstance(widget, ChoiceWidget):
        return ", ".join(str(label) for key, label in widget.choices if str(key) in value) or "None"
    if value and isinstance(field.field, forms.DateTimeField):
        return value[0].replace("T", " ")
    return value[0] if value else "Blank"
