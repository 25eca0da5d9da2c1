"""How a file's question differs from the bank's, and what the bank's becomes by taking it.

They are compared part by part, so that a file can mend the wording while a key that was mended
on the site stays. `Question.imported` holds a digest of each part as a file last gave it.

What a file leaves empty, or has no way to say, stays as the bank has it.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from rapidfuzz.distance import Indel

from questions._bank.revisions import digest_of
from questions._content import rendering
from questions._content.families import keys_of, wording
from questions._content.options import match_options
from questions._content.records import OptionRecord, QuestionRecord
from questions._content.references import may_shuffle

KEY, OPTIONS, RATIONALES, STATUS = "key", "options", "rationales", "status"
_SEEN_BY_STUDENTS = ("scenario", "stem", OPTIONS, KEY, RATIONALES, "explanation", "points")
_IN_REVISIONS = (*_SEEN_BY_STUDENTS, "select_all", "exact_case", "keep_order", "source")
PARTS = (*_IN_REVISIONS, "domain", "tags", "number", "family", "deciding_fact", STATUS)
_LABELS = {"stem": "Question", "keep_order": "Fixed order", "exact_case": "Capitals matter"}
_BLANK = QuestionRecord("")
_TOKEN = re.compile(r"\s+|\w+|.")
_CONTEXT = 30
_LONGEST_QUOTED = 200


@dataclass(frozen=True, slots=True)
class Difference:
    part: str
    in_bank: str
    in_file: str
    # The file has it as it stood before someone changed it on the site.
    is_older: bool = False

    @property
    def label(self) -> str:
        return _LABELS.get(self.part) or self.part.replace("_", " ").capitalize()

    def marked(self) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
        """Each side in runs of text, with whether the other side lacks the run."""
        old, new = _TOKEN.findall(self.in_bank), _TOKEN.findall(self.in_file)
        runs = Indel.opcodes(old, new)
        return (
            [("".join(old[r.src_start : r.src_end]), r.tag != "equal") for r in runs],
            [("".join(new[r.dest_start : r.dest_end]), r.tag != "equal") for r in runs],
        )

    def __str__(self) -> str:
        sides = [wording(side.replace("\n", " | ")) for side in (self.in_bank, self.in_file)]
        same = next((at for at, (a, b) in enumerate(zip(*sides, strict=False)) if a != b), None)
        start = max(0, (min(map(len, sides)) if same is None else same) - _CONTEXT)
        old, new = (_quoted(side, start * (max(map(len, sides)) > 80)) for side in sides)
        return f"{self.label}: {old} in the bank, {new} in the file."


def _quoted(text: str, start: int) -> str:
    end = start + _LONGEST_QUOTED
    return f"“{'…' * bool(start)}{text[start:end]}{'…' * (len(text) > end)}”" if text else "nothing"


def digests_of(record: QuestionRecord) -> dict[str, str]:
    return {part: _digest(_text(record, part)) for part in PARTS}


def blank_parts(record: QuestionRecord) -> set[str]:
    return {part for part in PARTS if _text(record, part) == _text(_BLANK, part)} - {STATUS}


def has_another_key(old: QuestionRecord, new: QuestionRecord) -> bool:
    """Mending the spelling of the right option changes no key."""
    if keys_of(old) == keys_of(new):
        return False
    if not (old.is_choice and new.is_choice):
        return True
    moved = _counterparts(old, new)
    return {moved.get(at) for at in _key_places(old)} != _key_places(new)


def between(
    stored: QuestionRecord, record: QuestionRecord, *, unsaid: Collection[str], exact: bool
) -> list[Difference]:
    """`exact` is for examsim's own files, in which order and spacing are meant."""
    ignored = set(unsaid)
    if stored.kind == record.kind and stored.is_choice and not has_another_key(stored, record):
        ignored.add(KEY)
    if stored.domain.casefold() == record.domain.casefold():
        ignored.add("domain")
    if not exact and _option_set(stored) == _option_set(record) and may_shuffle(record):
        ignored.add(OPTIONS)
    sides = ((p, _text(stored, p), _text(record, p)) for p in PARTS if p not in ignored)
    return [
        Difference(part, old, new)
        for part, old, new in sides
        if old != new and (exact or not _look_alike(old, new))
    ]


