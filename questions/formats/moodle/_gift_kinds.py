"""What stands between a GIFT question's braces, for each kind of question."""

import re
from collections.abc import Callable

from questions._content.records import OptionRecord, true_or_false
from questions.formats import markup
from questions.formats._reading import LeftOut, Reading
from questions.formats.instructions import asks_for_several
from questions.formats.moodle import _answers, _gaps, _gift_syntax
from questions.formats.moodle._answers import Answer
from questions.formats.moodle._gaps import Gap

_Convert = Callable[[str], str]

# As in `>4 ALL VERTICAL`: how many items are shown, which, and then how.
_ORDERING = re.compile(r">\s*?([0-9]{0,9}) *(ALL\b|EXACT\b)?.*\n")


def read(reading: Reading, text: str, section: re.Match[str]) -> None:
    before, after = text[: section.start()], text[section.end() :]
    has_ending = after.strip() and not after.lstrip().startswith("//")
    stem = f"{before}_____{after}" if has_ending else before
    question, convert = reading.question, _gift_syntax.converter(stem)
    question.stem, answers = convert(stem), _inside(reading, text, section, convert)
    verdict, *feedback = _gift_syntax.split(answers, "#")
    if (verdict := verdict.strip().upper()) in ("T", "TRUE", "F", "FALSE"):
        question.options, question.keep_order = true_or_false(verdict.startswith("T")), True
        if_wrong, if_right, *_ = *feedback, "", ""
        for option in question.options:
            option.rationale = convert(if_right if option.correct else if_wrong)
        reading.unused += feedback[2:]
    elif not answers.strip():
        question.kind = "written"
    elif answers.startswith("#"):
        question.kind = "numeric"
        question.answers = _answers.ranges(reading, _numbers(answers, convert))
    elif header := _ORDERING.match(answers):
        lines = filter(str.strip, answers[header.end() :].split("\n"))
        # Items do not take the stem's format.
        items = [OptionRecord(_gift_syntax.converter("")(line.strip())) for line in lines]
        _answers.set_order(reading, items, shown=0 if header[2] else int(header[1] or 0))
    elif _are_options(choices := _choices(answers)):
        _set_options(reading, choices, convert)
        # Words before the first marker belong to no option.
        reading.unused.append(answers[: answers.find(choices[0])])
    elif _are_pairs(choices):
        _answers.set_pairs(reading, [_pair(reading, each[1:], convert) for each in choices])
    else:
        question.kind = "text"
        question.answers = _answers.texts(reading, _texts(reading, choices, convert))


def read_blanks(reading: Reading, text: str, sections: list[re.Match[str]]) -> None:
    """Moodle stops at a question's first braces, but other writers of GIFT go on."""
    pieces, position, convert = list[str | Gap](), 0, _gift_syntax.converter(text)
    for section in sections:
        answers = _inside(reading, text, section, convert)
        pieces += [text[position : section.start()], _gap(reading, answers, convert)]
        position = section.end()
    _gaps.fill(reading, [*pieces, text[position:]], convert)


def _inside(reading: Reading, text: str, section: re.Match[str], convert: _Convert) -> str:
    """The answers between the braces. The feedback after them joins the explanation."""
    answers, *general = _gift_syntax.split(text[section.start(1) : section.end(1)], "####")
    reading.explain(convert("####".join(general)))
    return answers


def _gap(reading: Reading, answers: str, convert: _Convert) -> Gap:
    if answers.startswith("#"):
        return Gap("number", _numbers(answers, convert))
    if not answers.startswith(("=", "~")) or _are_pairs(choices := _choices(answers)):
        raise LeftOut("it has several sets of answers. Put a blank line between questions.")
    if _are_options(choices):
        return Gap("list", [_answer(choice, convert) for choice in choices])
    return Gap("text", _texts(reading, choices, convert))


def _set_options(reading: Reading, choices: list[str], convert: _Convert) -> None:
    parts = map(_gift_syntax.parts_of, choices)
    options = [Answer(convert(text), share, convert(said)) for text, share, said in parts]
    equals = [choice for choice in choices if choice.startswith("=")]
    is_multiple = not equals and any(option.share for option in options)
    has_several = _answers.set_options(reading, options, is_multiple=is_multiple)
    if not (equals and has_several) or asks_for_several(reading.question.stem):
        return
    if _are_glued(choices) or any(choice[1:2].isspace() for choice in equals):
        reading.doubts.append("Several options start with “=”. In a text, write it as “\\=”.")
    else:
        reading.notes.append("Several options start with “=”. All of them must now be chosen.")


def _choices(answers: str) -> list[str]:
    """The first answer may lack its marker."""
    answers = answers.lstrip()
    if answers and not answers.startswith(("=", "~")):
        answers = ("~" if len(_gift_syntax.split(answers, "~")) > 1 else "=") + answers
    return _gift_syntax.choices(answers)


def _answer(choice: str, convert: _Convert) -> Answer:
    text, share, feedback = _gift_syntax.parts_of(choice)
    text = text[named.end() :] if (named := _gift_syntax.FORMAT.match(text)) else text
    return Answer(" ".join(_gift_syntax.unescape(text).split()), share, convert(feedback))


def _numbers(answers: str, convert: _Convert) -> list[Answer]:
    written = answers[1:].lstrip()
    choices = _gift_syntax.choices(written if written.startswith(("=", "~")) else f"={written}")
    numbers = (_answer(choice, convert) for choice in choices)
    return [number._replace(text=number.text or _answers.ANYTHING) for number in numbers]


def _texts(reading: Reading, choices: list[str], convert: _Convert) -> list[Answer]:
    are_spaced = [choice[1:2].isspace() for choice in choices]
    if _are_glued(choices) or (any(are_spaced) and not are_spaced[0]):
        reading.doubts.append("An “=” started another answer. In a text, write it as “\\=”.")
    return [_answer(choice, convert) for choice in choices]


def _are_glued(choices: list[str]) -> bool:
    return any(not choice[-1].isspace() for choice in choices[:-1])


def _are_options(choices: list[str]) -> bool:
    return any(choice.startswith("~") for choice in choices)


def _are_pairs(choices: list[str]) -> bool:
    return len(choices) > 1 and any("->" in _gift_syntax.parts_of(c)[0] for c in choices)


def _pair(reading: Reading, pair: str, convert: _Convert) -> tuple[str, str]:
    prompt, arrow, answer = pair.partition("->")
    if not arrow:
        reading.doubts.append(f"“{pair.strip()[:60]}” has no “->” before its answer.")
    elif "->" in answer and "\n" in answer.partition("->")[0]:
        reading.doubts.append(f"The pair after “{prompt.strip()[:60]}” does not start with “=”.")
    return convert(prompt), markup.from_html(_gift_syntax.unescape(answer).strip())
