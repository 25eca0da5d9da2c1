"""Markdown to safe HTML. Raw HTML in the source is always shown as typed."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import TYPE_CHECKING, Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from questions._content.maths import delimiters, mathml

if TYPE_CHECKING:
    from nh3 import Cleaner

# Raise this when the output changes: stored HTML is then rebuilt at the next start.
VERSION = 4

IMAGE_REFERENCE = re.compile(r"image:([0-9a-f]{64})")
_ADDRESS = re.compile(r"https?://\S+")
# Most options are one plain sentence, for which the parser is a hundred times slower.
_PLAIN_SENTENCE = re.compile(r"[A-Za-z][A-Za-z0-9 ,.;:?'()%/-]*(?<! )")

_TEXT_TAGS = """
    a b blockquote br code em h3 h4 h5 h6 hr i img li ol p pre s span strong
    table tbody td th thead tr ul
"""
# What makes a list, a heading, a quotation or a rule. In a text of one line, such as the options
# "+", "> 0", "1." and "# of rows", those marks are meant to be read.
_LAYOUT_RULES = ["blockquote", "fence", "heading", "hr", "list", "reference"]
# Imports write a heading so, and no option begins like that by chance.
_HEADING = re.compile(r"#{2,6} +\S")
_DUNDER = re.compile(r"(?<!\w)__[A-Za-z][A-Za-z0-9]*+(?>_[A-Za-z0-9]++)*+__(?!\w)")
# A bracket that is never closed, or opens many more. The parser would look for its link at length.
_NO_LINK = re.compile(r"!?\[(?:(?:[^\[\]]*+\[){8}|[^\]]*+\Z)")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_WORD = re.compile(r"[^\W\d_]+")
_DIRECTED_TAGS = ("p", "h3", "ul", "ol", "li", "blockquote", "table", "th", "td")


def render(markdown: str) -> str:
    if not markdown:
        return ""
    if _PLAIN_SENTENCE.fullmatch(markdown):
        return f"<p>{markdown}</p>"
    return render_in_full(markdown)


def render_in_full(markdown: str) -> str:
    return _cleaner().clean(_parser_for(markdown).render(markdown)).strip()


def parse(markdown: str) -> list[Token]:
    """The tokens that `render` draws."""
    return _parser_for(markdown).parse(markdown)


def render_source(source: str) -> str:
    if not _ADDRESS.fullmatch(source):
        return escapeHtml(source)
    label = source.partition("://")[2]
    return f'<a href="{escape(source)}" rel="noopener noreferrer">{escape(label)}</a>'


def _parser_for(markdown: str) -> MarkdownIt:
    return _parser(layout="\n" in markdown.strip() or bool(_HEADING.match(markdown)))


@cache
def _parser(*, layout: bool) -> MarkdownIt:
    parser = MarkdownIt("js-default", {"breaks": True, "highlight": _highlight})
    delimiters.add_rules(parser)
    parser.inline.ruler.before("emphasis", "dunder", _dunder)
    parser.inline.ruler.before("link", "no_link", _no_link)
    parser.core.ruler.push("direction", _direct)
    if not layout:
        parser.disable(_LAYOUT_RULES)
    for rule in (delimiters.INLINE, delimiters.BLOCK):
        parser.add_render_rule(rule, _formula)
    parser.add_render_rule("image", _image)
    for rule in ("heading_open", "heading_close"):
        parser.add_render_rule(rule, _heading)
    for rule in ("th_open", "td_open"):
        parser.add_render_rule(rule, _cell)
    return parser


@cache
def _cleaner() -> "Cleaner":
    import nh3

    math_tags = mathml.TAGS.split()
    return nh3.Cleaner(
        tags={*_TEXT_TAGS.split(), *math_tags},
        attributes={
            "a": {"href", "title"},
            "img": {"src", "alt", "title"},
            "span": {"class", "tabindex"},
            **{tag: {"dir"} for tag in _DIRECTED_TAGS},
            "ol": {"start", "dir"},
            **{tag: {"class", "dir"} for tag in ("td", "th")},
            **{tag: set(mathml.ATTRIBUTES.split()) for tag in math_tags},
        },
        # Wide code and tables scroll, so the keyboard must reach them.
        set_tag_attribute_values={
            "pre": {"tabindex": "0"},
            "table": {"tabindex": "0"},
            "a": {"target": "_blank"},
        },
        url_schemes={"http", "https", "mailto"},
    )


def _highlight(code: str, language: str, _attributes: str) -> str:
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return ""
    return highlight(code, lexer, HtmlFormatter(nowrap=True))


def _dunder(state: StateInline, silent: bool) -> bool:
    """`__init__` is a name, and not a word in bold."""
    if not (name := _DUNDER.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += name[0]
    state.pos = name.end()
    return True


def _no_link(state: StateInline, silent: bool) -> bool:
    if not _NO_LINK.match(state.src, state.pos, state.posMax):
        return False
    if not silent:
        state.pending += state.src[state.pos]
    state.pos += 1
    return True


def _direct(state: StateCore) -> None:
    """Give each block the direction of its words. By its first letter, "SQL היא שפה" is English."""
    if not _RIGHT_TO_LEFT.search(state.src):
        return
    opened: list[tuple[Token, list[bool]]] = []
    for token in state.tokens:
        if token.nesting == 1:
            opened.append((token, []))
        elif token.nesting == -1:
            block, words = opened.pop()
            if words:
                # A few words at its start are enough, since terms of art are often in English.
                needed = len(words) / (5 if words[0] else 2)
                block.attrSet("dir", "rtl" if sum(words) >= needed else "ltr")
        else:
            prose = " ".join(t.content for t in token.children or () if t.type == "text")
            for _, words in opened:
                words += (bool(_RIGHT_TO_LEFT.match(word)) for word in _WORD.findall(prose))


def _formula(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    html = mathml.draw_or_quote(token.content.strip(), display=token.markup in delimiters.DISPLAYED)
    return f"<p>{html}</p>\n" if token.type == delimiters.BLOCK else html


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    source = str(token.attrs["src"])
    words = (
        t.copy(type="text") if t.type == delimiters.INLINE else t for t in token.children or ()
    )
    description = renderer.renderInlineAsText(list(words), options, env)
    if stored := IMAGE_REFERENCE.fullmatch(source):
        return f'<img src="/images/{stored[1]}/" alt="{escape(description or "Figure")}">'
    # An exam page asks nothing of other sites, so their images become links.
    return f'<a href="{escape(source)}">{escape(description or "Image")}</a>'


def _heading(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Every heading in a question ranks just below the question's own."""
    return f"<h3{_dir_of(tokens[index])}>" if tokens[index].nesting == 1 else "</h3>\n"


def _cell(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Alignment as a class, since the content security policy forbids inline styles."""
    token = tokens[index]
    alignment = str(token.attrs.get("style", "")).removeprefix("text-align:")
    aligned = f' class="align-{alignment}"' if alignment else ""
    return f"<{token.tag}{aligned}{_dir_of(token)}>"


def _dir_of(token: Token) -> str:
    return f' dir="{token.attrs["dir"]}"' if "dir" in token.attrs else ""
