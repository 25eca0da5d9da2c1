"""Bytes to text, whatever saved them."""

import re
from typing import Any

from questions._content.records import UnreadableFile

# What editors and spreadsheets save. With rarer ones allowed, short files are guessed worse.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be", "mac-roman", "gb18030"),
    *(f"cp{page}" for page in (874, 932, 949, 950, *range(1250, 1259))),
)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_TERMINAL_COLOUR = re.compile("\x1b\\[[0-9;]{0,20}m")


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a file, with `\\n` line ends and nothing that a database would refuse."""
    encoding = encoding or _detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableFile(
            f"Line {line} is not valid {encoding} text. Save the file as UTF-8 text, "
            "Word (.docx) or Excel (.xlsx), or name its encoding."
        ) from error
    except (LookupError, ValueError) as error:
        raise UnreadableFile(
            f"“{encoding}” is not a known text encoding. Try utf-8, windows-1252 or shift_jis."
        ) from error
    # Old DOS tools end a file with Ctrl-Z.
    return clean(_TERMINAL_COLOUR.sub("", text).lstrip("\ufeff").removesuffix("\x1a"))


def clean(text: str) -> str:
    """Normalise line ends, and drop NUL characters and lone surrogates."""
    return _UNSTORABLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def _clean_all(value: Any) -> Any:
    """Every text in a value, through any lists."""
    if isinstance(value, list | tuple):
        return list(map(_clean_all, value))
    return clean(value) if isinstance(value, str) else value


def _detect_encoding(data: bytes, among: tuple[str, ...] = _ENCODINGS) -> str:
    import chardet

    # XML declares its encoding, which may be any.
    allowed = None if data.lstrip().startswith(b"<?xml") else among
    found = chardet.detect(
        data, max_bytes=len(data) or 1, include_encodings=allowed, prefer_superset=not allowed
    )
    # Text that begins as a binary file does, with "BM" or "MZ", gets no answer.
    return found["encoding"] or "utf-8"
