"""The answers of an entry whose options students arrange: an order, or pairs."""

import re

from questions._content.records import OptionRecord, QuestionRecord
from questions.formats.entries import keys
from questions.formats.entries.entry import Choice, Entry, _bracketed_list, _Convert, split_options

_THEN = re.compile(r"\s(?:->|[>→<])\s|->|→")
_BETWEEN_POSITIONS = re.compile(r"[-–>→]")
# In order of how surely each parts a pair.
_PAIR_MARKS = ("->", "→", "=>", "↔", "::", " = ", "|", "=", " – ", " — ", " - ", ": ", " / ", ":")
_LABEL = re.compile(r"[A-Za-z]|[0-9]{1,2}")


def fill_ordering(question: QuestionRecord, entry: Entry, convert: _Convert, first: int) -> None:
    """`first` is the number that the file usually gives its first option."""
    key = entry.key
    if len(key) == 1:
        key = _bracketed_list(key[0]) or [_THEN.sub("\n", key[0])]
    if not question.options:
        items = split_options(key[0]) if len(key) == 1 else key
        question.options = [OptionRecord(convert(item)) for item in items]
        question.answers = [option.text for option in question.options]
    elif not key:
        question.answers = [option.text for option in question.options]
        entry.notes.append("There is no key, so the items were taken to be in their right order.")
    elif places := _places(key, entry.choices, first):
        question.answers = [convert(entry.choices[place].text) for place in places]
    else:
        entry._doubt_key("does not put the options in an order")


def _places(key: list[str], choices: list[Choice], first_number: int) -> list[int]:
    positions = _BETWEEN_POSITIONS.sub(" ", ", ".join(key))
    numbers = keys._numbers(keys._OPTION_WORD.sub("", positions))
    filled = [index for index, choice in enumerate(choices) if choice.text.strip()]
    first = 0 if 0 in numbers else 1 if len(filled) in numbers else first_number
    readings = (
        [place for part in key for place in keys._by_text(part, choices) or [None]],
        keys._by_label(positions, choices),
        [number - first for number in numbers],
        keys._by_letter(positions.upper(), choices),
    )
    for reading in readings:
        places = [place for place in reading if place is not None and place in filled]
        if len(set(places)) == len(reading) > 1:
            return places
    return []


def fill_matching(question: QuestionRecord, entry: Entry, convert: _Convert) -> None:
    listed = entry._listed
    keyed = split_options(entry.key[0]) if len(entry.key) == 1 else entry.key
    pairs = entry.parts or _pairs(keyed)
    if not pairs and not keyed and (pairs := _pairs(listed)):
        listed = []
    if not pairs:
        entry.doubts.append("No pairs were found. Write each as “Oak = Acorn”.")
        return
    prompts, answers = ({pair[side] for pair in pairs} for side in (0, 1))
    spare = [text for text in listed if text not in prompts | answers]
    question.answers = [[convert(prompt), convert(answer)] for prompt, answer in pairs if prompt]
    texts = dict.fromkeys([*(answer for _, answer in pairs), *spare])
    question.options = [OptionRecord(convert(text)) for text in texts]
    if spare and answers.isdisjoint(listed) and not entry.parts:
        entry._doubt_key("does not give the options' own texts")
    elif keyed and not entry.parts and all(map(_LABEL.fullmatch, prompts | answers)):
        entry._doubt_key("has labels. Write each pair's own texts")


def _pairs(texts: list[str]) -> list[list[str]]:
    """By a mark that each has once. An answer with nothing before it is a distractor."""
    for mark in _PAIR_MARKS:
        pairs = [[side.strip() for side in f" {text}".split(mark, 2)] for text in texts]
        if all(len(pair) == 2 and pair[1] for pair in pairs):
            return pairs
    return []
