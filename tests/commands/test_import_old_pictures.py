"""A PDF that version 1.0.0 imported is known again, though it kept the pictures as they stood."""

import io
import random

import pytest
from django.core.management import call_command
from PIL import Image

from questions import formats
from questions.formats import images
from questions.models import Question
from tests.questions.formats.test_pdf import saved, writer_for
from tests.questions.formats.test_pdf_pictures import draw, image, paper

pytestmark = pytest.mark.django_db


def drawn(format, seed=0, **entries):
    """A picture's own file, and the image that holds it in a PDF."""
    pixels, file = random.Random(seed).randbytes(3 * 16 * 16), io.BytesIO()
    Image.frombytes("RGB", (16, 16), pixels).save(file, format, compress_level=0)
    entries |= {"Filter": "/DCTDecode"} if format == "JPEG" else {}
    data = file.getvalue() if format == "JPEG" else pixels
    return file.getvalue(), image(data, Width=16, Height=16, **entries)


@pytest.fixture
def run(settings, tmp_path, capsys):
    settings.EXAM_FIXTURES_DIR = tmp_path / "none"

    def run(content):
        (path := tmp_path / "bank").write_bytes(content)
        call_command("import", path, "--exam", "quiz", "--create")
        return capsys.readouterr().out

    return run


def as_first_imported(pdf, file):
    bank = formats.read(pdf)
    [today] = bank.images
    address = images.add(bank, file)
    assert address != f"image:{today}"
    bank.questions[1].rewrite_texts(lambda text: text.replace(f"image:{today}", address))
    return formats.write(bank, "json", exam="quiz").content


@pytest.mark.parametrize("height", [595, 400], ids=["stem", "explanation"])
@pytest.mark.parametrize(
    ("format", "entries"), [("PNG", {}), ("JPEG", {}), ("JPEG", {"Decode": [0, 1] * 3})]
)
def test_only_another_picture_is_a_difference(run, format, entries, height):
    (file, same), (_, other) = drawn(format, **entries), drawn(format, 1, **entries)
    pdf, changed = (saved(writer_for(paper(draw(height)), Picture=p)) for p in (same, other))
    run(as_first_imported(pdf, file))
    said = run(pdf)
    assert (Question.objects.count(), "image:" in said, "differs" in said) == (2, False, False)
    assert "differs" in run(changed) or Question.objects.count() == 3
