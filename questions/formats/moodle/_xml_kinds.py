"""The answers of each of Moodle XML's types."""

import re
from collections.abc import Callable
from typing import Protocol
from xml.etree.ElementTree import Element, tostring

from questions._content.records import OptionRecord
from questions.formats import markup
from questions.formats._reading import LeftOut, Reading
from questions.formats.instructions import asks_for_several
from questions.formats.moodle import _answers, _cloze, _gaps, weights
from questions.formats.moodle._answers import Answer
from questions.formats.moodle._gaps import Gap

_GAP = re.compile(r"\[\[([0-9]{1,4})\]\]")
_YES, _NO = {"1", "true"}, {"0", "false"}


class Convert(Protocol):
    """A field as Markdown, or `text` as if the field held it."""

    def __call__(self, field: Element | None, text: str | None = None) -> str: ...


def setting(element: Element, name: str) -> str:
    return element.findtext(name, "").strip().lower()


def content(field: Element | None) -> str:
    """The field's text, with any HTML that was written into it without escaping."""
    text = None if field is None else field.find("text")
    if text is None:
        return "" if field is None else field.text or ""
    return (text.text or "") + "".join(tostring(child, "unicode", method="html") for child in text)


def _count(element: Element, name: str) -> float:
    return weights.parse(setting(element, name)) or 0


def _answers_in(reading: Reading, element: Element, convert: Convert) -> list[Answer]:
    answers = []
    for answer in element.iterfind("answer"):
        share = weights.parse(answer.get("fraction", "0"))
        if share is None:
            reading.doubts.append("An answer's fraction is not a number.")
        # Old files have an element instead, which counts up to 1.
        share = share or 100 * _count(answer, "fraction")
        text = content(answer).strip()
        if re.search("[^0.,]", setting(answer, "tolerance")):
            text += f":{setting(answer, 'tolerance')}"
        answers.append(Answer(text, share, convert(answer.find("feedback"))))
    return answers


def _choice(reading: Reading, element: Element, convert: Convert) -> None:
    question, name, single = reading.question, element.get("type"), setting(element, "single")
    is_truth, answers = name == "truefalse", []
    for answer in element.iterfind("answer"):
        share = weights.parse(answer.get("fraction") or answer.findtext("fraction") or "0")
        if share is None:
            reading.doubts.append("An option's fraction is not a number.")
        text = convert(answer)
        text = text.capitalize() if is_truth and text in ("true", "false") else text
        answers.append(Answer(text, share or 0, convert(answer.find("feedback"))))
    is_multiple = not is_truth and (name != "multichoice" or single in _NO)
    question.keep_order = is_truth or setting(element, "shuffleanswers") not in _YES
    question.select_all = is_multiple and setting(element, "selectall") == "1"
    has_several = _answers.set_options(reading, answers, is_multiple=is_multiple)
    # With no setting Moodle takes one answer, so of two with full marks either would do.
    is_either = sum(a.share == 100 for a in answers) > 1 and not asks_for_several(question.stem)
    if has_several and not is_multiple and (single in _YES or is_either):
        reading.doubts.append(_answers.SEVERAL_KEYS)


def _short_answer(reading: Reading, element: Element, convert: Convert) -> None:
    reading.question.kind = "text"
    reading.question.exact_case = setting(element, "usecase") in _YES
    reading.question.answers = _answers.texts(reading, _answers_in(reading, element, convert))


def _numerical(reading: Reading, element: Element, convert: Convert) -> None:
    reading.question.kind = "numeric"
    reading.question.answers = _answers.ranges(reading, _answers_in(reading, element, convert))
    units = [unit for unit in element.iterfind("units/unit") if setting(unit, "unit_name")]
    names = ", ".join(unit.findtext("unit_name", "").strip() for unit in units)[:60]
    if any(_count(unit, "multiplier") not in (0, 1) for unit in units):
        reading.doubts.append(f"examsim does not convert units ({names}). Say which one to use.")
    elif units:
        reading.notes.append(f"The unit ({names}) was left out: students type only the number.")


