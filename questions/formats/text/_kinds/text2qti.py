"""text2qti's format, in which the mark that begins a line says what it is."""

import re
from dataclasses import dataclass, field
from textwrap import dedent

from questions._content.kinds.numbers import read_number
from questions._content.records import Bank, Kind, OptionRecord, Problem, QuestionRecord
from questions.formats import limits
from questions.formats._numbers import stored
from questions.formats.text._kinds import typed
from questions.formats.text._ledger import plain
from questions.formats.text.classify import classify
from questions.formats.text.lines import check_line_count, opening_words
from questions.formats.text.render import as_text, markdown
from questions.formats.text.source import _markdown_lines, visible

_MARKS = {
    "question": r"\d{1,5}\.",
    "key": r"\*[A-Za-z]\)",
    "option": r"[A-Za-z]\)",
    "ticked": r"\[\*\]",
    "box": r"\[ ?\]",
    "accepted": r"\*",
    "number": "=",
    "feedback": r"\.\.\.|…",
    "remark": r"[-+!]",
    "points": "[Pp]oints:",
    "group_points": "[Pp]oints per question:",
    "pick": "[Pp]ick:",
    "text": "[Tt]ext(?: [Tt]itle)?:",
    "setting": r"(?i:title|quiz title|quiz description|shuffle answers|show correct answers"
    r"|one question at a time|can['’]t go back|feedback is solution|solutions [a-z ]{4,16}):",
}
_WHOLE_LINES = {
    "essay": "_{3,}+",
    "upload": r"\^{3,}+",
    "group": "GROUP",
    "group_end": "END_GROUP",
}
_START = re.compile(
    "|".join(
        [
            *(rf"(?P<{name}>{mark})[ \t]++(?=\S)" for name, mark in _MARKS.items()),
            *(rf"(?P<{name}>{line})$" for name, line in _WHOLE_LINES.items()),
        ]
    )
)
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("key", "option"), "single"),
    **dict.fromkeys(("ticked", "box"), "multiple"),
    "accepted": "text",
    "number": "numeric",
    "essay": "written",
}
_KEYS = ("key", "ticked", "accepted", "number", "essay", "upload")
_REPORTS = {
    "group": "All of a group's questions were imported: none is picked.",
    **dict.fromkeys(("text", "stray"), "{} belongs to no question, and was left out."),
}
# Other layouts have numbers, letters and stars too, but none of these.
_SIGN = re.compile(
    r"^(?:[Qq]uiz (?:[Tt]itle|description):|END_GROUP|\.\.\.[ \t]|=[ \t]++[-+\[\d.]|\[\*\] "
    r"|\^\^\^|\*   \S|[Tt]itle:.*\n[Pp]oints:|[Pp]oints:.*\n\d+\.(?:  |\t)"
    r"|\d+\.(?:  |\t).*\n___+[ \t]*+$)",
    re.MULTILINE,
)
# A line that only other layouts have.
_FOREIGN = re.compile(
    r"^(?:\W{0,4}(?:correct )?ans(?:wers?)?\b|type:|\*?[a-d]\. |[-*][ \t]++(?:\[[ x]\]|a[.)] )"
    r"|\*[ \t]++\*\*|\*[ \t].*(?:[✓✔✅]|\(correct\)))",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(slots=True)
class _Part:
    name: str
    line: int
    lines: list[str] = field(default_factory=list)
    last: int = 0

    @property
    def text(self) -> str:
        return f"{self.lines[0]}\n{dedent(chr(10).join(self.lines[1:]))}".strip()

    @property
    def markdown(self) -> str:
        first, *rest = map(classify, _markdown_lines(self.text))
        return markdown([as_text(first, first.whole), *rest])


def read(text: str) -> Bank | None:
    """None if the text is in another layout."""
    if not _SIGN.search(text := visible(text)) or _FOREIGN.search(text):
        return None
    check_line_count(text.count("\n"))
    parts = _parts(text)
    questions = _questions(parts)
    answered = sum(any(part.name in _KEYS for part in each) for each in questions)
    strays = sum(part.name == "stray" for part in parts)
    if answered * 2 <= len(questions) or strays * 2 > len(questions):
        return None
    limits.check_question_count(len(questions))
    return _bank(parts, {each[0].line: each for each in questions}, text.split("\n"))


def _parts(text: str) -> list[_Part]:
    parts: list[_Part] = []
    # The line that ends the comment or the code that is being passed through.
    closing = ""
    for number, line in enumerate((each.rstrip() for each in text.split("\n")), 1):
        if closing == "END_COMMENT" or line == "COMMENT":
            closing = "" if line == closing else "END_COMMENT"
            continue
        if closing or line.startswith("```"):
            if not closing and (".run" in line or not parts):
                parts.append(_Part("program", number))
            parts[-1].lines.append(line)
            closing = "" if closing and line.startswith(closing) else closing or "```"
        elif start := _START.match(line):
            parts.append(_Part(start.lastgroup or "", number, [line[start.end() :]]))
        elif line.startswith("%"):
            continue
        elif parts and (not line[:1].strip() or _is_wrapped(parts[-1])):
            parts[-1].lines.append(line.expandtabs(4))
        elif line:
            parts.append(_Part("stray", number, [line]))
        if line:
            parts[-1].last = number
    return parts


def _is_wrapped(part: _Part) -> bool:
    """text2qti wants such a line indented, but its meaning is plain."""
    return part.name == "question" or (bool(part.lines[-1]) and part.name in ("feedback", "stray"))


def _questions(parts: list[_Part]) -> list[list[_Part]]:
    questions: list[list[_Part]] = []
    for part in parts:
        if part.name == "question":
            questions.append([part])
        elif questions and part.name in (*_KINDS, "upload", "feedback", "remark", "stray"):
            questions[-1].append(part)
    return questions


def _bank(parts: list[_Part], questions: dict[int, list[_Part]], lines: list[str]) -> Bank:
    bank, used = Bank(format_name="text2qti"), set[int]()
    # Of the next question, and of each in the open group.
    points: dict[str, float | None] = {}
    for part in parts:
        said, own = "", questions.get(part.line, [])
        if own:
            stated = (points.pop("points", None), points.get("group_points"), 1)
            if _add(bank, own, next(each for each in stated if each is not None), lines):
                used.update(each.line for each in own if each.name != "stray")
        elif part.name in ("points", "group_points"):
            amount = read_number(part.text)
            points[part.name] = None if amount is None else stored(amount)
            said = "The points {} are not a number." if amount is None else ""
        elif part.name == "group_end":
            points["group_points"] = None
        elif part.name == "program":
            bank.skip(part.line, "examsim does not run code that writes questions.")
        if said := said or _REPORTS.get(part.name, ""):
            bank.problems.append(Problem(part.line, said.format(opening_words(part.text))))
        if part.line not in used and part.name not in (
            "points",
            "group_points",
            "group",
            "group_end",
        ):
            for number in range(part.line, part.last + 1):
                bank.leave_unused(number, plain(lines[number - 1]))
    return bank


def _add(bank: Bank, parts: list[_Part], points: float, lines: list[str]) -> bool:
    """False if the question is left out."""
    stem, *rest = parts
    if any(part.name == "upload" for part in rest):
        bank.skip_unsupported(stem.line, "file upload")
        return False
    if not (kinds := {_KINDS[part.name] for part in rest if part.name in _KINDS}):
        bank.skip(stem.line, f"{opening_words(stem.text)} has no options and no answer.")
        return False
    record = QuestionRecord(stem.markdown, line=stem.line, points=points)
    record.excerpt = plain("\n".join(lines[stem.line - 1 : parts[-1].last]))
    doubts = [doubt for part in rest if (doubt := _take(record, part))]
    bank.add(record, *doubts, *["It has answers of more than one kind."] * (len(kinds) > 1))
    return True


def _take(record: QuestionRecord, part: _Part) -> str:
    """Add a part to its question, and return any doubt about it."""
    kind = _KINDS.get(part.name)
    is_option = kind in ("single", "multiple")
    if kind and record.options and not is_option:
        return ""
    if kind and kind != record.kind:
        record.kind, record.answers = kind, []
    if is_option:
        record.options.append(OptionRecord(part.markdown, part.name in _KEYS))
    elif part.name == "feedback" and record.options:
        record.options[-1].rationale = part.markdown
    elif part.name in ("feedback", "remark"):
        record.explanation = f"{record.explanation}\n\n{part.markdown}".lstrip()
    elif part.name == "stray":
        return f"{opening_words(part.text)} may be part of it."
    elif part.name == "accepted":
        record.answers.append(part.text)
    elif part.name == "number":
        if not (bounds := _bounds(part.text.replace("_", ""))):
            return f"{opening_words(part.text)} is not a number, a range or a number with a margin."
        record.answers.append(bounds)
    return ""


def _bounds(text: str) -> list[float] | None:
    if not (text.startswith("[") and text.endswith("]")):
        return typed.bounds(text)
    ends = [read_number(end) for end in text[1:-1].split(",")]
    found = [stored(end) for end in ends if end is not None]
    return found if len(found) == len(ends) == 2 else None
