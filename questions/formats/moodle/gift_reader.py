import re
from collections.abc import Callable

from questions._content.records import Bank, QuestionRecord
from questions.formats import _descriptions, _elements
from questions.formats._descriptions import Description
from questions.formats._reading import LeftOut, Reading, or_skipped
from questions.formats.moodle import _cloze, _gift_kinds, _gift_syntax, gift_blocks
from questions.formats.source import Source

Convert = Callable[[str], str]

_SAMPLE_LENGTH = 200_000
_LETTERED_OPTION = re.compile(r"^[ \t]*+(?:[-*] )?(?:\(?[A-Ea-e][.):]|\[[ xX]\]) ", re.MULTILINE)
_GIFT_LINE = re.compile(r"^(?:\$CATEGORY:|::.{1,200}?::.*\{)", re.MULTILINE)
_FENCED_CODE = re.compile(r"^```.*?(?:^```|\Z)", re.MULTILINE | re.DOTALL)
_ANCHOR = re.compile(r"\{#[A-Za-z]")
_PARAGRAPH = re.compile(r"\n[ \t]*+\n[ \t]*+(?!//)[^\s~=#}]")
_TITLE = re.compile(r"\s*::(?>[^:\\]|\\.|:(?!:))*+::", re.DOTALL)
_BRACES = re.compile(r"\{\s*+([^{}]*+)\}")
_TEX_ARGUMENT = re.compile(r"(?:\^|(?<!_)_|\\[A-Za-z]{1,20})\{")


def recognises(source: Source) -> bool:
    """Prose and code hold the odd brace, so answers in braces must be the rule in the file."""
    sample = _FENCED_CODE.sub("", source.text[:_SAMPLE_LENGTH])
    answers = [s for s in gift_blocks.answer_sections(sample) if not _ANCHOR.match(s[0])]
    signs = (
        len(answers) + len(gift_blocks._essay_sections(sample)) + len(_GIFT_LINE.findall(sample))
    )
    paragraphs = len(_PARAGRAPH.findall(sample))
    return signs * 4 >= paragraphs and signs * 2 > len(_LETTERED_OPTION.findall(sample))


def read(source: Source) -> Bank:
    bank, descriptions = Bank(), []
    for block in gift_blocks.split(source.text):
        whole = "\n".join(block.lines)
        text = whole[title.end() :] if (title := _TITLE.match(whole)) else whole
        reading = Reading(QuestionRecord("", domain=block.domain, tags=block.tags, line=block.line))
        reading.question.excerpt, reading.question.file_id = whole[:4000], block._id
        with or_skipped(bank, block.line):
            if _cloze.PART.search(text) and not gift_blocks.answer_sections(text):
                # Moodle's GIFT has no such parts, but authors expect it to.
                _cloze.read(reading, text, _gift_syntax.converter(text))
            elif len(sections := _sections(text)) > 1:
                _gift_kinds.read_blanks(reading, text, sections)
            elif sections:
                _gift_kinds.read(reading, text, sections[0])
            else:
                shown, place = _gift_syntax.converter(text)(text), len(bank.questions)
                descriptions.append(Description(shown, block.line, block.domain, place))
                continue
            reading.add_to(bank)
    _descriptions.settle(bank, descriptions)
    _elements.note_underlining(bank)
    return bank


def _sections(text: str) -> list[re.Match[str]]:
    """Failing any with a marker, an essay's empty braces, or the only ones that are not TeX's."""
    if sections := gift_blocks.answer_sections(text):
        return sections
    bare = re.sub(r"\\[\\{}]", "..", text)
    if bare.count("{") != bare.count("}"):
        raise LeftOut("a brace is not closed, or has not been opened.")
    pairs = list(_BRACES.finditer(bare))
    if pairs and not pairs[-1][1] and (len(pairs) == 1 or not bare[pairs[-1].end() :].strip()):
        return pairs[-1:]
    return pairs if len(pairs) == 1 and not _TEX_ARGUMENT.search(bare) else []
