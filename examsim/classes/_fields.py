"""Fields that several of a class's forms share."""

from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

# Near the ends of the calendar, a change of time zone overflows.
YEARS = range(2000, 3000)

SHUFFLED = "Options are shuffled, so name them by their words."


def check_year(moment: date) -> None:
    if moment.year not in YEARS:
        raise ValidationError(f"Give a year from {YEARS[0]} to {YEARS[-1]}.")


def moment_input() -> forms.DateTimeInput:
    return forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")


class Tokens(forms.MultipleChoiceField):
    def valid_value(self, value: Any) -> bool:
        """One that matches nothing is only out of date."""
        return True
