"""Moodle's embedded answers, such as `{2:SHORTANSWER:=Oslo#Yes.~%50%Bergen}`."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from questions.formats import limits, markup
from questions.formats._reading import LeftOut, Reading
from questions.formats.moodle import _answers, _gaps, _plain, weights
from questions.formats.moodle._answers import Answer
from questions.formats.moodle._gaps import Gap

PART = re.compile(
    r"""\{[ ]?(?P<weight>[0-9]{0,9}(?:\.[0-9]{1,9})?):[ ]?(?:
        (?P<number>NUMERICAL|NM)
        |(?P<exact>SHORTANSWER_C|SAC|MWC)
        |(?P<text>SHORTANSWER|SA|MW)
        |(?:MULTICHOICE|MC|(?P<boxes>MULTIRESPONSE|MR))_?[VH]?(?P<shuffled>S)?
        |(?P<pattern>REGEXP(?:_C)?|RXC?)
    )[ ]?:(?P<answers>(?>\\\}|[^}])*+)(?P<end>\}?)""",
    re.VERBOSE | re.IGNORECASE,
)
_MISSPELT = re.compile(r"\{[0-9]*:?[A-Za-z_]{2,20}:[^{}=]{0,500}+=")
# A "#" after an ampersand belongs to an entity.
_FEEDBACK = re.compile(r"(?<![\\&])(?<!&amp;)#")
_ESCAPE = re.compile(r"\\(?=[}#])")
_SHARE = re.compile(r"\s*(?:(=)|%(-?[0-9]+(?:[.,][0-9]*)?)%)?")


def read(reading: Reading, source: str, convert: Callable[[str], str]) -> None:
    parts = list(islice(PART.finditer(source), limits._MAX_PARTS_OF_AN_ANSWER + 1))
    if not parts:
        raise LeftOut("the cloze question has no part like {1:SHORTANSWER:=answer}.")
    if not parts[-1]["end"]:
        raise LeftOut(f"the brace of “{parts[-1][0][:40]}” is not closed.")
    if misspelt := _MISSPELT.search(PART.sub("", source)):
        reading.doubts.append(f"“{misspelt[0][:40]}” starts no kind of blank that examsim knows.")
    points = [float(part["weight"] or 1) for part in parts]
    if len(set(points)) > 1:
        reading.notes.append("The blanks had unequal points, and now share them equally.")
    reading.question.points = sum(points)
    lists = [part for part in parts if _has_choices(part)]
    reading.question.keep_order = bool(lists) and not any(part["shuffled"] for part in lists)
    if lists == parts == parts[:1] and _needs_options(parts[0]):
        _set_options(reading, parts[0], convert)
        return
    pieces, position = list[str | Gap](), 0
    for part in parts:
        pieces += [source[position : part.start()], *_pieces(reading, part)]
        position = part.end()
    _gaps.fill(reading, [*pieces, source[position:]], convert)


def _has_choices(part: re.Match[str]) -> bool:
    return not any(part.group("number", "exact", "text", "pattern"))


def _answers_in(part: re.Match[str]) -> list[Answer]:
    answers = []
    for written in filter(str.strip, re.split(r"(?<!\\)~", part["answers"])):
        mark = _SHARE.match(written)
        assert mark
        text, *feedback = (
            re.sub(r'\\([~"/])', r"\1", half)
            for half in _FEEDBACK.split(written[mark.end() :], maxsplit=1)
        )
        share = 100 if mark[1] else weights.parse(mark[2] or "0") or 0
        # In Moodle's order: entities first.
        text, said = (_ESCAPE.sub("", half) for half in (_plain.decode(text), "".join(feedback)))
        answers.append(Answer(text.strip(), share, markup.from_html(said)))
    _answers.check_count(len(answers))
    return answers


def _needs_options(part: re.Match[str]) -> bool:
    return bool(part["boxes"]) or any(_plain.from_html(a.text) is None for a in _answers_in(part))


def _set_options(reading: Reading, part: re.Match[str], convert: Callable[[str], str]) -> None:
    """A lone part that no list can hold is an ordinary choice question."""
    before, after = part.string[: part.start()], part.string[part.end() :]
    has_ending = re.sub(r"<[^<>]*+>|&nbsp;", "", after).strip()
    reading.question.stem = convert(f"{before}{'_____' if has_ending else ''}{after}")
    answers = [each._replace(text=convert(each.text)) for each in _answers_in(part)]
    if (
        _answers.set_options(reading, answers, is_multiple=bool(part["boxes"]))
        and not part["boxes"]
    ):
        reading.doubts.append(_answers.SEVERAL_KEYS)


def _pieces(reading: Reading, part: re.Match[str]) -> Iterator[str | Gap]:
    answers = _answers_in(part)
    if part["boxes"]:
        reading.notes.append("Each tick box became a blank with the choices Yes and No.")
        for index, box in enumerate(answers):
            yes = Answer("Yes", 100 * (box.share > 0), box.feedback)
            yield f"{'; ' * bool(index)}{box.text}: "
            yield Gap("list", [yes, Answer("No", 100 - yes.share)])
    elif _has_choices(part):
        yield Gap("list", answers)
    elif part["pattern"]:
        reading.doubts.append("A blank's answers are regular expressions. List each one to accept.")
        yield Gap("text", [a._replace(text=a.text.replace("*", r"\*")) for a in answers])
    else:
        yield Gap("number" if part["number"] else "exact" if part["exact"] else "text", answers)
