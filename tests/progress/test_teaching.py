"""Objectives, the notebook, the revision sheet and its cards."""

import csv
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from examsim.attempts import lifecycle, saving, untimed
from examsim.attempts.models import Attempt, Mode
from examsim.progress._teaching import anki, views
from questions._bank import editing
from questions._content.records import ImageRecord
from questions.models import Exam
from tests import factories, kinds_of_question
from tests.factories import family, make_exam, record, right_answer, words, wrong_answer

BASE = "/exams/sample/"


@pytest.fixture
def exam(db):
    """A family of four under the objective CI/CD, and three other questions."""
    shared = {"domain": "Alpha", "keep_order": True}
    records = [
        *family("f", tags=["ci/cd"], **shared),
        record("x", id="x", tags=["Storage"], stem="Which **café** uses `a<b`?", **shared),
        record("y", id="y", tags=["Storage"], **shared),
        record("z", id="z", **shared),
    ]
    exam = make_exam(records=records, length=4, domains={"Alpha": 100})
    exam.domains.update(objectives="CI/CD\nStorage\nNetworks")
    exam.save()
    return Exam.objects.get()


@pytest.fixture
def answer(student, exam):
    def answer(uid, response, confidence="", note=""):
        exam.refresh_from_db()
        pk = exam.questions.get(uid=uid).pk
        attempt = factories.practise(student, exam, [pk], lambda _: response, confidence=confidence)
        saving.set_note(attempt.items.get(), note, now=timezone.now())
        return attempt

    return answer


@pytest.fixture
def read(student_client):
    def read(path, selector):
        page = BeautifulSoup(student_client.get(BASE + path).text, "html.parser")
        return [" ".join(each.get_text(" ").split()) for each in page.select(selector)]

    return read


def objective(exam, name):
    return f"objective/?domain={exam.domains.get().pk}&name={name}"


def cards(client):
    lines = client.get(BASE + "cards.txt").text.splitlines()
    return list(csv.reader((line for line in lines if line[0] != "#"), delimiter="\t"))


def everything(client, exam):
    shelves = ("all", "notes", "bookmarks", "sure-but-wrong", "lucky-guess")
    paths = [f"notebook/?show={shelf}" for shelf in shelves]
    paths += ["objectives/", objective(exam, "CI/CD"), "sheet/?all", "cards.txt"]
    return "".join(client.get(BASE + path).text for path in paths)


def told(text):
    """The twins whose deciding facts are in it, and those whose stems are."""
    return tuple(
        "".join(key for key in "ABCD" if f"{what} of f-{key}" in text) for what in ("fact", "Stem")
    )


def practised(student):
    items = student.attempts.open().get(mode=Mode.PRACTICE).items
    return sorted(items.values_list("question__uid", flat=True))


def test_each_objective_counts_what_was_seen_and_right(exam, answer, read):
    for uid, response in (("f-A", "B"), ("f-A", "A"), ("f-B", "B"), ("z", "B")):
        answer(uid, response)
    assert read("objectives/", "tbody tr") == [
        "CI/CD 2 of 4 1 of 2",
        "Storage 0 of 2 –",
        "Networks 0 of 0 –",
        "Other questions 1 of 1 0 of 1",
    ]
    assert read(objective(exam, "CI/CD"), ".facts dd") == ["2 of 4", "1 of 2", "2 of 2"]


def test_a_drill_holds_only_the_objective(student, student_client, exam, answer):
    answer("x", "B")
    answer("z", "B")
    for name, uids in (("Storage", ["x", "y"]), ("", ["z"])):
        student_client.post(BASE + objective(exam, name))
        assert practised(student) == uids
    for name, message in (("Networks", "nothing to drill"), ("Gone", "no longer has that")):
        assert message in words(student_client.post(BASE + objective(exam, name), follow=True))


def test_a_table_appears_once_its_family_is_met(student_client, exam, answer, read):
    assert told(everything(student_client, exam)) == ("", "")
    answer("f-B", "C")
    rows = [f"Text {key.lower() * 2} of f fact of f-{key}" for key in "ABCD"]
    assert read(objective(exam, "CI/CD"), "tbody tr") == rows
    assert told(everything(student_client, exam)) == ("ABCD", "B")


@pytest.mark.parametrize(("waiting", "facts"), [(["f-C"], "AB"), (["f-B", "f-C"], "A")])
def test_a_twin_that_waits_has_no_row(student, student_client, exam, answer, waiting, facts):
    answer("f-A", "C")
    answer("f-B", "C")
    ids = list(exam.questions.filter(uid__in=waiting).values_list("pk", flat=True))
    untimed.start(student, exam, ids, mode=Mode.PRACTICE, now=timezone.now())
    assert told(everything(student_client, exam)) == (facts, "AB")


