import re
from collections.abc import Iterable
from itertools import pairwise, takewhile
from typing import get_args

from questions._content.records import (
    OPTIONAL_MEMBERS,
    Bank,
    Kind,
    OptionRecord,
    QuestionRecord,
    Status,
    check_version,
)
from questions.formats import _answer_lines, _blueprint, images, limits
from questions.formats._members import lists_texts
from questions.formats._quoting import quoted_value, unquote
from questions.formats._ranges import read_points
from questions.formats.own_markdown import syntax
from questions.formats.own_markdown._scenarios import Scenarios
from questions.formats.source import Source

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n((?:.*\n){0,50}?)---[ \t]*$", re.MULTILINE)
_SETTING = re.compile(r"^(\w+):(.*)$", re.MULTILINE)
_FIELDS = ("id", "exam", "number", "domain", "tags", "source", "kind", "status", "order")
_NEWER_FIELDS = ("family", "deciding_fact", "points", "scenario", "case")
_NEWER_KINDS = {*get_args(Kind), "select-all"} - {"single", "multiple"}
_WORDS = {"kind": get_args(Kind), "status": get_args(Status)}
_INDENT = re.compile(r"^(?: {1,2}|\t)")


def recognises(source: Source) -> bool:
    return "examsim" in _front_matter(source.text)


def read(source: Source) -> Bank:
    settings = _front_matter(source.text)
    check_version(settings["examsim"])
    exam, is_first = unquote(settings.get("exam", "")), settings["examsim"] == "1"
    bank, scenarios = Bank(stated=[] if is_first else list(OPTIONAL_MEMBERS)), Scenarios()
    sections = syntax.HEADING.split(source.text, maxsplit=limits.MAX_QUESTIONS + 1)
    limits.check_question_count(len(sections) - 1)
    line = 1
    for index, section in enumerate(sections):
        if index:
            limits.check_question_length(section, line)
        text = section if is_first else _take_scenarios(section, line, bank, scenarios)
        if index:
            _add(bank, QuestionRecord("", exam=exam, line=line), text, scenarios, is_first=is_first)
        else:
            _check_preamble(text, bank)
            _blueprint.take_from_markdown(bank, text)
        line += section.count("\n")
    scenarios.hand_out(bank)
    return bank


def _take_scenarios(section: str, line: int, bank: Bank, scenarios: Scenarios) -> str:
    """Returns what comes before them."""
    before, *rest = syntax._SCENARIO.split(section)
    line += before.count("\n")
    for name, text in zip(rest[::2], rest[1::2], strict=True):
        limits.check_question_length(text, line)
        scenarios.define(name, images.extract(bank, text), line)
        line += text.count("\n")
    return before


def _check_preamble(preamble: str, bank: Bank) -> None:
    for line, text in enumerate(preamble.split("\n"), 1):
        if syntax.OPTION.match(text):
            bank.skip(line, "these options have no “## Question” heading above them.")
            break


def _front_matter(text: str) -> dict[str, str]:
    match = _FRONT_MATTER.match(text)
    settings = _SETTING.findall(match[1]) if match else []
    return {name: _without_quotes(value.strip()) for name, value in settings}


def _without_quotes(value: str) -> str:
    return value if value.startswith(syntax.QUOTED) else value.strip("\"'")


def _add(
    bank: Bank, question: QuestionRecord, text: str, scenarios: Scenarios, *, is_first: bool
) -> None:
    """Read the lines under one heading into the question."""
    # In version 1, a stem may open with "- family: Felidae".
    fields, lines = _split_fields(text.split("\n"), _FIELDS + (() if is_first else _NEWER_FIELDS))
    lines = [images.extract(bank, line) for line in lines]
    headings = [syntax.EXPLANATION] if is_first else [syntax.EXPLANATION, syntax._ANSWERS]
    start = _find(lines, syntax.outside_code(lines), syntax.OPTION, *headings)
    middle = _find(lines, range(start, len(lines)), *headings)
    end = _find(lines, range(middle, len(lines)), syntax.EXPLANATION)
    question.stem = _text(lines[:start])
    question.options, stray = _options(lines[start:middle])
    question.explanation = _text([*stray, "", *lines[end + 1 :]])
    if sum(option.correct for option in question.options) > 1:
        question.kind = "multiple"
    doubts = [doubt for f in fields if (doubt := _set_field(question, *f, is_first=is_first))]
    if name := not is_first and dict(fields).get("scenario"):
        scenarios.want(len(bank.questions), name)
    if stray:
        doubts.append(
            f"“{stray[0][:40]}” follows an option but is not indented. "
            "It was put in the explanation."
        )
    if answers := "\n".join(lines[middle + 1 : end]).strip():
        doubts += _set_answers(question, answers)
    bank.add(question, *doubts)


