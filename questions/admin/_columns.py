"""Correct which column of an uploaded table is which, and read it again."""

from dataclasses import replace
from itertools import groupby, islice
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from questions import formats
from questions._content.columns import ROLES, Column
from questions._transfer import pending
from questions.admin import access
from questions.admin.base import page
from questions.admin.import_forms import _check_size
from questions.models import PendingImport

# Django takes 1,000 fields in a request.
_MOST_COLUMNS = 900


class ColumnsForm(forms.Form):
    def __init__(self, data: Any, kept: PendingImport) -> None:
        super().__init__(data)
        self.banks, self.tables = pending.banks_of(kept), pending.tables_of(kept)
        found = ((name, column) for name in self.tables for column in self.banks[name].columns)
        self.columns: dict[str, tuple[str, Column]] = {
            f"column-{at}": each for at, each in enumerate(islice(found, _MOST_COLUMNS))
        }
        for field, (_, column) in self.columns.items():
            self.fields[field] = forms.ChoiceField(choices=ROLES.items(), initial=column.role)

    def sheets(self) -> list[tuple[str, list[tuple[Column, forms.BoundField]]]]:
        def title(field: str) -> str:
            name, column = self.columns[field]
            return f"{name}, sheet “{column.sheet}”" if column.sheet else name

        groups = groupby(self.columns, title)
        return [(name, [(self.columns[f][1], self[f]) for f in fields]) for name, fields in groups]

    def clean(self) -> None:
        if self.errors:
            return
        for name, table in self.tables.items():
            roles = {c.key: self.cleaned_data[f] for f, (n, c) in self.columns.items() if n == name}
            self.tables[name] = table = replace(table, roles=roles)
            try:
                self.banks[name] = formats.read(
                    table.content, table.name, encoding=table.encoding, roles=table.roles
                )
            except formats.UnreadableFile as error:
                self.add_error(None, f"{name}: {error}")
        _check_size(self.banks.values())


def columns(request: HttpRequest, pk: int) -> HttpResponse:
    access.require(request, "add_question", "change_question")
    kept = pending.owned_by(request.user, now=timezone.now()).filter(pk=pk).first()
    if kept is None or pending.outcome_of(kept) is not None:
        messages.warning(request, "That import is no longer waiting. Upload the file again.")
        return redirect("admin:questions_import")
    form = ColumnsForm(request.POST if request.method == "POST" else None, kept)
    if form.is_valid():
        # As a new import, so that a preview left open still confirms what it shows.
        again = pending.keep(request.user, form.banks, tables=form.tables, now=timezone.now())
        review = reverse("admin:questions_import_review", args=[again.pk], query=request.GET)
        return redirect(review)
    unread = [name for name, bank in form.banks.items() if not bank.questions]
    title = "Which column is which"
    return page(request, "questions/import/columns.html", title, form=form, unread=unread, pk=pk)
