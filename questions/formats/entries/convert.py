"""Entries to question records."""

import hashlib
import html
import re
from collections.abc import Iterator

from questions._content.records import Bank, Kind, OptionRecord, Problem, QuestionRecord, Status
from questions.formats import limits, markup
from questions.formats._ranges import read_points
from questions.formats.entries import _other_kinds, _typed, _types, keys
from questions.formats.entries.entry import Choice, Entry, _address, _paragraphs, flag, truth
from questions.formats.entries.names import Role

_MULTIPLE_TYPE = re.compile(
    r"multi(?:ple)?[ _-]?(?:select|answer|response|correct)"
    r"|check ?box|^(?:ma|mr|ms|msq|multi)$|多选"
)
_SINGLE_TYPE = re.compile(r"single|radio|单选")
_STATUSES: dict[str, Status] = {"draft": "draft", "retired": "retired"}
_TICK = re.compile(
    r"\A(?:[✓✔✅]\ufe0f?|\[x\])|(?:[(\[]correct(?: answer)?[)\]]|[✓✔✅]\ufe0f?)\Z", re.IGNORECASE
)
_ASTERISK = re.compile(r"\A\*(?=[^*]++\Z)|(?<=[^*])\*\Z")
_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|N/A|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!)")
_ABOUT_SPREADSHEETS = re.compile(r"(?i)excel|sheet|error|formula|lookup|=[A-Z]+\(")
_CITES_A_PASSAGE = re.compile(
    r"(?i)\b(?:according to|based on|in|from|of) the "
    r"(?:passage(?! of)|article(?= ?[,?:])|case study(?= ?[,?:]))"
    r"|\b(?:passage|scenario|text) above\b|\babove (?:passage|scenario)\b"
)
_HINTS_AT_A_PASSAGE = re.compile(
    r"(?i)\b(?:the|this) (?:passage|text|story|article|scenario|case|author|writer|narrator)\b"
)
_OPEN_QUESTION = re.compile(r"(?i)\s*+(?:wh(?:at|y|o|ich|ere|en)|how|explain|describe|name)\b")
_OWN_LETTER = re.compile(r"\(?([A-Za-z])(?:\)\s*|[.:]\s+)(?=\S)")


def add_entries(bank: Bank, entries: list[Entry], habits: keys.KeyHabits) -> None:
    for entry in filter(_is_crowded, entries):
        bank.skip(entry.line, limits.TOO_MANY_OPTIONS)
    entries = [entry for entry in entries if not _is_crowded(entry)]
    _remove_marks(entries)
    _complete_truths(entries)
    _doubt_shared_passages(entries)
    usable = []
    for entry in entries:
        kind = _other_kinds.kind_of(entry)
        if not kind or (kind == "ordering" and entry._listed):
            _complete_choices(entry)
        if entry._has_type(_types.UNSUPPORTED):
            bank.skip_unsupported(entry.line, entry[Role.TYPE])
        elif kind or entry.is_markdown or entry._listed:
            usable.append((entry, kind))
        else:
            bank.skip(entry.line, f"“{entry[Role.STEM][:40]}” has no options to choose from.")
    chosen = [entry for entry, kind in usable if not kind]
    if remark := keys.mark_keys(chosen, habits):
        bank.problems.append(Problem(chosen[0].line, remark))
    orders = [entry for entry, kind in usable if kind == "ordering" and entry._listed]
    if any(entry.key for entry in orders):
        for entry in (entry for entry in orders if not entry.key):
            entry.doubts.append("Other questions give their order as a key, and this has none.")
    for entry, kind in usable:
        entry.doubts += _content_doubts(entry)
        question = _record(entry, kind, habits)
        if (description := entry[Role.IMAGE_DESCRIPTION].strip()) and _picture(entry):
            bank.descriptions[_picture(entry)] = markup.from_plain(f"Picture: {description}")
        for text in _left_over(entry, kind):
            bank.leave_unused(entry.line, text)
        bank.add(question, *entry.doubts, notes=entry.notes)


def _is_crowded(entry: Entry) -> bool:
    """Empty slots count here, so the bound is loose. The final checks apply the exact one."""
    longest = max(len(entry.choices), len(entry.wrong_answers), len(entry.key))
    return longest > 2 * limits.MAX_OPTIONS


