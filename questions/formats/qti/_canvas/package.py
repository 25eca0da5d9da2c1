"""One quiz, its settings, its pictures and their manifest, in a zip."""

import hashlib
import io
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from questions._content.records import Bank, Export, QuestionRecord
from questions.formats import limits, losses
from questions.formats._xml_writing import add, add_values, as_file
from questions.formats.qti._canvas import items
from questions.formats.qti._canvas.losses import CHANGED, LEFT_OUT
from questions.formats.qti._canvas.texts import Texts

_SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"


def write(bank: Bank, exam: str) -> Export:
    questions, said = losses._sift(bank, LEFT_OUT, CHANGED)
    quiz, texts = _ident("quiz", exam), Texts(bank.images)
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    assessment = add(root, "assessment", ident=quiz, title=exam)
    add(assessment, "section", ident="root_section").extend(_items(questions, exam, texts))
    # A line for each item, since indenting would take a large quiz past the limit on size.
    for item in root.iter("item"):
        item.tail = "\n"
    document, settings = f"{quiz}/{quiz}.xml", f"{quiz}/assessment_meta.xml"
    files = {
        "imsmanifest.xml": as_file(_manifest(quiz, document, settings, list(texts.files))),
        document: as_file(root),
        settings: as_file(_settings(quiz, exam, questions)),
        **texts.files,
    }
    if len(files[document]) > limits.MAX_FILE_BYTES:
        said.append("The quiz is too large for examsim to import in one piece.")
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in files.items():
            # Without today's date, so that the same questions make the same file.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return Export(output.getvalue(), said)


def _ident(*names: object) -> str:
    """The same at each export, so that Canvas can update what it imported before."""
    return "g" + hashlib.sha256(ascii(names).encode()).hexdigest()[:32]


def _items(questions: list[QuestionRecord], exam: str, texts: Texts) -> Iterator[Element]:
    """A passage comes once, with all its questions after it."""
    groups: dict[str | int, list[tuple[int, QuestionRecord]]] = {}
    for index, question in enumerate(questions):
        groups.setdefault(question.scenario or index, []).append((index, question))
    for scenario, group in groups.items():
        passage = ""
        if isinstance(scenario, str):
            yield items.of_passage(scenario, passage := _ident("passage", exam, scenario), texts)
        for index, question in group:
            ident = _ident("question", exam, question.id or index)
            yield items.of_question(question, ident, passage, texts)


def _settings(quiz: str, exam: str, questions: list[QuestionRecord]) -> Element:
    root = Element("quiz", identifier=quiz, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    shuffles = "false" if any(q.keep_order for q in questions) else "true"
    add_values(root, title=exam, shuffle_answers=shuffles, quiz_type="assignment")
    add(root, "points_possible", f"{sum(question.points for question in questions):.2f}")
    return root


def _manifest(quiz: str, document: str, settings: str, pictures: list[str]) -> Element:
    namespace = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    root = Element("manifest", identifier=_ident("manifest", quiz), xmlns=namespace)
    add_values(add(root, "metadata"), schema="IMS Content", schemaversion="1.1.3")
    add(root, "organizations")
    resources = add(root, "resources")
    resource = add(resources, "resource", identifier=quiz, type="imsqti_xmlv1p2")
    add(resource, "file", href=document)
    add(resource, "dependency", identifierref=_ident(settings))
    for path in [settings, *pictures]:
        kind = _SETTINGS_TYPE if path == settings else "webcontent"
        resource = add(resources, "resource", identifier=_ident(path), type=kind, href=path)
        add(resource, "file", href=path)
    return root
