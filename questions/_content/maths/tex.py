"""TeX to a MathML tree. Whatever math-core would misread in silence is rewritten or refused."""

import re
from functools import cache
from html import unescape
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, ParseError, fromstring

if TYPE_CHECKING:
    from math_core import LatexToMathML

# math-core recurses, and some 650 levels overflow a small stack, which ends the process.
MAX_DEPTH = 300

_OPERATORS = "arccot arccsc arcsec csch lcm rank sech sgn tr Cov Var"
# Common in LaTeX, MathJax or KaTeX, and unknown to math-core.
_MACROS = {
    **{name: rf"\operatorname{{{name}}}" for name in _OPERATORS.split()},
    **dict.fromkeys(["mbox", "hbox", "textnormal"], r"\text{#1}"),
    **dict.fromkeys(["ensuremath", "smash"], "{#1}"),
    **dict.fromkeys(["nicefrac", "sfrac"], "{{}^{#1}/_{#2}}"),
    **dict.fromkeys(["overarc", "wideparen"], r"\overparen{#1}"),
    **dict.fromkeys(["AA", "angstrom"], r"\text{Å}"),
    **dict.fromkeys(["micro", "textmu", "upmu"], r"\text{µ}"),
    "C": r"\mathbb{C}",
    "Q": r"\mathbb{Q}",
    "abs": r"\left|#1\right|",
    "celsius": r"\text{°C}",
    "dotsc": r"\ldots",
    "euro": r"\text{€}",
    "norm": r"\left\|#1\right\|",
    "ohm": r"\Omega",
    "pmb": r"\boldsymbol{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "textdegree": r"\text{°}",
    "textsuperscript": r"{}^{\text{#1}}",
}
# Each formula stands alone, so automatic numbers would all be "(1)".
_ENVIRONMENTS = {
    "align": "align*",
    "equation": "equation*",
    "gather": "gather*",
    "multline": "gathered",
    "smallmatrix": "matrix",
    "split": "aligned",
}
_ENVIRONMENT = re.compile(r"(\\(?:begin|end)) ?\{(\w+)\}")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_DEFINITION = re.compile(r"\\(?:[egx]?def|let|(?:re)?newcommand|providecommand|Declare\w+)")
# Sizes and gaps that math-core refuses, or would print.
_LAYOUT = re.compile(
    r"""
    (?<=\\\\)\*?\[-?[\d.]+\ ?(?:pt|em|ex|mm|cm|in)\]
    |(?:(?<=\\begin\{aligned\})|(?<=\\begin\{array\}))\[[tbc]\]
    |(?<!\\)\\(?:[hH]uge|LARGE|[lL]arge|normalsize|small|strut)(?![A-Za-z])
    """,
    re.VERBOSE,
)
_TEXT = re.compile(r"\\(?:text[a-z]*|[mhf]box) ?\{(?>[^\\{}]|\\.)*+\}")
_BARE_PERCENT = re.compile(r"(\\.)|%", re.DOTALL)
_NAMED_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot);)\w+;")
_UNKNOWN = re.compile(r'Unknown (command|environment) "(.+)"')
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class Undrawable(Exception):
    """The message is a sentence for the author, which names the command where there is one."""


def parse(tex: str, *, display: bool) -> Element:
    from math_core import LatexError

    tex = _rewrite(tex)
    _check(tex)
    try:
        mathml = _converter().convert_with_local_state(tex, displaystyle=display)
    except LatexError as error:
        raise Undrawable(_explain(str(error), tex)) from None
    try:
        return fromstring(_NAMED_ENTITY.sub(lambda entity: unescape(entity[0]), mathml))
    except ParseError:
        raise Undrawable("Its commands cannot be combined in that way.") from None


@cache
def _converter() -> "LatexToMathML":
    from math_core import LatexToMathML

    return LatexToMathML(macros=_MACROS, fancy_error=False, allow_unreliable_rendering=True)


def _rewrite(tex: str) -> str:
    tex = _LAYOUT.sub("", _CONTROL.sub(" ", tex))
    # In a question, "50%" is a percentage and not the start of a comment.
    tex = _BARE_PERCENT.sub(lambda found: found[1] or r"\%", tex)
    tex = _TEXT.sub(_rewrite_text, tex)
    tex = _ENVIRONMENT.sub(lambda m: f"{m[1]}{{{_ENVIRONMENTS.get(m[2], m[2])}}}", tex)
    if environment := _environment_needed(tex):
        return rf"\begin{{{environment}}}{tex}\end{{{environment}}}"
    return tex


def _rewrite_text(text: re.Match[str]) -> str:
    """Let "learning_rate" through, and keep the space in "5\\% of", which math-core drops."""
    return re.sub(r"\\?([%&#_])|\\(\$)", r"\\\1\2{}", text[0])


def _environment_needed(tex: str) -> str | None:
    """Outside an environment, math-core joins lines into one and refuses a tag."""
    depth, outside = 0, set()
    for token in _TOKEN.findall(tex):
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        if not depth:
            outside.add(token)
        elif token in (r"\\", r"\newline") and not re.search(r"\\(begin|substack)", tex):
            raise Undrawable(f"{token} cannot break a line inside braces.")
    if r"\newline" in outside:
        raise Undrawable(r"\newline is not supported. Write \\.")
    if r"\\" in outside:
        return "aligned" if "&" in outside else "gathered"
    return "equation*" if r"\tag" in outside else None


def _check(tex: str) -> None:
    # Any command or bracket may open a level, which only its group's end is sure to close.
    depths = [0]
    for token in _TOKEN.findall(tex):
        if _DEFINITION.fullmatch(token):
            # A definition can double its argument until the memory is full.
            raise Undrawable(f"{token} is not supported.")
        if token == "{":
            depths.append(depths[-1] + 1)
        elif token == "}" and len(depths) > 1:
            depths.pop()
        elif token[0] == "\\" or not (token.isalnum() or token in " \n+-=,.&)]^_"):
            depths[-1] += 1
        if depths[-1] > MAX_DEPTH:
            raise Undrawable(f"It has over {MAX_DEPTH} commands and brackets in a row. Split it.")


def _explain(error: str, tex: str) -> str:
    position, _, reason = error.partition(": ")
    if unknown := _UNKNOWN.match(reason):
        name = unknown[2] if unknown[1] == "command" else rf"\begin{{{unknown[2]}}}"
        return f"{name} is not supported."
    if token := _TOKEN.match(tex, int(position)):
        return f"At {token[0]}: {reason[0].lower()}{reason[1:]}"
    return reason
