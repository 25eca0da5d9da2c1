"""QTI 1.2's texts and pictures as Markdown."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, tostring

from questions.formats import markup
from questions.formats.qti._gaps import STAND_IN

# Those that are no pictures cannot be shown, which makes their question a draft.
_MEDIA = ("matimage", "matapplication", "mataudio", "matvideo", "matapplet")
_NAME_IN_BRACKETS = re.compile(r"\[([^\[\]]{1,200})\]")


@dataclass(frozen=True, slots=True)
class Materials:
    address: Callable[[str], str]
    # What to write for an element, and for a name in square brackets.
    replaced: Mapping[Element, str] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)

    def markdown(self, *elements: Element) -> str:
        """Each text is a paragraph, unless a blank joins it to the next."""
        joined: list[str] = []
        after_gap = False
        for piece in filter(None, (p for element in elements for p in self._pieces(element))):
            is_gap = bool(STAND_IN.fullmatch(piece))
            if joined and is_gap != after_gap:
                joined.append("" if piece[0] in ".,;:?!)" else " ")
            elif joined:
                joined.append("\n\n")
            joined.append(piece)
            after_gap = is_gap
        return "".join(joined)

    def _pieces(self, parent: Element) -> Iterator[str]:
        for child in parent:
            if child in self.replaced:
                yield self.replaced[child]
            elif child.tag in ("mattext", "matemtext", "mat_formattedtext"):
                yield self._text(child)
            elif child.tag in _MEDIA:
                content = "".join((child.text or "").split())
                source = child.get("uri") or (content and f"data:image/png;base64,{content}")
                yield markup.from_html(f'<img src="{html.escape(source)}">', self.address)
            elif child.tag not in ("response_label", "altmaterial"):
                yield from self._pieces(child)

    def _text(self, element: Element) -> str:
        text = element.text or ""
        declared = element.get("texttype", element.get("type", "")).lower()
        if len(element):
            inner = (tostring(child, "unicode", method="html") for child in element)
            text = html.escape(text) + "".join(inner)
        elif "plain" in declared or not (declared or re.search("</|<img|<br", text)):
            return markup.from_plain(self._named(text))
        return markup.from_html(self._named(text), self.address)

    def _named(self, text: str) -> str:
        if not self.names:
            return text
        return _NAME_IN_BRACKETS.sub(lambda m: self.names.get(html.unescape(m[1]), m[0]), text)
