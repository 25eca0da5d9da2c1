"""Which options a key names.

A key such as "2" may be a position from 1, a position from 0 or an option's text. One cell
cannot tell, so the reading that fits most of the file is used for all of it.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from questions.formats.entries.entry import Choice, Entry, truth

Positions = frozenset[int]
Reading = Callable[[str, list[Choice]], list[int | None]]

_MAX_KEY_PARTS = 30
_LIST_SEPARATOR = re.compile(r"(?:[\s,;/|&+、，；\[\]()'\"]|\b(?:and|und|et)\b)+", re.IGNORECASE)
_OPTION_WORD = re.compile(r"\b(?:option|answer|choice|opt)s?[ _:]*(?=[a-z]\b|[0-9])", re.IGNORECASE)
_LETTER_THEN_TEXT = re.compile(r"\(?([A-Za-z])\s?[.):-]\s*(\S.*)", re.DOTALL)
_WHOLE_NUMBER = re.compile(r"([0-9]+)[.,]0+")


@dataclass(frozen=True, slots=True)
class KeyHabits:
    """What a kind of file usually does. It decides only when the keys themselves do not."""

    first_number: int
    # The field's name or type shows which number is first, so following it needs no remark.
    first_number_is_stated: bool = False
    positions: bool = False
    texts: bool = False
    # Such files count from 0 as often as from 1, so keys that fit both are in doubt.
    first_number_is_unknown: bool = False


def mark_keys(entries: list[Entry], habits: KeyHabits) -> str | None:
    """Mark the choices that each key names. Returns a remark if the numbering was assumed."""
    keyed = [entry for entry in entries if entry.key and entry.choices]
    usual, unusual = (_from_one, _from_zero) if habits.first_number else (_from_zero, _from_one)
    results: dict[Reading, list[Positions]] = {
        reading: [_read(reading, entry) for entry in keyed]
        for reading in (_by_text, _by_label, _by_letter, usual, unusual)
    }
    fits = {reading: sum(map(bool, found)) for reading, found in results.items()}
    best = [reading for reading in results if fits[reading] == max(fits.values())]
    chosen = _break_tie(best, usual, unusual, habits)
    is_guess = chosen == [usual] and unusual in best and not habits.first_number_is_stated
    for index, entry in enumerate(keyed):
        found = {positions for reading in chosen if (positions := results[reading][index])}
        if found := found or _exceptions(entry):
            _mark(entry, found)
            is_confirmed = _compare_second_keys(entry)
            if is_guess and habits.first_number_is_unknown and not is_confirmed:
                entry._doubt_key("may count from 0 or from 1")
        elif any(others[index] for others in results.values()):
            entry._doubt_key("names no option when read like the other keys")
        else:
            entry._doubt_key("does not name an option")
    if any(fits.values()) and (chosen == [unusual] or is_guess):
        first = habits.first_number if is_guess else 1 - habits.first_number
        return f"The keys are numbers, and {first} was taken to mean the first option. Check one."
    return None


def _break_tie(
    best: list[Reading], usual: Reading, unusual: Reading, habits: KeyHabits
) -> list[Reading]:
    if _by_label in best:
        best = [reading for reading in best if reading in (_by_text, _by_label)]
    if usual in best and unusual in best:
        best = [reading for reading in best if reading is not unusual]
    if _by_text in best and len(best) > 1:
        if habits.texts and _by_letter not in best:
            return [_by_text]
        if habits.positions:
            return best[1:]
    return best


def _exceptions(entry: Entry) -> set[Positions]:
    """A key written unlike the rest counts only when it cannot be mistaken."""
    key = " ".join(entry.key)
    if len(key) > 1 and not key.isdigit() and (positions := _read(_by_text, entry)):
        return {positions}
    if truth(key) is not None and (positions := _read(_by_truth, entry)):
        return {positions}
    has_letters_as_text = any(len(text) == 1 for text in entry._listed)
    if not has_letters_as_text and (positions := _read(_by_letter, entry)):
        return {positions}
    return set()


def _mark(entry: Entry, found: set[Positions]) -> None:
    if len(found) > 1:
        entry._doubt_key("could be an option's position or its text")
    elif entry._flagged and {entry._flagged} != found:
        entry._doubt_key("disagrees with the option marked as correct")
    else:
        for index in found.pop():
            entry.choices[index].correct = True


def _compare_second_keys(entry: Entry) -> bool:
    """Whether the key is given again. What names no option is left in `second_keys`."""
    given, entry.second_keys = entry.second_keys, []
    for text in given if entry._flagged else ():
        again = Entry(entry.line, choices=entry.choices, key=[text.strip()])
        named = {_read(way, again) for way in (_by_text, _by_letter, _from_one, _from_zero)}
        if not any(named):
            entry.second_keys.append(text)
        elif entry._flagged not in named:
            entry._doubt_key(f"disagrees with “{text[:60]}” beside it")
    return len(given) > len(entry.second_keys)


def _read(reading: Reading, entry: Entry) -> Positions:
    """Empty unless every part of the key names an option that has text."""
    found = {index for part in entry.key for index in reading(part, entry.choices) or [None]}
    filled = {index for index, choice in enumerate(entry.choices) if choice.text.strip()}
    return frozenset(filled & found if found <= filled else ())


def _parts(key: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", key[:200])
    return [part.rstrip(".") for part in _LIST_SEPARATOR.split(plain) if part]


def _by_label(key: str, choices: list[Choice]) -> list[int | None]:
    labels = {choice.label.lower(): index for index, choice in enumerate(choices) if choice.label}
    if key.lower() in labels:
        return [labels[key.lower()]]
    return [labels.get(part) for part in _parts(key.lower())] if labels else []


def _by_letter(key: str, choices: list[Choice]) -> list[int | None]:
    bare = _OPTION_WORD.sub("", key)
    if bare != key and (numbered := _numbers(bare)):
        return [number - 1 for number in numbered]
    if match := _LETTER_THEN_TEXT.fullmatch(bare):
        index = ord(match[1].lower()) - ord("a")
        if _find_text(match[2], choices) == index:
            return [index]
    letters = "".join(parts := _parts(bare))
    # Letters that run together are in order, unlike those of most words.
    in_order = all(
        list(part.lower()) == sorted(set(part.lower())) or part.isupper() for part in parts
    )
    if letters.isascii() and letters.isalpha() and in_order and len(set(letters)) == len(letters):
        return [ord(letter) - ord("a") for letter in letters.lower()]
    return []


def _numbers(key: str) -> list[int]:
    whole = re.fullmatch(r"([0-9]+)\.0+", key)
    # A spreadsheet with decimal commas turns the list "1,3" into the number 1.3.
    parts = [whole[1]] if whole else _parts(key.replace(".", ","))
    return list(map(int, parts)) if all(re.fullmatch("[0-9]{1,3}", p) for p in parts) else []


def _from_zero(key: str, choices: list[Choice]) -> list[int | None]:
    return [*_numbers(key)]


def _from_one(key: str, choices: list[Choice]) -> list[int | None]:
    whole = _WHOLE_NUMBER.fullmatch(key)
    return [number - 1 for number in _numbers(whole[1] if whole else key)]


def _by_truth(key: str, choices: list[Choice]) -> list[int | None]:
    return [index for index, choice in enumerate(choices) if truth(choice.text) is truth(key)]


def _by_text(key: str, choices: list[Choice]) -> list[int | None]:
    if (index := _find_text(key, choices)) is not None:
        return [index]
    for separator in ("\n", "|", ";", ",", " and ", " & "):
        if separator in key and (found := _find_texts(key, separator, choices)):
            return found
    return []


def _find_texts(key: str, separator: str, choices: list[Choice]) -> list[int | None]:
    """The options in a list of texts, any of which may hold the separator itself."""
    found: list[int | None] = []
    pending = ""
    for part in key.split(separator, _MAX_KEY_PARTS):
        pending = f"{pending}{separator}{part}" if pending else part.lstrip()
        if pending and (index := _find_text(pending, choices)) is not None:
            found.append(index)
            pending = ""
    return [] if pending else found


def _find_text(text: str, choices: list[Choice]) -> int | None:
    """The one option with this text. Case and spacing count only if they tell options apart."""
    for simplify in (str.strip, _simplify):
        wanted = simplify(text)
        found = [index for index, choice in enumerate(choices) if simplify(choice.text) == wanted]
        if found:
            return found[0] if len(found) == 1 or simplify is str.strip else None
    return None


def _simplify(text: str) -> str:
    text = " ".join(text.casefold().replace("’", "'").split()).removesuffix(".")
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole and not text.endswith("000") else text
