"""A corrected key, carried from the version that the instructor saw to the question's others.

Where there are options it is their ids, slot by slot if there are slots. For typed answers it is
a change: see `accepting`.
"""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from questions._bank import display
from questions._content import kinds
from questions._content.kinds.choice import SelectN
from questions._content.kinds.matching import Matching
from questions._content.kinds.typed import Typed, parts_of
from questions._content.options import match_options
from questions.models import Revision


def carry_key_over(key: Sequence[Any], seen: Revision, version: Revision) -> str | None:
    """In the version's letters, or "" if a change of typed answers fits it. None if it is unfit."""
    kind = kinds.named(version.kind)
    if kind.is_marked_by_hand or not are_answered_alike(seen.kind, version.kind):
        return None
    if isinstance(kind, Typed):
        return "" if _asks_the_same(seen, version) else None
    matched = match_options(seen.option_texts, version.option_texts)
    if not matched.keys() >= set(key):
        return None
    letter_of = dict(zip(version.option_texts, ascii_uppercase, strict=False))
    letters = "".join(letter_of[matched[pk]] for pk in key)
    if isinstance(kind, SelectN) and not kind.pick(version.key):
        # Any number will do, but the instructor has not judged a right option that is new.
        judged = {letter_of[pk] for pk in matched.values()}
        return "".join(sorted(letters)) if letters and judged >= set(version.key) else None
    if len(letters) != len(version.key):
        return None
    if isinstance(kind, Matching):
        return _by_prompt(letters, seen, version)
    return "".join(sorted(letters)) if isinstance(kind, SelectN) else letters


def are_answered_alike(one: str, other: str) -> bool:
    return one == other or all(isinstance(kinds.named(name), SelectN) for name in (one, other))


def _by_prompt(letters: str, seen: Revision, version: Revision) -> str | None:
    own, judged = (
        {at: prompt for at, (prompt, _) in enumerate(each.content.get("answers", ()))}
        for each in (version, seen)
    )
    matched = match_options(own, judged)
    is_whole = len(set(matched.values())) == len(letters)
    return "".join(letters[matched[at]] for at in own) if is_whole else None


def _asks_the_same(seen: Revision, version: Revision) -> bool:
    """With no options to go by, any change but a mended spelling may call for another answer."""
    one, other = seen.content, version.content
    lists = [[sorted(each) for each in content.get("choices", ())] for content in (one, other)]
    return (
        len(parts_of(seen.key)) == len(parts_of(version.key))
        and (lists[0] == lists[1] or not any(lists[0] + lists[1]))
        and all(
            match_options({0: one.get(name, "")}, {0: other.get(name, "")})
            for name in ("stem", "scenario")
        )
    )


def in_words(revision: Revision, key: str, shown_in: str = "") -> str:
    """A key or a full response, for a page that does not show the options of its slots."""
    kind, order = kinds.named(revision.kind), display.written_order(revision.option_count)
    if kind.controls != "slots":
        return kind.describe_key(key, shown_in or order)
    words = {option.letter: option.words for option in display.asked(revision, order, 0).options}
    return ", ".join(f"“{words.get(letter) or letter}”" for letter in key)