@pytest.mark.parametrize("sitting", ["mock", "assignment"])
def test_what_is_being_sat_is_hidden(student, student_client, instructor, exam, answer, sitting):
    met = [answer(uid, "B", "sure", f"Note on {uid}") for uid in "xyz"]
    assert "Explanation of y" in everything(student_client, exam)
    if sitting == "mock":
        lifecycle.start_mock(student, exam, now=timezone.now())
    else:
        classroom = factories.make_class(instructor, student)
        assignment = factories.make_assignment(classroom, exam, release="by_hand")
        factories.complete(factories.start_assignment(student, assignment), wrong_answer)
    shown = everything(student_client, exam) + student_client.get(f"/attempts/{met[1].pk}/1/").text
    assert [each for each in ("Stem of", " of y", "Note on", "fact of") if each in shown] == []
    assert "This question is hidden for now" in shown


@pytest.mark.parametrize(
    ("path", "opens"),
    [
        ("objectives/", False),
        ("notebook/", False),
        ("notebook/?show=lucky-guess", False),
        ("notebook/?show=sure-but-wrong", True),
        ("objective/?domain={domain}&name=Storage", False),
        ("objective/?domain={domain}&name=CI/CD", True),
        ("sheet/", True),
        ("cards.txt", True),
    ],
)
def test_showing_a_key_opens_the_review(student, student_client, exam, path, opens):
    mock = factories.sit_mock(student, exam, wrong_answer)
    mock.items.update(confidence="sure")
    student_client.get(BASE + path.format(domain=exam.domains.get().pk))
    assert bool(Attempt.objects.get().reviewed_at) is opens


def test_before_its_review_a_mock_gives_only_the_stems_that_were_seen(
    student, student_client, exam, read
):
    mock = factories.sit_mock(student, exam, lambda i: "B" if i.question.uid == "y" else None)
    assert read("notebook/", ".entries :is(a, .badge)") == ["Stem of y?", "Not reviewed yet"]
    assert read("notebook/?q=rationale", ".entries a") == []
    position = mock.items.get(seen=True).position
    assert "Explanation of y" in words(student_client.get(f"/attempts/{mock.pk}/{position}/"))
    assert len(read("notebook/?q=rationale", ".entries a")) == 4


@pytest.mark.parametrize(
    ("query", "count"),
    [
        *(("CAFE", 1), ("which café", 1), ("a<b", 1), ("strong", 0), ("%", 1), ("_", 0)),
        *(("“cafe uses”", 1), ('"uses cafe"', 0), ('"my own"', 1), ("own stem", 1)),
        *(("explanation", 2), ("of z", 0), ('"', 2), ("e " * 101, 0)),
    ],
)
def test_one_search_covers_questions_and_notes(student_client, answer, query, count):
    answer("x", "A")
    answer("y", "A", note="My\nown 100%")
    assert len(student_client.get(BASE + "notebook/", {"q": query}).context["entries"]) == count


def test_notes_and_bookmarks_are_ones_own(signed_in, student_client, exam, answer, read):
    attempt = answer("y", "A")
    answer("z", "A", note="Mine")
    student_client.post(f"/attempts/{attempt.pk}/1/bookmark/?on=1")
    assert read("notebook/?show=bookmarks", ".entries a") == ["Stem of y?"]
    assert "Stem of" not in everything(signed_in(factories.make_user("other")), exam)
    exam.questions.filter(uid="z").delete()
    assert read("notebook/?show=notes", ".entries :is(a, .keep-lines)") == ["Stem of z?", "Mine"]
    assert read("sheet/", "#notes .keep-lines") == ["Mine"]


def test_sure_but_wrong_and_lucky_guesses_last_until_they_are_known(
    student, student_client, answer
):
    for given in (
        *(("x", "B", "sure"), ("x", "C"), ("y", "B", "sure"), ("y", "A", "guessing")),
        *(("z", "A", "guessing"), ("z", "A"), ("f-A", "B", "guessing"), ("f-B", "B", "sure")),
    ):
        answer(*given)
    for shelf, uids in (("sure-but-wrong", ["x"]), ("lucky-guess", ["y"])):
        student_client.post(f"{BASE}notebook/?show={shelf}")
        assert practised(student) == uids


