import pytest

from questions.formats import UnreadableFile
from tests.questions.formats.samples import outline, problems, read, statuses

FISH = [["Fish?", "Cat", "*Cod", "Cow"]]


@pytest.mark.parametrize("name", ["quiz.yml", ""])
@pytest.mark.parametrize(
    "text",
    [
        "- question: Fish?\n  answers:\n    - Cat\n    - Cod\n    - Cow\n  correct: Cod\n",
        "---\ntitle: Zoo\nquestions:\n- prompt: >\n    Fish?\n  choices: [Cat, Cod, Cow]\n  key: b",
        "- question: Fish?\n  options: {A: Cat, B: Cod, C: Cow}\n  answer: B  # checked\n",
        "- question: Fish?\n  options:\n  - A: Cat\n  - B: Cod\n  - C: Cow\n  answer: B\n",
        "- question: Fish?\n  options:\n  - Cat: no\n  - Cod: yes\n  - Cow: no\n",
        "- question: Fish?\n  options:\n  - wrong: Cat\n  - correct: Cod\n  - wrong: Cow\n",
        "- text: Fish?\n  answers:\n  - text: Cat\n  - {text: Cod, correct: true}\n  - text: Cow",
        "- question: Fish?\n  options: [Cat, Cod, Cow]\n  answer_index: 1\n  explanation: ~\n",
        "zoo: &zoo {key: &cod Cod}\nall:\n- q: Fish?\n  <<: *zoo\n  options: [Cat, *cod, Cow]",
    ],
)
def test_layouts(text, name):
    bank = read(text, name)
    assert (outline(bank), bank.problems, bank.format_name) == (FISH, [], "YAML")
    assert bank.questions[0].explanation == ""


def test_text_stays_text():
    options = ["No", "1.10", "010", "null", "true", "12:30", "2020-01-01", "1e3", "Ratio: 2"]
    listed = "".join(f"\n  - {option}" for option in options)
    [question] = read(f"question: Which?\noptions:{listed}\nanswer: No", "a.yaml").questions
    assert [option.text for option in question.options] == options
    assert question.options[0].correct


def test_documents_follow_one_another_and_keep_their_lines():
    bank = read("q: One?\noptions: [x, y]\nkey: A\n---\nq: Two?\noptions: [x, y]\nkey: B", "a.yaml")
    assert [question.line for question in bank.questions] == [1, 5]


@pytest.mark.parametrize(
    ("options", "key", "cause"),
    [
        ("[Cat, Cod, Cow]", "1", "may count from 0 or from 1"),
        ("[2, 1, 0]", "0", "position or its text"),
        ("\n  - Colour #fff\n  - Red", "Red", "“#fff” for text"),
        ("\n  - !done x\n  - Red", "Red", "“!done” for text"),
        ("\n  - # none\n  - Red\n  - Tan", "Red", "no text"),
        ("[x, y]", "A\n  answer: B", "given twice"),
    ],
)
def test_doubts(options, key, cause):
    bank = read(f"- question: Which?\n  options: {options}\n  answer: {key}\n")
    assert statuses(bank) == ["draft"]
    assert [message for _, message in problems(bank) if cause in message]


def test_labelled_text_is_not_taken_for_yaml():
    assert read("Question: Fish?\nA: Cat\nB: Cod\nAnswer: B\n").format_name != "YAML"


LAUGHS = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
CHAIN = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(150))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- question: Which: one?\n", "not valid on line 1, column 18"),
        ("- options:\n  - *Cod\n", r"line 2, column 5: “\*Cod” names no anchor"),
        ("a: &a [*a]", "names no anchor"),
        ("a: b\x01c", "not valid"),
        ("a: " + "[" * 500, "nested more than 100"),
        (CHAIN, "nested more than 100"),
        (LAUGHS, "more than 1,500,000"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(UnreadableFile, match=message):
        read(text, "quiz.yaml")


@pytest.mark.parametrize("name", ["option", "choice", "title", "label", "value"])
@pytest.mark.parametrize("wrong", ["", ", answer: false"])
def test_a_truth_beside_an_options_text_is_its_flag(name, wrong):
    options = f"[{{{name}: Cat{wrong}}}, {{{name}: Cod, answer: true}}]"
    bank = read(f"- question: Fish?\n  options: {options}", "quiz.yaml")
    assert (outline(bank), bank.problems) == ([["Fish?", "Cat", "*Cod"]], [])


@pytest.mark.parametrize(
    "options",
    [
        "[{answer: Yes, correct: true}, {answer: No, correct: false}]",
        "[{option: A, answer: Yes}, {option: B, answer: No}]\n  correct: A",
    ],
)
def test_a_truth_may_be_an_options_text(options):
    bank = read(f"- question: Fish?\n  options: {options}", "quiz.yaml")
    assert outline(bank) == [["Fish?", "*Yes", "No"]]
