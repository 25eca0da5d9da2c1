"""HTML to Markdown."""

import html
import re
from collections.abc import Callable

from questions._content.records import UnreadableFile
from questions.formats import limits
from questions.formats.markup.plain import from_plain

# Converting costs far more than reading, and no text within the limits needs so many tags.
_MAX_TAGS = limits.MAX_TEXT_LENGTH
_BARE_PARAGRAPH = re.compile(
    r"(?><(?:p|div|span)(?: [^<>]*)?>)*+([^<]*+)(?></(?:p|div|span)>|<br ?/?>)*+"
)
_OPENING_TAG = re.compile(r"<([A-Za-z][\w:-]*+)(?![^<>]*+(?<=/)>)")
_ANY_TAG = re.compile(r"<[^<>]*+>")
_CLOSING_TAG = re.compile(r"</([\w:-]+)")
_OFTEN_UNCLOSED = re.compile(
    "br|hr|wbr|img|col|input|meta|link|source|p|div|span|font|li|t[dhr]|d[dt]|r[tpb]|embed"
)
_NEEDS_PARSER = re.compile(r"\\[(\[]|\$\$|hidden|display:|text-decoration|vertical-align")
_SPACES = re.compile(r"[ \t\r\n\f]+")


def from_html(text: str, image_address: Callable[[str], str] = str) -> str:
    """Keep code, tables, maths and images. `image_address` maps each `src` to its new address."""
    if text.count("<") > _MAX_TAGS:
        raise UnreadableFile(f"A text in the file holds more than {_MAX_TAGS:,} HTML tags.")
    if limits.is_far_too_long(_ANY_TAG.sub("", text)):
        return text
    text = _escape_false_tags(text)
    # Most texts are one bare paragraph, which needs no parser.
    if (bare := _BARE_PARAGRAPH.fullmatch(text.strip())) and not _NEEDS_PARSER.search(text):
        return from_plain(_SPACES.sub(" ", html.unescape(bare[1])))

    from questions.formats.markup.html_converter import Converter

    return Converter(image_address).to_markdown(text)


def _escape_false_tags(text: str) -> str:
    """Files that claim to be HTML often hold a bare `List<String>`, which would vanish."""
    closed = {name.lower() for name in _CLOSING_TAG.findall(text)}

    def escape(tag: re.Match[str]) -> str:
        name = tag[1].lower()
        return tag[0] if name in closed or _OFTEN_UNCLOSED.fullmatch(name) else f"&lt;{tag[1]}"

    return _OPENING_TAG.sub(escape, text)
