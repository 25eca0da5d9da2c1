"""What a regrade changes in the bank, for exams that are drawn afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from examsim.attempts.models import Ruling
from examsim.classes._regrades import accepting, keys
from examsim.classes.models import Regrade
from questions._bank import editing
from questions._bank.revisions import content_of, revise, unsaved_revision
from questions._content import kinds
from questions._content.kinds.choice import SelectN
from questions._content.kinds.typed import parts_of
from questions._content.options import match_options
from questions._content.records import QuestionRecord
from questions.formats import checks
from questions.models import Question, Revision

_PUBLISHED, _DRAFT = Question.Status.PUBLISHED, Question.Status.DRAFT
_RESULTS_ALONE = "Untick “Change the question for future exams too” to regrade the results alone."


class CannotRegrade(Exception):
    """The message says why."""


@dataclass(frozen=True, slots=True)
class Mend:
    question: Question
    # The ids of the right options, and the status, where each is to change.
    key: Sequence[int] | None = None
    status: str | None = None
    # In place of `key`, for the kinds that keep theirs in `Question.answers`.
    answers: list[Any] | None = None
    note: str = ""

    @property
    def changes_key(self) -> bool:
        return self.key is not None or self.answers is not None

    def __bool__(self) -> bool:
        return self.changes_key or self.status is not None

    def __str__(self) -> str:
        said = []
        if self.key is not None:
            texts = (f"“{option}”" for option in self.question.options.filter(pk__in=self.key))
            said.append(f"In the bank, the key becomes {' and '.join(texts)}.")
        elif self.answers is not None:
            mended = unsaved_revision(replace(self.question.as_record(), answers=self.answers))
            said.append(f"In the bank, the key becomes {keys.in_words(mended, mended.key)}.")
        said += [self.note] if self.note else []
        if self.status == _DRAFT:
            said.append("The question becomes a draft, so new exams leave it out.")
        elif self.status == _PUBLISHED:
            said.append("The question is published again.")
        elif self.question.status != _PUBLISHED:
            said.append(
                f"The question stays out of new exams: its status is {self.question.status}."
            )
        return " ".join(said) or "The bank needs no change."

    def carry_out(self) -> dict[str, Any]:
        """Returns what it takes to reverse this, for `Regrade.bank_change`."""
        question, change = self.question, dict[str, Any]()
        if self.key is not None:
            change["key"] = sorted(_key_in_bank(question))
            question.options.update(correct=False)
            question.options.filter(pk__in=self.key).update(correct=True)
        elif self.answers is not None:
            change["answers"] = question.answers
            Question.objects.filter(pk=question.pk).update(answers=self.answers)
        if self.changes_key:
            revise([question.pk])
            change["revision"] = Question.objects.get(pk=question.pk).revision_id
        if self.status is not None:
            change["status"] = [question.status, self.status]
            editing.set_status([question.pk], self.status)
        return change


def for_ruling(question: Question, revision: Revision, ruling: Ruling, key: Sequence[Any]) -> Mend:
    if ruling != Ruling.REKEYED:
        return Mend(question, status=_DRAFT if question.status == _PUBLISHED else None)
    record, texts = question.as_record(), dict(question.options.values_list("pk", "text"))
    kind, matched = kinds.of(record), match_options(revision.option_texts, texts)
    status = _PUBLISHED if _was_withdrawn_by_a_regrade(question) else None
    if revision.option_count and not matched.keys() >= set(key):
        raise CannotRegrade(
            f"The question has been edited since, and no longer has that option. {_RESULTS_ALONE}"
        )
    current = Revision(content=content_of(record, [*texts]), kind=kind.name)
    current.key = kind.key_of(record)
    letters = keys.carry_key_over(key, revision, current)
    # In the bank, unlike in an exam that was sat, "Select N" can take another N.
    if letters is None and not {revision.kind, kind.name} <= {*kinds.UNNAMED}:
        raise CannotRegrade(
            f"The question has been edited since, and this key may not fit it. {_RESULTS_ALONE}"
        )
    if isinstance(kind, SelectN):
        wanted = [matched[pk] for pk in key]
        return Mend(question, wanted if set(wanted) != _key_in_bank(question) else None, status)
    answers, note = (
        (_in_slots(record, letters), "") if letters else _mend_typed_answers(record, key)
    )
    known = checks.faults(record)
    if faults := [f for f in checks.faults(replace(record, answers=answers)) if f not in known]:
        raise CannotRegrade(f"The bank cannot take this key. {faults[0]} {_RESULTS_ALONE}")
    return Mend(question, None, status, answers if answers != record.answers else None, note)


def _in_slots(record: QuestionRecord, letters: str) -> list[Any]:
    texts = [record.options[ord(letter) - ord("A")].text for letter in letters]
    if record.kind == "ordering":
        return texts
    return [[prompt, text] for (prompt, _), text in zip(record.answers, texts, strict=True)]


def _mend_typed_answers(record: QuestionRecord, changes: Sequence[Any]) -> tuple[list[Any], str]:
    """The answers, and a note of what was left out. No file can say that "5 kg" is a number."""
    key = kinds.of(record).key_of(record)
    fitting = [
        [[each for each in added if isinstance(each, str) != part.is_numeric], removed]
        for part, (added, removed) in zip(parts_of(key), changes, strict=True)
    ]
    answers = [part.accepted for part in parts_of(accepting.amend_key(key, fitting))]
    is_whole = [added for added, _ in fitting] == [list(added) for added, _ in changes]
    note = "" if is_whole else "The bank does not take words where it asks for a number."
    return answers if record.kind == "blanks" else answers[0], note


def for_undoing(question: Question, regrade: Regrade) -> Mend:
    """What has been edited since is left as it is."""
    change = regrade.bank_change
    was, became = change.get("status", (None, None))
    old = change if change.get("revision") == question.revision_id else {}
    status = was if became == question.status else None
    return Mend(question, old.get("key"), status, old.get("answers"))


def _key_in_bank(question: Question) -> set[int]:
    return set(question.options.filter(correct=True).values_list("pk", flat=True))


def _was_withdrawn_by_a_regrade(question: Question) -> bool:
    last = question.regrades.filter(bank_change__has_key="status").order_by("pk").last()
    return bool(last and last.bank_change["status"][1] == question.status == _DRAFT)
