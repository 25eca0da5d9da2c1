import json
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from urllib.parse import quote

from questions.formats import limits
from questions.formats._grid import Look
from questions.formats.entries._types import is_one_of
from questions.formats.entries.names import Role

_Convert = Callable[[str], str]

_TRUTHS = {
    True: "true t yes y correct right verdadero vrai wahr richtig verdadeiro vero waar "
    "sí si oui ja sim 对 正确 ✓ ✔",
    False: "false f no n incorrect wrong falso faux falsch onwaar non nein não 错 错误 ✗ ✘",
}
_TRUTH_OF = {word: value for value, words in _TRUTHS.items() for word in words.split()}

_MAX_ITEMS = 200
_MAX_EXCERPT_LENGTH = 4_000
_QUOTED = r""""(?>[^"\\]|\\.)*+"|'(?>[^'\\]|\\.)*+'"""
_QUOTED_LIST = re.compile(rf"\[\s*+(?>(?:{_QUOTED})\s*+,?\s*+)++\]")
_PICTURE_FILE = re.compile(r"(?i)[^\n]{1,300}\.(?:png|jpe?g|gif|svg|webp)")
_FIRST_LETTER = re.compile(r"\(?[Aa][.)] ")
_BEFORE_LETTER = re.compile(r" (?=\(?[B-Hb-h][.)] )")


@dataclass(slots=True)
class Choice:
    text: str
    # What the file calls it, such as "b" or "opt-17". Empty slots are kept, as keys count them.
    label: str = ""
    correct: bool = False
    rationale: str = ""
    looks: tuple[Look, ...] = ()


@dataclass(slots=True)
class Entry:
    """One question's fields, still as the file wrote them."""

    line: int | None
    fields: dict[Role, str] = field(default_factory=dict)
    choices: list[Choice] = field(default_factory=list)
    # A cell, or each item of a JSON list.
    key: list[str] = field(default_factory=list)
    wrong_answers: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    # What is worth saying, but makes no draft.
    notes: list[str] = field(default_factory=list)
    # From JSON: each pair to match, or the answers of each blank.
    parts: list[list[str]] = field(default_factory=list)
    # Other fields that may give the key again, as "Correct text" does beside "Correct letter".
    second_keys: list[str] = field(default_factory=list)
    # The name and the value of each field, for the preview.
    excerpt: str = ""

    def __getitem__(self, role: Role) -> str:
        return self.fields.get(role, "")

    @property
    def is_markdown(self) -> bool:
        return self[Role.TEXT_FORMAT].strip().lower() == "markdown"

    @property
    def _listed(self) -> list[str]:
        """The texts of the choices that have any."""
        return [text for choice in self.choices if (text := choice.text.strip())]

    @property
    def _flagged(self) -> frozenset[int]:
        return frozenset(index for index, choice in enumerate(self.choices) if choice.correct)

    def _has_type(self, pattern: str) -> bool:
        return is_one_of(pattern, self[Role.TYPE])

    def _doubt_key(self, why: str) -> None:
        self.doubts.append(f"The key “{', '.join(self.key)[:60]}” {why}.")


def _excerpt(fields: Iterable[tuple[str, str]]) -> str:
    lines = (f"{name}: {text[:_MAX_EXCERPT_LENGTH]}" for name, text in fields if text.strip())
    whole = "\n".join(lines)
    return whole if len(whole) <= _MAX_EXCERPT_LENGTH else whole[:_MAX_EXCERPT_LENGTH] + "…"


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _address(image: str) -> str:
    return quote(image, safe="%/:=&?#+,;@", errors="replace")


def truth(text: str) -> bool | None:
    return _TRUTH_OF.get(unicodedata.normalize("NFKC", text[:40]).strip().rstrip(".").lower())


def flag(text: str) -> bool | None:
    """Like `truth`, for a field that marks an option, where 1 and "x" mean yes."""
    text = text.strip().lower()
    if text in {"1", "1.0", "100", "x", "*"}:
        return True
    return False if text in {"", "0", "0.0"} else truth(text)


def split_options(text: str) -> list[str]:
    """Several options in one field, as a list in brackets or between separators."""
    text = text.strip()
    if listed := _bracketed_list(text):
        return listed
    separator = next((mark for mark in "\n|;" if mark in text), None)
    if separator is None and _FIRST_LETTER.match(text):
        return [part.strip(" ,") for part in _BEFORE_LETTER.split(text, _MAX_ITEMS)]
    return [part.strip() for part in text.split(separator or ",", _MAX_ITEMS) if part.strip()]


def split_tags(text: str) -> list[str]:
    tags = _bracketed_list(text.strip()) or re.split("[,;|\n]", text, maxsplit=_MAX_ITEMS)
    return [tag.strip() for tag in tags if tag.strip()]


def _bracketed_list(text: str) -> list[str]:
    """A list of texts as JSON or Python prints it."""
    if len(text) > limits.MAX_TEXT_LENGTH or not _QUOTED_LIST.fullmatch(text):
        return []
    try:
        return [str(item) for item in json.loads(text)]
    except ValueError:
        return [re.sub(r"\\(['\"\\])", r"\1", item[1:-1]) for item in re.findall(_QUOTED, text)]
