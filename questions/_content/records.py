"""What every reader returns and every writer takes. All text is Markdown."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from questions._content.columns import Column

Kind = Literal["single", "multiple", "ordering", "matching", "numeric", "text", "blanks", "written"]
Status = Literal["ready", "draft", "retired"]
# What the `line` of a question or a problem counts.
Unit = Literal["line", "row", "paragraph", "page"]

# The newest version of examsim's own Markdown and JSON.
FORMAT_VERSION = 2
ADDED_IN_VERSION_2 = (
    *("family", "deciding_fact", "select_all", "answers", "choices", "exact_case"),
    *("points", "scenario"),
)
# What a file may have no way to say of a question that it otherwise holds whole.
OPTIONAL_MEMBERS = ("points", "scenario", "select_all", "exact_case")


class UnreadableFile(Exception):
    """The file cannot be imported at all. The message names the cause and what to do."""


class UnknownColumns(UnreadableFile):
    """A table that yields no question as its columns were read."""

    def __init__(self, message: str, columns: list[Column]) -> None:
        super().__init__(message)
        self.columns = columns


@dataclass(slots=True)
class OptionRecord:
    text: str
    correct: bool = False
    rationale: str = ""


@dataclass(slots=True)
class QuestionRecord:
    stem: str
    options: list[OptionRecord] = field(default_factory=list)
    explanation: str = ""
    # Stored, not inferred: a multi-select question may have a single key.
    kind: Kind = "single"
    status: Status = "ready"
    # Stable within an exam. Only examsim's own formats carry one.
    id: str = ""
    # From a title line such as "MLS-C01 Question 168". A list's own numbering is not kept.
    exam: str = ""
    number: int | None = None
    domain: str = ""
    tags: list[str] = field(default_factory=list)
    source: str = ""
    keep_order: bool = False
    # Where the question starts, from 1, in `Bank.unit`.
    line: int | None = field(default=None, compare=False)
    # Twins share a family and their options, and differ in their keys.
    family: str = ""
    # Plain text that completes "Choose this when…".
    deciding_fact: str = ""
    # For "multiple": the student is not told how many to choose.
    select_all: bool = False
    # The key of the kinds that `OptionRecord.correct` cannot express.
    #   ordering  the texts of the options, in their right order
    #   matching  [prompt, the text of its option] for each prompt
    #   numeric   [lowest, highest] for each range
    #   text      each answer that is accepted, as plain text
    #   blanks    for each of {{1}}, {{2}}… in the stem, a list of such answers or ranges
    answers: list[Any] = field(default_factory=list)
    # For each blank, the plain texts in its list. One that is typed has none.
    choices: list[list[str]] = field(default_factory=list)
    exact_case: bool = False
    # To two decimal places. At 0, it is not scored.
    points: float = 1
    # A passage or case study. Questions of an exam that have the same one stay together.
    scenario: str = ""
    # The part of the file that it was read from, as plain text, for the import's preview.
    excerpt: str = field(default="", compare=False)
    # What a file of another format calls it. Unlike `id`, it need not be unique in an exam.
    file_id: str = field(default="", compare=False)
    # The sheet that `line` is in, if the file has several.
    sheet: str = field(default="", compare=False)

    @property
    def is_choice(self) -> bool:
        return self.kind in ("single", "multiple")

    def texts(self) -> list[str]:
        """Every piece of Markdown in the question."""
        of_options = (text for option in self.options for text in (option.text, option.rationale))
        prompts = [prompt for prompt, _ in self.answers] if self.kind == "matching" else []
        scenario = [self.scenario] if self.scenario else []
        return [self.stem, *of_options, self.explanation, *prompts, *scenario]

    def additions(self) -> dict[str, Any]:
        """The members that version 1 lacks, where they are not as it would assume."""
        values = ((name, getattr(self, name)) for name in ADDED_IN_VERSION_2)
        found = {name: value for name, value in values if value and name != "points"}
        return found if self.points == 1 else found | {"points": float(self.points)}

    def rewrite_texts(self, rewrite: Callable[[str], str]) -> None:
        if self.kind == "ordering":
            self.answers = list(map(rewrite, self.answers))
        elif self.kind == "matching":
            self.answers = [list(map(rewrite, pair)) for pair in self.answers]
        self.scenario = self.scenario and rewrite(self.scenario)
        self.stem = rewrite(self.stem)
        self.explanation = rewrite(self.explanation)
        for option in self.options:
            option.text = rewrite(option.text)
            option.rationale = rewrite(option.rationale)


@dataclass(frozen=True, slots=True)
class ImageRecord:
    """An image that text refers to as `![description](image:<digest>)`."""

    content: bytes
    media_type: str

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


@dataclass(frozen=True, slots=True)
class Problem:
    line: int | None
    message: str
    # The index in `Bank.questions` of the question concerned, if it was kept.
    question: int | None = None
    sheet: str = ""


@dataclass(frozen=True, slots=True)
class _Unused:
    """A line, cell or element that is in no question, and is not known to be furniture."""

    line: int | None
    text: str
    sheet: str = ""


@dataclass(slots=True)
class Bank:
    """The questions of one file, or of one exam on its way to a file."""

    questions: list[QuestionRecord] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    images: dict[str, ImageRecord] = field(default_factory=dict)
    # For people, such as "Word document".
    format_name: str = ""
    unit: Unit = "line"
    # Those of `OPTIONAL_MEMBERS` that the file can say, so that a default in it is meant.
    stated: list[str] = field(default_factory=list)
    # The exam's own settings and domains, with the names that `exam.toml` gives them.
    blueprint: dict[str, Any] = field(default_factory=dict)
    unused: list[_Unused] = field(default_factory=list)
    # What a file of plain text was decoded as.
    encoding: str = ""
    # Of a table, as they were read.
    columns: list[Column] = field(default_factory=list)
    # For the Markdown of a picture, the description that its file gives in a field of its own.
    descriptions: dict[str, str] = field(default_factory=dict, compare=False)

    def place_of(self, found: QuestionRecord | Problem | _Unused) -> str:
        """Such as "line 3" or "sheet “Week 2”, row 3". Empty if it has no place."""
        line = f"{self.unit} {found.line}" if found.line else ""
        return ", ".join(filter(None, [found.sheet and f"sheet “{found.sheet}”", line]))

    def add(self, question: QuestionRecord, *doubts: str, notes: Iterable[str] = ()) -> None:
        """Keep a question. Any doubt about how it was read makes it a draft; a note does not."""
        self.problems += (Problem(question.line, note, len(self.questions)) for note in notes)
        self.questions.append(question)
        for doubt in doubts:
            self.hold_back(len(self.questions) - 1, doubt)

    def extend(self, other: "Bank") -> None:
        """Take in another file, or another part of the same one."""
        offset = len(self.questions)
        self.problems += (
            problem
            if problem.question is None
            else replace(problem, question=problem.question + offset)
            for problem in other.problems
        )
        self.questions += other.questions
        self.unused += other.unused
        self.columns += other.columns
        self.descriptions |= other.descriptions
        self.images |= other.images
        self.blueprint = self.blueprint or other.blueprint
        self.stated = [name for name in other.stated if name in self.stated or not offset]

    def skip(self, line: int | None, reason: str) -> None:
        """Report something that was left out."""
        self.problems.append(Problem(line, f"Skipped: {reason}"))

    def leave_unused(self, line: int | None, text: str) -> None:
        if text.strip():
            self.unused.append(_Unused(line, text.strip()))

    def skip_unsupported(self, line: int | None, question_type: str) -> None:
        self.skip(line, f"examsim has no kind of question like “{question_type[:60]}”.")

    def hold_back(self, index: int, reason: str) -> None:
        """Make a question a draft, and say why."""
        question = self.questions[index]
        question.status = "draft"
        self.problems.append(Problem(question.line, reason, index, question.sheet))


@dataclass(frozen=True, slots=True)
class Export:
    content: bytes
    # A sentence for each kind of thing that the format could not hold.
    losses: list[str] = field(default_factory=list)


def true_or_false(key: bool | None) -> list[OptionRecord]:
    """The options of a true-or-false question that writes none."""
    return [OptionRecord("True", key is True), OptionRecord("False", key is False)]


def version_needed(bank: Bank) -> int:
    """The earliest version that holds the bank, so that as many releases as can will read it."""
    return 2 if any(q.additions() or not q.is_choice for q in bank.questions) else 1


def check_version(version: object) -> None:
    """Refuse one of examsim's own files if a later release wrote it."""
    if str(version) not in map(str, range(1, FORMAT_VERSION + 1)):
        raise UnreadableFile(
            f"The file is in version {str(version)[:20]} of examsim's format, and this examsim "
            f"reads versions up to {FORMAT_VERSION}. Upgrade examsim to import it."
        )
