"""What a Type column calls each kind. Names match whole, because it may hold topics instead."""

import re
from functools import lru_cache

from questions._content.records import Kind
from questions.formats.entries.names import _words

_FILL = r"fill(?: in)?(?: the| a)?"
_KINDS: dict[Kind, str] = {
    "ordering": r"(?:re ?)?order(?:ing)?|ord|sequenc(?:e|ing)|rank(?:ing)?|sort|put in order"
    r"|排序题?",
    "matching": r"match(?:ing)?(?: pairs| the following)?|mat|pairs|匹配题?|连线题",
    "numeric": r"(?:numeric(?:al)?|number|integer)(?: answer| response| entry| input)?|num",
    "blanks": rf"(?:{_FILL} )?multi(?:ple)? blanks|blanks|cloze|fib plus|fimb",
    "text": rf"{_FILL}(?: ?(?:blank|gap)s?)?|fillintheblanks?|gap ?fill|blank|fit?b|sa|completion"
    r"|short(?: ?(?:answer|text|response))?|text(?: entry| input| answer)?|input|type answer"
    r"|one word|identification|填空题?",
    "written": r"essay|ess|open(?: ?ended)?|(?:long|free|written|extended|constructed)"
    r"(?: ?(?:answer|text|response|form))?|wr|paragraph|descriptive|简答题|问答题",
}
UNSUPPORTED = (
    r"poll|survey|likert|draw(?:ing)?|slide|word cloud|hot ?spot|drag.*|(?:file )?upload"
    r"|file response|calculated.*|(?:audio|video) response|label+ing|graphing"
)
SELECT_ALL = r"(?:\w+ )*all that apply|select all|sata"
TRUE_OR_FALSE = "bool(?:ean)?|t ?f|true ?(?:or )?false|判断题?"
# Quiz apps also use these of a choice question that has no picture, or of its topic.
VAGUE = "text|number|numerical"


@lru_cache(maxsize=1024)
def is_one_of(pattern: str, name: str) -> bool:
    return bool(re.fullmatch(rf"(?:{pattern})(?: questions?| type)?", _words(name[:100])))


def kind_named(name: str) -> Kind | None:
    """None for a choice among options, and for a name that is not known."""
    return next((kind for kind, pattern in _KINDS.items() if is_one_of(pattern, name)), None)
