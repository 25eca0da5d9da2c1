"""Entries whose type names another kind than a choice among options."""

from questions._content.records import Kind, QuestionRecord
from questions.formats import _answer_lines
from questions.formats.entries import _arranged, _typed, _types, keys
from questions.formats.entries.entry import Entry, _Convert, _paragraphs, flag
from questions.formats.entries.names import Role


def kind_of(entry: Entry) -> Kind | None:
    """None for a choice, which a "fill in the blank" with options and a key also is."""
    kind = _types.kind_named(entry[Role.TYPE])
    if not kind or entry.is_markdown or entry.parts:
        return kind
    if entry.wrong_answers or entry._flagged:
        return None
    options = len(entry._listed)
    readings = (keys._by_text, keys._by_label, keys._by_letter, keys._from_one, keys._from_zero)
    named = {len(keys._read(reading, entry)) for reading in readings}
    if kind in ("ordering", "matching"):
        return None if options > 1 and max(named) == 1 else kind
    is_keyed = bool(entry.key) and options not in named
    if options > 1 and (is_keyed or entry._has_type(_types.VAGUE)):
        return None
    gaps = _typed.count_gaps(entry[Role.STEM])
    if kind == "text" and gaps > 1:
        return "blanks"
    return "text" if kind == "blanks" and not gaps and len(entry.key) == 1 else kind


def fill(question: QuestionRecord, entry: Entry, convert: _Convert, first_number: int) -> None:
    if entry.is_markdown and not entry.key:
        entry.doubts += _answer_lines.read(question, entry[Role.ANSWER_LINES].strip())
        question.exact_case = bool(flag(entry[Role.EXACT_CASE]))
    elif question.kind == "ordering":
        _arranged.fill_ordering(question, entry, convert, first_number)
    elif question.kind == "matching":
        _arranged.fill_matching(question, entry, convert)
    elif question.kind == "written":
        model = [*map(convert, entry.key), *(option.text for option in question.options)]
        question.explanation = _paragraphs(*model, question.explanation)
        question.options = []
    else:
        _typed.fill(question, entry)
