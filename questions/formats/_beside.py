"""Pictures that lie beside a question file, as in `![A chart](figures/loss.svg)`."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from questions._content.records import Bank, Problem
from questions.formats import images
from questions.formats.limits import MAX_IMAGE_BYTES

# Code comes first, so that a picture's syntax is left alone where it is only quoted.
_CODE_OR_PICTURE = re.compile(
    r"(?<!`)(`++)[\s\S]*?(?<!`)\1(?!`)"
    r"|(?P<start>(?<!\\)!\[(?>[^\[\]\\\n]|\\.)*+\]\()(?P<path><[^<>:\n]++>|[^()\s<>:]++(?!:))"
)


def take_in_pictures(bank: Bank, folder: Path) -> None:
    """Those that are missing, or outside the folder, are left for the checks to report."""
    folder = folder.resolve()

    @cache
    def address_of(written: str) -> str:
        content = _read_inside(folder, unquote(written.strip("<>")))
        return written if content is None else images.address_of(bank, content)

    def attach(match: re.Match[str]) -> str:
        return match["start"] + address_of(match["path"]) if match["path"] else match[0]

    for question in bank.questions:
        question.rewrite_texts(
            lambda text: _CODE_OR_PICTURE.sub(attach, text) if "![" in text else text
        )


def describe_missing_pictures(bank: Bank) -> None:
    """The author's description stands in for a picture that is not to be had."""
    for index, question in enumerate(bank.questions):
        words, gap, picture = question.stem.rpartition("\n\n")
        if picture in bank.descriptions and "](data:" not in picture:
            question.stem = words + gap + bank.descriptions[picture]
            address = unquote(picture.partition("](")[2][:-1])[:100]
            message = f"The image “{address}” is not in the file, so its description is shown."
            bank.problems.append(Problem(question.line, message, index))


def _read_inside(folder: Path, name: str) -> bytes | None:
    try:
        path = (folder / name).resolve()
        if not (path.is_relative_to(folder) and path.is_file()):
            return None
        with path.open("rb") as file:
            return file.read(MAX_IMAGE_BYTES + 1)
    # A null character raises the second, and a loop of links the third.
    except (OSError, ValueError, RuntimeError):
        return None
