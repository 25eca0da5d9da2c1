"""The parts of a .docx archive, and the links between them."""

import posixpath
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from questions._content.records import Bank, ImageRecord, UnreadableFile
from questions.formats import images, limits, xml_tree

# Word 97-2003 files, and newer ones with a password, are in this container and not a zip.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def attribute(element: Element | None, name: str) -> str | None:
    """An attribute by its local name, whichever prefix the writer chose."""
    if element is None:
        return None
    if (value := element.get(f"w:{name}")) is not None:
        return value
    return next((v for key, v in element.items() if key.rpartition(":")[2] == name), None)


def value(parent: Element | None, *path: str) -> str | None:
    """The `val` of a property, such as `value(paragraph, "pPr", "pStyle")`."""
    for tag in path:
        parent = None if parent is None else parent.find(tag)
    return attribute(parent, "val")


def integer(text: str | None, default: int = 0) -> int:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 10 else default


class Package:
    def __init__(self, data: bytes) -> None:
        if data.startswith(_COMPOUND_FILE):
            raise UnreadableFile(
                "The document has a password or is in the old .doc format. "
                "Save it as a .docx file without a password."
            )
        self._archive = limits.open_zip(data)
        self._names = {name.replace("\\", "/").lower(): name for name in self._archive.namelist()}
        self._store = Bank()
        self._addresses: dict[str, str] = {}
        self._main = _of_type(self._read_links(""), "officeDocument") or "word/document.xml"
        self._links = self._read_links(self._main)

    @property
    def images(self) -> dict[str, ImageRecord]:
        return self._store.images

    def body(self) -> Element:
        document = self._parse(self._main)
        body = None if document is None else document.find("body")
        if body is None:
            raise UnreadableFile("The Word document is damaged: its text is missing.")
        return body

    def part(self, kind: str) -> Element:
        """The document's "styles" or "numbering", empty if it has none."""
        part = self._parse(_of_type(self._links, kind) or f"word/{kind}.xml")
        return Element(kind) if part is None else part

    def target(self, link: str | None) -> str:
        return self._links.get(link or "", ("", ""))[1]

    def image_address(self, link: str | None) -> str:
        name = self.target(link)
        if name not in self._addresses:
            self._addresses[name] = images.address_of(self._store, self._read(name) or b"")
        return self._addresses[name]

    def _read(self, name: str) -> bytes | None:
        entry = self._names.get(name.lower())
        return None if entry is None else self._archive.read(entry)

    def _parse(self, name: str) -> Element | None:
        content = self._read(name)
        try:
            return xml_tree._parse_file(content) if content else None
        except UnreadableFile as error:
            raise UnreadableFile(f"The Word document cannot be read. {error}") from error

    def _read_links(self, part: str) -> dict[str, tuple[str, str]]:
        """The type and the target of each link from a part, by its id."""
        folder, name = posixpath.split(part)
        root = self._parse(posixpath.join(folder, "_rels", f"{name}.rels"))
        links = {}
        for link in [] if root is None else root:
            target = link.get("Target", "")
            if link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, unquote(target))).lstrip("/")
            links[link.get("Id", "")] = link.get("Type", "").rpartition("/")[2], target
        return links


def _of_type(links: dict[str, tuple[str, str]], kind: str) -> str | None:
    return next((target for its_kind, target in links.values() if its_kind == kind), None)
