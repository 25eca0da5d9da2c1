import json

import pytest
from django.core.management import CommandError, call_command

from questions import formats
from questions._bank import editing
from questions.formats import ImageRecord
from questions.models import Image, Question
from tests.factories import make_exam, record

pytestmark = pytest.mark.django_db

TITLED = """XY-1 Question 7
Single answerWhich planet is nearest to the Sun?
- A
Venus
- B
Mercury
Show answer and explanation
Correct answer: B
"""
KEYLESS = "Which gas do plants take in?\nA) Oxygen\nB) Carbon dioxide\n"


@pytest.fixture(autouse=True)
def _no_shipped_exams(settings, tmp_path):
    settings.EXAM_FIXTURES_DIR = tmp_path / "none"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "titled.txt").write_text(TITLED)
    (tmp_path / "untitled.txt").write_text(KEYLESS)
    make_exam("planets", code="XY-1", records=[])
    make_exam("plants", records=[])
    return tmp_path


def stored():
    return sorted(Question.objects.values_list("exam__slug", "number", "status"))


def test_each_question_goes_to_the_exam_it_names_else_to_the_one_given(folder, capsys):
    call_command("import", folder, exam="plants")
    assert stored() == [("planets", 7, "published"), ("plants", None, "draft")]
    assert "plants: added 1 question (1 draft), updated 0, skipped 0." in capsys.readouterr().out


def test_without_an_exam_it_asks_for_one_and_imports_nothing(folder):
    with pytest.raises(CommandError, match=r"untitled\.txt:1: .*--exam SLUG.*planets, plants"):
        call_command("import", folder)
    assert stored() == []


def test_importing_twice_adds_nothing_even_after_a_draft_was_mended(folder, capsys):
    call_command("import", folder, exam="plants")
    editing.update_question(Question.objects.get(status="draft"), record("mended"))
    call_command("import", folder, exam="plants")
    assert Question.objects.count() == 2
    assert "Question 7 of planets is already in the bank." in capsys.readouterr().out


def test_a_new_exam_is_made_only_when_asked_for(folder):
    with pytest.raises(CommandError, match=r"There is no exam “botany”.* Add --create"):
        call_command("import", folder / "untitled.txt", exam="botany")
    call_command("import", folder / "untitled.txt", exam="botany", create=True)
    assert stored() == [("botany", None, "draft")]


def test_a_dry_run_needs_no_exam_and_writes_nothing(folder, capsys, django_assert_num_queries):
    with django_assert_num_queries(0):
        call_command("import", folder / "untitled.txt", dry_run=True, json=True)
    result = json.loads(capsys.readouterr().out)
    assert [(q["stem"], q["status"]) for q in result["questions"]] == [
        ("Which gas do plants take in?", "draft")
    ]
    assert [problem["line"] for problem in result["problems"]] == [1]


def test_a_problem_points_at_its_question_across_files(folder, capsys):
    call_command("import", folder / "titled.txt", folder / "untitled.txt", dry_run=True, json=True)
    result = json.loads(capsys.readouterr().out)
    stems = [result["questions"][problem["question"]]["stem"] for problem in result["problems"]]
    assert stems == ["Which gas do plants take in?"]


def test_a_named_file_must_be_readable_but_one_in_a_folder_is_skipped(folder, capsys):
    (folder / "notes.txt").write_text("Nothing to ask here.")
    with pytest.raises(CommandError, match=r"notes\.txt: No questions were found"):
        call_command("import", folder / "titled.txt", folder / "notes.txt")
    assert stored() == []
    call_command("import", folder, exam="plants")
    assert "notes.txt: Skipped." in capsys.readouterr().err
    assert len(stored()) == 2


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"gone\.txt: No such file"):
        call_command("import", tmp_path / "gone.txt")


