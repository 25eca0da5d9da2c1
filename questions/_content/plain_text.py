"""A question's HTML as plain words."""

import html
import re

_NAMED = re.compile(
    r'<math[^>]* aria-label="([^"]+)".*?</math>|<img[^>]* alt="([^"]+)"[^>]*>', re.S
)
_BREAK = re.compile(r"<(?:br|/p|/li|/t[dh]|/h3|/pre)\b[^>]*>")
_TAG = re.compile(r"<[^>]*>")


def name_formulas_and_figures(markup: str) -> str:
    return _NAMED.sub(lambda found: found[1] or found[2], markup)


def plain(markup: str) -> str:
    """It has been sanitised, so every < opens a tag. Formulas and figures give their names."""
    spoken = name_formulas_and_figures(markup)
    return " ".join(html.unescape(_TAG.sub("", _BREAK.sub(" ", spoken))).split())
