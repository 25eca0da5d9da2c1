"""text2qti's format, in which the mark that begins a line says what it is."""

import re
from dataclasses import dataclass, field
from textwrap import dedent

from questions._content.kinds.numbers import read_number
from questions._content.records import Bank, OptionRecord, Problem, QuestionRecord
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
_CHOICES = ("key", "option", "ticked", "box")
_KEYS = ("key", "ticked", "accepted", "number", "essay", "upload")
_ANSWERS = (*_CHOICES, *_KEYS)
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
    is_used: bool = False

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
    reader = _Reader({each[0].line: each for each in questions}, text.split("\n"))
    for part in parts:
        reader.read(part)
    for part in parts:
        if not part.is_used:
            for number in range(part.line, part.last + 1):
                reader.bank.leave_unused(number, plain(reader.lines[number - 1]))
    return reader.bank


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
        elif questions and part.name in (*_ANSWERS, "feedback", "remark", "stray"):
            questions[-1].append(part)
    return questions


class _Reader:
    def __init__(self, questions: dict[int, list[_Part]], lines: list[str]) -> None:
        self.questions, self.lines = questions, lines
        self.bank = Bank(format_name="text2qti")
        self.points: float | None = None
        self.group_points: float | None = None

    def read(self, part: _Part) -> None:
        part.is_used |= part.name in ("points", "group_points", "group", "group_end")
        match part.name:
            case "question":
                self._add(self.questions[part.line])
                self.points = None
            case "points":
                self.points = self._amount(part)
            case "group_points":
                self.group_points = self._amount(part)
            case "group_end":
                self.group_points = None
            case "group":
                self._report(part, "All of a group's questions were imported: none is picked.")
            case "program":
                self.bank.skip(part.line, "examsim does not run code that writes questions.")
            case "text" | "stray":
                self._report(
                    part, f"{opening_words(part.text)} belongs to no question, and was left out."
                )

    def _report(self, part: _Part, message: str) -> None:
        self.bank.problems.append(Problem(part.line, message))

    def _amount(self, part: _Part) -> float | None:
        if (amount := read_number(part.text)) is None:
            self._report(part, f"The points {opening_words(part.text)} are not a number.")
        return None if amount is None else stored(amount)

    def _add(self, parts: list[_Part]) -> None:
        stem, *rest = parts
        names = {part.name for part in rest}
        if "upload" in names:
            self.bank.skip_unsupported(stem.line, "file upload")
            return
        if not names.intersection(_ANSWERS):
            self.bank.skip(stem.line, f"{opening_words(stem.text)} has no options and no answer.")
            return
        record = QuestionRecord(stem.markdown, line=stem.line)
        record.excerpt = plain("\n".join(self.lines[stem.line - 1 : parts[-1].last]))
        for part in parts:
            part.is_used = part.name != "stray"
        record.points = next(p for p in (self.points, self.group_points, 1) if p is not None)
        doubts = [doubt for part in rest if (doubt := _take(record, part))]
        if len({_KINDS[name] for name in names if name in _KINDS}) > 1:
            doubts.append("It has answers of more than one kind.")
        self.bank.add(record, *doubts)


_KINDS = {
    **dict.fromkeys(("key", "option"), "single"),
    **dict.fromkeys(("ticked", "box"), "multiple"),
    "accepted": "text",
    "number": "numeric",
    "essay": "written",
}


def _take(record: QuestionRecord, part: _Part) -> str:
    """Add a part to its question, and return any doubt about it."""
    if part.name in _CHOICES:
        record.kind, record.answers = "multiple" if part.name in ("ticked", "box") else "single", []
        record.options.append(OptionRecord(part.markdown, part.name in ("key", "ticked")))
    elif part.name == "feedback" and record.options:
        record.options[-1].rationale = part.markdown
    elif part.name in ("feedback", "remark"):
        record.explanation = f"{record.explanation}\n\n{part.markdown}".lstrip()
    elif part.name == "stray":
        return f"{opening_words(part.text)} may be part of it."
    elif record.options:
        return ""
    elif part.name == "essay":
        record.kind, record.answers = "written", []
    elif part.name == "accepted":
        kept = record.answers if record.kind == "text" else []
        record.kind, record.answers = "text", kept
        kept.append(part.text)
    else:
        bounds = _bounds(part.text.replace("_", ""))
        record.kind, record.answers = "numeric", record.answers if record.kind == "numeric" else []
        if not bounds:
            return f"{opening_words(part.text)} is not a number, a range or a number with a margin."
        record.answers.append(bounds)
    return ""


def _bounds(text: str) -> list[float] | None:
    if not (text.startswith("[") and text.endswith("]")):
        return typed.bounds(text)
    ends = [read_number(end) for end in text[1:-1].split(",")]
    found = [stored(end) for end in ends if end is not None]
    return found if len(found) == len(ends) == 2 else None
