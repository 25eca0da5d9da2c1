from collections.abc import Iterable

from questions._content.records import QuestionRecord
from questions.formats._reading import Reading


def explanation(general: Iterable[str], on_outcome: Iterable[str]) -> str:
    reading = Reading(QuestionRecord(""))
    reading.explain(*general)
    reading.explain_outcome(on_outcome)
    return reading.question.explanation
