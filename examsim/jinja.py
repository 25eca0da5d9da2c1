"""Jinja draws what a page repeats many times, such as its 65 questions, at a fifth of the cost.

Django's engine draws the pages themselves, and calls Jinja through the `jinja` tag.
"""

import re
from datetime import datetime
from functools import cache
from typing import Any

from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from jinja2 import Environment, StrictUndefined
from jinja2.ext import Extension

from examsim import _jinja_compiler
from examsim._links import link
from examsim.templatetags.formatting import duration
from examsim.templatetags.icons import icon


class Unindent(Extension):
    """A template's indentation would be a quarter of a review's weight."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source)


class AttributeEnvironment(Environment):
    """`a.b` is an attribute and nothing else, which spares thousands of calls in each review."""

    code_generator_class = _jinja_compiler.Compiler


def _day(moment: datetime) -> str:
    """As DATE_FORMAT, which Django is slow to fill in."""
    local = timezone.localtime(moment)
    return f"{local.day} {local:%b %Y}"


def _moment(moment: datetime) -> str:
    local = timezone.localtime(moment)
    return f"{local.day} {local:%b %Y, %H:%M}"


def environment(**options: Any) -> Environment:
    options |= {"undefined": StrictUndefined, "trim_blocks": True, "extensions": [Unindent]}
    jinja = AttributeEnvironment(**options)
    controls = cache(lambda name: jinja.get_template(f"kinds/{name}.html").module)
    jinja.globals |= {"icon": icon, "url": reverse, "link": link, "controls": controls}
    jinja.filters |= {
        "day": _day,
        "moment": _moment,
        "duration": duration,
        "day_and_month": lambda day: f"{day.day} {day:%b}",
        "plural": pluralize,
    }
    return jinja
