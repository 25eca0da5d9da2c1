"""Stage 1: cut plain text or Markdown into lines, keeping code, tables and formulas whole."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from questions.formats.limits import check_question_length
from questions.formats.markup import from_html
from questions.formats.text import inline
from questions.formats.text.lines import FOLD, FOLD_END, SourceLine, block_line, check_line_count
from questions.formats.text.styled import Run, Style, Styled
from questions.formats.text.tables import Table, lay_out

# Marks that nobody types unless they are writing Markdown.
_SIGNS_OF_MARKDOWN = re.compile(
    r"""
    \A\#[ ]\S | ^\#{2,6}[ ]\S | ^[ ]*+(?:```|[-*+][ ]\[[ xX]\]) | <summary[ >][^\n]{0,200}</summary>
    | (?<![\w*])\*\*[^\s*][^*\n]*+\*\*(?!\*) | \]\((?:https?://|\#) | !\[[^\[\]\n]*+\]\(
    """,
    re.MULTILINE | re.VERBOSE,
)
_FRONT_MATTER = re.compile(r"\A\s*---\n(?:[\w-]+:.*\n|[ -] .*\n){1,50}---\n")
_FENCE = re.compile(
    r"(?P<before>(?:[-*+>] )?(?:\[[ xX]\] |\w[.):] )?)(?P<fence>`{3,}+|~{3,4}+)([^`~]*)"
)
_TABLE_RULE = re.compile(r"\|? *:?-+:? *(?>\| *:?-+:? *)*+\|?")
_HTML_BLOCK = re.compile(r"<(pre|table|ul|ol)[ >]")
_HEADING = re.compile(r"(#{1,6})[ \t]+")
_HEADING_ID = re.compile(r" \{ ?#[\w-]++ ?\}$")
_UNDERLINE = re.compile(r"={3,}")
_FOLD_TAG = re.compile(r"(?<!`)(</?(?:details|summary)\b[^<>]*+>)(?!`| (?:tag|element))")
# MkDocs folds what is indented under `??? success "Answer"`.
_INDENTED_FOLD = re.compile(
    r'^( *+)\?\?\?\+? \w++(?: "(.*)")?[ \t]*+((?>\n(?>[ \t]*+\n)*+\1(?: {4}|\t).*+)++)'
    r"(\n[ \t]*+$)?",
    re.MULTILINE,
)
_WRAPPER = re.compile(r"^(?:</?(?:p|div|br)\b[^<>]*+> ?)+|(?<= )\\$|^<!--[^<>]*+>")
# Zero-width spaces, direction marks, soft hyphens and the characters that stand for formulas.
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u00ad\ufeff\ufdd0\ufdd1]")
_ODD_BREAK = re.compile("[\v\f\x85\u2028\u2029]")
_ANCHOR = re.compile(r"(?<!`)<a (?:name|id)=[^<>]*+></a>(?!`) ?")
_PARAGRAPH_BREAK = re.compile(r"</p> ?<p>(?![^`]{0,200}`)")
# Typed on a Cyrillic keyboard, these are taken for the Latin labels that they look like.
_LOOKALIKE = re.compile(r"(?:^|(?<=^- ))[АВСЕ](?=[.):] )|(?<=: )[АВСЕ]$", re.MULTILINE)
_CYRILLIC_LABEL = re.compile(r"(?<!\w)[Бб][.):]")
_AS_LATIN = dict(zip("АВСЕ", "ABCE", strict=True))
_BLANK = Styled()


def source_lines(text: str) -> list[SourceLine]:
    check_line_count(text.count("\n"))
    for number, line in enumerate(text.split("\n"), 1):
        check_question_length(line, number)
    text = visible(text)
    if not text.isascii() and not _CYRILLIC_LABEL.search(text):
        text = _LOOKALIKE.sub(lambda letter: _AS_LATIN[letter[0]], text)
    text = _INDENTED_FOLD.sub(_as_details, text)
    is_markdown = bool(_SIGNS_OF_MARKDOWN.search(text))
    text = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), text)
    return lay_out(list(_Scanner(text.split("\n"), is_markdown=is_markdown).scan()))


def _as_details(fold: re.Match[str]) -> str:
    """The same fold in HTML, on as many lines."""
    body = re.sub(r"\n(?: {4}|\t)", "\n", fold[3])
    end = f"\n{FOLD_END}" if fold[4] else ""
    return f"{fold[1]}{FOLD}<summary>{fold[2] or ''}</summary>{body}{end}"


def _markdown_lines(text: str) -> list[SourceLine]:
    """For a text that is known to be Markdown, and to lay out no questions."""
    scanned = _Scanner(text.split("\n"), is_markdown=True).scan()
    lines = (each.markdown if isinstance(each, Table) else each for each in scanned)
    return [line for line in lines if line] or [SourceLine(1, _BLANK)]


def visible(text: str) -> str:
    """The text as it looks, whichever of several spellings in Unicode it was stored in."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\xa0", " ")


def _plain_line(place: int, typed: str) -> SourceLine:
    text = typed.strip()
    return SourceLine(place, inline.from_plain(text), _indent(typed), typed=text)


def _indent(typed: str) -> int:
    return len(typed[: len(typed) - len(typed.lstrip())].expandtabs(4))


class _Scanner:
    def __init__(self, lines: list[str], *, is_markdown: bool) -> None:
        self.lines = lines
        self.is_markdown = is_markdown
        self.position = 0
        # Closing marks that the rest of the file is known to lack, so as not to search twice.
        self.absent: set[str] = set()

    def scan(self) -> Iterator[SourceLine | Table]:
        while self.position < len(self.lines):
            typed = self.lines[self.position]
            self.position += 1
            place = self.position
            if not typed.strip():
                yield SourceLine(place, _BLANK)
            elif (block := self._block(place, typed)) is not None:
                yield from block
            elif self.is_markdown:
                yield from self._markdown(place, typed)
            else:
                yield from (_plain_line(place, part) for part in _ODD_BREAK.split(typed))

    def _block(self, place: int, typed: str) -> Sequence[SourceLine | Table] | None:
        text, indent = typed.strip(), _indent(typed)
        if fence := _FENCE.fullmatch(text):
            return self._code(place, fence, indent)
        if text == "$$" and (formula := self._take_until("$$", r"\s*\$\$\s*")):
            return [block_line(place, "\n".join(["$$", *map(str.strip, formula)]), indent)]
        if "|" in text and "|" in self._next() and _TABLE_RULE.fullmatch(self._next()):
            rows = [text]
            while "|" in self._next():
                rows.append(self._next())
                self.position += 1
            return [_table(block_line(place, "\n".join(rows), indent))]
        return self._html(place, text) if self.is_markdown and text.startswith("<") else None

    def _code(self, place: int, fence: re.Match[str], indent: int) -> list[SourceLine] | None:
        marks, label = fence["fence"], fence["before"].strip()
        quote = "(?:> ?)?" if label == ">" else ""
        taken = self._take_until(marks, rf"\s*{quote}{marks}{marks[0]}*+\s*")
        if not taken:
            return None
        margin = re.compile(rf"^[ \t]{{0,{indent + len(fence['before'])}}}{quote}")
        code = [margin.sub("", line).rstrip() for line in taken[:-1]]
        block = block_line(place, "\n".join([marks + fence[3].strip(), *code, marks]), indent)
        return [SourceLine(place, Styled(label), indent), block] if label.strip(">") else [block]

    def _html(self, place: int, text: str) -> list[SourceLine] | None:
        if text.startswith("<!--") and "-->" not in text:
            return [] if self._take_until("-->", ".*-->.*") else None
        if not (element := _HTML_BLOCK.match(text)):
            return None
        closing = f"</{element[1]}>"
        rest = [] if closing in text else self._take_until(closing, f".*{closing}.*")
        if not rest and closing not in text:
            return None
        return [block_line(place, from_html("\n".join([text, *rest])))]

    def _next(self) -> str:
        return self.lines[self.position].strip() if self.position < len(self.lines) else ""

    def _take_until(self, mark: str, pattern: str) -> list[str]:
        """The lines up to and including the one that closes a block, if any does."""
        if mark not in self.absent:
            closes = re.compile(pattern).fullmatch
            for end in range(self.position, len(self.lines)):
                if mark in self.lines[end] and closes(self.lines[end]):
                    taken, self.position = self.lines[self.position : end + 1], end + 1
                    return taken
            self.absent.add(mark)
        return []

    def _markdown(self, place: int, typed: str) -> Iterator[SourceLine]:
        if "<details" not in typed and "</details" not in typed and "summary" not in typed:
            line = _markdown_line(place, typed)
            if line.text and _UNDERLINE.fullmatch(self._next()):
                line.heading = 1
                self.position += 1
            yield line
            return
        for part in filter(str.strip, _FOLD_TAG.split(typed)):
            if not _FOLD_TAG.fullmatch(part):
                yield _markdown_line(place, " " * _indent(typed) + part.strip())
            elif part.startswith(("<details", "</details")):
                yield SourceLine(place, Styled(FOLD_END if part[1] == "/" else FOLD))


def _markdown_line(place: int, typed: str) -> SourceLine:
    indent, text = _indent(typed), _WRAPPER.sub("", _ANCHOR.sub("", typed).strip()).strip()
    if typed.lstrip().startswith("<p>"):
        text = _PARAGRAPH_BREAK.sub("<br><br>", text)
    if "<p" not in text and "<div" not in text:
        text = text.removesuffix("</p>").removesuffix("</div>")
    if indent < 4 and (heading := _HEADING.match(text)):
        title = _HEADING_ID.sub("", text[heading.end() :]).removesuffix(f" {heading[1]}")
        words = inline.from_markdown(title)
        return SourceLine(place, words, indent, len(heading[1]), typed=text)
    if text.startswith(">") and not text.startswith((">>", ">=")):
        quoted = inline.from_markdown(text[1:].strip())
        words = Styled.of([Run("> ", Style.MARKDOWN), *quoted.runs]) if quoted else quoted
        return SourceLine(place, words, indent, typed=text)
    return SourceLine(place, inline.from_markdown(text), indent, typed=text)


def _table(typed: SourceLine) -> Table:
    rows = [
        [[SourceLine(place, text)] if text else [] for text in row]
        for place, row in enumerate(inline.table_cells(typed.text.text), typed.place + 1)
    ]
    return Table(typed.place, rows, typed)
