r"""Where a formula starts and ends: `$…$` and `\(…\)` in a line, `$$…$$` and `\[…\]` displayed.

Dollars are also money and variables, and a backslash also escapes a bracket. So the less a pair
looks like delimiters, the more its content must look like TeX.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

# The types of token. Each has its TeX as `content`.
INLINE, BLOCK = "maths_inline", "maths_block"
DISPLAYED = {"$$": "$$", r"\[": r"\]"}

_FORMULA = re.compile(
    r"""
    (\$\$) ((?>[^\\$]|\\.|\$(?!\$))++) \$\$
    | (\$) ((?>[^\\$]|\\.)++) \$
    | (\\\() ((?>[^\\]|\\[^()])++) \\\)
    | (\\\[) ((?>[^\\]|\\[^\[\]])++) \\\]
    """,
    re.VERBOSE | re.DOTALL,
)
_TEX = re.compile(r"\\[A-Za-z]{2}|[\w)}]\^[\w{\\-]|[\^_]\{|^[\^_]\w$")
_RELATION = re.compile(r"[=<>]|[\w)] ?[+/] ?[\w(]|\w - \w|[A-Za-z]_\w")
_SIGN = re.compile(r"[-+=<>]|\\.")
_WHOLE_TERM = re.compile(r"[^\W_]|[)\]}|'!]")
_NAME_START = re.compile(r"[A-Za-z_{(]")


def add_rules(parser: MarkdownIt) -> None:
    parser.inline.ruler.before("escape", INLINE, _inline)
    parser.block.ruler.before("fence", BLOCK, _block, {"alt": ["paragraph"]})


def _inline(state: StateInline, silent: bool) -> bool:
    if not (found := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    opening, tex = filter(None, found.groups())
    before, after = state.src[state.pos - 1 : state.pos], state.src[found.end() : found.end() + 1]
    if not _is_formula(opening, tex, before, after):
        return False
    if not silent:
        token = state.push(INLINE, "math", 0)
        token.markup, token.content = opening, tex
    state.pos = found.end()
    return True


def _is_formula(opening: str, tex: str, before: str, after: str) -> bool:
    if not tex.strip("$ \n"):
        return False
    if opening == "$":
        return _is_between_dollars(tex, before, after)
    if opening == r"\[":
        # Not "a\[i + 1\]", "\[1\]" or "\[-1, 1\]", whose brackets are meant to show.
        is_index = before.isalnum() or before == "]"
        is_padded = tex[0].isspace() and tex[-1].isspace()
        return bool(_TEX.search(tex) or (not is_index and (is_padded or _RELATION.search(tex))))
    return True


def _is_between_dollars(tex: str, before: str, after: str) -> bool:
    if _SIGN.fullmatch(tex):
        return True
    if tex != tex.strip():
        # "$ x^2 $", but not "$5 or $10".
        is_padded = tex[0] == tex[-1] == " " and "\n" not in tex
        return is_padded and not after.isalnum() and bool(_TEX.search(tex))
    if (after.isdigit() or _NAME_START.match(after)) and not _WHOLE_TERM.match(tex[-1]):
        # "$5-$10" and "$HOME/$USER", but not "$\times 10^-$3".
        return tex[0] == "\\"
    if before.isdigit() or after.isdigit():
        # "3$\times$4" and "2$x$", but not "$A$1" or "5$/10$".
        return bool(_TEX.search(tex)) or (tex.isalpha() and not after.isdigit())
    return True


def _block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A displayed formula over several lines, any of which might pass for a list or a heading."""
    text = _line(state, first)
    opening = text[:2]
    if opening not in DISPLAYED or state.is_code_block(first) or DISPLAYED[opening] in text[2:]:
        return False
    lines, closing = [text[2:]], DISPLAYED[opening]
    for number in range(first + 1, end):
        lines.append(text := _line(state, number))
        if closing in text or text.startswith((opening, "```")):
            break
    tex = "\n".join(lines)
    if not (tex.endswith(closing) and _is_formula(opening, tex := tex[:-2], "", "")):
        return False
    if not silent:
        state.line = first + len(lines)
        token = state.push(BLOCK, "math", 0)
        token.markup, token.content, token.map = opening, tex, [first, state.line]
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()
