"""The members of a JSON or YAML tree: their texts, their preview, and which went unused."""

from collections.abc import Iterator
from typing import Any, TypeGuard

from questions._content.records import Bank
from questions.formats.entries.entry import _excerpt
from questions.formats.entries.names import understand
from questions.formats.json_tree import Object

_MAX_NAMES = 200
# In order of preference.
_TEXT_NAMES = (
    *("text", "answer text", "option text", "choice text", "content", "body", "html", "answer"),
    *("option", "choice", "title", "description", "en", "name", "label", "value"),
)


def text_of(value: Any) -> str:
    """A value as text. An object stands for its most text-like field."""
    if isinstance(value, dict):
        named = {understand(key).words: item for key, item in value.items()}
        items = (named[name] for name in _TEXT_NAMES if name in named)
        return next(filter(None, map(text_of, items)), "")
    return "" if value is None or isinstance(value, list) else str(value)


def items_of(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each value that is not empty, with a name such as "options.text"."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from leaves(item, f"{path}.{name[:40]}" if path else name[:40])
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item, path)
    elif value is not None and value != "":
        yield path, value


def lists_texts(value: Any) -> TypeGuard[list[str]]:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def excerpt_of(found: Any) -> str:
    return _excerpt((path, str(value)) for path, value in leaves(found))


def doubts_in(value: Any) -> Iterator[str]:
    if isinstance(value, Object):
        yield from value._doubts
    for item in value.values() if isinstance(value, dict) else value:
        if isinstance(item, dict | list):
            yield from doubts_in(item)


class UnusedMembers:
    """Each is listed once by its name, with its first value."""

    def __init__(self) -> None:
        self.found: dict[str, tuple[int | None, str, int]] = {}

    def add(self, line: int | None, value: Any, path: str = "") -> None:
        for name, leaf in leaves(value, path):
            if len(self.found) >= _MAX_NAMES and name not in self.found:
                name = "Other members"
            first_line, first, count = self.found.get(name, (line, str(leaf)[:200], 0))
            self.found[name] = first_line, first, count + 1

    def list_in(self, bank: Bank) -> None:
        for name, (line, first, count) in self.found.items():
            more = f" (and {count - 1:,} more)" if count > 1 else ""
            bank.leave_unused(line, f"{name}: {first}{more}".removeprefix(": "))
