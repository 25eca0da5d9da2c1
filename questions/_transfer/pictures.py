"""Version 1.0.0 stored a PDF's pictures as other files than today's reader makes of them."""

from collections.abc import Iterable, Sequence
from operator import methodcaller

from questions._content.families import wording
from questions._content.records import ImageRecord, QuestionRecord
from questions.formats.images import REFERENCE
from questions.models import Image


def name_as_stored(records: Sequence[QuestionRecord], stored: Iterable[QuestionRecord]) -> None:
    """Give a picture the digest that it has in a stored question with the same words."""
    arriving = _digests_by_stem(records)
    held = _digests_by_stem(stored) if arriving else {}
    others = {d for stem in arriving for d in held.get(stem, set()) - arriving[stem]}
    if not others:
        return
    from questions.formats.pdf.image_files import _redrawn

    earlier = {
        ImageRecord(file, "").digest: image.digest
        for image in Image.objects.filter(pk__in=others).iterator(chunk_size=20)
        for file in _redrawn(bytes(image.content))
    }
    for record in records:
        for digest in _digests(record) & earlier.keys():
            if earlier[digest] in held.get(_stem(record), ()):
                record.rewrite_texts(methodcaller("replace", digest, earlier[digest]))


def _digests_by_stem(records: Iterable[QuestionRecord]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for record in records:
        if digests := _digests(record):
            found.setdefault(_stem(record), set()).update(digests)
    return found


def _digests(record: QuestionRecord) -> set[str]:
    return set(REFERENCE.findall("\n".join(record.texts())))


def _stem(record: QuestionRecord) -> str:
    return wording(REFERENCE.sub("", record.stem))
