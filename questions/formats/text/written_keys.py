"""Reads a written key, such as "B", "a and c", "B) Recall" or "Paris", against the options."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from questions.formats.text import vocabulary as words
from questions.formats.text.classify import EARLY_LETTER, LETTER
from questions.formats.text.patterns import any_pattern, any_phrase, caseless, comparable, narrow


class Named(NamedTuple):
    """An option as a key can name it."""

    label: str
    text: str


class Reading(NamedTuple):
    """The options that a key names, or else what is wrong with it."""

    options: frozenset[int] = frozenset()
    # Where the words after the key begin.
    end: int = 0
    fault: str = ""


UNREADABLE = "is neither the letter nor the text of an option"

_AND = rf"(?i:{any_phrase(words.AND)})"
_WORD = rf"(?:(?i:{any_phrase(words.OPTION)})\s++)?"
_ROMAN = rf"(?i:{any_phrase(words.ROMAN_NUMERALS)})"
_LABEL = re.compile(
    rf"{_WORD}[(\[\"“`]?(?P<label>(?:{_ROMAN}|{LETTER}{{1,8}}|\d{{1,2}})(?![A-Za-z\u00c0-\u052f\d+#'’]))"
    r"(?![-./]\w{2}|\.\d)(?P<close>[)\]\"”`]?)"
)
# "e" is Italian for "and", but only in lower case and before another label.
_BETWEEN_LABELS = re.compile(rf"\.?\s*+(?:[,;、&+/]\s*+)?(?:(?!E\b|e\b(?! \(?\w)){_AND}\s*+)?")
_BETWEEN_OPTIONS = re.compile(rf"[.]?\s*+(?:[,;、&]\s*+)?(?:{_AND}\s++)?")
_PUNCTUATION = re.compile(
    r"\s*+(?>[.:,;、)]|[-–—]++|[^\w\s(\[`\"'“$<]++(?=\s|$))*+\s*+(?:[-–—]++\s++)?"
)
_ENDS_KEY = caseless(r"\s*+(?:$|[^\w\s]|(?:is|are|because|as|since)\b)|[\u3040-\u9fff]")
_ENDS_OPTION = re.compile(rf"\s*+(?:$|[.,;:!](?!\w)|[(–—✓✔✅]|-\s)|\s++(?:{_AND}|because)\s|\n")
_ANOTHER_LABEL = re.compile(rf"(?:[,;&]|\s{_AND})\s++\(?({LETTER})[.):]\s++")
_ANOTHER_TEXT = re.compile(rf"\s*+(?:[,;&]|{_AND}\s)(?!\s*(?:because|since|as)\b)")
_HEDGE = caseless(rf"\s*+(?:\?|,?\s?or\s\(?{LETTER}\b)")
_OTHER = rf"\(?(?-i:{EARLY_LETTER})\)?"
# "A-C" may be two options or three, and "A (changed to B)" is not A.
_SECOND_THOUGHT = caseless(
    rf"[(\[]?(?:{any_pattern(words.SECOND_THOUGHTS)} {_OTHER}(?=$|[^\w\s]| (?:after|if|as|too)\b)"
    rf"|{_OTHER}(?:\.?$| {any_pattern(words.SECOND_THOUGHT_ENDS)}))"
)
_TRUTH = caseless(
    rf"\(?(?:(?P<true>{any_phrase(words.TRUE)})|{any_phrase(words.FALSE)})\)?(?=$|\s*+[^\w\s])"
)
_ONLY_LETTERS = re.compile(rf"\(?{EARLY_LETTER}(?:[ ,&]*+(?:and )?{EARLY_LETTER}){{0,7}}\W*+")
_LONE_LETTER = caseless(r"\b(?:[b-h]\b|a\b(?! \w))")
_LONGEST = 2000


def truth_value(text: str) -> bool | None:
    match = _TRUTH.match(narrow(text))
    return None if match is None else bool(match["true"])


def is_short_key(text: str) -> bool:
    """Whether the text is only letters such as "A, C", or "True" or "False"."""
    return bool(_ONLY_LETTERS.fullmatch(narrow(text))) or truth_value(text) is not None


def read_key(written: str, options: Sequence[Named]) -> Reading:
    text = narrow(written[:_LONGEST])
    wanted = comparable(text)
    same = [index for index, option in enumerate(options) if comparable(option.text) == wanted]
    # A lone letter is a label even where an option's text is that letter. A number is not.
    is_label = any(wanted == option.label.lower() for option in options)
    if len(same) == 1 and not is_label:
        return Reading(frozenset(same), len(written))
    by_label = _by_labels(text, options)
    if by_label and by_label.options:
        return by_label
    return (
        _by_truth(text, options)
        or _by_texts(text, options)
        or by_label
        or _by_places(text, options)
        or Reading(fault=UNREADABLE)
    )


def _by_labels(text: str, options: Sequence[Named]) -> Reading | None:
    labels, end, is_closed = _labels_at(text, 0)
    if not labels or not options:
        return None
    # "3" names the option "③".
    labels = [normalize("NFKC", label) for label in labels]
    known = [normalize("NFKC", option.label.lower()) for option in options]
    if len(labels) == 1 and labels[0] not in known and labels[0].isalpha():
        # "AC" is two labels, but "Cab" and "bad" followed by more words are not.
        if not _ENDS_KEY.match(text, end) or not _are_letters_run_together(text[:end], labels[0]):
            return None
        labels = list(labels[0])
    if unknown := [label for label in labels if label not in known]:
        if unknown[0].isdigit() != known[0].isdigit() or len(unknown[0]) > 2:
            return None
        return Reading(fault="names an option that the question does not have")
    if _HEDGE.match(text, end):
        return Reading(fault="is not definite")
    chosen = [known.index(label) for label in labels]
    if len(chosen) > 1:
        return Reading(frozenset(chosen), _skip_punctuation(text, end))
    return _with_text(text, end, chosen[0], options, is_closed=is_closed)


def _by_places(text: str, options: Sequence[Named]) -> Reading | None:
    """A letter over options that are numbered, unless one of them speaks of a letter."""
    for place, option in enumerate(options, 1):
        if option.label != str(place) or _LONE_LETTER.search(option.text):
            return None
    lettered = [Named(chr(ord("a") + index), each.text) for index, each in enumerate(options)]
    return _by_labels(text, lettered)


def _are_letters_run_together(written: str, label: str) -> bool:
    is_ordered = list(label) == sorted(set(label)) and ord(label[-1]) - ord(label[0]) < 8
    return len(label) == 1 or is_ordered or (written.isupper() and len(set(label)) == len(label))


def _labels_at(text: str, position: int) -> tuple[list[str], int, bool]:
    """The labels of "A, C and D", where they end, and whether a bracket closes the last."""
    found: list[re.Match[str]] = []
    while label := _LABEL.match(text, position):
        is_word = len(label["label"]) > 1 and label["label"].isalpha()
        if found and (is_word or label["label"].isdigit() != found[0]["label"].isdigit()):
            break
        found.append(label)
        between = _BETWEEN_LABELS.match(text, label.end())
        position = between.end() if between else label.end()
    # In "B. A cache" and "B) C", what follows the label is the option's text.
    for count, (label, following) in enumerate(pairwise(found), 1):
        gap = text[label.end() : following.start()]
        if gap.strip() == "." or (not gap.strip() and label["close"] != following["close"]):
            del found[count:]
            break
    while len(found) > 1 and not found[-1]["close"] and not _ENDS_KEY.match(text, found[-1].end()):
        found.pop()
    if not found:
        return [], 0, False
    return [label["label"].lower() for label in found], found[-1].end(), bool(found[-1]["close"])


def _with_text(
    text: str, end: int, index: int, options: Sequence[Named], *, is_closed: bool
) -> Reading | None:
    """A single label, checked against any option text that follows it."""
    start = _skip_punctuation(text, end)
    after = _after_text(text, start, options[index].text)
    if after is None:
        rest = comparable(text[start:]).strip("()")
        if rest and any(comparable(option.text) == rest for option in options):
            return Reading(fault="gives the letter of one option and the text of another")
        if not is_closed and not _ENDS_KEY.match(text, end):
            return None
    chosen, end = {index}, start if after is None else after
    if _SECOND_THOUGHT.match(text, _skip_punctuation(text, end)):
        return Reading(fault="is not definite")
    # "A) Helium, C) Neon"
    labels = {option.label.lower(): other for other, option in enumerate(options) if other > index}
    for again in _ANOTHER_LABEL.finditer(text, start):
        if (other := labels.get(again[1].lower())) is None:
            continue
        if (finish := _after_text(text, again.end(), options[other].text)) is not None:
            chosen, end = chosen | {other}, max(end, finish)
        elif after is None or again.start() <= after + 1:
            return Reading(fault="may name more than one option")
    return Reading(frozenset(chosen), _skip_punctuation(text, end))


def _after_text(text: str, start: int, option: str) -> int | None:
    """Where an option's text ends, if it is what stands at `start`."""
    wanted = narrow(option).rstrip(". ").lower()
    for opening, closing in ("", ""), ("(", ")"), ('"', '"'), ("`", "`"):
        quoted = f"{opening}{wanted}{closing}"
        end = start + len(quoted)
        if wanted and text[start:end].lower() == quoted and _ENDS_OPTION.match(text, end):
            return end
    return None