def test_a_near_duplicate_is_imported_and_pointed_out(folder, capsys):
    stem = "A team trains a large image model on millions of photographs. Which hardware is {}?"
    for name in ("best", "fastest"):
        (folder / f"{name}.md").write_text(f"{stem.format(name)}\nA) CPU\nB) GPU\nAnswer: B\n")
    call_command("import", folder / "best.md", folder / "fastest.md", exam="plants")
    assert Question.objects.count() == 2
    assert "fastest.md:1: It is close to" in capsys.readouterr().out


@pytest.mark.parametrize("format", ["markdown", "json"])
def test_an_export_imports_elsewhere_without_loss(tmp_path, format):
    image = ImageRecord(b"\x89PNG\r\n\x1a\n", "image/png")
    editing.store_images([image])
    records = [
        record("1", stem=f"![Plot](image:{image.digest})", number=3, tags=["a, b", "c"]),
        record("2", key="AB", domain="Alpha", source="A book", keep_order=True),
        record("3", key="", status="draft"),
        record("4", kind="multiple", status="retired"),
    ]
    exam = make_exam(records=records)
    before = [question.as_record() for question in exam.questions.order_by("pk")]
    call_command("export", "sample", format=format, output=tmp_path / "bank")
    exam.delete()
    Image.objects.all().delete()
    call_command("import", tmp_path / "bank", exam="other", create=True)
    assert [question.as_record() for question in Question.objects.order_by("pk")] == before
    assert bytes(Image.objects.get().content) == image.content


def test_an_edited_export_updates_its_questions(exam, tmp_path, capsys):
    path = tmp_path / "bank.md"
    call_command("export", "sample", output=path)
    path.write_text(path.read_text().replace("Stem of sample 5?", "Better?"))
    call_command("import", path)
    assert "added 0 questions (0 drafts), updated 1, skipped 11" in capsys.readouterr().out
    assert exam.questions.get(stem="Better?").revision.content["stem"] == "Better?"


@pytest.mark.parametrize("format", formats.EXPORT_FORMATS)
def test_every_format_goes_to_standard_output(exam, capsysbinary, format):
    call_command("export", "sample", format=format)
    bank = formats.read(capsysbinary.readouterr().out)
    assert [q.stem for q in bank.questions] == [f"Stem of sample {n}?" for n in range(12)]


def test_a_zip_goes_to_a_file_and_not_to_a_terminal(exam, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    with pytest.raises(CommandError, match=r"--output sample\.zip"):
        call_command("export", "sample", format="qti")
    call_command("export", "sample", format="qti", output=tmp_path / "sample.zip")
    assert len(formats.read((tmp_path / "sample.zip").read_bytes()).questions) == 12


def test_twins_and_the_pictures_beside_them_come_in_without_remark(tmp_path, capsys):
    make_exam("zoo", records=[])
    setting = "![A map](figures/map.svg) " + "The zoo has many animals and few keepers. " * 6
    twins = [record(stem=f"{setting} Case {key}?", key=key, family="zoo") for key in "AB"]
    file = formats.write(formats.Bank(twins), "markdown", exam="zoo")
    (tmp_path / "zoo.md").write_bytes(file.content)
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures" / "map.svg").write_text("<svg ></svg>")
    call_command("import", tmp_path)
    assert capsys.readouterr() == ("zoo: added 2 questions (0 drafts), updated 0, skipped 0.\n", "")
    assert Question.objects.filter(family="zoo", stem__contains=Image.objects.get().pk).count() == 2


def test_an_edit_by_way_of_csv_leaves_the_family_as_it_was(tmp_path):
    make_exam("zoo", records=[record(family="cats", deciding_fact="it purrs")])
    path = tmp_path / "zoo.csv"
    call_command("export", "zoo", format="csv", output=path)
    path.write_text(path.read_text().replace("Stem of 1", "Mended"))
    call_command("import", path, exam="zoo")
    stored = Question.objects.values_list("stem", "family", "deciding_fact")
    assert list(stored) == [("Mended?", "cats", "it purrs")]
