"""A question's text as plain words, for a list or a message."""

import html
import re

from questions._content.kinds.blanks import DRAWN, MARKER
from questions._content.rendering import render

_NAMED = re.compile(
    r'<math[^>]* aria-label="([^"]+)".*?</math>|<img[^>]* alt="([^"]+)"[^>]*>', re.S
)
_BREAK = re.compile(r"<(?:br|/p|/li|/t[dh]|/h3|/pre)\b[^>]*>")
_TAG = re.compile(r"<[^>]*>")
# Markdown's marks. Most stems have none, and need no parser.
_MARK = re.compile(r"[\\`*_~$\[<&|#\n]")
_OPENING = 1000
_GAP = "___"


def name_formulas_and_figures(markup: str) -> str:
    return _NAMED.sub(lambda found: found[1] or found[2], markup)


def plain(markup: str) -> str:
    """It has been sanitised, so every < opens a tag. Formulas and figures give their names."""
    spoken = name_formulas_and_figures(markup)
    return " ".join(html.unescape(_TAG.sub("", _BREAK.sub(" ", spoken))).split())


def opening_words(markdown: str) -> str:
    """Enough of a text to know it by."""
    text = markdown[:_OPENING]
    return MARKER.sub(_GAP, plain(render(text)) if _MARK.search(text) else " ".join(text.split()))


def stem_in_words(markup: str) -> str:
    return plain(DRAWN.sub(_GAP, markup))
