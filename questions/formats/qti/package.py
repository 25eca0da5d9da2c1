import posixpath
import re
import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from questions._content.records import Bank, UnreadableFile
from questions.formats import _elements, decoding, images, limits, markup, xml_tree
from questions.formats.qti import _passages, version1, version2
from questions.formats.qti._v2 import item, names, sections
from questions.formats.qti._v2.body import Body
from questions.formats.source import Source

_READERS: dict[str, Callable[[Element, Callable[[str], str]], Bank]] = {
    "questestinterop": version1.read,
    "assessmentItem": version2.read,
    "qti-assessment-item": version2.read,
}
# Blackboard calls its XML files .dat, and Canvas calls some .qti.
_XML_SUFFIXES = (".xml", ".dat", ".qti")
_HREF = re.compile(r"""\bhref=["']([^"'<>]+)""")
_BODY_START = re.compile(r"<body\b[^<>]*>", re.IGNORECASE)
_BASE_PLACEHOLDER = re.compile(r"^(?:\$IMS[-_]CC[-_]FILEBASE\$|@X@[\w.]+@X@)/?")
# Blackboard links to "bbcswebdav/xid-12_1", and stores it as "__xid-12_1.png".
_BLACKBOARD_FILE = re.compile(r"xid-[0-9]+_[0-9]+")


def recognises_file(source: Source) -> bool:
    return source.xml_root in _READERS


def read_file(source: Source) -> Bank:
    bank = _READERS[source.xml_root](source._xml, str)
    _elements.note_underlining(bank)
    return bank


def recognises_package(source: Source) -> bool:
    is_office_document = {"mimetype", "[Content_Types].xml"} & set(source.entries)
    return not is_office_document and any(n.lower().endswith(_XML_SUFFIXES) for n in source.entries)


def read_package(source: Source) -> Bank:
    assert source.archive is not None
    package = _Package(source.archive)
    bank, settings = package.bank, package.settings()
    for name in package.documents():
        root, address = package.parse(name), partial(package.image_address, name)
        if root.tag == "questestinterop":
            part = version1.read(root, address, shuffles=package.shuffles(name))
        else:
            part = item.read(root, address, partial(package.passage, name))
            settings.get(name, sections.Setting()).apply_to(part)
        part.problems = [replace(p, message=f"{name}: {p.message}") for p in part.problems]
        part.unused = [replace(each, text=f"{name}: {each.text}") for each in part.unused]
        bank.extend(part)
        limits.check_question_count(len(bank.questions))
    _elements.note_underlining(bank)
    return bank


class _Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive, self.bank = archive, Bank()
        entries = (name for name in archive.namelist() if not name.startswith("__MACOSX/"))
        self.names = {name.replace("\\", "/"): name for name in entries}
        self.by_file_name: dict[str, list[str]] = {}
        for path in self.names:
            self.by_file_name.setdefault(posixpath.basename(path).lower(), []).append(path)
            if (xid := _BLACKBOARD_FILE.search(posixpath.basename(path))) and not path.endswith(
                ".xml"
            ):
                self.by_file_name.setdefault(xid[0], []).append(path)
        # Enough to tell roots and links by, in any encoding. The parser gets the bytes.
        self.texts = {
            p: self._markup(p).replace(b"\0", b"").decode("utf-8-sig", "ignore")
            for p in self.names
            if p.lower().endswith(_XML_SUFFIXES)
        }
        self.roots = {p: names.of_version_2(xml_tree.root_name(t)) for p, t in self.texts.items()}
        self.addresses: dict[str, str] = {}
        self.passages: dict[str, str] = {}
        self.elements = 0

    def documents(self) -> list[str]:
        """The files that hold questions, in the order of the test, or else of the manifest."""
        listed = [
            self._find(path, href)
            for root in ("assessmentTest", "manifest")
            for path in self.texts
            if self.roots[path] == root
            for href in _HREF.findall(self.texts[path])
        ]
        order = dict.fromkeys([*filter(None, listed), *self.texts])
        return [p for p in order if self.roots.get(p) in _READERS and not self._is_abridged(p)]

    def parse(self, path: str) -> Element:
        try:
            self._counted(self.texts[path])
            return xml_tree._parse_file(self._markup(path))
        except UnreadableFile as error:
            raise UnreadableFile(f"{path}: {error}") from error

    def shuffles(self, path: str) -> bool:
        """Canvas keeps that setting beside the quiz."""
        folder = posixpath.dirname(path)
        if folder == "non_cc_assessments":
            folder = posixpath.basename(path).partition(".")[0]
        settings = self.texts.get(posixpath.join(folder, "assessment_meta.xml"), "")
        return "<shuffle_answers>true" in settings

    def settings(self) -> dict[str | None, sections.Setting]:
        return {
            self._find(path, href): setting
            for path, root in self.roots.items()
            if root == "assessmentTest"
            for href, setting in sections.settings_in(
                self.bank, names.rename(self.parse(path)), Body(partial(self.image_address, path))
            )
        }

    def image_address(self, document: str, source: str) -> str:
        path = self._find(document, source)
        if path is None:
            return source
        if path not in self.addresses:
            content = self.archive.read(self.names[path])
            self.addresses[path] = images.address_of(self.bank, content)
        return self.addresses[path]

    def passage(self, document: str, source: str) -> str | None:
        path = self._find(document, source)
        if path is None:
            return None
        if path not in self.passages:
            address = partial(self.image_address, path)
            if self.roots.get(path):
                root = names.rename(self.parse(path))
                text = Body(address).markdown(*root.findall("stimulusBody") or [root])
            else:
                page = self._counted(decoding.decode(self._markup(path)))
                text = markup.from_html(_BODY_START.split(page, 1)[-1], address)
            self.passages[path] = _passages.ready_to_share(self.bank, text)
        return self.passages[path] or None

    def _counted(self, text: str) -> str:
        self.elements += (text.count("<") + text.count("&lt;")) // 2
        limits.check_part_count(self.elements)
        return text

    def _is_abridged(self, path: str) -> bool:
        """A Canvas course has each quiz twice: whole, and as far as Common Cartridge can say it."""
        folder, name = posixpath.split(path)
        whole = self.texts.get(f"non_cc_assessments/{folder}.xml.qti", "")
        return name == "assessment_qti.xml" and "<item " in whole

    def _markup(self, path: str) -> bytes:
        content = self.archive.read(self.names[path])
        is_markup = content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
        if not is_markup:
            return b""
        limits.check_size(content, f"In the archive, {path}")
        return content

    def _find(self, document: str, address: str) -> str | None:
        """The entry that an address in a document names. Packages disagree on where paths start."""
        if xid := _BLACKBOARD_FILE.search(address):
            return next(iter(self.by_file_name.get(xid[0], [])), None)
        if re.match(r"https?:|data:|//", address):
            return None
        path = _BASE_PLACEHOLDER.sub("", unquote(address.partition("?")[0])).replace("\\", "/")
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(document), path))
        if beside in self.names:
            return beside
        namesakes = self.by_file_name.get(posixpath.basename(path).lower(), [])[:100]
        found = [name for name in namesakes if name.endswith(path)] or namesakes
        return found[0] if len(found) == 1 else None
