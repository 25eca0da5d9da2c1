"""Markdown as plain text, for what is typed or is shown in a drop-down list."""

from markdown_it.token import Token

from questions._content import rendering
from questions._content.maths import delimiters

_NOT_WORDS = {"image", delimiters.INLINE, delimiters.BLOCK}
_BREAKS = {"softbreak", "hardbreak", "paragraph_close", "heading_close", "th_close", "td_close"}


def text_of(markdown: str) -> str:
    words = (" " if token.type in _BREAKS else token.content for token in _tokens(markdown))
    return " ".join("".join(words).split())


def or_none(markdown: str) -> str | None:
    """None if it has a picture or a formula."""
    return None if any(t.type in _NOT_WORDS for t in _tokens(markdown)) else text_of(markdown)


def is_drawn(markdown: str) -> bool:
    """Whether it has a picture, a table or a formula, which plain text cannot stand for."""
    return any(token.type in (*_NOT_WORDS, "table_open") for token in _tokens(markdown))


def is_plain(markdown: str) -> bool:
    return [t.type for t in _tokens(markdown)] == ["paragraph_open", "text", "paragraph_close"]


def _tokens(markdown: str) -> list[Token]:
    return [token for block in rendering.parse(markdown) for token in block.children or [block]]
