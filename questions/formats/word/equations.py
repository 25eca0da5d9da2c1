"""Word's equations (Office Math) as TeX."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from questions.formats.markup.maths import _literal
from questions.formats.word.package import value

# Each structure's TeX, with its parts by name.
_TEMPLATES = {
    "f": r"\frac{<num>}{<den>}",
    "sSup": "{<e>}^{<sup>}",
    "sSub": "{<e>}_{<sub>}",
    "sSubSup": "{<e>}_{<sub>}^{<sup>}",
    "sPre": "{}_{<sub>}^{<sup>}{<e>}",
    "rad": r"\sqrt[<deg>]{<e>}",
    "func": r"\mathrm{<fName>}\,{<e>}",
    "limLow": r"\underset{<lim>}{<e>}",
    "limUpp": r"\overset{<lim>}{<e>}",
    "bar": r"\overline{<e>}",
    "nary": "_{<sub>}^{<sup>}{<e>}",
    "acc": "{<e>}",
}
_PART = re.compile(r"<(\w+)>")
_OPERATORS = {"∑": r"\sum", "∏": r"\prod", "∫": r"\int"}
_ACCENTS = {
    "\u0303": r"\tilde",
    "\u0304": r"\bar",
    "\u0305": r"\bar",
    "\u0307": r"\dot",
    "\u20d7": r"\vec",
}


def tex(element: Element | None) -> str:
    if element is None or element.tag.endswith("Pr") or element.tag == "del":
        return ""
    if element.tag in _TEMPLATES:
        return _structure(element)
    match element.tag:
        case "t":
            return _literal(element.text or "")
        case "d":
            return _brackets(element)
        case "m":
            return _matrix(" & ".join(map(tex, row.findall("e"))) for row in element.findall("mr"))
        case "eqArr":
            return _matrix(map(tex, element.findall("e")))
    return "".join(map(tex, element))


def _structure(element: Element) -> str:
    text = _PART.sub(lambda part: tex(element.find(part[1])), _TEMPLATES[element.tag])
    match element.tag:
        case "nary":
            sign = value(element, "naryPr", "chr") or "∫"
            return _OPERATORS.get(sign, _literal(sign)) + text.replace("_{}^{}", "", 1)
        case "acc":
            return _ACCENTS.get(value(element, "accPr", "chr") or "", r"\hat") + text
        case "f" if value(element, "fPr", "type") == "noBar":
            return _matrix(tex(element.find(part)) for part in ("num", "den"))
    return text.replace(r"\sqrt[]", r"\sqrt")


def _matrix(rows: Iterable[str]) -> str:
    return r"\begin{matrix}" + r" \\ ".join(rows) + r"\end{matrix}"


def _brackets(element: Element) -> str:
    def character(name: str, default: str) -> str:
        stated = value(element, "dPr", name)
        return _literal(default if stated is None else stated)

    inside = character("sepChr", "|").join(map(tex, element.findall("e")))
    opening, closing = character("begChr", "("), character("endChr", ")")
    return rf"\left{opening or '.'}{inside}\right{closing or '.'}"
