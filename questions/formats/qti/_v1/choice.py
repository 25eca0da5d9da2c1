"""Choosing one option, or several."""

import re
from xml.etree.ElementTree import Element

from questions._content.records import OptionRecord
from questions.formats import limits
from questions.formats._reading import LeftOut, Reading
from questions.formats.qti._v1 import comments
from questions.formats.qti._v1.item import SELECT_ALL_FIELD, Item

# Blackboard writes these codes in place of words.
_EITHER_OR = re.compile(r"(yes_no|agree_disagree|right_wrong|true_false)\.(true|false)")
_MULTIPLE_TYPE = re.compile(r"multi(?:ple)?[ -](?:answer|response|select|correct)")


def read(reading: Reading, item: Item) -> None:
    question, [response] = reading.question, item.responses
    labels = list(response.iter("response_label"))
    if len(labels) > limits.MAX_OPTIONS:
        raise LeftOut(limits.TOO_MANY_OPTIONS)
    options = [OptionRecord(_in_words(label, item)) for label in labels]
    by_ident = {label.get("ident", "").strip(): o for label, o in zip(labels, options, strict=True)}
    is_multiple = response.get("rcardinality", "").lower() == "multiple" or bool(
        _MULTIPLE_TYPE.search(item.type)
    )
    is_multiple &= (
        item.element.findtext(".//setvar[@variablename='single_correct_answer']") != "true"
    )
    question.stem, question.options = item.text(), options
    question.kind = "multiple" if is_multiple else "single"
    question.select_all = is_multiple and item.fields.get(SELECT_ALL_FIELD) == "true"
    best = max((test.score for test in item.tests), default=0)
    # A condition that names several options is the whole key; otherwise each adds its own share.
    adds_up = is_multiple and len(item.tests) == len(item.rules)
    keys = dict.fromkeys(test.value for test in item.tests if adds_up or test.score == best)
    if len(by_ident) < len(options):
        reading.doubts.append("Two options have the same identifier.")
    elif by_ident.keys().isdisjoint(keys):
        by_ident |= _by_place(item, options)
    for key in reading.check_keys(keys, by_ident):
        by_ident[key].correct = True
    if len(keys) > 1 and not is_multiple:
        reading.doubts.append(
            "The question takes a single answer, but several options earn full marks."
        )
    if not is_multiple and any(test.value not in keys for test in item.tests):
        reading.notes.append("Options that earn part credit in the file earn none here.")
    comments.distribute(reading, item, by_ident)


def _in_words(label: Element, item: Item) -> str:
    text = item.markdown(label)
    if code := _EITHER_OR.fullmatch(text.replace("\\", "")):
        return code[1].split("_")[code[2] == "false"].capitalize()
    return text.capitalize() if text == label.get("ident") and text in ("true", "false") else text


def _by_place(item: Item, options: list[OptionRecord]) -> dict[str, OptionRecord]:
    """Blackboard Ultra's scoring names every option in order, by identifiers of its own."""
    tests = item.element.findall("resprocessing//varequal")
    named = [(test.text or "").strip() or test.get("respident", "") for test in tests]
    whole = item.element.findall("resprocessing/respcondition[1]//varequal")
    # Only a list of them all tells their order. One key before that list does not.
    listed = named[: len(whole)] if len(whole) == len(options) else named[len(whole) :]
    is_blackboard = item.element.find(".//bbmd_questiontype") is not None
    is_complete = len(set(listed)) == len(listed) == len(options)
    return dict(zip(listed, options, strict=True)) if is_blackboard and is_complete else {}
