"""What an import will do with each question, and what the instructor may choose instead."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from questions._content.records import QuestionRecord
from questions._transfer import differences
from questions._transfer.differences import Difference
from questions._transfer.matching import Match
from questions.models import Exam, Question


class Action(StrEnum):
    ADD = "add"
    UPDATE = "update"
    SKIP = "skip"


class Choice(StrEnum):
    """What to do with a question that the bank has in another form."""

    KEEP = "keep"
    TAKE = "take"
    # Even the parts that were changed on the site since.
    OVERWRITE = "overwrite"
    ADD = "add"


@dataclass(frozen=True, slots=True)
class Wishes:
    for_all: Choice | None = None
    # By the id of the question in the bank.
    for_each: Mapping[int, Choice] = field(default_factory=dict)


NO_WISHES = Wishes()


@dataclass(slots=True)
class Step:
    """What will happen to one question of a file."""

    record: QuestionRecord
    exam: Exam
    # The file and line, for messages.
    place: str
    # What the file's reader said of it.
    problems: list[str] = field(default_factory=list)
    action: Action = Action.ADD
    notes: list[str] = field(default_factory=list)
    # The question that it updates or, once carried out, the one that it added.
    existing: Question | None = None
    # A file that names no family, such as a CSV export, must not dissolve those in the bank.
    keeps_family: bool = False
    # The members that its file has no way to say, which an update leaves as they are.
    unsaid: list[str] = field(default_factory=list)
    file: str = ""
    # The rest is filled in by `plan`.
    match: Match | None = None
    differences: list[Difference] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    choice: Choice | None = None
    # What it would be, had it not been chosen by itself.
    usual_choice: Choice | None = None
    # The question as it will stand.
    result: QuestionRecord | None = None
    origin: str = ""

    @property
    def changes_key(self) -> bool:
        if not (self.action == Action.UPDATE and self.match and self.result):
            return False
        return differences.has_another_key(self.match.stored, self.result)


def grouped_by_exam(steps: Iterable[Step]) -> Iterable[list[Step]]:
    groups = defaultdict(list)
    for step in steps:
        groups[step.exam.pk].append(step)
    return groups.values()
