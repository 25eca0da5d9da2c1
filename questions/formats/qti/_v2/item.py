"""One item to its questions, by the interactions in it."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from questions._content.records import Bank, QuestionRecord
from questions.formats import _elements, limits, xml_tree
from questions.formats._numbers import stored
from questions.formats._reading import LeftOut, Reading, Unsupported, or_skipped
from questions.formats.qti import _gaps, _passages
from questions.formats.qti._v2 import names, options, scoring, typed
from questions.formats.qti._v2.body import FEEDBACK, Body, address_of_text, is_for_staff
from questions.formats.qti._v2.scoring import Response

_PARTS_OF_AN_ITEM = {
    *("itemBody", "modalFeedback", "responseDeclaration", "responseProcessing"),
    *("outcomeDeclaration", "templateDeclaration", "templateProcessing", "contextDeclaration"),
}
# Of an interaction that stands alone. Any other is a gap, or is not known.
_READERS = {
    **dict.fromkeys(options.CHOICE_TAGS, options.read_choice),
    **dict.fromkeys(["matchInteraction", "associateInteraction"], options.read_matches),
    **dict.fromkeys(["sliderInteraction", "extendedTextInteraction"], typed.read_box),
    "orderInteraction": options.read_order,
}
_ON_OUTCOME = re.compile("correct|right|wrong", re.IGNORECASE)


def read(
    item: Element, image_address: Callable[[str], str], passage_at: Callable[[str], str | None]
) -> Bank:
    bank = Bank(format_name="QTI 3" if item.tag.startswith("qti-") else "QTI 2")
    with or_skipped(bank, line := xml_tree.line_of(names.rename(item))):
        readings = _readings(bank, item, Body(image_address))
        addresses = dict.fromkeys(filter(None, map(address_of_text, item.iter())))
        passages, excerpt = list(map(passage_at, addresses)), _elements.excerpt_of(item)
        _elements.leave_all_but(bank, item, _PARTS_OF_AN_ITEM)
        for reading in readings:
            question = reading.question
            question.line, question.excerpt = line, excerpt
            question.file_id = item.get("identifier", "") if len(readings) == 1 else ""
            _passages.add_question(bank, reading, *passages, question.scenario)
    return bank


def _readings(bank: Bank, item: Element, body: Body) -> list[Reading]:
    interactions = [
        element
        for element in item.iter()
        if element.tag.endswith("Interaction") and element.tag != "endAttemptInteraction"
    ]
    lists = map(options.choices_of, item.iter("choiceInteraction"))
    if any(len(choices) > limits.MAX_OPTIONS for choices in lists):
        raise LeftOut(limits.TOO_MANY_OPTIONS)
    _gaps.check_count(len(interactions))
    if not interactions:
        raise Unsupported("text only")
    if any(element.tag in ("printedVariable", "setCorrectResponse") for element in item.iter()):
        raise Unsupported("calculated")
    responses, text = scoring.responses_to(item, interactions), item.findall("itemBody")
    if len(interactions) == 1 or all(each.tag in typed.INLINE for each in interactions):
        question = QuestionRecord("", points=stored(scoring.points(item, responses)))
        return [_read_question(question, item, text, responses, body)]
    if any(each.find("prompt") is None for each in interactions):
        raise Unsupported("several parts")
    # Parts that each ask something are questions, and the text around them is their passage.
    around = Body(body.address, dict.fromkeys(interactions, "")).markdown(*text)
    passage, readings = _passages.ready_to_share(bank, around), []
    for part, response in zip(interactions, responses, strict=True):
        question = QuestionRecord("", scenario=passage, points=stored(response.worth(item)) or 1)
        readings.append(_read_question(question, part, [part], [response], body))
    if item.find("modalFeedback") is not None:
        readings[0].notes.append("Feedback on the item as a whole was left out.")
    return readings


def _read_question(
    question: QuestionRecord, whole: Element, text: list[Element], parts: list[Response], body: Body
) -> Reading:
    reading, first, is_alone = Reading(question), parts[0].interaction, len(parts) == 1
    choices = options.choices_of(first) if is_alone else []
    # Left as they are, the answers to match or to order might give the key away.
    shuffle = first.get("shuffle", "false" if choices else "true")
    is_pinned = any(part.get("fixed") in ("true", "1") for part in first.iter())
    question.keep_order = shuffle in ("false", "0") or is_pinned
    if is_alone and (reader := _READERS.get(first.tag)):
        question.stem = body.markdown(*text)
        reader(reading, parts[0], body)
    else:
        typed.read_gaps(reading, parts, body, text)
    _read_feedback(reading, whole, choices, body)
    return reading


def _read_feedback(reading: Reading, item: Element, choices: list[Element], body: Body) -> None:
    """Give each choice its own, and add the rest to the explanation."""
    question = reading.question
    named = {c.get("identifier"): o for c, o in zip(choices, question.options, strict=False)}
    inside = {part: choice.get("identifier") for choice in choices for part in choice.iter()}
    general, on_outcome = list[str](), list[str]()
    for element in item.iter():
        if is_for_staff(element):
            (general if question.kind == "written" else reading.unused).append(
                body.markdown(element)
            )
        elif element.tag in FEEDBACK:
            name, text = element.get("identifier", ""), body.markdown(element)
            owner = inside.get(element, name if element.get("showHide") != "hide" else "")
            if option := named.get(owner):
                option.rationale = f"{option.rationale}\n\n{text}".strip()
            else:
                (on_outcome if _ON_OUTCOME.search(name) else general).append(text)
    reading.explain(*general)
    reading.explain_outcome(on_outcome)
