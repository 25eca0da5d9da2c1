"""Section headings, which name the category of the questions below them."""

import re

from questions.formats.text import vocabulary as words
from questions.formats.text.lines import Kind, Line, asks
from questions.formats.text.patterns import any_pattern, any_phrase, caseless, narrow
from questions.formats.text.styled import Style

_SECTION = caseless(
    rf"{any_phrase(words.SECTION)} "
    r"(?:\d{1,3}(?>\.\d+)*+|(?-i:[IVX]{1,4}|[A-H])|one|two|three|four)"
    r"(?:\s*+[-–—:.]\s*+|\s++(?-i:(?=[A-Z(]))|$)"
    r"|[一二三四五六七八九十]{1,3}、|第.{1,3}(?:章|部分)\s*+"
)
_NOT_A_CATEGORY = caseless(any_pattern(words.NOT_A_CATEGORY))
_KIND_OF_QUESTION = caseless(rf"{any_pattern(words.KINDS_OF_QUESTION)}s?(?: questions?)?:?")
_ASIDE = re.compile(r"\s?\([^()]*\d[^()]*\)$")
_LONGEST = 100


def is_section(line: Line) -> bool:
    """Whether the line is a heading, or plain text such as "Part B: Storage"."""
    if line.kind is Kind.HEADING:
        return True
    if line.kind is not Kind.TEXT or len(line.whole.text) > _LONGEST:
        return False
    text = narrow(line.whole.text)
    is_named = bool(_SECTION.match(text)) or (text.isupper() and names_a_kind(line))
    return is_named and not text.endswith("?")


def _is_prose_heading(line: Line) -> bool:
    """Whether a heading is a sentence, as when each paragraph of a stem is set as one."""
    if not line.heading or _SECTION.match(narrow(line.whole.text)):
        return False
    text = narrow(line.body.text)
    has_words = text.count(" ") > (0 if text.endswith(".") else 3)
    is_long = has_words or (len(text) > 10 and not text.isascii())
    is_sentence = text.endswith("?") or (is_long and text[-1] in ".:!")
    return is_sentence or len(text) > _LONGEST or ". " in text[20:]


def names_a_kind(line: Line) -> bool:
    """Whether the line is "Short answer questions" or the like."""
    return line.kind is Kind.TEXT and bool(_KIND_OF_QUESTION.fullmatch(narrow(line.whole.text)))


def is_set_like_a_heading(line: Line) -> bool:
    """Whether plain text is short, unpunctuated, and bold or in capitals."""
    text = line.whole.text
    if line.kind is not Kind.TEXT or len(text) > 60 or asks(text) or not text[-1].isalnum():
        return False
    return Style.BOLD in line.whole.prevailing() or (text.isupper() and len(text) > 5)


def without_section_label(text: str) -> str:
    label = _SECTION.match(narrow(text))
    return text[label.end() :] if label else text


def category(heading: Line) -> str:
    """The subject that a heading names. "Part A" and "Multiple choice" name none."""
    text = without_section_label(heading.body.text[: _LONGEST * 2])
    text = _ASIDE.sub("", text).strip(" :.")
    is_subject = not _NOT_A_CATEGORY.fullmatch(text) and not text.endswith("?")
    return text if is_subject and len(text) <= _LONGEST else ""
