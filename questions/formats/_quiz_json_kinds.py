"""Where quiz JSON keeps the answers of a question that is not a choice among options."""

import re
from typing import Any

from questions.formats._members import items_of, text_of
from questions.formats.entries import Choice, Entry
from questions.formats.entries._types import kind_named
from questions.formats.entries.names import Role, understand

_RIGHT = "(?:(?:correct|right|accepted|acceptable|valid|expected) )?"
_PAIRS = rf"{_RIGHT}(?:matching )?(?:pairs|matches|mapping|answers?|options|items)"
_PROMPT = r"left|prompt|term|premise|question|item|key|source|stem|text"
_MATCH = r"right|answer|definition|match|response|value|target|correct(?: \w+)?"
_ORDER = r"(?:correct|right) (?:order|sequence)|order|sequence"
_RANK = rf"{_RIGHT}(?:order|position|rank)"
_ITEMS = r"items|steps|events|elements"
_ACCEPTED = rf"{_RIGHT}(?:answers?|values?)|accept(?:ed)?|correct|alternat(?:iv)?es?(?: answers)?"
_BLANKS = r"blanks|gaps"


def add_answers(entry: Entry, found: dict[str, Any]) -> None:
    kind = kind_named(entry[Role.TYPE])
    if kind == "matching":
        lists = (_pairs(value) for value in _named(found, _PAIRS))
        if pairs := next(filter(None, lists), None):
            entry.parts, entry.key = pairs, []
            is_the_pairs = any(_pairs(value) for value in _named(found, "answers|options"))
            entry.choices = [] if is_the_pairs else entry.choices
            entry.choices += map(Choice, entry.wrong_answers)
    elif kind == "ordering":
        _add_order(entry, found)
    elif kind in ("text", "numeric", "blanks") and not _named(found, "options|choices"):
        _add_accepted(entry, found)


def _named(found: dict[str, Any], pattern: str) -> list[Any]:
    return [
        value
        for name, value in found.items()
        if value not in (None, "", []) and re.fullmatch(pattern, understand(name).words)
    ]


def _listed(values: list[Any]) -> list[Any]:
    return [item for value in values for item in items_of(value)]


def _pairs(value: Any) -> list[list[str]]:
    if isinstance(value, dict):
        value = list(map(list, value.items()))
    pairs = [
        [*_named(item, _PROMPT)[:1], *_named(item, _MATCH)[:1]] if isinstance(item, dict) else item
        for item in items_of(value)
    ]
    if all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        are_texts = not any(isinstance(side, bool) for pair in pairs for side in pair)
        return [[text_of(side).strip() for side in pair] for pair in pairs] if are_texts else []
    return []


def _add_order(entry: Entry, found: dict[str, Any]) -> None:
    items = _listed(_named(found, _ITEMS)[:1] or _named(found, "options|choices|answers")[:1])
    if not entry.choices:
        labels = (item.get("id") if isinstance(item, dict) else None for item in items)
        entry.choices = list(map(Choice, map(text_of, items), map(text_of, labels)))
    orders = [value for value in _named(found, _ORDER) if isinstance(value, list)]
    ranks = _listed([_named(item, _RANK) for item in items if isinstance(item, dict)])
    if orders:
        entry.key = list(map(text_of, orders[0]))
    elif ranks and len(ranks) == len(items) and all(isinstance(rank, int) for rank in ranks):
        entry.key = [item for _, item in sorted(zip(ranks, map(text_of, items), strict=True))]
        for choice in entry.choices:
            choice.correct = False


def _are_other_spellings(entry: Entry, found: dict[str, Any]) -> bool:
    names_one = any(
        len(key) < 2 or key == choice.text for key in entry.key for choice in entry.choices
    )
    return bool(_named(found, "alternatives") and entry.key and not names_one)


def _add_accepted(entry: Entry, found: dict[str, Any]) -> None:
    is_keyed = entry.key or entry._flagged
    # The "alternatives" of a typed answer are its other spellings, unless they hold the key.
    if is_keyed and len(entry.choices) > 1 and not _are_other_spellings(entry, found):
        return

    def accepted(value: Any) -> list[str]:
        values = _named(value, _ACCEPTED) if isinstance(value, dict) else [value]
        return list(dict.fromkeys(filter(None, (text_of(v).strip() for v in _listed(values)))))

    entry.choices = []
    given = _listed(_named(found, _ACCEPTED))
    is_nested = any(isinstance(each, list) for each in given)
    blanks = _listed(_named(found, _BLANKS)) or (given if is_nested else [])
    if len(blanks) > 1:
        entry.fields[Role.TYPE], entry.parts = "blanks", list(map(accepted, blanks))
    entry.key = (accepted(blanks[0]) if blanks else accepted(found)) or entry.key
