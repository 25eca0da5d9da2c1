"""The entries of a drop-down list: HTML to Moodle, which shows only their words."""

import html
import re

from questions.formats import markup
from questions.formats.markup import _words

_ENTITY = re.compile(r"&#?\w{1,32};")
_ACTIVE_IN_HTML = re.compile(r"<|&(?=#?\w+;)")


def decode(text: str) -> str:
    """Unlike `html.unescape`, this leaves `a&copy` alone."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def to_html(text: str) -> str:
    return _ACTIVE_IN_HTML.sub(lambda mark: html.escape(mark[0]), text)


def from_html(text: str) -> str | None:
    """None if it holds a picture or a formula."""
    if re.search(r"<|\\[(\[]|\$\$", text):
        return None if "<img" in text else _words.or_none(markup.from_html(text))
    return " ".join(decode(text).split())
