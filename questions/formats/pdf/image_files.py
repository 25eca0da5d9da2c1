"""Turns a PDF's images into JPEG and PNG files."""

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from PIL import Image
from pypdf.generic import StreamObject

from questions.formats import limits

# Unpacked pixels, at three bytes each, of one image and of all that a file has.
MAX_PIXEL_BYTES = 25 * limits.MEGABYTE
MAX_TOTAL_BYTES = 250 * limits.MEGABYTE


class ImageFiles:
    def __init__(self) -> None:
        self._room = MAX_TOTAL_BYTES

    def file_of(self, image: StreamObject) -> bytes | None:
        """None if the image is damaged or too large."""
        try:
            return self._convert(image)
        # A damaged image lets errors of every kind out of pypdf, and the text is still good.
        except Exception:
            return None

    def _convert(self, image: Any) -> bytes | None:
        size = 3 * int(image["/Width"]) * int(image["/Height"])
        if not 0 < size <= min(MAX_PIXEL_BYTES, self._room):
            return None
        self._room -= size
        return _saved(image.decode_as_image())


def _redrawn(file: bytes) -> Iterator[bytes]:
    """Version 1.0.0 copied a picture as it stood. These are what the same one may become today."""
    with suppress(OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        picture = Image.open(io.BytesIO(file), formats=["JPEG", "PNG"])
        if 3 * picture.width * picture.height > MAX_PIXEL_BYTES:
            return
        yield _saved(picture)
        if picture.format == "JPEG":
            # pypdf saves some photographs once itself.
            picture.save(again := io.BytesIO(), "JPEG", quality="keep")
            yield _saved(Image.open(again))


def _saved(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    if picture.format == "JPEG":
        picture.convert("RGB").save(file, "JPEG", quality=90)
    else:
        picture.convert("RGBA" if picture.has_transparency_data else "RGB").save(file, "PNG")
    return file.getvalue()