def _complete_choices(entry: Entry) -> None:
    """Give every entry a plain list of choices, however the file implies them."""
    if entry.is_markdown:
        return
    if entry._listed:
        _remove_letters(entry.choices)
    elif entry.wrong_answers:
        entry.choices = [Choice(text, correct=True) for text in entry.key]
        entry.choices += map(Choice, entry.wrong_answers)
        entry.choices.sort(key=lambda choice: _neutral_place(entry, choice))
        entry.key = []


def _complete_truths(entries: list[Entry]) -> None:
    """True or false needs no options. Among such questions, one with another key is one too."""
    bare = [
        entry
        for entry in entries
        if not (entry.is_markdown or entry._listed or entry.wrong_answers)
        and not (_other_kinds.kind_of(entry) or entry._has_type(_types.UNSUPPORTED))
    ]
    written = [" ".join(entry.key) for entry in bare]
    is_habit = 2 * sum(truth(key) is not None for key in written) >= len(entries)
    # Without a 0 in the file, a 1 may be the first option or the second.
    read_key = flag if "0" in written and "2" not in written else truth
    for entry, key in zip(bare, written, strict=True):
        is_typed = entry._has_type(_types.TRUE_OR_FALSE)
        is_statement = not (entry[Role.TYPE] or _OPEN_QUESTION.match(entry[Role.STEM]))
        if is_typed or truth(key) is not None or (is_habit and is_statement and len(key) < 10):
            value = read_key(key) if key else None
            entry.choices = [Choice(str(each), correct=value is each) for each in (True, False)]
            if key and value is None:
                entry._doubt_key("is neither true nor false")
            entry.key = []


def _doubt_shared_passages(entries: list[Entry]) -> None:
    """A passage that is written only once may be meant for the next questions too."""
    is_given = False
    for entry in entries:
        if entry[Role.PASSAGE].strip():
            is_given = True
        elif is_given and not entry.is_markdown and _HINTS_AT_A_PASSAGE.search(entry[Role.STEM]):
            entry.doubts.append("It may need the passage of a question above, and has none.")


def _content_doubts(entry: Entry) -> Iterator[str]:
    if entry.is_markdown:
        return
    stem = entry[Role.STEM]
    texts = (*entry.fields.values(), *entry.key, *(choice.text for choice in entry.choices))
    error = next(filter(_SPREADSHEET_ERROR.fullmatch, texts), None)
    if error and (error == stem or not _ABOUT_SPREADSHEETS.search(stem)):
        yield f"A cell shows the error {error} in place of what was typed."
    holds_passage = entry[Role.PASSAGE] or len(stem) > 250 or re.search('[\n"“]', stem.strip())
    if not (holds_passage or entry[Role.IMAGE] or entry.doubts) and _CITES_A_PASSAGE.search(stem):
        yield "The question refers to a passage, and has none."
    if (image := entry[Role.IMAGE].strip()) and not _image_address(entry) and truth(image):
        yield "The question is marked as having a picture, and has none."


def _left_over(entry: Entry, kind: Kind | None) -> Iterator[str]:
    """What has a field of its own, but no use in this question."""
    texts = {choice.text for choice in entry.choices}
    yield from (text for text in entry.second_keys if text.strip() not in entry.key)
    yield from (text for text in entry.wrong_answers if text not in texts)
    yield from (choice.rationale for choice in entry.choices if not choice.text.strip())
    if kind != "numeric" and entry[Role.TOLERANCE].strip("0. "):
        yield entry[Role.TOLERANCE]
    if not _image_address(entry):
        yield from (entry[Role.IMAGE], entry[Role.IMAGE_DESCRIPTION])
    if not _program(entry):
        yield entry[Role.CODE]


def _neutral_place(entry: Entry, choice: Choice) -> tuple[bool, bytes]:
    """An order that is the same on every import, and in which the key is not always first."""
    text = (entry[Role.STEM] + choice.text).encode(errors="replace")
    return truth(choice.text) is not True, hashlib.sha256(text).digest()


def _remove_marks(entries: list[Entry]) -> None:
    """Turn marks on options into keys. An asterisk may be a pointer or a wildcard, so it counts
    only where most questions have one."""
    starred = sum(bool(_marked(entry, _ASTERISK)) for entry in entries)
    has_keys = any(entry.key or entry._flagged for entry in entries)
    asterisks_mark = starred * 2 > len(entries) and (starred > 2 or not has_keys)
    for entry in entries:
        for mark in (_TICK, _ASTERISK) if asterisks_mark else (_TICK,):
            for choice in _marked(entry, mark):
                choice.text, choice.correct = mark.sub("", choice.text.strip()).strip(), True


