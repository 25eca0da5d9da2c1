"""Building the XML of an export."""

from xml.etree.ElementTree import Element, SubElement, tostring

from questions._content.records import ImageRecord
from questions.formats import decoding, losses
from questions.formats.xml_tree import NOT_XML_CHARACTERS

LOSSES: losses.Losses = {
    "XML cannot hold control characters, which became spaces": lambda q: any(
        map(NOT_XML_CHARACTERS.search, q.texts())
    ),
}


def add(parent: Element, path: str, text: str = "", /, **attributes: str) -> Element:
    """Nest new elements, as in "material/mattext". The last has the text and the attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text, parent.attrib = text, attributes
    return parent


def add_values(parent: Element, **values: str) -> None:
    for tag, value in values.items():
        if value:
            add(parent, tag, value)


def file_name(digest: str, image: ImageRecord) -> str:
    return f"{digest[:16]}.{image.media_type.removeprefix('image/').removesuffix('+xml')}"


def as_file(root: Element) -> bytes:
    document = f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'
    return NOT_XML_CHARACTERS.sub(" ", decoding.clean(document)).encode()