def test_confidence_in_a_mock_fills_both_lists(student, exam, read):
    now = timezone.now()
    mock, stamp = lifecycle.start_mock(student, exam, now=now), saving.milliseconds(now)
    at = dict(mock.items.values_list("question__uid", "position"))
    said = {"y": "sure", "z": "guessing"}
    changes = [saving.Change(at[uid], saving.Field.CONFIDENCE, said[uid], stamp) for uid in said]
    saving.save(student, mock.pk, changes, seconds={}, now=now)
    factories.complete(mock, lambda item: "B" if item.position == at["y"] else right_answer(item))
    assert read("notebook/?show=sure-but-wrong", ".entries a") == ["Stem of y?"]
    assert read("notebook/?show=lucky-guess", ".entries a") == ["Stem of z?"]


def test_the_sheet_has_principles_confusions_and_notes(answer, read):
    for given in (("f-A", "B"), ("f-B", "A"), ("y", "C"), ("z", "B"), ("z", "A", "", "Mine")):
        answer(*given)
    principles = ["Explanation of y", "Explanation of f", "Explanation of f"]
    assert read("sheet/", "#principles article > .prose") == principles
    assert read("sheet/", "#confusions .sides > div") == [
        "Text aa of f Choose this when fact of f-A.",
        "Text bb of f Choose this when fact of f-B.",
        "Text cc of y Rationale cc of y",
        "Text aa of y Rationale aa of y",
    ]
    assert read("sheet/", "#confusions .asked")[0].startswith("Mixed up 2 times.")
    assert read("sheet/", "#notes article") == ["Mine Stem of z? Answer Text aa of z"]


def test_an_answer_to_an_older_version_is_said_to_be_so(student_client, exam, answer, read):
    answer("y", "B")
    editing.update_question(exam.questions.get(uid="y"), record("new", id="y", key="B"))
    assert read("sheet/", "#principles .asked") == ["Stem of y? (Edited since you met it.)"]
    assert "edited since" in cards(student_client)[0][1]
    assert "of new" not in everything(student_client, exam)


def test_a_long_sheet_keeps_what_was_missed_most(monkeypatch, student_client, answer, read):
    monkeypatch.setattr(views, "ON_A_SHEET", 1)
    for uid in "yyz":
        answer(uid, "B")
    assert read("sheet/", "#principles article > .prose") == ["Explanation of y"]
    assert (len(read("sheet/?all", "article")), len(cards(student_client))) == (4, 4)


def test_every_kind_has_its_answer_and_a_card_that_lasts(student, student_client, read):
    exam = make_exam(records=kinds_of_question.every_kind(), domains={})
    ids = list(exam.questions.values_list("pk", flat=True))
    attempt = factories.practise(student, exam, ids, wrong_answer)
    saving.set_note(attempt.items.get(kind="written"), "Rayleigh", now=timezone.now())
    assert {
        "Oak",
        "Place 1: Split Place 2: Train Place 3: Evaluate",
        "Whale: Mammal Shark: Fish Bat: Mammal",
        "Blank 1: Paris Blank 2: 1789 Blank 3: Seine",
    } < set(read("sheet/?all", "#principles .answer > div"))
    assert len(read("notebook/", ".entries li")) == len(ids)
    first = {row[0]: row[1] for row in cards(student_client) if row[3] == "question"}
    assert len(first) == len(ids)
    assert [back for back in first.values() if "Air scatters" in back and "Rayleigh" in back]
    factories.practise(student, exam, ids, wrong_answer)
    assert {row[0] for row in cards(student_client) if row[3] == "question"} == first.keys()


def test_a_note_stays_text_in_anki(student_client, exam, answer):
    note = '#x\t"<img src=x>" [sound:a.mp3] [latex]\\(1\\)\n&amp;'
    Exam.objects.update(title="A::B\n#html:false")
    answer("y", "A", note=note)
    assert student_client.get(BASE + "cards.txt").text.startswith("#separator:Tab\n#html:true\n")
    ((_, back, deck, tags),) = cards(student_client)
    assert (deck, tags) == ("examsim::A:B #html:false", "question alpha")
    assert [each for each in ("<img", "[", "\\(") if each in back] == []
    assert note in BeautifulSoup(back.replace("<br>", "\n"), "html.parser").get_text()


def test_figures_travel_in_the_cards_while_they_fit(monkeypatch, student, student_client):
    image = ImageRecord(b"GIF89a", "image/gif")
    editing.store_images([image])
    exam = make_exam(records=[record(stem=f"![A chart](image:{image.digest})")])
    factories.practise(student, exam, [exam.questions.get().pk], wrong_answer)
    assert 'src="data:image/gif;base64,R0lGODlh"' in cards(student_client)[0][0]
    monkeypatch.setattr(anki, "MAX_FIGURE_BYTES", 5)
    assert "<i>A chart</i>" in cards(student_client)[0][0]


