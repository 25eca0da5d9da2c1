"""QTI 1.2, as Canvas, Blackboard, Brightspace and Common Cartridge write it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from questions._content.records import Bank, QuestionRecord
from questions.formats import _descriptions, _elements, limits, markup, xml_tree
from questions.formats._numbers import number_in, stored
from questions.formats._reading import Reading, Unsupported, or_skipped
from questions.formats.qti import _gaps, _passages
from questions.formats.qti._v1 import choice, comments, slots, typed
from questions.formats.qti._v1.item import PARENT_FIELD, Item
from questions.formats.qti._v1.materials import Materials

ImageAddress = Callable[[str], str]

_OTHER_TYPE = re.compile(
    r"calculated|formula|arithmetic|significant|hot ?spot|upload|file response|quiz bowl"
    r"|multi-short|survey|likert|opinion"
)
_WRITTEN_TYPE = re.compile("essay|long answer|(?:short|written) response")
_TEXT_TYPE = re.compile("text only|presentation only")
# What students are told above a section or a test.
_TOLD = ("presentation_material", "rubric")
_STUDENTS = ("all", "candidate")
_PARTS_OF_AN_ITEM = {
    *("presentation", "resprocessing", "itemfeedback", "answer_key"),
    *("itemmetadata", "qtimetadatafield", "itemproc_extension", "itemcontrol", "duration"),
}
_UNNAMED_GROUP = re.compile(
    r"(?:root_section|main|default|(?:question )?group|section)?[ 0-9]*", re.IGNORECASE
)


class _Group(NamedTuple):
    """What the sections around an item give it."""

    domain: str = ""
    passage: str = ""
    points: float | None = None
    # Canvas says it of a whole quiz. Otherwise QTI shuffles only where it is told to.
    shuffles: bool = False


def read(root: Element, image_address: ImageAddress, *, shuffles: bool = False) -> Bank:
    bank, materials = Bank(format_name="QTI 1.2"), Materials(image_address)
    items: list[tuple[Item, _Group]] = []
    total = sum(1 for _ in root.iter("item"))
    for element, group in _items(bank, root, _Group(shuffles=shuffles), materials, total):
        limits.check_question_count(len(items) + 1)
        items.append((Item(element, materials), group))
    parents = {item.fields.get(PARENT_FIELD) for item, _ in items} - {None, ""}
    stimuli = {
        item.element.get("ident"): _stimulus(bank, item)
        for item, _ in items
        if not item.responses and item.element.get("ident") in parents
    }
    descriptions = []
    for item, group in items:
        line = xml_tree.line_of(item.element)
        if item.element.tag != "item":
            bank.skip(line, "questions drawn from a bank are not here. Export the bank too.")
        elif not item.responses and item.element.get("ident") in stimuli:
            continue
        elif not item.responses and _TEXT_TYPE.search(item.type):
            text = _passages.ready_to_share(bank, item.text())
            descriptions.append(
                _descriptions.Description(text, line, group.domain, len(bank.questions))
            )
        else:
            with or_skipped(bank, line):
                _add(bank, item, group, stimuli)
    _descriptions.settle(bank, descriptions)
    return bank


def _items(
    bank: Bank, parent: Element, group: _Group, materials: Materials, total: int
) -> Iterator[tuple[Element, _Group]]:
    for child in parent:
        if child.tag in ("item", "sourcebank_ref", "itemref", "bankentry_item"):
            yield child, group
        elif child.tag in (*_TOLD, "objectives"):
            if parent.tag != "section" or child.tag == "objectives":
                _elements.leave_unused(bank, child)
        else:
            is_section = child.tag == "section"
            inner = _enter(bank, child, group, materials, total) if is_section else group
            yield from _items(bank, child, inner, materials, total)


def _enter(bank: Bank, section: Element, outer: _Group, materials: Materials, total: int) -> _Group:
    title, passage = section.get("title", "").strip(), ""
    if text := materials.markdown(*(child for child in section if child.tag in _TOLD)):
        is_whole_test = sum(1 for _ in section.iter("item")) == total
        passage = _passages.of_section(
            bank, text, xml_tree.line_of(section), is_whole_test=is_whole_test
        )
    points = number_in(section.findtext("selection_ordering//points_per_item"))
    return _Group(
        outer.domain if _UNNAMED_GROUP.fullmatch(title) else title,
        _passages.join(outer.passage, passage),
        outer.points if points is None else stored(points),
        outer.shuffles,
    )


def _stimulus(bank: Bank, item: Item) -> str:
    instructions = markup.from_plain(item.element.get("instructions", ""))
    return _passages.join(instructions, _passages.ready_to_share(bank, item.text()))


def _add(bank: Bank, item: Item, group: _Group, stimuli: dict[str | None, str]) -> None:
    element, parent = item.element, item.fields.get(PARENT_FIELD)
    shuffles = {each.get("shuffle", "").lower() for each in element.iter("render_choice")}
    question = QuestionRecord(
        stem="",
        domain=group.domain,
        keep_order="no" in shuffles,
        points=item.points() if group.points is None else group.points,
        line=xml_tree.line_of(element),
        excerpt=_elements.excerpt_of(element),
        file_id=element.get("ident", ""),
    )
    _reader_for(item)(reading := Reading(question), item)
    if question.is_choice:
        pins = (label.get("rshuffle", "").lower() for label in element.iter("response_label"))
        question.keep_order |= "no" in pins or not (group.shuffles or "yes" in shuffles)
    else:
        comments.distribute(reading, item, {})
    rubrics = [r for r in element.iterfind("rubric") if r.get("view", "all").lower() in _STUDENTS]
    _elements.leave_all_but(bank, element, _PARTS_OF_AN_ITEM | {each.tag for each in rubrics})
    stimulus = stimuli.get(parent) if parent else ""
    _passages.add_question(bank, reading, group.passage, stimulus, item.markdown(*rubrics))


def _reader_for(item: Item) -> Callable[[Reading, Item], None]:
    tags, is_alone = {response.tag for response in item.responses}, len(item.responses) == 1
    _gaps.check_count(len(item.responses))
    if _OTHER_TYPE.search(item.type) or item.element.find(".//render_hotspot") is not None:
        raise Unsupported(item.type or "hotspot")
    if _WRITTEN_TYPE.search(item.type):
        return _read_written
    if tags == {"response_str"} and is_alone and not item.type and not item.rules:
        return _read_written
    if tags and (tags <= {"response_str", "response_num"} or typed.NAMED_BLANKS.search(item.type)):
        return typed.read
    if tags and tags <= {"response_lid", "response_grp"}:
        is_ordered = item.responses[0].get("rcardinality", "").lower() == "ordered"
        if is_alone and (is_ordered or "order" in item.type):
            return slots.read_order
        if "categori" in item.type:
            return slots.read_categories
        have_prompts = all(each.find("material") is not None for each in item.responses)
        if "match" in item.type or (have_prompts and not is_alone):
            return slots.read_matches
        if is_alone and tags == {"response_lid"}:
            return choice.read
    raise Unsupported(item.type or "another type")


def _read_written(reading: Reading, item: Item) -> None:
    reading.question.kind = "written"
    reading.question.stem = item.text()
