"""Options whose labels are not those of their key, or are set as headings."""

import pytest

from tests.questions.formats.samples import outline, read, statuses


def numbered(key, *options):
    lines = (f"{number}) {text}" for number, text in enumerate(options, 1))
    return read("\n".join(["1. Which swims?", *lines, f"Answer: {key}"]))


@pytest.mark.parametrize(
    ("key", "options"),
    [
        ("B", ["A cat", "*A cod", "An eel"]),
        ("(b) A cod", ["A cat", "*A cod", "An eel"]),
        ("B and C", ["A cat", "*A cod", "*An eel"]),
    ],
)
def test_a_letter_names_the_numbered_option_in_its_place(key, options):
    bank = numbered(key, "A cat", "A cod", "An eel")
    assert (outline(bank), bank.problems) == ([["Which swims?", *options]], [])


@pytest.mark.parametrize(
    ("key", "options"),
    [
        ("B", ["Vitamin A", "Vitamin C", "Vitamin B"]),
        ("A", ["(a) and (b)", "Neither", "All"]),
        ("D", ["Cat", "Cod", "Eel"]),
        ("B) Eel", ["Cat", "Cod", "Eel"]),
        ("B or C", ["Cat", "Cod", "Eel"]),
    ],
)
def test_a_letter_that_may_mean_something_else_makes_a_draft(key, options):
    assert statuses(numbered(key, *options)) == ["draft"]


@pytest.mark.parametrize(
    "options",
    [
        "## A. Cat\n## B. Cod\n\nAnswer: B",
        "## 1. Cat\n\n## 2. Cod\n\nAnswer: 2",
        "## A\nCat\n## B\nCod\n\nAnswer: B",
        "## Option A\n\nCat\n\n## Option B\n\nCod\n\n## Answer\n\nB",
    ],
)
def test_options_may_be_headings(options):
    bank = read(f"# Which swims?\n\n{options}\n\n# Which has fins?\n\n{options}\n")
    assert outline(bank) == [[stem, "Cat", "*Cod"] for stem in ("Which swims?", "Which has fins?")]
    assert bank.problems == []


def test_numbered_headings_that_ask_stay_questions():
    bank = read("# Ready?\n\n## 1. Why swim?\n\n## 2. Which swims?\n\nAnswer: Cod\n")
    assert [(q.stem, q.answers) for q in bank.questions] == [("Which swims?", ["Cod"])]