def _marked(entry: Entry, mark: re.Pattern[str]) -> list[Choice]:
    """A mark that every option has, or that is all of an option, is part of the text."""
    filled = [choice for choice in entry.choices if choice.text.strip()]
    marked = [
        choice
        for choice in filled
        if mark.sub("", text := choice.text.strip()) not in (text, "") and text.count("*") < 2
    ]
    return [] if entry.is_markdown or len(marked) == len(filled) else marked


def _remove_letters(choices: list[Choice]) -> None:
    filled = [choice for choice in choices if choice.text.strip()]
    matches = [match for choice in filled if (match := _OWN_LETTER.match(choice.text.strip()))]
    letters = "".join(match[1] for match in matches).lower()
    if len(matches) == len(filled) > 1 and "abcdefghijklmnopqrstuvwxyz".startswith(letters):
        for choice, match in zip(filled, matches, strict=True):
            choice.text = match.string[match.end() :]


def _record(entry: Entry, kind: Kind | None, habits: keys.KeyHabits) -> QuestionRecord:
    if kind == "blanks" and not entry.is_markdown:
        entry.fields[Role.STEM] = _typed.number_gaps(entry[Role.STEM])
    convert = str if entry.is_markdown else markup.converter_for(entry[Role.STEM])
    question = QuestionRecord(
        stem=_paragraphs(convert(entry[Role.STEM]), _program(entry), _picture(entry)),
        options=[
            OptionRecord(convert(choice.text), choice.correct, convert(choice.rationale))
            for choice in entry.choices
            if choice.text.strip() or choice.correct
        ],
        explanation=_paragraphs(*map(convert, (entry[Role.MODEL_ANSWER], entry[Role.EXPLANATION]))),
        domain=entry[Role.DOMAIN].strip(),
        tags=entry.tags,
        source=entry[Role.SOURCE].strip(),
        line=entry.line,
        file_id=entry[Role.ID].strip(),
        excerpt=entry.excerpt,
        points=_points(entry),
        scenario=convert(entry[Role.PASSAGE]),
    )
    if not (question.stem or entry.is_markdown):
        question.stem, question.scenario = question.scenario, ""
    question_type = entry[Role.TYPE].strip().lower()
    key_count = sum(option.correct for option in question.options)
    if kind:
        question.kind = kind
        _other_kinds.fill(question, entry, convert, habits.first_number)
    elif entry._has_type(_types.SELECT_ALL):
        question.kind, question.select_all = "multiple", True
    elif _MULTIPLE_TYPE.search(question_type):
        question.kind = "multiple"
    elif _SINGLE_TYPE.search(question_type) and key_count > 1:
        entry.doubts.append(f"The type is “{question_type[:40]}”, but there are {key_count} keys.")
    question.status = _STATUSES.get(entry[Role.STATUS].strip().lower(), "ready")
    if entry.is_markdown:
        question.id = question.file_id
        question.keep_order = entry[Role.ORDER].strip().lower() == "fixed"
        if re.fullmatch("[0-9]{1,10}", number := entry[Role.NUMBER].strip()):
            question.number = int(number)
    else:
        if ";" in question.domain:
            question.domain = html.unescape(question.domain)
        question.keep_order = [truth(option.text) for option in question.options] == [True, False]
    return question


def _points(entry: Entry) -> float:
    points = read_points(text) if (text := entry[Role.POINTS].strip()) else 1
    if points is None:
        entry.notes.append(f"“{text[:40]}” is not a number of points, so the question has 1.")
    elif not points and not entry.is_markdown:
        entry.notes.append("It has 0 points, so it will not count towards a score.")
    return 1 if points is None else points


def _program(entry: Entry) -> str:
    """A "code" that is one word is a reference number."""
    code = entry[Role.CODE]
    if not re.search(r"[\s(=]", code.strip()):
        return ""
    return code.strip() if code.strip().startswith("```") else markup.code_block(code)


def _picture(entry: Entry) -> str:
    description = re.sub(r"[\[\]\\\s]+", " ", entry[Role.IMAGE_DESCRIPTION]).strip()
    return (address := _image_address(entry)) and f"![{description}]({address})"


def _image_address(entry: Entry) -> str:
    image = entry[Role.IMAGE].strip()
    return _address(image) if re.search(r"[./]\w", image) and image.lower() != "n/a" else ""
