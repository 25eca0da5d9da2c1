"""Which exam each question of a file goes under."""

import re
from collections.abc import Iterable, Sequence

from questions._content.records import OPTIONAL_MEMBERS, Bank, QuestionRecord
from questions._transfer.steps import Step
from questions.models import Exam


class NoExam(Exception):
    """A question names no exam of this site, and no other was given."""

    def __init__(self, place: str, record: QuestionRecord) -> None:
        named = f"“{record.exam}”, which is not an exam here" if record.exam else "no exam"
        super().__init__(f"{place}: the question names {named}.")


def exam_named(title: str, exams: Iterable[Exam]) -> Exam | None:
    """The exam whose slug, code, title or alias stands in the title. The longest name wins."""

    def words(text: str) -> str:
        return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])

    wanted = words(title)
    found = [
        (exam.slug == title, len(name), exam)
        for exam in exams
        for name in map(words, exam.names)
        # One plain word, such as "Biology", is too weak a sign unless it is the whole title.
        if name.strip() and (name == wanted or (name.count(" ") > 2 and name in wanted))
    ]
    return max(found, key=lambda match: match[:2])[2] if found else None


def file_under_exams(
    name: str, bank: Bank, *, named: Sequence[Exam], default: Exam | None
) -> list[Step]:
    """Put each question under the one of `named` that its title names, else under `default`."""
    exams = {title: exam_named(title, named) for title in {q.exam for q in bank.questions}}
    steps, keeps_family = [], not any(q.family or q.deciding_fact for q in bank.questions)
    for record in bank.questions:
        spot = f":{record.line}" if bank.unit == "line" else f", {bank.place_of(record)}"
        place = name + spot if record.line else name
        exam = exams[record.exam] or default
        if exam is None:
            raise NoExam(place, record)
        said = [*bank.stated, *record.additions()]
        unsaid = [member for member in OPTIONAL_MEMBERS if member not in said]
        steps.append(Step(record, exam, place, keeps_family=keeps_family, unsaid=unsaid, file=name))
    for problem in bank.problems:
        if problem.question is not None:
            steps[problem.question].problems.append(problem.message)
    return steps
