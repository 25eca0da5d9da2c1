"""Moodle's four text formats to examsim's Markdown, and back."""

import re
from collections.abc import Callable

from questions._content.records import QuestionRecord
from questions.formats import limits, losses, markup
from questions.formats.moodle import weights

_CODE = (
    r"(?P<code>^ {0,3}(?P<fence>```+|~~~+)(?s:.*?)(?:^ {0,3}(?P=fence)|\Z)|^ {4}.*|`+[^`\n]*+`+)"
)
# Moodle's Markdown runs raw HTML, joins lines, and shows the backslash before these marks.
_ENTITIES = {"$": "&#36;", "~": "&#126;", "=": "&#61;", "&": "&amp;", "<": "&lt;", "\n": "<br/>\n"}
_ESCAPES = {entity: f"\\{mark}" for mark, entity in _ENTITIES.items()}
_SHOWN_OTHERWISE = re.compile(
    rf"{_CODE}|\\\\|\\(?P<mark>[$~=&<\n])|(?P<tag><(?=[A-Za-z/!?])(?!https?://))"
    r"|(?P<end>(?<=[^\n|])(?=\n[^\n]))",
    re.MULTILINE,
)
_HTML_IN_MARKDOWN = re.compile(
    rf"{_CODE}|(?P<escape>\\[\\&])|(?P<less>&lt;(?=[A-Za-z/!?]))"
    rf"|(?P<entity>{'|'.join(_ESCAPES)})|<(?:img|br)\b[^<>]*+>|(?P<end>(?<=[^\n|])  (?=\n[^\n]))"
    r"|<(?P<tag>b|i|u|em|strong|sub|sup|code)>[^<]*+</(?P=tag)>|<ruby>(?>[^<]++|</?r[tpb]>)*+</ruby>",
    re.MULTILINE,
)
_PLUGIN_FILE = re.compile(r"(?<=\]\()@@PLUGINFILE@@/[^\s()]+")
_MATHS = re.compile(r"(?<![\\$\w])\$[^\s$](?:[^$\n]*[^\s$])?\$(?![\w$])")

SHARED_LOSSES: losses.Losses = {
    **losses._OF_OTHER_SYSTEMS,
    "Moodle gives part credit where examsim scores all or nothing": weights.is_multiple,
    "Moodle has no weight for more than 20 keys, and will ask for the nearest": lambda q: (
        sum(option.correct for option in q.options) > 20
    ),
    "Moodle shows maths between single dollar signs as typed": lambda q: any(
        map(_MATHS.search, q.texts())
    ),
}


def to_markdown(
    text: str, format: str, stem: str, image_address: Callable[[str], str] = str
) -> str:
    match format:
        case "markdown" if limits.is_far_too_long(text):
            return text
        case "html":
            return markup.from_html(text, image_address)
        case "markdown":
            return _from_moodle_markdown(text.strip(), image_address)
        case "plain" | "plain_text":
            return markup.from_plain(text)
    # Moodle's default format takes both HTML and plain text.
    return _with_images(markup.converter_for(stem)(text), image_address)


def from_markdown(text: str) -> str:
    """So that it looks in Moodle as it does here."""

    def convert(match: re.Match[str]) -> str:
        if match["end"] is not None:
            return "  "
        return _ENTITIES.get(match["mark"] or match["tag"], match[0])

    return _SHOWN_OTHERWISE.sub(convert, text.strip())


def name_of(question: QuestionRecord) -> str:
    """Moodle lists questions by name."""
    return " ".join((question.id or question.stem).split())[:60].strip()


def _from_moodle_markdown(text: str, image_address: Callable[[str], str]) -> str:
    def convert(match: re.Match[str]) -> str:
        if match["code"] or match["escape"]:
            return match[0]
        if match["entity"] or match["end"]:
            return _ESCAPES.get(match[0], "")
        return "<" if match["less"] else markup.from_html(match[0], image_address) or "\n"

    return _with_images(_HTML_IN_MARKDOWN.sub(convert, text), image_address)


def _with_images(markdown: str, image_address: Callable[[str], str]) -> str:
    return _PLUGIN_FILE.sub(lambda match: image_address(match[0]), markdown)