def _find(lines: list[str], among: Iterable[int], *patterns: re.Pattern[str]) -> int:
    return next((i for i in among if any(p.match(lines[i]) for p in patterns)), len(lines))


def _set_answers(question: QuestionRecord, text: str) -> list[str]:
    if not question.is_choice and question.kind != "written":
        return _answer_lines.read(question, text)
    question.explanation = f"{text}\n\n{question.explanation}".strip()
    if question.kind == "written":
        return []
    return ["“### Answers” needs a field such as “- kind: text”. They were put in the explanation."]


def _split_fields(
    lines: list[str], names: tuple[str, ...]
) -> tuple[list[tuple[str, str]], list[str]]:
    start = next((i for i, line in enumerate(lines) if line.strip()), len(lines))
    matches = takewhile(bool, map(syntax.FIELD.match, lines[start:]))
    fields = [(match[1].lower(), (match[2] or "").strip()) for match in matches if match]
    if any(name in names for name, _ in fields):
        return fields, lines[start + len(fields) :]
    return [], lines


def _set_field(question: QuestionRecord, name: str, value: str, *, is_first: bool) -> str:
    """Returns a doubt, if there is one."""
    is_newer = value in _NEWER_KINDS if name == "kind" else name in _NEWER_FIELDS
    match name, value:
        case "id" | "exam" | "domain" | "source" | "family" | "deciding_fact", _:
            setattr(question, name, unquote(value))
        case _ if is_first and is_newer:
            return f"The field “{name}: {value[:40]}” needs “examsim: 2” at the top of the file."
        case "tags", _:
            question.tags = _tags(value)
        case "number", _ if re.fullmatch(r"[0-9]{1,10}", value):
            question.number = int(value)
        case "points", _ if (points := read_points(value)) is not None:
            question.points = points
        case "kind", "select-all":
            question.kind, question.select_all = "multiple", True
        case _ if value in _WORDS.get(name, ()):
            setattr(question, name, value)
        case "order", "fixed" | "shuffled":
            question.keep_order = value == "fixed"
        case "case", "exact" | "any":
            question.exact_case = value == "exact"
        # A scenario may be written further down, so it is looked up at the end.
        case _ if name != "scenario":
            return f"The field “{name[:40]}: {value[:40]}” was not understood."
    return ""


def _options(lines: list[str]) -> tuple[list[OptionRecord], list[str]]:
    """The options, and any unindented text among them."""
    starts = [index for index, line in enumerate(lines) if syntax.OPTION.match(line)]
    options, stray = [], []
    for start, end in pairwise([*starts, len(lines)]):
        # As in any Markdown list, a wrapped line needs no indent, but a new paragraph does.
        breaks = (i for i in range(start + 1, end) if lines[i][:1].strip() and not lines[i - 1])
        stop = next(breaks, end)
        options.append(_option(lines[start:stop]))
        stray += lines[stop:end]
    return options, stray


def _option(lines: list[str]) -> OptionRecord:
    box, first = lines[0][:6], lines[0][6:]
    lines = [first, *(_INDENT.sub("", line) for line in lines[1:])]
    quoted = (i for i in syntax.outside_code(lines) if i and syntax.RATIONALE.match(lines[i]))
    start = next(quoted, len(lines))
    rationale = [
        line[match.end() :] if (match := syntax.RATIONALE.match(line)) else line
        for line in lines[start:]
    ]
    return OptionRecord(_text(lines[:start]), "x" in box.lower(), _text(rationale))


def _text(lines: list[str]) -> str:
    return unquote("\n".join(lines).strip())


def _tags(text: str) -> list[str]:
    value = quoted_value(text)
    return value if lists_texts(value) else [tag.strip() for tag in text.split(",") if tag.strip()]
