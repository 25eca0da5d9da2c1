"""examsim's own JSON: what a dry run prints, and an export that loses nothing."""

import json
import sys
from dataclasses import asdict
from typing import Any, TypeVar, get_args

from questions._content.records import (
    ADDED_IN_VERSION_2,
    FORMAT_VERSION,
    OPTIONAL_MEMBERS,
    Bank,
    Export,
    Kind,
    OptionRecord,
    Problem,
    QuestionRecord,
    Status,
    check_version,
    version_needed,
)
from questions.formats import _blueprint, decoding, images, limits
from questions.formats._members import UnusedMembers, doubts_in, excerpt_of, lists_texts
from questions.formats.source import Source

T = TypeVar("T")
# A reader of version 1 passes over them.
_ALWAYS_WRITTEN = ("family", "answers", "points", "scenario")
_BLANK = QuestionRecord("")
# These may hold any value of their default's type.
_PLAIN = (
    *("stem", "explanation", "id", "domain", "source", "keep_order"),
    *("family", "deciding_fact", "exact_case", "scenario"),
)
_EXAMPLE_ANSWERS = {
    "ordering": '["First", "Second"]',
    "matching": '[["Prompt", "Answer"]]',
    "numeric": "[[3.13, 3.15]]",
    "text": '["colour", "color"]',
    "blanks": '[["Paris"], [[1789, 1789]]]',
}


class _WrongValue(Exception):
    pass


def as_json(bank: Bank, exam: str = "") -> dict[str, Any]:
    return {
        "format": "examsim",
        "version": version_needed(bank),
        "exam": exam,
        **({"blueprint": bank.blueprint} if bank.blueprint else {}),
        "questions": [_members(question) for question in bank.questions],
        "problems": [_problem_members(problem) for problem in bank.problems],
        "images": {digest: images.data_uri(image) for digest, image in bank.images.items()},
    }


def _members(question: QuestionRecord) -> dict[str, Any]:
    members = {
        name: value
        for name, value in asdict(question).items()
        if value or name in _ALWAYS_WRITTEN or name not in ADDED_IN_VERSION_2
    }
    del members["excerpt"], members["sheet"], members["file_id"]
    points = float(question.points)
    return members | {"points": int(points) if points.is_integer() else points}


def _problem_members(problem: Problem) -> dict[str, Any]:
    return {name: value for name, value in asdict(problem).items() if value or name != "sheet"}


def write(bank: Bank, exam: str) -> Export:
    text = json.dumps(as_json(bank, exam), ensure_ascii=False, indent=2)
    return Export(decoding.clean(text + "\n").encode())


def recognises(source: Source) -> bool:
    match source.json:
        case {"format": "examsim"}:
            return True
        case {
            "questions": [
                {"stem": _, "options": [{"correct": _}, *_], "status": "ready" | "draft"},
                *_,
            ]
        }:
            return True
    return False


def read(source: Source) -> Bank:
    document = source.json
    check_version(document.get("version", FORMAT_VERSION))
    bank = Bank()
    try:
        exam = _value(document, "exam", "")
        entries: list[Any] = _value(document, "questions", [])
        uris: dict[str, Any] = _value(document, "images", {})
    except _WrongValue as error:
        return Bank(problems=[Problem(None, str(error))])
    limits.check_question_count(len(entries))
    if (blueprint := document.get("blueprint")) is not None:
        _blueprint.take(bank, blueprint, getattr(blueprint, "line", None))
    for uri in uris.values():
        try:
            images.add_data_uri(bank, str(uri))
        except images.UnusableImage as error:
            bank.problems.append(Problem(None, str(error)))
    named = {name for entry in entries if isinstance(entry, dict) for name in entry}
    is_second = str(document.get("version")) == "2"
    bank.stated = [name for name in OPTIONAL_MEMBERS if is_second or name in named]
    unused = UnusedMembers()
    for entry in entries:
        try:
            bank.add(_question(entry, exam), *doubts_in(entry))
        except _WrongValue as error:
            bank.skip(getattr(entry, "line", None), str(error))
        else:
            unused.add(entry.line, _unknown(entry, QuestionRecord))
            for option in entry.get("options") or ():
                unused.add(entry.line, _unknown(option, OptionRecord), "options")
    unused.list_in(bank)
    return bank


def _unknown(members: dict[str, Any], record: Any) -> dict[str, Any]:
    return {name: value for name, value in members.items() if name not in record.__slots__}


def _question(entry: Any, exam: str) -> QuestionRecord:
    options = [
        OptionRecord(_value(o, "text", ""), _value(o, "correct", False), _value(o, "rationale", ""))
        for o in _value(entry, "options", list[Any]())
    ]
    tags: list[Any] = _value(entry, "tags", [])
    if not lists_texts(tags):
        raise _WrongValue("Each of “tags” must be text.")
    several_keys = sum(option.correct for option in options) > 1
    kind = _choice(entry, "kind", "multiple" if several_keys else "single", get_args(Kind))
    points = 1 if entry.get("points") is None else entry["points"]
    if not _is_number(points):
        raise _WrongValue("“points” must be a number.")
    return QuestionRecord(
        **{name: _value(entry, name, getattr(_BLANK, name)) for name in _PLAIN},
        **_answer_members(entry, kind),
        options=options,
        kind=kind,
        status=_choice(entry, "status", "ready", get_args(Status)),
        exam=_value(entry, "exam", "") or exam,
        number=None if entry.get("number") is None else _value(entry, "number", 0),
        tags=tags,
        line=entry.line,
        excerpt=excerpt_of(entry),
        select_all=kind == "multiple" and _value(entry, "select_all", False),
        points=points,
    )


def _answer_members(entry: Any, kind: str) -> dict[str, Any]:
    answers: list[Any] = _value(entry, "answers", []) if kind in _EXAMPLE_ANSWERS else []
    if not all(_is_answer(kind, answer) for answer in answers):
        example = _EXAMPLE_ANSWERS[kind]
        raise _WrongValue(f"For {kind}, “answers” must be a value such as {example}.")
    choices: list[Any] = _value(entry, "choices", []) if kind == "blanks" else []
    if not all(map(lists_texts, choices)):
        raise _WrongValue('“choices” must be a value such as [["Paris", "Rome"], []].')
    return {"answers": answers, "choices": choices}


def _is_answer(kind: str, value: Any) -> bool:
    match kind, value:
        case ("ordering" | "text", str()) | ("matching", [str(), str()]):
            return True
        case "numeric", [lowest, highest]:
            return _is_number(lowest) and _is_number(highest)
        case "blanks", list():
            return all(isinstance(each, str) or _is_answer("numeric", each) for each in value)
    return False


def _is_number(value: Any) -> bool:
    is_finite = isinstance(value, int | float) and abs(value) <= sys.float_info.max
    return is_finite and not isinstance(value, bool)


def _value(entry: Any, name: str, default: T) -> T:
    """A field of the same type as its default."""
    if not isinstance(entry, dict):
        raise _WrongValue("A question or an option is not an object.")
    value = entry.get(name)
    if value is None:
        return default
    if not isinstance(value, type(default)):
        example = json.dumps(default)
        raise _WrongValue(f"“{name}” has the wrong type: it must be a value such as {example}.")
    return value


def _choice(entry: Any, name: str, default: str, allowed: tuple[str, ...]) -> Any:
    value = _value(entry, name, default)
    if value not in allowed:
        raise _WrongValue(f"“{name}” is “{value[:40]}”, but must be one of {', '.join(allowed)}.")
    return value
