"""Plain text to Markdown that shows as typed. A mark is escaped only where it could act."""

import re

from questions.formats import limits

_ANY_INLINE_MARK = re.compile(r"[\\`*_~$&<\]]")
_ALWAYS_ACTIVE = re.compile(
    r"""
    \\(?=[!-/:-@\[-`{-~\n])                                  # an escape or a hard break
    |&(?=\#?\w{1,32};)                                       # an entity
    |<(?=[A-Za-z][\w+.-]{1,31}:[^\s<>]*>|[^\s<>@]+@[^\s<>]+>)  # an autolink
    |(?<=\])\(                                               # a link
    """,
    re.VERBOSE,
)
# These act only in pairs.
_PAIRED = (
    re.compile(r"`+"),
    re.compile(r"(?<=[^\s*])\*+|(?<!\*)\*++(?=\S)"),
    re.compile(r"(?<=[^\s_])_++(?![^\W_])|(?<!\w)_++(?=\S)"),
    re.compile(r"~~+"),
)
_MATHS_OPENING = re.compile(r"\$(?=\S)")
_MATHS_CLOSING = re.compile(r"(?<=\S)\$(?![0-9])")
_BLOCK_MARK = re.compile(
    r"""
    ^(?=
        \#{1,6}(?:[ \t]|$) | > | [-+*](?:[ \t]|$) | ``` | ~~~ | \$\$
        | \[(?>[^\[\]]|\\.){1,999}+\]:                       # a link's definition
        | =+$ | (?:\*[ \t]*+){3,}$ | (?:_[ \t]*+){3,}$       # an underline or a rule
        | [|: \t]*+-[-|: \t]*+$                              # the same, or a table's rule
    )
    |^[0-9]{1,9}(?=[.)](?:[ \t]|$))
    """,
    re.MULTILINE | re.VERBOSE,
)
_GLUED_WORDS = re.compile(r"(?<=[^\s0-9])\xa0(?=\w)")
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)


def from_plain(text: str) -> str:
    if limits.is_far_too_long(text):
        return text
    text = break_spaces(text)
    text = "\n".join(line.rstrip() for line in text.strip().split("\n"))
    # Markdown drops an indent or takes it for code, but leaves no-break spaces alone.
    text = _INDENT.sub(lambda indent: "\xa0" * len(indent[0].expandtabs(4)), text)
    return escape_line_starts(escape_inline(text))


def break_spaces(text: str) -> str:
    """Editors leave no-break spaces between ordinary words, where they stop lines from wrapping."""
    return _GLUED_WORDS.sub(" ", text) if "\xa0" in text else text


def code_block(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return "\n".join([fence + language, code.strip("\n").rstrip(), fence])


def escape_inline(text: str, *, fragment: bool = False) -> str:
    """Escape what would act inside a line. A fragment's marks might pair with its neighbours'."""
    if not _ANY_INLINE_MARK.search(text):
        return text
    # Full stops stand in for the unknown neighbours, beside which any mark could act.
    text = _ALWAYS_ACTIVE.sub(r"\\\g<0>", f".{text}." if fragment else text)
    for marks in _PAIRED:
        if fragment or len(marks.findall(text)) > 1:
            text = marks.sub(lambda run: "".join(f"\\{mark}" for mark in run[0]), text)
    opening = _MATHS_OPENING.search(text)
    if fragment or (opening and _MATHS_CLOSING.search(text, opening.end())):
        text = text.replace("$", r"\$")
    return text[1:-1] if fragment else text


def escape_line_starts(text: str) -> str:
    """Escape what would start a heading, a list, a quotation, a rule or a table."""
    return _BLOCK_MARK.sub(r"\g<0>\\", text)
