import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from questions import formats
from questions._bank import editing
from questions.models import Domain, Exam
from tests.questions.formats.samples import workbook

BLUEPRINT = """
question_count = 1
[[domains]]
name = "Storage"
weight = 1
objectives = ["Disks"]
"""


def markdown(stem="Which is fastest?", key="x", last="Tape"):
    return (
        f"---\nexamsim: 1\n---\n\n## Question 1\n\n- id: speed\n- domain: Storage\n\n{stem}\n\n"
        f"- [{key}] Disk\n- [ ] {last}\n"
    )


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch, settings):
    monkeypatch.chdir(tmp_path)
    settings.EXAM_FIXTURES_DIR = tmp_path / "no-fixtures"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def lint(capsys, *targets):
    call_command("lint", *targets, "--json")
    banks = json.loads(capsys.readouterr().out)["banks"]
    return {b["name"]: [(f["place"], f["rule"]) for f in b["findings"]] for b in banks}


def test_a_warning_has_its_place_and_needs_no_database(capsys):
    write("quiz.md", markdown("Which is NOT slow?", last="Paper"))
    call_command("lint", "quiz.md")
    assert capsys.readouterr().out.splitlines()[:4] == [
        "quiz.md:5: warning: The question turns on “NOT”, which is easily missed. "
        "Ask for what is true. [negative-question]",
        "quiz.md: 1 question, 0 errors, 1 warning.",
        "  Always picking                            Score  Chance  Questions",
        "  the longest option                           0%     50%          1",
    ]


def test_an_error_is_reported_once_and_sets_the_exit_status(capsys):
    write("quiz.md", markdown(key=" "))
    with pytest.raises(CommandError, match="Found 1 error") as failure:
        call_command("lint", "quiz.md")
    assert failure.value.returncode == 1
    assert capsys.readouterr().out.splitlines() == [
        "quiz.md:5: error: No option is marked as correct. [shape]",
        "quiz.md: 1 question, 1 error, 0 warnings.",
    ]


def test_a_readers_problems_are_reported(capsys):
    write("quiz.gift", "Which is fastest? {=Disk ~Tape}\n\nNow for storage.\n")
    assert lint(capsys, "quiz.gift") == {"quiz.gift": [("quiz.gift:3", "reading")]}


def test_a_plain_folder_is_one_bank(capsys):
    write("term/a.md", markdown())
    write("term/b.md", markdown())
    call_command("lint", "term")
    assert capsys.readouterr().out.splitlines()[0] == (
        "term/b.md:5: warning: It is close to “Which is fastest?”. Rewrite or retire one of them. "
        "The other is term/a.md:5. [near-duplicate]"
    )


def test_each_folder_with_a_blueprint_is_a_bank(capsys):
    write("exams/one/exam.toml", BLUEPRINT)
    write("exams/one/a.md", markdown())
    write("exams/two/exam.toml", "")
    one = {"exams/one": [("exams/one", "short-domain"), ("exams/one", "missing-objective")]}
    assert lint(capsys, "exams") == one | {"exams/two": [("exams/two", "short-bank")]}
    assert lint(capsys, "exams/one") == lint(capsys, "exams/one/exam.toml") == one


@pytest.mark.parametrize("text", ["= 1", "domains = 3", "domains = [1]", "question_count = 'x'"])
def test_a_bad_blueprint_is_named(text):
    write("exam/exam.toml", text)
    with pytest.raises(CommandError, match=r"exam/exam\.toml is not a valid blueprint"):
        call_command("lint", "exam")


def test_a_missing_file_is_named():
    with pytest.raises(CommandError, match=r"lost\.md: No such file"):
        call_command("lint", "lost.md")


@pytest.mark.django_db
def test_exams_in_the_database(capsys):
    exam = Exam.objects.create(slug="storage", title="Storage", question_count=1)
    Domain.objects.create(exam=exam, name="Storage", weight=1, objectives="Disks")
    Exam.objects.create(slug="empty", title="Empty")
    editing.add_questions(exam, formats.read(markdown(last="None of these").encode()).questions)
    storage = {
        "storage": [
            ("storage:speed", "position-words"),
            ("storage", "short-domain"),
            ("storage", "missing-objective"),
        ]
    }

    assert lint(capsys, "storage") == storage
    assert lint(capsys) == storage | {"empty": [("empty", "short-bank")]}
    with pytest.raises(CommandError, match=r"no exam “other”\. The exams are: empty, storage"):
        call_command("lint", "other")


def test_a_place_in_a_workbook_names_its_sheet(capsys):
    header = ["Question", "A", "B", "Answer", "Points"]
    zoo = ["Which is NOT a fish?", "Cat", "Cod", "A"]
    farm = ["Which lays eggs?", "Hen", "Ox", "A", "many"]
    Path("quiz.xlsx").write_bytes(workbook(Zoo=[header, zoo], Farm=[header, farm]))
    found = lint(capsys, "quiz.xlsx")["quiz.xlsx"]
    assert ("quiz.xlsx, sheet “Zoo”:2", "negative-question") in found
    assert ("quiz.xlsx, sheet “Farm”:2", "reading") in found
