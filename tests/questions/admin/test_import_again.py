from dataclasses import replace

import pytest

from questions import formats
from questions._bank import editing
from questions._transfer import pending
from questions.models import Exam, Question
from tests import factories
from tests.commands.test_import_again import ROWS, bank, sheet
from tests.questions.admin.pages import form_data, notices, soup, texts, url
from tests.questions.admin.test_imports import confirm, upload

CORRECTED = sheet(ROWS, "Venus,A", "Venus,B", "do plants", "do green plants")


@pytest.fixture
def quiz(client):
    Question.objects.all().delete()
    confirm(client, upload(client, ("quiz.csv", sheet())))
    return Exam.objects.get(slug="quiz")


@pytest.fixture
def preview(client, quiz):
    return upload(client, ("quiz v2.csv", CORRECTED))


def follow(client, page, text, **query):
    link = soup(page).find("a", string=text)["href"]
    address = page.request["PATH_INFO"] + link if link.startswith("?") else link
    return client.get(address, follow=True)


def test_the_differences_are_marked_and_none_is_taken_unasked(client, preview):
    assert texts(preview, ".differences tbody th") == ["Key", "Question"]
    assert (texts(preview, "del"), texts(preview, "ins")) == (["Mars"], ["Jupiter", "green"])
    before = bank()
    assert texts(confirm(client, preview), ".facts dd") == ["0", "0", "0", "3"]
    assert bank() == before


def test_confirming_is_not_urged_while_it_would_change_nothing(client, preview):
    assert texts(preview, "main .primary") == ["Take all the changes"]
    assert "this import changes nothing" in preview.text
    taking = follow(client, preview, "Take all the changes")
    assert texts(taking, "main .primary") == ["Confirm the import"]
    assert "this import changes nothing" not in taking.text


def test_each_change_can_be_taken_by_itself(client, preview):
    first, second, _ = Question.objects.order_by("pk")
    confirm(client, preview, **{f"q{first.pk}": "take", f"q{second.pk}": "add"})
    assert [key for _, key in bank()] == ["Jupiter", "Carbon dioxide", "Canbera", "Carbon dioxide"]
    assert "Updated from quiz v2.csv" in client.get(url("question_history", first.pk)).text


def test_a_choice_outlasts_a_page_that_does_not_show_it(client, quiz, preview):
    first = Question.objects.earliest("pk")
    query = {"exam": quiz.pk, "all": "take", f"q{first.pk}": "keep", "show": "updated"}
    elsewhere = client.get(preview.request["PATH_INFO"], query)
    assert len(texts(elsewhere, "article")) == 1
    confirm(client, elsewhere)
    assert bank()[:2] == [
        ("Which planet is largest?", "Mars"),
        ("Which gas do green plants take in?", "Carbon dioxide"),
    ]


def test_taking_all_offers_the_regrade_and_changes_no_grade_before_it(
    client, quiz, preview, student
):
    attempt = factories.sit_mock(student, quiz)
    summary = confirm(client, follow(client, preview, "Take all the changes"))
    assert texts(summary, "#regrades li") == ["Which planet is largest? Regrade"]
    attempt.refresh_from_db()
    assert attempt.right == 3
    page = follow(client, summary, "Regrade")
    data = form_data(page, "main form") | {"reason": "The key was wrong."}
    previewed = client.post(page.request["PATH_INFO"], data)
    client.post(page.request["PATH_INFO"], form_data(previewed, "main form") | {"apply": ""})
    attempt.refresh_from_db()
    assert attempt.right == 2


def test_an_edit_made_since_the_preview_is_noticed(client, preview):
    taking = follow(client, preview, "Take all the changes")
    second = Question.objects.order_by("pk")[1]
    editing.update_question(second, replace(second.as_record(), stem="Which gas do trees take in?"))
    before, again = bank(), confirm(client, taking)
    assert notices(again)[0].startswith("Nothing was imported: the bank has changed")
    assert (bank(), "trees" in texts(again, "del")) == (before, True)
    assert texts(confirm(client, again), ".facts dd")[2] == "2"


def test_the_source_the_encoding_and_what_was_not_used_are_shown(client, editor):
    read = formats.Bank([factories.record(excerpt="1. <b>Stem</b>", line=2)], encoding="cp1250")
    read.leave_unused(9, "Good luck")
    for line in range(50):
        read.skip_unsupported(line + 10, "hotspot")
    kept = pending.keep(editor, {"a.txt": read}, now=factories.timezone.now())
    page = client.get(url("import_review", kept.pk))
    assert texts(page, ".excerpt pre") == ["1. <b>Stem</b>"]
    assert texts(page, "#unused li") == ["Line 9: Good luck"]
    assert "cp1250" in factories.words(page)
    assert texts(page, ".facts dd") == ["1", "0", "50"]
    assert texts(confirm(client, page), ".facts dd")[3] == "50"


def correct(client, page, **roles):
    data = form_data(page, "main form") | {f"column-{at[1:]}": r for at, r in roles.items()}
    address = f"{page.request['PATH_INFO']}?{page.request['QUERY_STRING']}"
    return client.post(address, data, follow=True)


def test_a_column_can_be_corrected(client, exam):
    content = b"Question,A,B,Answer,Zork\nLargest?,Mars,Jupiter,B,It is huge.\n"
    first = upload(client, ("a.csv", content), query={"exam": exam.pk})
    again = correct(client, follow(client, first, "Correct the columns"), _4="explanation")
    assert form_data(follow(client, again, "Correct the columns"), "main form")["column-4"] == [
        "explanation"
    ]
    confirm(client, again)
    assert exam.questions.get(stem="Largest?").explanation == "It is huge."


def test_a_table_with_unknown_headers_leads_to_its_columns(client):
    page = upload(client, ("a.csv", b"Zork,Option 1,Option 2,Answer\nLargest?,Mars,Jupiter,2\n"))
    if not page.request["PATH_INFO"].endswith("/columns/"):
        page = follow(client, page, "Correct the columns")
    assert "No questions were found" in texts(correct(client, page, _0="ignored"), ".notice")[0]
    assert texts(correct(client, page, _0="stem"), ".stem") == ["Largest?"]
