"""One question on its way out of a Moodle or QTI file, with what must be said about it."""

import re
from collections.abc import Collection, Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction

from questions._content.records import Bank, OptionRecord, Problem, QuestionRecord

_MOST_SAID = 6
_SHORTEST_TELLING = 30
# What editors fill in by themselves, such as "Your answer is correct."
_STOCK_WORDS = """
    your answer is that s that's not in correct incorrect partially partly right wrong well done
    good job sorry try again yes no you are die antwort ist richtig falsch teilweise respuesta
    correcta incorrecta parcialmente su tu es votre réponse est correcte incorrecte partiellement
    sua resposta está correta incorreta risposta corretta errata parzialmente je uw antwoord
    juist onjuist niet gedeeltelijk
"""
_STOCK = frozenset(_STOCK_WORDS.split())


class LeftOut(Exception):
    """The question cannot be kept, even as a draft. The message completes "Skipped: …"."""


class Unsupported(Exception):
    """The question is of a type that examsim lacks, which the message names."""


@contextmanager
def or_skipped(bank: Bank, line: int | None) -> Iterator[None]:
    try:
        yield
    except LeftOut as reason:
        bank.skip(line, str(reason))
    except Unsupported as name:
        bank.skip_unsupported(line, str(name))


@dataclass(slots=True)
class Reading:
    question: QuestionRecord
    # A doubt makes the question a draft, and a note does not.
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)

    def explain(self, *texts: str) -> None:
        paragraphs = dict.fromkeys(filter(None, [self.question.explanation, *texts]))
        self.question.explanation = "\n\n".join(paragraphs)

    def explain_outcome(self, texts: Iterable[str]) -> None:
        """Feedback for a right or a wrong answer is kept when it says more than "Good guess!"."""
        for text in texts:
            if _STOCK.issuperset(re.findall(r"\w+", text.lower())):
                continue
            if len(text) > _SHORTEST_TELLING:
                self.explain(text)
            else:
                self.unused.append(f"feedback: {text}")

    def check_keys(self, keys: Collection[str], options: Container[str]) -> list[str]:
        """Those that name an option. Any other is a doubt."""
        self.doubts += (
            f"The key “{key[:40]}” does not name an option." for key in keys if key not in options
        )
        return [key for key in keys if key in options]

    def compare_weights(self, weights: Collection[Fraction]) -> None:
        """Files round each share, so a third may be 33 or 34."""
        if weights and min(weights) < max(weights) * Fraction(9, 10):
            self.notes.append("Its parts have unequal weights in the file, and count equally here.")

    def order_by_keys(self, items: dict[str, str], keys: list[str]) -> None:
        self.question.kind = "ordering"
        self.question.options = list(map(OptionRecord, items.values()))
        self.question.answers = [items[key] for key in self.check_keys(keys, items)]

    def match_by_keys(self, prompts: list[tuple[str, list[str]]], options: Iterable[str]) -> None:
        """Each prompt comes with the texts of its right options."""
        self.question.kind = "matching"
        self.question.options = list(map(OptionRecord, dict.fromkeys(options)))
        for prompt, right in prompts:
            self.question.answers.append([prompt, right[0] if right else ""])
            if len(set(right)) != 1:
                count = "several right answers" if right else "no right answer"
                self.doubts.append(f"“{prompt[:40]}” has {count}, and needs exactly one.")

    def add_to(self, bank: Bank) -> None:
        bank.add(self.question, *list(dict.fromkeys(self.doubts))[:_MOST_SAID])
        line, index = self.question.line, len(bank.questions) - 1
        notes = list(dict.fromkeys(self.notes))[:_MOST_SAID]
        bank.problems += (Problem(line, note, index) for note in notes)
        for text in dict.fromkeys(self.unused):
            bank.leave_unused(line, text)
