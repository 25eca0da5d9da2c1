"""Stage 2: say what each line looks like, judging by that line alone."""

import re
from collections.abc import Callable

from questions.formats.text import vocabulary as words
from questions.formats.text.lines import FOLD, FOLD_END, FOOTER, Kind, Line, SourceLine
from questions.formats.text.patterns import any_pattern, any_phrase, caseless, narrow
from questions.formats.text.styled import Styled

POSITIONS = {
    letter: position
    for alphabet in words.ALPHABETS
    for position, lower in enumerate(alphabet, 1)
    for letter in (lower, lower.upper())
}
LETTER = f"[{''.join(POSITIONS)}]"
# Where a letter has no punctuation to vouch for it, only the first few of an alphabet will do.
EARLY_LETTER = f"[{''.join(letter for letter, position in POSITIONS.items() if position <= 8)}]"
# The label of a key that is given as a sentence.
SENTENCE = "sentence"

_BULLET = r"[-*+•◦▪‣●○◯·–\uf0b7\uf0a7]"
# Bullets, quotation marks and emoji may stand before any label.
_ORNAMENT = r"(?:[^\w\s(\[`$!\"'<{/]{1,3}\s*+){0,3}"
_TICK = f"[{words.TICKS}]\ufe0f?"
_CROSS = f"[{words.CROSSES}]\ufe0f?"
_SEPARATOR = r"(?:\s*+(?:[:.)、=]|[-–—]++(?:>|(?=\s)))\s*+)"