def _look_alike(old: str, new: str) -> bool:
    """Formats escape and space a text in their own ways."""
    return rendering.render(old) == rendering.render(new) or (
        "`" not in new and old.split() == new.split()
    )


def mark_older(
    differences: Iterable[Difference],
    *,
    last_said: Mapping[str, str],
    revisions: Collection[QuestionRecord],
) -> list[Difference]:
    """The same differences, each knowing whether it would undo work done on the site."""

    def is_older(each: Difference) -> bool:
        said = last_said.get(each.part)
        if said == _digest(each.in_bank):
            return False
        if said == _digest(each.in_file) or (each.part, each.in_bank) == (STATUS, "retired"):
            return True
        was = (_text(revision, each.part) for revision in revisions)
        return each.part in _IN_REVISIONS and each.in_file in was

    found = [replace(each, is_older=is_older(each)) for each in differences]
    # No revision says how it was filed, so that is taken to be as old as the rest.
    is_all_old = {each.is_older for each in found if each.part in _IN_REVISIONS} == {True}
    return [
        replace(each, is_older=True) if is_all_old and each.part not in last_said else each
        for each in found
    ]


def merge_parts(stored: QuestionRecord, record: QuestionRecord, taken: set[str]) -> QuestionRecord:
    """The bank's question with those parts of the file's."""
    members = {part: getattr(record, part) for part in taken - {OPTIONS, KEY, RATIONALES}}
    texts, keys, reasons = (record if p in taken else stored for p in (OPTIONS, KEY, RATIONALES))
    if not (stored.is_choice and record.is_choice):
        texts = keys = record if taken & {OPTIONS, KEY} else stored
    elif not has_another_key(stored, record):
        keys = replace(texts, kind=keys.kind)
    elif not _key_places(keys) <= _counterparts(keys, texts).keys():
        # A key cannot be moved to options that lack it.
        texts = keys
    key_at, reason_at = _counterparts(texts, keys), _counterparts(texts, reasons)
    options = [
        OptionRecord(
            option.text,
            at in key_at and keys.options[key_at[at]].correct,
            reasons.options[reason_at[at]].rationale if at in reason_at else option.rationale,
        )
        for at, option in enumerate(texts.options)
    ]
    whole = replace(stored, **members, options=options, kind=keys.kind)
    whole.answers, whole.choices = keys.answers, keys.choices
    whole.select_all &= whole.kind == "multiple"
    return whole


def _counterparts(one: QuestionRecord, other: QuestionRecord) -> dict[int, int]:
    texts = [dict(enumerate(wording(o.text) for o in each.options)) for each in (one, other)]
    return match_options(*texts)


def _key_places(record: QuestionRecord) -> set[int]:
    return {at for at, option in enumerate(record.options) if option.correct}


def _option_set(record: QuestionRecord) -> list[str]:
    return sorted([*(option.text for option in record.options), *map(str, record.choices)])


def _digest(text: str) -> str:
    return digest_of(text)[:8]


def _text(record: QuestionRecord, part: str) -> str:
    """One part, as people read it."""
    if part in (OPTIONS, KEY, RATIONALES):
        return "\n".join(_lines(record, part))
    value = getattr(record, part)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if part == "points":
        return f"{value:g}"
    if part == "tags":
        return ", ".join(sorted(value))
    return (
        "published" if (part, value) == (STATUS, "ready") else "" if value is None else str(value)
    )


def _lines(record: QuestionRecord, part: str) -> Iterator[str]:
    if part == OPTIONS:
        yield from (option.text for option in record.options)
        yield from (" | ".join(choices) for choices in record.choices if choices)
    elif part == RATIONALES:
        yield from sorted(f"{o.text}: {o.rationale}" for o in record.options if o.rationale)
    elif record.is_choice:
        keys = sorted(keys_of(record))
        yield from keys
        if record.kind == "multiple" and len(keys) == 1:
            yield "(multi-select)"
    else:
        yield from sorted(keys_of(record)) if record.answers else [f"({record.kind})"]