def test_reviews_and_practice_link_to_a_glossary_that_may_be_read(student, student_client, exam):
    review = f"/attempts/{factories.sit_mock(student, exam).pk}/review/"
    ids = [exam.questions.first().pk]
    begun = untimed.start(student, exam, ids, mode=Mode.PRACTICE, now=timezone.now())
    practice = begun.get_absolute_url()
    for glossary, is_kept, links in (("", False, 0), ("A: B", False, 1), ("A: B", True, 0)):
        Exam.objects.update(glossary=glossary, assignments_only=is_kept)
        assert student_client.get(review).text.count(BASE + "glossary/") == links
        if not is_kept:
            assert student_client.get(practice).text.count(BASE + "glossary/") == links


def test_an_exam_for_classes_has_pages_for_them_alone(student, student_client, instructor, exam):
    exam.editors.add(instructor)
    Exam.objects.update(classes_only=True)
    paths = ["objectives/", objective(exam, "CI/CD"), "notebook/", "sheet/", "glossary/"]

    def statuses():
        return {student_client.get(BASE + path).status_code for path in paths}

    assert statuses() == {404}
    assert student_client.get(BASE + "cards.txt").status_code == 404
    factories.make_class(instructor, student)
    assert statuses() == {200}


def test_a_kept_question_is_told_only_once_it_was_met(student, student_client, exam, answer, read):
    answer("f-A", "C", note="Mine")
    answer("y", "B")
    editing.set_kept(list(exam.questions.filter(uid__in=["f-C", "x", "y"])), kept=True)
    shown = everything(student_client, exam)
    assert told(shown) == ("A", "A")
    assert "café" not in shown
    assert read("objectives/", "tbody tr")[:2] == ["CI/CD 1 of 3 0 of 1", "Storage 0 of 0 –"]
    assert [row for row in read("notebook/?q=y?", ".entries li") if "Alpha" in row]
    student_client.post(BASE + "notebook/")
    assert practised(student) == ["f-A"]


def test_more_mocks_take_no_more_queries(student, student_client, exam):
    def queries(mocks):
        for _ in range(mocks):
            factories.sit_mock(student, exam, wrong_answer)
        for _ in range(2):
            everything(student_client, exam)
        with CaptureQueriesContext(connection) as made:
            everything(student_client, exam)
        return len(made)

    assert queries(1) == queries(5)


def test_a_note_follows_its_question_once_it_is_answered(student, student_client, exam, answer):
    first = answer("y", "B", note="It is A")
    pk = first.items.get().question_id
    again = untimed.start(student, exam, [pk], mode=Mode.PRACTICE, now=timezone.now())
    assert "It is A" not in student_client.get(again.get_absolute_url()).text
    explained = student_client.post(f"/attempts/{again.pk}/1/answer/", {"choice": "A"}).text
    assert "It is A" in explained
    assert f'href="/attempts/{first.pk}/1/"' in explained
    mock = lifecycle.start_mock(student, exam, now=timezone.now())
    assert "It is A" not in student_client.get(mock.get_absolute_url()).text
    factories.complete(mock, right_answer)
    assert student_client.get(f"/attempts/{mock.pk}/review/").text.count("It is A") == 1
    theirs = factories.practise(factories.make_user("other"), exam, [pk])
    saving.set_note(theirs.items.get(), "Theirs", now=timezone.now())
    assert "Theirs" not in student_client.get(f"/attempts/{mock.pk}/review/").text


def test_a_report_sent_again_and_a_corrected_reply_both_arrive(student, student_client, answer):
    address = f"/attempts/{answer('y', 'B').pk}/1/"
    student_client.post(address + "report/", {"message": "Two are right"})
    editing.reply_to(student.reports.get(), "No", now=timezone.now() - timedelta(days=30))
    for reply, is_news in (("No", False), ("Yes, mended", True)):
        report = student.reports.get()
        # As the admin's form leaves it.
        report.reply = reply
        editing.reply_to(report, reply, now=timezone.now())
        assert ("that you reported" in words(student_client.get("/"))) is is_news
    for _ in range(2):
        student_client.post(address + "report/", {"message": "Two are right"})
    assert [report.reply for report in student.reports.all()] == ["", "Yes, mended"]
    page = student_client.get("/reports/")
    assert "Exam sample Stem of y? See the question" in words(page)
    assert f'href="{address}"' in page.text
