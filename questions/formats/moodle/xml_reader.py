from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element

from questions._content.records import Bank, QuestionRecord, Status
from questions.formats import _descriptions, _elements, images, limits, xml_tree
from questions.formats._reading import Reading, Unsupported, or_skipped
from questions.formats.moodle import _xml_kinds, categories, texts, weights
from questions.formats.moodle._xml_kinds import setting as _setting
from questions.formats.source import Source

_ON_OUTCOME = ("correctfeedback", "partiallycorrectfeedback", "incorrectfeedback")
# What is read, and the settings that hold words. Hints are not: there is no second try to help.
_KNOWN = {
    *("name", "idnumber", "questiontext", "generalfeedback", "tags", "status", "image_base64"),
    *("answer", "subquestion", "selectoption", "dragbox", "units", "graderinfo", *_ON_OUTCOME),
    *("responsetemplate", "responseformat", "answernumbering", "numberingstyle", "image"),
    *("layouttype", "selecttype", "gradingtype", "showgrading", "filetypeslist", "category"),
}


def recognises(source: Source) -> bool:
    return source.xml_root == "quiz"


def read(source: Source) -> Bank:
    bank, domain, count, descriptions = Bank(), "", 0, []
    quiz = source._xml
    _elements.leave_all_but(
        bank, quiz, {c.tag for c in quiz if next(c.iter("question"), None) is not None}
    )
    for element in quiz.iter("question"):
        question_type, line = element.get("type", "no type"), xml_tree.line_of(element)
        if question_type == "category":
            domain = categories.domain_of(element.findtext("category/text", ""))
            _elements.leave_all_but(bank, element, _KNOWN)
            continue
        count += 1
        limits.check_question_count(count)
        if question_type == "description":
            text = _converter(bank, element)(element.find("questiontext"))
            descriptions.append(_descriptions.Description(text, line, domain, len(bank.questions)))
            continue
        with or_skipped(bank, line):
            if question_type not in _xml_kinds.READERS:
                raise Unsupported(question_type)
            _read_question(bank, element, domain).add_to(bank)
            _elements.leave_all_but(bank, element, _KNOWN)
            for answer in element.iterfind("answer[text]"):
                _elements.leave_all_but(bank, answer, ("text", "feedback", "file"))
    _descriptions.settle(bank, descriptions)
    _elements.note_underlining(bank)
    return bank


def _read_question(bank: Bank, element: Element, domain: str) -> Reading:
    convert = _converter(bank, element)
    question = QuestionRecord(
        stem=convert(element.find("questiontext")),
        explanation=convert(element.find("generalfeedback")),
        status=_status(element),
        domain=domain,
        tags=[tag.text.strip() for tag in element.iterfind("tags/tag/text") if tag.text],
        line=xml_tree.line_of(element),
        excerpt=_elements.excerpt_of(element),
        file_id=element.findtext("idnumber", "").strip(),
    )
    reading = Reading(question)
    if (points := weights.parse(_setting(element, "defaultgrade") or "1")) is None:
        reading.notes.append("The default grade is not a number, so the question has 1 point.")
    else:
        question.points = points
    _xml_kinds.READERS[element.attrib["type"]](reading, element, convert)
    question.stem = "\n\n".join(filter(None, [question.stem, _old_image(bank, element)]))
    reading.explain_outcome(convert(element.find(name)) for name in _ON_OUTCOME)
    return reading


def _status(question: Element) -> Status:
    if _setting(question, "hidden") == "1" or _setting(question, "status") == "hidden":
        return "retired"
    return "draft" if _setting(question, "status") == "draft" else "ready"


def _converter(bank: Bank, question: Element) -> _xml_kinds.Convert:
    stem = question.find("questiontext")
    default_format = "" if stem is None else stem.get("format", "")
    stem_text = question.findtext("questiontext/text", "")

    def convert(field: Element | None, text: str | None = None) -> str:
        if field is None:
            return ""
        files = {f.get("path", "/") + f.get("name", ""): f.text for f in field.iterfind("file")}

        def image_address(source: str) -> str:
            name = unquote(source.removeprefix("@@PLUGINFILE@@").partition("?")[0])
            return _keep_image(bank, content) if (content := files.get(name)) else source

        format = field.get("format", default_format)
        text = _xml_kinds.content(field) if text is None else text
        return texts.to_markdown(text, format, stem_text, image_address)

    return convert


def _old_image(bank: Bank, question: Element) -> str:
    if content := question.findtext("image_base64", "").strip():
        return f"![]({_keep_image(bank, content)})"
    name = question.findtext("image", "").strip()
    return name and f"![]({quote(name)})"


def _keep_image(bank: Bank, encoded: str) -> str:
    try:
        return images.add_base64(bank, encoded)
    except images.UnusableImage:
        return images.UNUSABLE
