"""Reads the marks inside one line of text into styles.

A Markdown parser is too strict and too eager here. Authors mean `**Answer: **B` as bold, and do
not mean `__init__`, `a*b*c` or `List<String>` as markup at all.
"""

import html
import re

from questions.formats.markup import from_html, maths
from questions.formats.markup._obvious_tex import DISPLAYED, GLUED
from questions.formats.text.styled import Run, Style, Styled, colour_style

_CODE = r"(?P<code>(?<!`)(?P<ticks>`{1,3}+)(?!`).{1,2000}?(?<!`)(?P=ticks)(?!`))"
_TEX = (
    r"\\\((?=[^\\^=_]{0,300}+(?:[\^=_]|\\[A-Za-z]))(?P<tex>(?>[^\\]|\\[^()])++)\\\)"
    r"|\$\$(?P<shown>[^$]++)\$\$"
    rf"|\\\[(?P<bracketed>{DISPLAYED})\\\]|(?<![$\\])\$(?P<glued>{GLUED})\$(?!\$)"
)
_DOLLARS = r"(?<![\w$])\${}(?P<dollars>[^\s$][^$]*+)(?<![\s\\])\$(?![\w$])"
_FORMULAS = ("tex", "shown", "bracketed", "glued", "dollars")
_ADDRESS = r"\((?>[^()]|\([^()]*+\))*+\)"
_PLAIN_TOKEN = re.compile("|".join([_CODE, _TEX, _DOLLARS.format(r"(?=[^$]*?[\\^=])")]))
_MARKDOWN_TOKEN = re.compile(
    "|".join(
        [
            _CODE,
            _TEX,
            r"\\(?P<escaped>[!-/:-@\[-`{-~])",
            _DOLLARS.format(""),
            rf"(?P<link>!?\[(?![ xX]\])(?>[^\[\]]|\[[^\[\]]*+\])*+\]{_ADDRESS}|<https?://[^\s<>]++>)",
            r"(?P<html><img\s[^<>]++>"
            r"|<(?P<element>code|kbd|sub|sup|a)(?:\s[^<>]*+)?>[^<]++</(?P=element)>)",
            r"(?P<br><br ?/?>(?! (?:tag|element)))",
            r"<(?P<closing>/?)(?P<tag>b|strong|i|em|u|ins|mark|s|del|span|font)(?:\s[^<>]*+)?>",
            r"(?P<entity>&#?\w{1,32};)",
            r"(?P<marks>\*++|_++|~~++|==++)",
        ]
    )
)
_STYLES = {
    "*": Style.ITALIC,
    "_": Style.ITALIC,
    "i": Style.ITALIC,
    "em": Style.ITALIC,
    "**": Style.BOLD,
    "__": Style.BOLD,
    "b": Style.BOLD,
    "strong": Style.BOLD,
    "u": Style.UNDERLINE,
    "ins": Style.UNDERLINE,
    "==": Style.HIGHLIGHT,
    "mark": Style.HIGHLIGHT,
    "~~": Style.STRUCK,
    "s": Style.STRUCK,
    "del": Style.STRUCK,
}
_COLOUR = re.compile(r"""color\s*[:=]\s*["']?(?:#([0-9a-f]{6})|([a-z]+))""", re.IGNORECASE)
_ANY_MARK = re.compile(r"[\\`$*_~<&]|==|\]\(")
_ONLY_BREAK = re.compile(r"(?:- )?(?:\[.\]|\(?[A-Za-z][.):]) <br ?/?>")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_WORD_CHARACTER = re.compile(r"[A-Za-z0-9]")


def from_plain(text: str) -> Styled:
    """Plain text, where only code in backticks and obvious formulas are more than they seem."""
    return _read(text, _PLAIN_TOKEN).cut()


def plain_runs(text: str) -> tuple[Run, ...]:
    return _read(text, _PLAIN_TOKEN).runs


def from_markdown(text: str) -> Styled:
    styled = _read(text, _MARKDOWN_TOKEN).cut()
    # A line that is nothing but a tag, such as "A. <br>", is about that tag.
    return Styled(text) if _ONLY_BREAK.fullmatch(text) else styled


def table_cells(table: str) -> list[list[Styled]]:
    """The header and the rows of a Markdown table."""
    header, *rows = table.split("\n")
    return [
        [
            from_markdown(cell.strip())
            for cell in _CELL_BORDER.split(row.removeprefix("|").removesuffix("|"))
        ]
        for row in [header, *rows[1:]]
    ]


def _read(text: str, tokens: re.Pattern[str]) -> Styled:
    if not _ANY_MARK.search(text):
        return Styled(text)
    line = _Line()
    position = 0
    for token in tokens.finditer(text):
        line.runs.append(Run(text[position : token.start()]))
        position = token.end()
        parts = token.groupdict()
        if parts.get("marks"):
            line.add_marks(
                token[0], text[token.start() - 1 : token.start()], text[position : position + 1]
            )
        elif parts.get("tag"):
            line.add_tag(token)
        else:
            line.runs.append(_run_of(token[0], parts))
    line.runs.append(Run(text[position:]))
    return line.finish()


def _run_of(token: str, parts: dict[str, str | None]) -> Run:
    if formula := next(filter(None, map(parts.get, _FORMULAS)), None):
        return Run(maths.mark(formula), Style.MARKDOWN)
    if parts.get("html"):
        return Run(from_html(token), Style.MARKDOWN)
    if parts.get("escaped"):
        return Run(token[1])
    if parts.get("entity"):
        return Run(html.unescape(token))
    return Run("\n") if parts.get("br") else Run(token, Style.MARKDOWN)


class _Line:
    """Pairs opening and closing marks. One that finds no partner stays as typed."""

    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.opened: dict[str, tuple[int, Style]] = {}
        self.spans: list[tuple[int, int, Style]] = []

    def add_marks(self, marks: str, before: str, after: str) -> None:
        inside_word = bool(_WORD_CHARACTER.match(before))
        may_close = bool(before.strip() or marks == "**") and not (
            inside_word and _WORD_CHARACTER.match(after)
        )
        for mark in ("**", "*") if marks == "***" else (marks,):
            if may_close and mark in self.opened and not self._is_python_name(mark):
                self._close(mark)
                continue
            if mark in _STYLES and after.strip() and not inside_word:
                self.opened[mark] = len(self.runs), _STYLES[mark]
            self.runs.append(Run(mark))

    def add_tag(self, token: re.Match[str]) -> None:
        name = token["tag"]
        if token["closing"] and name in self.opened:
            self._close(name)
            return
        if not token["closing"]:
            self.opened[name] = len(self.runs), _STYLES.get(name) or _colour(token[0])
        self.runs.append(Run(token[0]))

    def finish(self) -> Styled:
        for start, end, style in self.spans:
            self.runs[start:end] = (Run(r.text, r.style | style) for r in self.runs[start:end])
        return Styled.of(self.runs)

    def _close(self, mark: str) -> None:
        start, style = self.opened.pop(mark)
        self.runs[start] = Run("")
        self.spans.append((start, len(self.runs), style))

    def _is_python_name(self, mark: str) -> bool:
        name = self.runs[-1].text
        if mark == "__" and name.isidentifier() and name.islower():
            del self.opened[mark]
            return True
        return False


def _colour(tag: str) -> Style:
    match = _COLOUR.search(tag)
    if not match:
        return Style.NONE
    if match[1]:
        return colour_style(*bytes.fromhex(match[1]))
    name = match[2].lower()
    return Style.GREEN if "green" in name else Style.NONE if name == "black" else Style.COLOUR
