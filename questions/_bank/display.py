"""A revision as one student sees it: options in their order, lettered as shown."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any, NamedTuple

from django.utils.html import strip_tags
from django.utils.safestring import SafeString

from questions._content import kinds
from questions._content.kinds.base import Kind, Verdict
from questions._content.kinds.blanks import DRAWN
from questions._content.kinds.choice import SelectN
from questions._content.plain_text import name_formulas_and_figures
from questions._content.points import ONE_POINT, spell_weight
from questions.models import Revision

_LONGEST_IN_A_LIST = 36
_CHOICES = {name: kind for name, kind in kinds.ALL.items() if isinstance(kind, SelectN)}


class Rendered(NamedTuple):
    """What is shown of a revision. It is much cheaper to make than the model."""

    kind: str
    prompt_html: Any
    feedback_html: Any = None
    weight: int = ONE_POINT


@dataclass(slots=True)
class ShownOption:
    letter: str
    # Its letter in the revision. Never sent to the browser.
    written: str
    text: SafeString
    rationale: SafeString | None = None
    correct: bool = False
    chosen: bool = False
    # The percentage of other students who chose it.
    share: int | None = None

    @property
    def words(self) -> str:
        """For a drop-down list, which holds nothing else."""
        spoken = name_formulas_and_figures(self.text)
        return " ".join(html.unescape(strip_tags(spoken)).split())

    @property
    def fits_a_list(self) -> bool:
        return self.text.count("<") == 2 and len(self.words) <= _LONGEST_IN_A_LIST


@dataclass(slots=True)
class ShownQuestion:
    stem: SafeString
    options: list[ShownOption]
    multiple: bool
    pick: int
    explanation: SafeString | None = None
    source: SafeString | None = None
    kind: Kind = kinds.ALL["single"]
    # From `Kind.prompt`.
    prompt: Any = None
    weight: int = ONE_POINT
    scenario: SafeString | None = None
    verdicts: Sequence[Verdict] = ()
    # Every right answer, where a regrade has accepted more than one.
    accepted: str = ""

    @property
    def input_type(self) -> str:
        return "checkbox" if self.multiple else "radio"

    @property
    def instruction(self) -> str:
        if not self.is_choice:
            return str(self.prompt["instruction"])
        # Only the key's length is known here.
        return self.kind.instruction("?" * self.pick)

    @property
    def is_choice(self) -> bool:
        return self.kind.name in _CHOICES

    @property
    def points(self) -> str:
        return spell_weight(self.weight) if self.weight else "Not scored"

    @property
    def stem_around_blanks(self) -> list[tuple[SafeString, int]]:
        """Each stretch of the stem, with the number of the blank that follows it, or 0."""
        pieces = DRAWN.split(self.stem)
        return list(zip(map(SafeString, pieces[::2]), map(int, [*pieces[1::2], 0]), strict=True))

    def option(self, letter: str) -> ShownOption:
        return self.options[ascii_uppercase.index(letter)]


def written_order(option_count: int) -> str:
    return ascii_uppercase[:option_count]


def asked(revision: Revision | Rendered, order: str, pick: int) -> ShownQuestion:
    """The question alone. `pick` is the key's length. The HTML is already sanitised."""
    prompt, kind = revision.prompt_html, kinds.ALL[revision.kind]
    texts, choice = prompt["options"], _CHOICES.get(revision.kind)
    return ShownQuestion(
        stem=SafeString(prompt["stem"]),
        options=[
            ShownOption(letter, written, SafeString(texts[ascii_uppercase.index(written)]))
            for letter, written in zip(ascii_uppercase, order, strict=False)
        ],
        multiple=choice is not None and kind.name != "single",
        pick=choice.pick("?" * pick) if choice else 0,
        kind=kind,
        prompt=prompt,
        weight=revision.weight,
        scenario=SafeString(prompt["scenario"]) if "scenario" in prompt else None,
    )


def as_written(revision: Revision, key: str = "", also: str = "") -> ShownQuestion:
    """For those who teach it: unshuffled, with its own key unless another is given."""
    return explained(revision, written_order(revision.option_count), key or revision.key, "", also)


def explained(
    revision: Revision | Rendered, order: str, key: str, response: str, also: str = ""
) -> ShownQuestion:
    """With the key and the reasons."""
    question = asked(revision, order, len(key))
    if also:
        question.accepted = question.kind.describe_keys(key, also, order)
        # Ticks on the options of two longer answers would make a mixture of them look right.
        is_one_letter = question.kind.name == "single"
        key = key + also if is_one_letter else question.kind.nearest_key(response, key, also)
    feedback = revision.feedback_html
    question.explanation = SafeString(feedback["explanation"])
    question.source = SafeString(feedback["source"])
    for option in question.options:
        option.rationale = SafeString(feedback["rationales"][ascii_uppercase.index(option.written)])
        option.correct = option.written in key
        option.chosen = option.written in response
    question.verdicts = question.kind.verdicts(response, key, order)
    return question