def _matching(reading: Reading, element: Element, convert: Convert) -> None:
    def answer(field: Element | None) -> str:
        # Only the drag-and-drop plug-in gives its answers a format, and pictures.
        is_rich = field is not None and element.get("type") == "ddmatch"
        return convert(field) if is_rich else markup.from_html(content(field))

    pairs = element.iterfind("subquestion")
    _answers.set_pairs(reading, [(convert(pair), answer(pair.find("answer"))) for pair in pairs])


def _essay(reading: Reading, element: Element, convert: Convert) -> None:
    if setting(element, "responseformat") == "noinline":
        raise LeftOut("the essay is answered by uploading a file, which examsim cannot take.")
    reading.question.kind = "written"
    if _count(element, "attachmentsrequired") and _count(element, "attachments"):
        reading.doubts.append("The essay needs an attached file, which examsim cannot take.")
    elif _count(element, "attachments"):
        reading.notes.append("Students cannot attach files to the essay.")
    if _count(element, "minwordlimit") or _count(element, "maxwordlimit"):
        reading.notes.append("The essay's word limit was left out.")
    if template := convert(element.find("responsetemplate")):
        reading.question.stem += f"\n\n{template}"
        reading.notes.append("The response template was put below the question.")
    if guidance := convert(element.find("graderinfo")):
        reading.explain(guidance)
        reading.notes.append(
            "The information for graders is in the explanation, which students see."
        )


def _ordering(reading: Reading, element: Element, convert: Convert) -> None:
    answers = element.findall("answer")
    places = [weights.parse(answer.get("fraction", "")) or 0 for answer in answers]
    if places != sorted(places) == list(range(1, len(places) + 1)):
        answers = [answer for _, answer in sorted(zip(places, answers, strict=True))]
        reading.notes.append("The items were put in the order of their numbers, not of the file.")
    items = [OptionRecord(convert(a), rationale=convert(a.find("feedback"))) for a in answers]
    count = setting(element, "selectcount")
    is_some = setting(element, "selecttype") not in ("all", "exact") and count.isdecimal()
    shown = int(count[:9]) if is_some else 0
    _answers.set_order(reading, [item for item in items if item.text], shown=shown)


def _embedded(reading: Reading, element: Element, convert: Convert) -> None:
    stem = element.find("questiontext")
    _cloze.read(reading, content(stem), lambda text: convert(stem, text))


def _missing_words(reading: Reading, element: Element, convert: Convert) -> None:
    """`[[2]]` is a gap that takes the second choice, and offers all those of its group."""
    stem = element.find("questiontext")
    choices = [
        (content(choice), setting(choice, "group") or "1")
        for choice in element
        if choice.tag in ("selectoption", "dragbox")
    ]
    written = _GAP.split(content(stem))
    _answers.check_count(len(written) // 2)
    pieces: list[str | Gap] = [written[0]]
    for number, after in zip(map(int, written[1::2]), written[2::2], strict=True):
        group = choices[number - 1][1] if 0 < number <= len(choices) else None
        if group is None:
            reading.doubts.append(f"[[{number}]] names a choice that the question does not have.")
        offered = [
            Answer(text, 100 * (place == number))
            for place, (text, its_group) in enumerate(choices, 1)
            if its_group == group
        ]
        pieces += [Gap("list", offered), after]
    _gaps.fill(reading, pieces, lambda text: convert(stem, text))
    reading.question.keep_order = setting(element, "shuffleanswers") in _NO


READERS: dict[str, Callable[[Reading, Element, Convert], None]] = {
    # The last two are widely used plug-ins that always take several answers.
    **dict.fromkeys(["multichoice", "truefalse", "multichoiceset", "oumultiresponse"], _choice),
    "shortanswer": _short_answer,
    "numerical": _numerical,
    "essay": _essay,
    "ordering": _ordering,
    **dict.fromkeys(["matching", "match", "ddmatch"], _matching),
    **dict.fromkeys(["cloze", "multianswer"], _embedded),
    **dict.fromkeys(["gapselect", "ddwtos"], _missing_words),
}
