"""Confidence, highlights and the calculator, and what the review makes of an answer."""

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from examsim.attempts import lifecycle, saving
from examsim.attempts.saving import Change, Field, Refusal
from examsim.progress.overview import overview_of
from questions._transfer import blueprints
from questions.formats import Bank, _blueprint
from questions.models import Exam
from tests import factories
from tests.factories import right_answer, words, wrong_answer


def save(attempt, *changes):
    stamped = [Change(*change, stamp) for stamp, change in enumerate(changes, 1)]
    return saving.save(attempt.student, attempt.pk, stamped, now=timezone.now())


def start(student, exam):
    return lifecycle.start_mock(student, exam, now=timezone.now())


def review(client, attempt, **query):
    lifecycle.finish(attempt, now=timezone.now())
    return client.get(f"/attempts/{attempt.pk}/review/", query)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        (Field.CONFIDENCE, "certain"),
        (Field.CONFIDENCE, True),
        (Field.HIGHLIGHTS, '1-2"><b>'),
        (Field.HIGHLIGHTS, "1-2\n"),
        (Field.HIGHLIGHTS, " ".join(["1-2"] * 101)),
    ],
)
def test_a_bad_value_is_refused_and_the_rest_is_saved(student, exam, field, value):
    attempt = start(student, exam)
    receipt = save(attempt, (1, field, value), (1, Field.RESPONSE, "A"))
    assert receipt.refused == {0: Refusal.INVALID}
    item = attempt.items.first()
    assert (item.confidence, item.highlights, item.as_shown(item.response)) == ("", "", "A")


def test_a_lucky_guess_in_a_mock_comes_back_even_if_word_of_it_is_late(student, exam):
    attempt = start(student, exam)
    save(attempt, (1, Field.CONFIDENCE, "guessing"), (3, Field.CONFIDENCE, "sure"))
    factories.complete(attempt)
    first, second, *_ = attempt.items.values_list("question", flat=True)
    assert overview_of(student, exam, now=timezone.now()).standing.missed == [first]
    save(attempt, (2, Field.CONFIDENCE, "guessing"))
    assert set(overview_of(student, exam, now=timezone.now()).standing.missed) == {first, second}


def test_an_instructor_sees_neither_confidence_nor_highlights(signed_in, student, instructor, exam):
    assignment = factories.make_assignment(factories.make_class(instructor, student), exam)
    attempt = factories.start_assignment(student, assignment)
    save(attempt, (1, Field.CONFIDENCE, "guessing"), (1, Field.HIGHLIGHTS, "0-4"))
    own = review(signed_in(student), factories.complete(attempt)).text
    theirs = signed_in(instructor).get(f"/admin/attempts/attempt/{attempt.pk}/change/").text
    assert "Stem of" in theirs
    for private in ("Guessing", "data-highlighted"):
        assert (private in own, private in theirs) == (True, False)


def test_a_scenarios_highlights_follow_it_through_a_filter(student_client, student):
    records = [factories.record(name, scenario="A long tale") for name in "12"]
    attempt = start(student, factories.make_exam(records=records, length=2))
    save(attempt, (1, Field.HIGHLIGHTS, "0-4 s2-6"), (2, Field.FLAGGED, True))
    page = BeautifulSoup(review(student_client, attempt, show="flagged").text, "html.parser")
    assert [card["data-highlighted"] for card in page.select("article")] == ["s2-6"]


@pytest.mark.parametrize("allowed", [False, True])
def test_a_calculator_is_there_only_if_allowed_and_travels(student_client, student, allowed):
    exam = factories.make_exam(**({"calculator": True} if allowed else {}))
    practice = student_client.post("/exams/sample/practice/start/", follow=True)
    room = student_client.get(start(student, exam).get_absolute_url())
    assert ("calculator" in room.text, "calculator" in practice.text) == (allowed, allowed)
    bank, copy = Bank(), Exam(slug="copy", title="Copy")
    _blueprint.take_from_markdown(bank, _blueprint.as_markdown(blueprints.blueprint_of(exam)))
    blueprints.restore(copy, bank.blueprint)
    assert copy.calculator == allowed


@pytest.mark.parametrize(
    ("steps", "changed"),
    [
        ([right_answer, lambda item: ""], True),
        ([right_answer, wrong_answer, right_answer], False),
        ([wrong_answer, right_answer], True),
    ],
)
def test_filter_card_and_summary_agree_on_changed(student_client, student, exam, steps, changed):
    attempt = start(student, exam)
    factories.answer(attempt, lambda item: "")
    save(attempt, *((1, Field.RESPONSE, step(attempt.items.first())) for step in steps))
    text = words(review(student_client, attempt))
    said = ("Changed 1", "Changed from a first answer", "You changed 1 answer")
    assert [each in text for each in said] == [changed] * 3


def test_half_an_answer_is_wrong_and_incomplete_but_not_unanswered(student_client, student):
    attempt = start(student, factories.make_exam(records=[factories.record(key="AB")]))
    save(attempt, (1, Field.RESPONSE, "A"))
    text = words(review(student_client, attempt))
    assert "Wrong 1" in text
    assert "Unanswered" not in text
    assert "✕ Wrong Incomplete" in text
