"""A file on its way in, opened at most once in each of the ways that formats look at it."""

import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from xml.etree.ElementTree import Element

from questions.formats import decoding, json_tree, limits, xml_tree

_FENCED_FILE = re.compile(r"(\s*+)```[\w-]*+ *+((?>\n(?!```).*+)++)\n```\s*+")


@dataclass
class Source:
    data: bytes
    name: str = ""
    encoding: str | None = None
    # Corrections of a table's columns.
    roles: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def _text_encoding(self) -> str:
        return self.encoding or decoding._detect_encoding(self.data)

    @cached_property
    def text(self) -> str:
        """Without the code fence that a chat or a web page may have put around all of it."""
        text = decoding.decode(self.data, self._text_encoding)
        limits.check_text(text)
        fenced = _FENCED_FILE.fullmatch(text)
        return fenced[1] + fenced[2] if fenced else text

    @cached_property
    def archive(self) -> zipfile.ZipFile | None:
        is_zip = self.data.startswith((b"PK\x03\x04", b"PK\x05\x06"))
        return limits.open_zip(self.data) if is_zip else None

    @cached_property
    def entries(self) -> list[str]:
        """The names of the files inside, if this is an archive."""
        return self.archive.namelist() if self.archive else []

    @cached_property
    def json(self) -> Any:
        """The parsed document, or None if the text is not JSON."""
        return json_tree.parse(self.text) if json_tree.looks_like_json(self.text) else None

    @cached_property
    def _yaml(self) -> list[Any]:
        from questions.formats import _yaml_tree

        return _yaml_tree.parse(self.text)

    @cached_property
    def _xml(self) -> Element:
        return xml_tree._parse_file(self.data, self._text_encoding)

    @cached_property
    def xml_root(self) -> str:
        """The name of the root element, if the text starts as XML does."""
        return xml_tree.root_name(self.text)
