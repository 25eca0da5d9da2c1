"""Names whose meaning depends on the names beside them, in a header or in a JSON object."""

import re
from collections import Counter

from questions.formats.entries.entry import Entry
from questions.formats.entries.names import _ANSWER, Name, Role

_VAGUE_KEY = re.compile(r"(?:gold )?(?:labels?|targets?)|gold(?: \w+)?|(?:ground )?truth|gt|cop")


def position_of(label: str) -> int | None:
    if not label:
        return None
    return int(label) if label.isdigit() else ord(label) - ord("a") + 1


def settle_options(names: list[Name]) -> list[Name]:
    """Beside a series such as "choice_1", "choice_2", only what belongs to it is an option."""
    options = [name for name in names if name.role is Role.OPTION]
    sizes = Counter(_series_of(name) for name in options if name.label)
    if max(sizes.values(), default=0) < 2 or len(options) < 3:
        return names
    series = max(sizes, key=lambda each: (sizes[each], not is_answer(each[0])))
    placed = sorted(
        ((position_of(name.label) or 0, name) for name in options if name.label),
        key=lambda pair: (pair[0], _series_of(pair[1]) != series),
    )
    own = [place for place, name in placed if _series_of(name) == series]
    members, last = set(), None
    for place, name in placed:
        words, is_numbered = _series_of(name)
        if (words, is_numbered) == series:
            # A lone letter far down the alphabet, such as "N" or "p", is a statistic.
            belongs = bool(words) or last is None or place - last <= 2
        else:
            step = (own[0] - 1 if last is None else last) + 1
            belongs = is_numbered == series[1] and place in (step, own[0] - 1) and place != last
        if belongs:
            members.add(name)
            last = place
    return [
        name
        if name.role is not Role.OPTION or name in members
        else Name(Role.KEY, name.words, name.label, weak=True)
        if is_answer(name.words)
        else Name(Role.UNKNOWN, name.words)
        for name in names
    ]


def _series_of(name: Name) -> tuple[str, bool]:
    words = [word for word in name.words.split() if word != name.label]
    glued = "" if " " in name.words else name.label
    return " ".join(words).removesuffix(glued), name.label.isdigit()


def is_answer(words: str) -> bool:
    return bool(re.fullmatch(rf"(?:{_ANSWER}|solution)(?: text| \w)?", words))


def may_be_key(name: Name) -> bool:
    """Data sets have such names. They count only where nothing else gives the key."""
    return bool(_VAGUE_KEY.fullmatch(name.words))


def counts_questions(texts: list[str]) -> bool:
    """Whether values such as 1, 2, 3 or A, B, C only number the questions."""
    lowered = [text.strip().lower() for text in texts]
    runs = (
        map(str, range(len(texts))),
        map(str, range(1, len(texts) + 1)),
        "abcdefgh"[: len(texts)],
    )
    return len(texts) > 3 and any(lowered == list(run) for run in runs)


def settle_title(entry: Entry, fields: list[tuple[Name, str]]) -> None:
    """Beside "text" or "content", a "title" only names the question, unless it asks."""
    stems = {name.words: text for name, text in fields if text.strip()}
    title = stems.get("title", "").strip()
    text = next(filter(None, map(stems.get, ("text", "content", "problem", "query"))), "")
    if not (title and text) or not all(name.weak for name, _ in fields):
        return
    entry.fields[Role.STEM] = text
    if title.endswith(("?", "？", ":")) and title not in text:
        entry.fields[Role.STEM] = f"{title}\n\n{text}"
        entry.doubts.append("Its title and its text were joined, as either may be the question.")