def _skip_punctuation(text: str, position: int) -> int:
    punctuation = _PUNCTUATION.match(text, position)
    return punctuation.end() if punctuation else position


def _by_truth(text: str, options: Sequence[Named]) -> Reading | None:
    match = _TRUTH.match(text)
    values = [truth_value(option.text) for option in options]
    if not match or values not in ([True, False], [False, True]):
        return None
    index = values.index(bool(match["true"]))
    return Reading(frozenset({index}), _skip_punctuation(text, match.end()))


def _by_texts(text: str, options: Sequence[Named]) -> Reading | None:
    """The texts of one or more options, the longest first, then perhaps a reason."""
    chosen: set[int] = set()
    position = end = 0
    while True:
        ends = [(_after_text(text, position, o.text) or 0, i) for i, o in enumerate(options)]
        finish, index = max(ends, default=(0, 0))
        if not finish or index in chosen:
            break
        chosen.add(index)
        between = _BETWEEN_OPTIONS.match(text, finish)
        end, position = finish, between.end() if between else finish
        if text[finish : finish + 1] == ".":
            break
    # After a comma or "and" may stand a second answer that matches no option.
    if not chosen or _ANOTHER_TEXT.match(text, end):
        return None
    return Reading(frozenset(chosen), _skip_punctuation(text, end))
