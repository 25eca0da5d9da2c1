"""What Canvas's classic quizzes cannot hold."""

from questions._content import kinds
from questions._content.kinds.typed import Part
from questions._content.records import QuestionRecord
from questions.formats import _xml_writing, checks, losses
from questions.formats.instructions import stated_key_count
from questions.formats.markup import _words


def right_choices(question: QuestionRecord, blank: int) -> list[str]:
    part = Part(question.answers[blank], exact_case=True)
    return list(filter(part.takes, question.choices[blank]))


def _lists(question: QuestionRecord) -> int:
    return sum(map(bool, question.choices[: len(question.answers)]))


# A question is listed under the first that fits, so each test may rely on those before it.
LEFT_OUT: losses.Losses = {
    "Unfinished questions were left out": checks.faults,
    "Ordering questions were left out, since Canvas's classic quizzes have none": lambda q: (
        q.kind == "ordering"
    ),
    "Matching questions with a picture, table or formula as an answer were left out": lambda q: (
        q.kind == "matching" and any(_words.is_drawn(option.text) for option in q.options)
    ),
    "Questions that mix typed blanks with lists were left out": lambda q: (
        q.kind == "blanks" and 0 < _lists(q) < len(q.answers)
    ),
    "Questions with a blank that takes a number were left out": lambda q: (
        q.kind == "blanks" and not _lists(q) and any(Part(each).is_numeric for each in q.answers)
    ),
    "Questions with a list that has several right choices were left out": lambda q: (
        q.kind == "blanks" and any(len(right_choices(q, n)) > 1 for n in range(_lists(q)))
    ),
}
CHANGED: losses.Losses = {
    **losses._OF_OTHER_SYSTEMS,
    "Domains and tags were left out": lambda q: q.domain or q.tags,
    "Canvas imports drafts and retired questions as ready to use": lambda q: q.status != "ready",
    "Canvas gives part credit for a question with several parts or keys": lambda q: (
        q.kind in ("multiple", "matching", "blanks")
    ),
    "Canvas does not say how many options to select": lambda q: (
        kinds.of(q).name == "multiple" and not stated_key_count(q.stem)
    ),
    "Canvas's classic quizzes ignore capitals in typed answers": lambda q: q.exact_case,
    "A matching question's answers lost their formatting and rationales": lambda q: (
        q.kind == "matching" and any(o.rationale or not _words.is_plain(o.text) for o in q.options)
    ),
    "Canvas shuffles the options of every question or of none, so a fixed order turned "
    "shuffling off": lambda q: q.keep_order,
    **_xml_writing.LOSSES,
}
