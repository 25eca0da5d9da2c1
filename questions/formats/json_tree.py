"""JSON whose objects know the line they start on, parsed within the limits."""

import json
import re
from collections import deque
from typing import Any

from questions._content.records import UnreadableFile
from questions.formats import limits

_GAP = r"(?>\s++|//.*+|/\*(?s:.*?)(?:\*/|\Z))*+"
_START = re.compile(rf'{_GAP}(?:(?>\[{_GAP})*+\{{{_GAP}["}}]|\[\s*+\]\s*+\Z|(?:\[\s*+){{100}})')
_LENIENCE = re.compile(rf'("(?>[^"\\]++|\\.)*+"?)|//.*+|/\*(?s:.*?)(?:\*/|\Z)|,(?={_GAP}[\]}}])')
_NOT_STRICT = re.compile(r"(?<!:)//|/\*|,\s*+[\]}]")
_TOKEN = re.compile(r'"(?>[^"\\]++|\\.)*+"?|[{}\[\],]', re.DOTALL)
_SEPARATOR = re.compile(r"[\s,]*")


class Object(dict[str, Any]):
    __slots__ = ("_doubts", "line")
    line: int
    _doubts: tuple[str, ...]


class _Bare(str):
    """A text of YAML that has no quotes, and so may be meant as a number or a truth."""

    __slots__ = ()


class _Written(float):
    """A number that shows as it was written: 1.10 is not always 1.1."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text


def _object(pairs: list[tuple[str, Any]], line: int) -> Object:
    result = Object(pairs)
    result.line = line
    lost = (name for name, value in pairs if result[name] is not value and result[name] != value)
    result._doubts = tuple(f"“{name[:40]}” is given twice, and the last was read." for name in lost)
    return result


def looks_like_json(text: str) -> bool:
    return bool(_START.match(text))


def parse(text: str) -> Any:
    """The document, or a list of them when several follow one another, as in JSON Lines."""
    text = _LENIENCE.sub(_blank_unless_string, text) if _NOT_STRICT.search(text) else text
    lines = _object_lines(text)

    decoder = json.JSONDecoder(
        object_pairs_hook=lambda pairs: _object(pairs, lines.popleft()),
        parse_float=lambda number: (
            float(number) if repr(float(number)) == number else _Written(number)
        ),
        strict=False,
    )
    documents, position = [], len(text) - len(text.lstrip())
    try:
        while position < len(text):
            document, position = decoder.raw_decode(text, position)
            documents.append(document)
            limits.check_question_count(len(documents))
            if gap := _SEPARATOR.match(text, position):
                position = gap.end()
    except json.JSONDecodeError as error:
        raise UnreadableFile(
            f"The JSON is not valid on line {error.lineno}, column {error.colno}: {error.msg}."
        ) from error
    except ValueError as error:
        raise UnreadableFile("The JSON holds a number that is too long.") from error
    return documents[0] if len(documents) == 1 else documents


def _blank_unless_string(match: re.Match[str]) -> str:
    """Hand-written JSON has comments and trailing commas. Blanking them keeps every position."""
    return match[1] or re.sub(".", " ", match[0])


def _object_lines(text: str) -> deque[int]:
    """The line where each object opens, in the order in which they close."""
    closed: deque[int] = deque()
    opened: list[int] = []
    line, position, values = 1, 0, 0
    for token in _TOKEN.finditer(text):
        start = token.start()
        if text[start] == ",":
            values += 1
            limits.check_part_count(values)
        elif text[start] in "{[":
            line += text.count("\n", position, start)
            position = start
            opened.append(line)
            limits.check_nesting(len(opened))
            limits.check_part_count(len(closed))
        elif text[start] in "}]" and opened:
            first_line = opened.pop()
            if text[start] == "}":
                closed.append(first_line)
    return closed
