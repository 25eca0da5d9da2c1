"""A GIFT file cut into questions, forgiving blank lines that are missing or extra."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise

from questions.formats import limits
from questions.formats.moodle import categories

_PLAIN = r"[^{}\\]++|\\."
# Authors forget to escape the braces of code and TeX, so an answer section is told by its start.
_ANSWERS = re.compile(
    rf"""\{{\s*+((?:[=~#]|(?:TRUE|FALSE|T|F)\s*+(?=[#}}])|>[\w ]{{0,200}}+\n)
    (?>{_PLAIN}|\{{(?>{_PLAIN}|\{{(?>{_PLAIN})*+\}})*+\}})*+)\}}""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
# Code has empty braces too, so an essay's are sure only after a sentence or before a title.
_ESSAY = re.compile(
    r"(?:(?<=[.?!])|(?<=[.?!] ))\{\s*+\}(?=[ \t]*+$)|\{\s*+\}(?=\s*+^::)", re.MULTILINE
)
# Escapes, and the TeX that could pass for a true-or-false answer: `x^{T}` and `\mathbf{F}`.
_NOT_SYNTAX = re.compile(r"\\[\\{}]|(?:\^|(?<!_)_|\\[a-z]{2,12})\{[TFtf]\}")
_TAG = re.compile(r"\[tag:((?>\\\]|[^\]]){1,200}+)\]")
_ID = re.compile(_TAG.pattern.replace("tag", "id"))
_LINE = re.compile(r"^[ \t]*+\S.*", re.MULTILINE)


@dataclass(slots=True)
class Block:
    line: int
    domain: str
    tags: list[str]
    lines: list[str] = field(default_factory=list)
    open_braces: int = 0
    has_braces: bool = False
    _id: str = field(default="", init=False)

    def append(self, text: str) -> None:
        self.lines.append(text)
        bare = re.sub(r"\\.", "", text)
        self.open_braces += bare.count("{") - bare.count("}")
        self.has_braces = self.has_braces or "{" in bare

    def continues_with(self, text: str) -> bool:
        """Whether a line after a blank one still belongs to this question."""
        if self.open_braces > 0:
            return text.lstrip().startswith(("~", "=", "#", "}"))
        is_title = len(self.lines) == 1 and self.lines[0].rstrip().endswith("::")
        return is_title or (not self.has_braces and text.lstrip().startswith("{"))


def answer_sections(text: str) -> list[re.Match[str]]:
    """Each `{...}` that holds answers. Only the positions of the matches are meaningful."""
    masked = _NOT_SYNTAX.sub(lambda match: "_" * len(match[0]), text)
    # More than this are refused anyway.
    return list(islice(_ANSWERS.finditer(masked), limits.MAX_QUESTIONS + 1))


def _essay_sections(text: str) -> list[re.Match[str]]:
    return list(islice(_ESSAY.finditer(text), limits.MAX_QUESTIONS + 1))


def split(text: str) -> Iterator[Block]:
    for count, block in enumerate(part for whole in _paragraphs(text) for part in _parts(whole)):
        limits.check_question_count(count + 1)
        limits.check_question_length(block.lines[0], block.line)
        yield block


def _paragraphs(text: str) -> Iterator[Block]:
    block, domain, tags = None, "", list[str]()
    number, position, name = 1, 0, ""
    for match in _LINE.finditer(text):
        gap = text.count("\n", position, match.start())
        number, position, line = number + gap, match.start(), match[0]
        limits.check_question_length(line, number)
        is_category = line.lstrip().upper().startswith("$CATEGORY:")
        if block and (is_category or (gap > 1 and not block.continues_with(line))):
            yield block
            block, tags, name = None, [], ""
        if is_category:
            domain = categories.domain_of(line.partition(":")[2])
        elif line.lstrip().startswith("//"):
            tags += (tag.replace(r"\]", "]").strip() for tag in _TAG.findall(line))
            name = next(iter(_ID.findall(line)), name).replace(r"\]", "]").strip()
        else:
            block = block or Block(number, domain, tags)
            block.append(line)
            block._id = name
    if block:
        yield block


def _parts(block: Block) -> Iterator[Block]:
    """Several questions with no blank line between them each end at their answers' line."""
    text = "\n".join(block.lines)
    sections: list[re.Match[str]] = []
    for section in sorted([*answer_sections(text), *_essay_sections(text)], key=re.Match.start):
        if not sections or section.start() >= sections[-1].end():
            sections.append(section)
    ends = [text.find("\n", one.end(), other.start()) for one, other in pairwise(sections)]
    start, line = 0, block.line
    for end in [*(end for end in ends if end >= 0), len(text)]:
        part = text[start:end]
        piece = Block(line, block.domain, list(block.tags), [part])
        piece._id = "" if start else block._id
        yield piece
        start, line = end + 1, line + part.count("\n") + 1
