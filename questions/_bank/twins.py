"""What an exam's published twins say, held in memory as its pool is."""

import uuid
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_uppercase
from typing import Any, Self

from questions._bank.pool import _published_in
from questions._content.families import wording
from questions.models import Exam, Question


@dataclass(frozen=True, slots=True)
class Prompt:
    """A revision, reduced to what twins and other revisions are matched by."""

    stem_hash: int
    # In their written order, and in none.
    options: tuple[str, ...]
    option_set: frozenset[str]

    @classmethod
    def of(cls, prompt_html: Any) -> Self:
        options = tuple(map(wording, prompt_html["options"]))
        return cls(hash(prompt_html["stem"]), options, frozenset(options))

    def text(self, letter: str) -> str:
        return self.options[ascii_uppercase.index(letter)]

    def texts(self, letters: str) -> frozenset[str]:
        return _texts(self.options, letters)


@lru_cache(maxsize=8192)
def _texts(options: tuple[str, ...], letters: str) -> frozenset[str]:
    return frozenset(options[ascii_uppercase.index(letter)] for letter in letters)


@dataclass(frozen=True, slots=True)
class Twin:
    question_id: int
    revision_id: int
    prompt: Prompt
    keys: frozenset[str]
    deciding_fact: str

    def still_asks(self, prompt: Prompt, key: str) -> bool:
        """Whether its deciding fact holds for the question as a student once met it."""
        return prompt.stem_hash == self.prompt.stem_hash and prompt.texts(key) == self.keys


class Twins:
    def __init__(self, families: Mapping[str, Sequence[Twin]]) -> None:
        self.by_family = families
        self.by_revision = {twin.revision_id: twin for own in families.values() for twin in own}
        # For the twins of a family that have the same options: the questions with each key.
        self.by_key: dict[tuple[str, frozenset[str]], dict[frozenset[str], set[int]]] = {}
        for family, twins in families.items():
            for twin in twins:
                alike = self.by_key.setdefault((family, twin.prompt.option_set), {})
                alike.setdefault(twin.keys, set()).add(twin.question_id)


def twins_of(exam: Exam) -> Twins:
    return _load(exam.pk, exam.bank_version)


@lru_cache(maxsize=32)
def _load(exam_id: int, bank_version: uuid.UUID) -> Twins:
    published = _published_in(exam_id)
    choices = published.filter(kind__in=(Question.Kind.SINGLE, Question.Kind.MULTIPLE))
    rows = choices.exclude(family="").values_list(
        "family", "pk", "revision", "revision__prompt_html", "revision__key", "deciding_fact"
    )
    families = defaultdict(list)
    for family, pk, revision_id, prompt_html, key, fact in rows.order_by("pk"):
        prompt = Prompt.of(prompt_html)
        families[family].append(Twin(pk, revision_id, prompt, prompt.texts(key), fact.strip()))
    return Twins(dict(families))
