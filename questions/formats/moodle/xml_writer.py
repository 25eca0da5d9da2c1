import base64
import re
from xml.etree.ElementTree import Element, indent

from questions._content.records import Bank, Export, OptionRecord, QuestionRecord
from questions.formats import _xml_writing, images, losses
from questions.formats._xml_writing import add, add_values
from questions.formats.moodle import _blanks_writer, _outgoing, categories, texts, weights

_TYPES = {
    "single": "multichoice",
    "multiple": "multichoice",
    "ordering": "ordering",
    "matching": "matching",
    "numeric": "numerical",
    "text": "shortanswer",
    "blanks": "cloze",
    "written": "essay",
}
_LOSSES: losses.Losses = {
    **texts.SHARED_LOSSES,
    **_outgoing.LOSSES,
    **_blanks_writer.LOSSES,
    "Moodle imports drafts as ready to use": lambda q: q.status == "draft",
    **_xml_writing.LOSSES,
}


def write(bank: Bank, exam: str) -> Export:
    kept, said = losses._sift(bank, {**_outgoing.LEFT_OUT, **_blanks_writer.LEFT_OUT}, _LOSSES)
    quiz, domain = Element("quiz"), None
    for question in kept:
        if question.domain != domain:
            domain = question.domain
            add(
                add(quiz, "question", type="category"),
                "category/text",
                categories.path_of(exam, domain),
            )
        _add_question(quiz, question, bank)
    indent(quiz)
    return Export(_xml_writing.as_file(quiz), said)


def _add_question(quiz: Element, question: QuestionRecord, bank: Bank) -> None:
    stem, choices = question.stem, list[tuple[str, int]]()
    if _blanks_writer.is_cloze(question):
        stem = _blanks_writer.as_cloze(question)
    elif question.kind == "blanks":
        stem, choices = _blanks_writer.as_missing_words(question)
    element = add(quiz, "question", type="gapselect" if choices else _TYPES[question.kind])
    add(element, "name/text", texts.name_of(question))
    _add_markdown(element, "questiontext", _outgoing.under_scenario(question, stem), bank)
    _add_markdown(element, "generalfeedback", question.explanation, bank)
    add_values(
        element,
        defaultgrade=f"{question.points:g}",
        hidden="0",
        # Moodle ignores these two elements; examsim reads them back.
        status="draft" if question.status == "draft" else "",
        selectall="1" if question.select_all else "",
        idnumber=question.id,
    )
    _add_answers(element, question, bank)
    for text, group in choices:
        add_values(_add_text(element, "selectoption", text), group=str(group))
    if question.tags:
        tags = add(element, "tags")
        for tag in question.tags:
            add(tags, "tag/text", tag)


def _add_answers(element: Element, question: QuestionRecord, bank: Bank) -> None:
    shuffle = "false" if question.keep_order else "true"
    match question.kind:
        case "single" | "multiple":
            single = "false" if weights.is_multiple(question) else "true"
            add_values(element, single=single, shuffleanswers=shuffle, answernumbering="ABCD")
            for option, weight in zip(question.options, weights.for_export(question), strict=True):
                _add_option(element, option, weight, bank)
        case "ordering":
            _add_order(element, question, bank)
        case "matching":
            for prompt, answer in _outgoing.pairs(question):
                _add_text(_add_markdown(element, "subquestion", prompt, bank), "answer", answer)
        case "numeric":
            for value, tolerance in map(_outgoing.with_tolerance, question.answers):
                add_values(_add_accepted(element, value), tolerance=tolerance)
        case "text":
            add_values(element, usecase="1" if question.exact_case else "0")
            for text in question.answers:
                _add_accepted(element, _outgoing.literal(text))
        case "blanks":
            add_values(element, shuffleanswers="0" if question.keep_order else "1")
        case "written":
            add_values(element, responseformat="editor", responserequired="1")


def _add_order(element: Element, question: QuestionRecord, bank: Bank) -> None:
    add_values(element, layouttype="VERTICAL", selecttype="ALL")
    add_values(element, selectcount=str(len(question.answers)), gradingtype="ALL_OR_NOTHING")
    options = {option.text.strip(): option for option in question.options}
    for place, text in enumerate(question.answers, 1):
        _add_option(element, options[text.strip()], str(place), bank)


def _add_option(element: Element, option: OptionRecord, fraction: str, bank: Bank) -> None:
    answer = _add_markdown(element, "answer", option.text, bank)
    answer.set("fraction", fraction)
    _add_markdown(answer, "feedback", option.rationale, bank)


def _add_accepted(element: Element, text: str) -> Element:
    return _add_text(element, "answer", text, fraction="100", format="moodle_auto_format")


def _add_text(parent: Element, name: str, text: str, **attributes: str) -> Element:
    add(field := add(parent, name, **attributes), "text", text)
    return field


def _add_markdown(parent: Element, name: str, markdown: str, bank: Bank) -> Element:
    files = {}

    def attach(reference: re.Match[str]) -> str:
        image = bank.images.get(reference[1])
        if image is None:
            return reference[0]
        file_name = _xml_writing.file_name(reference[1], image)
        files[file_name] = base64.b64encode(image.content).decode()
        return f"@@PLUGINFILE@@/{file_name}"

    text = images.REFERENCE.sub(attach, texts.from_markdown(markdown))
    field = _add_text(parent, name, text, format="markdown")
    for file_name, content in files.items():
        add(field, "file", content, name=file_name, path="/", encoding="base64")
    return field