_RULE = re.compile(r"(?>[-*_=─━—~] ?){3,}+")
_FURNITURE = caseless(any_pattern(words.FURNITURE))
_PAGE_NUMBER = caseless(words.PAGE_NUMBER)
_REVEAL = caseless(any_pattern(words.REVEAL))
_LINK = re.compile(r"\[([^\[\]]*+)\]\([^()]*+\)")
_DISCUSSION = caseless(any_pattern(words.DISCUSSION))
_PAGE_PARTS = (
    (Kind.RULE, _RULE),
    (Kind.FOLD, _REVEAL),
    (Kind.FURNITURE, _FURNITURE),
    (Kind.FURNITURE, _PAGE_NUMBER),
    (Kind.DISCUSSION, _DISCUSSION),
)
_SHARED_TEXT = caseless(any_pattern(words.SHARED_TEXT))
_CHECKBOX = re.compile(
    rf"""
    (?:>\ )?(?:(?:{_BULLET}|\d{{1,2}}\.)\s*+)?
    (?:
        (?P<tick>\[\s?[xX✓✔*]\s?\] | \([*•]\) | (?<=-\ )\([xX]\) | [☑☒◉🔘]\ufe0f?)
        | \[\ ?\] | \(\ \) | [☐□❏]
    )
    (?:\s++ | $ | (?<=[\]☐□☑☒])(?=\w))
    """,
    re.VERBOSE,
)
_OPTION = re.compile(
    rf"""
    (?:>\ )?(?P<bullet>{_BULLET}\s++ | [-•])??
    (?:(?P<tick>[*+=]|{_TICK}|[-=]{{1,3}}>|👉)\s*+ | (?P<cross>{_CROSS})\s*+)?
    (?P<word>(?i:{any_phrase(words.OPTION)})\s++)?
    (?P<open>[(\[])?(?P<letter>{LETTER})
    (?P<close>(?(open)
        [)\]][.:]?
        | (?: \.\) | \)\. | \ ?\) | [:、] | \ [-–—.](?=\s) | (?=\s|$)
            | \.(?![A-Za-z]\.)  # not "e.g."
        )
    ))\s*+
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(
    r"(?:> |_{2,}+\s*+)?(?P<tick>\*)?"
    r"(?P<open>[(\[#]|No\. ?)?(?:\d{1,2}\.(?=\d{1,3}[.)]? [A-Z][a-z]))?"
    r"(?P<number>\d{1,5})"
    r"(?P<close>\.[-)]|\ ?[)\]、]|\.(?!\d)|\.(?=\d+[^\x00-\x7f])|:(?!\d)|\ [-–.](?=\s)|(?=\t)"
    r"|(?= +(?:[A-Z][a-z]|A [a-z])|$))\s*+"
)
_TITLE = caseless(
    rf"""{_ORNAMENT}(?:(?P<word>{any_phrase(words.QUESTION)})\.?\s?(?:(?:no|number|n[º°o])\b\.?)?"""
    r"[\s#:-]{0,4}|第\s?(?=[\d.-]++\s?(?:[小道]?[题題問问]|\W|$)))"
    r"(?:\d{1,2}[.-](?=\d))?(?P<number>\d{1,5})(?!\d|[.,]\d)(?:\s?[题題問])?"
    r"(?:\s?(?:of|/|de)\s?\d++)?(?:\s++topic\s?#?:?\s?\d++)?"
    r"(?:\s*+\(?[\d./ ]{1,12}(?:pts?|points?|marks?)\)?)?"
    rf"(?P<close>{_SEPARATOR}|\s*+$)?\s*+"
)
_BARE_TITLE = caseless(
    rf"#Q\s++|(?:{_BULLET}\s(?=.*:))?{any_phrase(words.BARE_QUESTION)}(?:\s?:\s*+|$)"
    rf"|{_BULLET}\squestion [-–—]\s++|(?-i:Q)[.)]\s++(?!\d)"
)
_EXAM_TITLE = caseless(
    r"(?!see |refer )(?:exam )?(?P<exam>[^.?!:\s][^?!]{0,119}?)(?: [-–—|:·]|[:,])?(?: topic \d+)?"
    rf" {any_phrase(words.BARE_QUESTION)} #?(?P<number>\d{{1,5}})(?: discussion)?"
)
_KEY = caseless(
    rf"{_ORNAMENT}(?:\^\s|\[?(?P<label>{any_phrase(words.KEY, words.KEY_OR_EXPLANATION)})"
    r"(?P<close>\]:?|\s*+(?:\.?[:=→][-–]?|\.[-–]|[-–—]++>?(?![a-z]{2})|\.(?=\s*\(?\w\b)|\.?$)"
    rf"|\s++(?=\(?(?-i:{LETTER})\)?\.?$|\((?-i:{LETTER})\))))\s*+"
)
_VERDICT_AS_KEY = caseless(
    rf"{_ORNAMENT}(?P<label>{any_phrase(words.RIGHT)})\s?(?P<close>[:=])\s*+"
    rf"(?=\(?{EARLY_LETTER}(?:[,& ]{{0,3}}(?:and )?(?-i:{EARLY_LETTER})){{0,7}}(?:[.)]|$))"
)
_KEY_SENTENCE = caseless(
    rf"{_ORNAMENT}(?-i:(?![a-z])){any_pattern(words.KEY_SENTENCES)}(?:\s?:\s*+|\s++|(?<=[^\x00-\x7f]))"
)
_EXPLANATION = caseless(
    rf"{_ORNAMENT}\[?{any_phrase(words.EXPLANATION)}(?:\]:?|\s*+(?::-?|[-–—.](?=\s)|$))\s*+"
)
_FEEDBACK = re.compile(r"[@~]\s++")
_FIELD_NAMES = {label: name for name, labels in words.FIELDS.items() for label in labels}
_FIELD = caseless(rf"(?:{_BULLET}\s)?\[?({any_phrase(_FIELD_NAMES)})(?:\]:?|\s?:)\s*+(?=\S)")
_LIST_ITEM = re.compile(rf"{_BULLET}\s++|[•◦▪●○\uf0b7]")
_WORD_LABELS = (Kind.KEY, Kind.EXPLANATION, Kind.TITLE, Kind.DISCUSSION)
_LOWER_CASE_WORD = re.compile(r"[a-z ]++\.?")
# No line of page furniture and no title is longer than this.
_SHORT = 160


def classify(source: SourceLine) -> Line:
    text = source.text
    line = Line(
        Kind.TEXT,
        source.place,
        text,
        text,
        source.indent,
        source.heading,
        source.starts_paragraph,
        source.typed,
    )
    if source.is_note:
        line.kind = Kind.NOTE
    elif source.is_block:
        line.kind = Kind.BLOCK
    elif not text:
        line.kind = Kind.BLANK
    else:
        plain = narrow(text.text)
        line.rule = next((name for name, rule in _RULES.items() if rule(line, plain)), "")
        if not line.rule and source.heading:
            line.kind = Kind.HEADING
        # A wrapped sentence may end with a word such as "answer" alone on its line.
        if line.kind in _WORD_LABELS and not line.body and _LOWER_CASE_WORD.fullmatch(plain):
            line.kind, line.body, line.rule = Kind.TEXT, text, "wrapped word"
    return line


def reclassify(line: Line, part: Styled) -> Line:
    """Classify a part of a line as if it were a line of its own."""
    inner = classify(SourceLine(line.place, part, line.indent, starts_paragraph=True))
    inner.trace = line.trace
    return inner


def words_of(text: str) -> str:
    """The text without the addresses of its links: copied from a web page, buttons are links."""
    return " ".join((_LINK.sub(r"\1", text) if "](" in text else text).split())


def _set(line: Line, kind: Kind, label: re.Match[str] | None) -> bool:
    if label:
        line.kind, line.body = kind, line.whole.cut(label.end())
    return bool(label)


def _page_part(line: Line, text: str) -> bool:
    if text in (FOLD, FOLD_END):
        line.kind = Kind.FOLD if text == FOLD else Kind.FOLD_END
        return True
    words_only = words_of(text)
    if len(words_only) > _SHORT:
        return False
    for kind, pattern in _PAGE_PARTS:
        if pattern.fullmatch(words_only):
            line.kind, line.body = kind, Styled()
            line.label = FOOTER if pattern is _PAGE_NUMBER else ""
            return True
    return False


def _checkbox(line: Line, text: str) -> bool:
    if box := _CHECKBOX.match(text):
        line.ticked = box["tick"] is not None
    return _set(line, Kind.CHECKBOX, box)


def _title(line: Line, text: str) -> bool:
    # "#Q" takes no number, so one that follows it begins the stem.
    title = None if text.startswith("#Q ") else _TITLE.match(text)
    # Without punctuation, "Q1 sales rose" and "Question 2 is harder" are sentences.
    if title and (title["close"] is not None or not text[title.end()].islower()):
        # "Item 1:" and "Problem 2:" also label the parts of a stem, so they count for less.
        is_sure = (title["word"] or "").lower() not in words.UNSURE_QUESTION or line.heading
        line.number, line.shape = int(title["number"]), (title["word"] or "").lower()
        return _set(line, Kind.TITLE if is_sure else Kind.NUMBER, title)
    return _set(line, Kind.TITLE, _BARE_TITLE.match(text))


def _exam_title(line: Line, text: str) -> bool:
    title = (
        _EXAM_TITLE.fullmatch(text) if len(text) <= _SHORT and text[-1] in "0123456789n" else None
    )
    if not title or title["exam"].split()[-1].islower():
        return False
    line.number, line.shape = int(title["number"]), "exam"
    line.label = "" if _FURNITURE.fullmatch(title["exam"]) else title["exam"].strip()
    return _set(line, Kind.TITLE, title)


def _number(line: Line, text: str) -> bool:
    if number := _NUMBER.match(text):
        line.number, line.label = int(number["number"]), number["number"]
        is_tabbed = "\t" in number[0] and not number["close"]
        line.shape = (number["open"] or "") + ("." if is_tabbed else number["close"].strip())
        line.ticked = True if number["tick"] else None
        # "1. Question 1" is numbered twice.
        if (title := _TITLE.match(text, number.end())) and int(title["number"]) == line.number:
            number = title
    return _set(line, Kind.TITLE if line.heading else Kind.NUMBER, number)


def _option(line: Line, text: str) -> bool:
    option = _OPTION.match(text)
    if not option:
        return False
    letter, close = option["letter"], option["close"].strip()
    has_text = option.end() < len(text)
    if not close and (line.heading or POSITIONS[letter] > 8 or (has_text and option["word"])):
        return False
    line.label, line.number = letter, POSITIONS[letter]
    line.ticked = True if option["tick"] else False if option["cross"] else None
    # A letter before a space may be a word, so it has no shape. A tab after it is a surer sign.
    is_bare = not close and has_text and "\t" not in option[0] and letter.lower() != letter.upper()
    punctuation = (option["open"] or "") + (close or "_")
    line.shape = "" if is_bare else (option["bullet"] or "").strip() + punctuation
    return _set(line, Kind.OPTION, option)


def _key(line: Line, text: str) -> bool:
    if _set(line, Kind.KEY, _KEY_SENTENCE.match(text)):
        line.label, line.shape = SENTENCE, ":"
        return True
    if key := _KEY.match(text) or _VERDICT_AS_KEY.match(text):
        line.label, line.shape = (key["label"] or "").lower(), (key["close"] or "").strip()
    return _set(line, Kind.KEY, key)


def _field(line: Line, text: str) -> bool:
    if field := _FIELD.match(text) if len(text) <= _SHORT else None:
        line.label = _FIELD_NAMES.get(field[1].lower(), "other")
    return _set(line, Kind.FIELD, field)


def _labelled_by(kind: Kind, pattern: re.Pattern[str]) -> Callable[[Line, str], bool]:
    return lambda line, text: _set(line, kind, pattern.match(text))


def _shared_text(line: Line, text: str) -> bool:
    shared = _SHARED_TEXT.fullmatch(text) if len(text) <= 2 * _SHORT else None
    if not shared:
        return False
    line.kind, line.number, line.label = Kind.SHARED_TEXT, int(shared[1]), shared[2]
    return True


# The first rule to recognise a line names it.
_RULES = {
    "page part": _page_part,
    "checkbox": _checkbox,
    "number": _number,
    "passage notice": _shared_text,
    "title": _title,
    "key label": _key,
    "explanation label": _labelled_by(Kind.EXPLANATION, _EXPLANATION),
    "exam title": _exam_title,
    "letter": _option,
    "feedback mark": _labelled_by(Kind.FEEDBACK, _FEEDBACK),
    "field label": _field,
    "bullet": _labelled_by(Kind.BULLET, _LIST_ITEM),
}
