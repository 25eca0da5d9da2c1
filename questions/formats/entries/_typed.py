"""The answers of an entry that students type: a number, a text, or blanks."""

import re

from questions._content.kinds.blanks import MARKER, marker
from questions._content.records import QuestionRecord
from questions.formats import limits
from questions.formats._ranges import read_loosely
from questions.formats.entries.entry import Entry, _bracketed_list, flag
from questions.formats.entries.names import Role

_GAP = re.compile(
    rf"{MARKER.pattern}|(?<!\w)_{{2,}}+(?!\w)|_{{3,}}|(?i:\[blank[ _]?\d*\]|\{{+blank[ _]?\d*\}}+)"
)
_OR = ("\n", "|", ";", " / ")
_PERHAPS_A_LIST = re.compile(r"\w, \w|\w or \w|[^\W\d]{2}[,/][^\W\d]{2}")


def fill(question: QuestionRecord, entry: Entry) -> None:
    # Quizizz has the accepted answers in the options' columns.
    given, question.options = list(dict.fromkeys(entry._listed)) or entry.key, []
    if len(entry._listed) > 1 and not entry.key:
        entry.notes.append("There is no key, so every option was read as a right answer.")
    if question.kind == "numeric":
        question.answers = _ranges(entry, given)
        return
    question.exact_case = bool(flag(entry[Role.EXACT_CASE]))
    if question.kind == "blanks":
        question.answers = _blanks(entry, given)
    else:
        question.answers = _alternatives(entry, given[0]) if len(given) == 1 else given


def count_gaps(stem: str) -> int:
    return len(_GAP.findall(stem))


def number_gaps(stem: str) -> str:
    numbers = iter(range(1, len(stem)))
    return stem if MARKER.search(stem) else _GAP.sub(lambda _: marker(next(numbers)), stem)


def _ranges(entry: Entry, given: list[str]) -> list[list[float]]:
    ranges = []
    for text in (part for each in given for part in _split(each, (*_OR, " or "))):
        found, remark = read_loosely(text, entry[Role.TOLERANCE])
        ranges += [found] if found else []
        (entry.notes if found else entry.doubts).extend(filter(None, [remark]))
    return ranges


def _blanks(entry: Entry, given: list[str]) -> list[list[str]]:
    gaps = count_gaps(entry[Role.STEM])
    if len(given) == 1 and gaps != 1:
        lists = (_split(given[0], (mark,)) for mark in ("\n", ";", ",", "|", " / "))
        given = next((parts for parts in lists if len(parts) == gaps), given)
    blanks = entry.parts or [_alternatives(entry, text) for text in given]
    if gaps == 1 and not entry.parts:
        return [[answer for accepted in blanks for answer in accepted]]
    if given and len(blanks) != gaps:
        entry.doubts.append(
            f"The question needs one answer for each blank (___), and it has {gaps} of those. "
            "Put “;” between the answers."
        )
    return blanks


def _alternatives(entry: Entry, text: str) -> list[str]:
    parts = _split(text, _OR)
    if len(parts) > 1 and "\n" not in text:
        entry.notes.append(f"“{text[:60]}” was read as {len(parts)} answers, each of them right.")
    elif len(parts) == 1 and _PERHAPS_A_LIST.search(text):
        entry.notes.append(f"“{text[:60]}” was read as one answer. Put “|” between alternatives.")
    return parts


def _split(text: str, marks: tuple[str, ...]) -> list[str]:
    """A mark with nothing on one side, as in "i++;" or "a || b", is part of the answer."""
    if listed := _bracketed_list(text):
        return listed
    for mark in marks:
        parts = [part.strip() for part in text.split(mark, limits._MAX_PARTS_OF_AN_ANSWER)]
        if len(parts) > 1 and all(parts):
            return parts
    return [text]
