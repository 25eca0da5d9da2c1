"""XML whose elements know their line and have no namespace, parsed within the limits."""

import re
from contextlib import suppress
from html.entities import name2codepoint
from xml.etree import ElementTree
from xml.parsers import expat

from questions._content.records import UnreadableFile
from questions.formats import decoding, limits

_ROOT = re.compile(
    r"(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>)*+<(?:[\w.-]++:)?([\w.-]+)",
    re.DOTALL,
)
_ENTITY_OUTSIDE_CDATA = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?![lg]t;|amp;|quot;)(\w{2,8});", re.DOTALL
)
NOT_XML_CHARACTERS = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _NotValid(UnreadableFile):
    pass


class Element(ElementTree.Element):
    __slots__ = ("line",)
    line: int


def root_name(text: str) -> str:
    match = _ROOT.match(text)
    return match[1] if match else ""


def line_of(element: ElementTree.Element) -> int | None:
    return element.line if isinstance(element, Element) else None


def parse(text: str) -> ElementTree.Element:
    """Forgives what hand-edited files have: leading blank lines, and HTML's named entities."""
    document = text.lstrip()
    skipped_lines = text.count("\n", 0, len(text) - len(document))
    document = _ENTITY_OUTSIDE_CDATA.sub(_numeric_entity, NOT_XML_CHARACTERS.sub(" ", document))
    return _build(document, skipped_lines)


def _parse_file(data: bytes, encoding: str | None = None) -> ElementTree.Element:
    """The parser is told the encoding, since a file that is saved again keeps its declaration."""
    encoding = encoding or decoding._detect_encoding(data)
    with suppress(_NotValid):
        return _build(data, encoding=encoding)
    # It was edited by hand, or is in a code page of several bytes, which the parser lacks.
    return parse(decoding.decode(data, encoding))


def _build(
    document: str | bytes, skipped_lines: int = 0, encoding: str | None = None
) -> ElementTree.Element:
    builder = ElementTree.TreeBuilder(element_factory=Element)
    parser, guard = _new_parser(encoding), _Guard()

    def start(name: str, attributes: dict[str, str]) -> None:
        guard.enter()
        element = builder.start(name.rpartition(":")[2], attributes)
        element.line = parser.CurrentLineNumber + skipped_lines  # type: ignore[attr-defined]

    def end(name: str) -> None:
        guard.leave()
        builder.end(name)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    _feed(parser, document, skipped_lines)
    return builder.close()


def count_elements(data: bytes) -> int:
    """Check a document against the limits before another library builds a tree of it."""
    parser, guard = _new_parser(), _Guard()
    parser.StartElementHandler, parser.EndElementHandler = guard.enter, guard.leave
    _feed(parser, data)
    return guard.count


class _Guard:
    depth = count = 0

    def enter(self, *element: object) -> None:
        self.depth += 1
        self.count += 1
        limits.check_nesting(self.depth)
        limits.check_part_count(self.count)

    def leave(self, *element: object) -> None:
        self.depth -= 1


def _new_parser(encoding: str | None = None) -> expat.XMLParserType:
    parser = expat.ParserCreate(encoding)
    parser.buffer_text = True
    parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse_declaration
    return parser


def _refuse_declaration(*declaration: object) -> None:
    raise UnreadableFile("The XML declares its own entities or attributes, which is not allowed.")


def _feed(parser: expat.XMLParserType, document: str | bytes, skipped_lines: int = 0) -> None:
    try:
        parser.Parse(document, True)
    except expat.ExpatError as error:
        raise _NotValid(
            f"The XML is not valid on line {error.lineno + skipped_lines}, "
            f"column {error.offset + 1}: {expat.ErrorString(error.code)}."
        ) from error
    except (LookupError, ValueError) as error:
        raise _NotValid("The XML declares an encoding that is not known.") from error


def _numeric_entity(match: re.Match[str]) -> str:
    return f"&#{name2codepoint[match[1]]};" if match[1] in name2codepoint else match[0]
