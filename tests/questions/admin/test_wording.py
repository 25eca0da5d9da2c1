"""What the admin's lists and messages say."""

import pytest

from questions._bank import editing
from questions._content.plain_text import opening_words
from questions._content.records import ImageRecord
from tests import factories
from tests.questions.admin.pages import PNG, edit, notices, submit, texts, url


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("Is  2 > 1?", "Is 2 > 1?"),
        ("Is **this** `a < b`?", "Is this a < b?"),
        ("See [the manual](https://example.org/).", "See the manual."),
        ("What prints?\n\n```python\nprint(1)\n```", "What prints? print(1)"),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "a b 1 2"),
        ("The capital is {{1}}.", "The capital is ___."),
        ("It costs \\$5, or <b>less</b>", "It costs $5, or <b>less</b>"),
    ],
)
def test_markdown_is_put_in_plain_words(markdown, expected):
    assert opening_words(markdown) == expected


def test_lists_and_messages_show_neither_markdown_nor_digests(client, exam):
    editing.store_images([image := ImageRecord(PNG, "image/png")])
    stem = f"![A circuit](image:{image.digest})\n\nWhich is **not** `<true>`?"
    editing.add_questions(exam, [factories.record(stem=stem, domain="Alpha")])
    question, said = exam.questions.latest("pk"), "A circuit Which is not <true>?"
    assert texts(client.get(url("question_changelist")), "tbody th")[0] == said
    assert f"“{said}”" in notices(edit(client, question, follow=True))[0]
    assert str(question.revision) == said


@pytest.mark.parametrize("button", ["_save", "_continue"])
def test_handing_a_private_exam_over_says_so(client, exam, button):
    heir = factories.make_instructor("heir")
    changes = {"editors": heir.pk, "assignments_only": "on", button: ""}
    landed = submit(client, url("exam_change", exam.pk), changes, follow=True)
    assert notices(landed) == ["“Exam sample” was saved, and you are no longer one of its editors."]
    assert list(exam.editors.all()) == [heir]
