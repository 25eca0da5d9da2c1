"""One search over the questions that a student has met, their notes and their bookmarks."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from django.db import models

from examsim.attempts.models import Confidence
from examsim.progress._teaching.met import Meeting, Met, MetQuestion
from questions._bank.pool import whole_pool_of
from questions._content.plain_text import plain
from questions.models import Revision

MAX_QUERY_LENGTH = 200
_EXCERPT_LENGTH = 170
_ACCENTS = re.compile("[\u0300-\u036f]")
_TERM = re.compile(r'["“„]([^"“”]+)["“”]|([^\s"“”„]+)')


class Shelf(models.TextChoices):
    ALL = "all", "All"
    NOTES = "notes", "Notes"
    BOOKMARKS = "bookmarks", "Bookmarks"
    SURE = "sure-but-wrong", "Sure but wrong"
    LUCKY = "lucky-guess", "Lucky guess"


# To be on one of these says whether the answer was right.
TELLING = (Shelf.SURE, Shelf.LUCKY)


@dataclass(slots=True)
class Entry:
    question: MetQuestion
    meeting: Meeting
    domain: str
    stem: str
    # Where the search found its words, if the stem's opening and the notes do not show them.
    found: str
    bookmarked: bool


class Notebook:
    def __init__(self, met: Met) -> None:
        self._met = met
        self._bookmarks = set(met.student.bookmarks.values_list("question", flat=True))
        questions = met.questions
        self.shelves: dict[str, list[MetQuestion]] = {
            Shelf.ALL: questions,
            Shelf.NOTES: [each for each in questions if each.notes],
            Shelf.BOOKMARKS: [each for each in questions if each.question_id in self._bookmarks],
            Shelf.SURE: list(filter(_was_sure_but_wrong, questions)),
            Shelf.LUCKY: list(filter(_was_lucky, questions)),
        }

    def search(self, shelf: str, query: str) -> list[MetQuestion]:
        """Those that hold every word, or phrase in quotes, whatever its capitals and accents."""
        questions, terms = self.shelves[shelf], _terms(query)
        if not terms:
            return questions
        return [
            question
            for question, texts in self._texts(questions)
            if (whole := _fold("\n".join([*texts, *(" ".join(n.split()) for n in question.notes)])))
            and all(term in whole for term in terms)
        ]

    def entries(self, questions: Sequence[MetQuestion], query: str) -> list[Entry]:
        pool, entries = whole_pool_of(self._met.exam), []
        for question, texts in self._texts(questions):
            stem = _cut_to_excerpt(texts[0]) or "A figure"
            shown = _fold(" ".join([stem, *question.notes]))
            unshown = [term for term in _terms(query) if term not in shown]
            listed = pool.entries.get(question.question_id or 0)
            entries.append(
                Entry(
                    question,
                    question.latest,
                    pool.domain_name(listed.domain_id) if listed else "No longer in the bank",
                    stem,
                    _around(unshown[0], texts) if unshown else "",
                    question.question_id in self._bookmarks,
                )
            )
        return entries

    def _texts(self, questions: Sequence[MetQuestion]) -> Iterator[tuple[MetQuestion, list[str]]]:
        """The stem first. A match in the reasons hints at the key, so they wait for the review."""
        revisions = Revision.objects.only("prompt_html", "feedback_html").in_bulk(
            [question.latest.revision_id for question in questions]
        )
        for question in questions:
            revision = revisions[question.latest.revision_id]
            prompt, feedback = revision.prompt_html, revision.feedback_html
            parts = [prompt["stem"], prompt.get("scenario", ""), *prompt["options"]]
            parts += prompt.get("slots", [])
            if any(meeting.was_explained for meeting in question.meetings):
                parts += [feedback["explanation"], *feedback["rationales"]]
            yield question, list(map(plain, parts))


def _was_sure_but_wrong(question: MetQuestion) -> bool:
    """Until it is answered rightly."""
    misses = takewhile(lambda meeting: not meeting.correct, reversed(question.tries))
    return any(each.confidence == Confidence.SURE and each.response for each in misses)


def _was_lucky(question: MetQuestion) -> bool:
    return bool(question.latest.correct) and question.latest.confidence == Confidence.GUESSING


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold().replace("’", "'")


def _terms(query: str) -> list[str]:
    found = (" ".join((phrase or word).split()) for phrase, word in _TERM.findall(query))
    return list(filter(None, map(_fold, found)))


def _cut_to_excerpt(text: str) -> str:
    if len(text) <= _EXCERPT_LENGTH:
        return text
    return text[:_EXCERPT_LENGTH].rsplit(" ", 1)[0].rstrip(".,;:") + "…"


def _around(term: str, texts: Sequence[str]) -> str:
    for text in texts:
        if (at := _fold(text).find(term)) >= 0:
            start = text.rfind(" ", 0, max(0, at - _EXCERPT_LENGTH // 4)) + 1
            return ("…" if start else "") + _cut_to_excerpt(text[start:])
    return ""
