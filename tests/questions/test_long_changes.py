"""Imports and deletions are written in turns, yet nobody sees one half done."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from examsim.hosting.backups import taking
from questions._bank import deleting, editing, holdings, staging
from questions._bank.pool import pool_of
from questions._bank.revisions import revise
from questions._content.records import OptionRecord
from questions._transfer import exporting, importing
from questions._transfer.steps import Choice, Wishes
from questions.models import Domain, Exam, Holding, Option, Question, Revision
from tests import factories
from tests.factories import record
from tests.servers import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def small_turns(monkeypatch):
    monkeypatch.setattr(staging, "_ROWS_IN_A_TURN", 30)
    monkeypatch.setattr(holdings, "_QUESTIONS_IN_A_TURN", 5)


def records_of(exam):
    return exporting.bank_of(exam.questions.all()).questions


def edited(exam):
    """Every kind of change that an update can make, and six new questions."""
    old = records_of(exam)
    return [
        replace(old[0], stem='Reworded “é” \\ "?', tags=["fresh"], keep_order=True, number=7),
        replace(old[1], options=old[1].options[::-1], domain="Gamma"),
        replace(old[2], options=[*old[2].options, OptionRecord("Another")], domain=""),
        replace(old[3], options=old[3].options[:4], tags=[], status="retired"),
        replace(old[4], options=[OptionRecord(o.text) for o in old[4].options]),
        replace(old[5], tags=["only filed anew"]),
        *(record(f"new {n}", id=f"new-{n}", domain="Delta", tags=["fresh"]) for n in range(6)),
    ]


def run_import(exam, records, **options):
    steps = [importing.Step(each, exam, f"line {n}") for n, each in enumerate(records)]
    importing.carry_out(steps, [], **options)
    return [step.action for step in steps]


def elsewhere(job):
    """On another connection. It times out if the caller holds a lock that it needs."""

    def run():
        try:
            return job()
        finally:
            connection.close()

    return ThreadPoolExecutor(1).submit(run)


@contextmanager
def once_staged(monkeypatch, job):
    """Run the job when everything has been written and nothing brought in."""
    stage = staging.stage

    def stage_and_pause(holding, changes):
        monkeypatch.setattr(staging, "stage", stage)
        stage(holding, changes)
        elsewhere(job).result(60)

    monkeypatch.setattr(staging, "stage", stage_and_pause)
    yield
    assert staging.stage is stage


def visible():
    exams = list(Exam.objects.all())
    return {
        "banks": {exam.slug: (records_of(exam), pool_of(exam)) for exam in exams},
        "questions": Question.objects.count(),
        "domains": Domain.objects.count(),
    }


def stored():
    models = (Exam, Holding, Question, Option, Question.tags.through, Revision)
    return [model._base_manager.count() for model in models]


def test_an_import_leaves_what_editing_one_by_one_would(exam):
    twin = factories.make_exam("twin", records=records_of(exam))
    records = edited(exam)
    kept = [list(q.options.values_list("pk", flat=True)) for q in exam.questions.order_by("pk")]
    for question, each in zip(twin.questions.order_by("pk"), records[:6], strict=False):
        editing.update_question(question, each)
    editing.add_questions(twin, records[6:])

    assert run_import(exam, records) == ["update"] * 6 + ["add"] * 6
    assert records_of(exam) == records_of(twin)
    questions = list(exam.questions.order_by("pk"))
    assert questions[4].status == "draft"
    assert questions[1].revision.content["option_ids"] == kept[1][::-1]
    assert all(question.revision.question == question for question in questions)
    revisions = Revision.objects.filter(question__exam=exam)
    assert revisions.count() == Revision.objects.filter(question__exam=twin).count()
    before = stored()
    revise([question.pk for question in questions])
    assert stored() == before
    assert before[:3] == [2, 0, 36]


def test_importing_the_old_text_again_returns_to_the_old_revision(exam):
    first, question = records_of(exam)[0], exam.questions.order_by("pk")[0]
    run_import(exam, [replace(first, stem="Another?")])
    run_import(exam, [first])
    assert Question.objects.get(pk=question.pk).revision == question.revision


def test_nothing_shows_and_nobody_waits_until_the_end(exam, student, monkeypatch, tmp_path):
    def backed_up():
        manifest = taking.back_up(tmp_path / "site.zip", now=timezone.now())
        ours = (t for t in manifest.tables if t.name.startswith("questions."))
        return {table.name: table.sha256 for table in ours if table.name != "questions.tag"}

    before = visible(), backed_up()

    def look():
        assert Question._base_manager.count() == 24
        assert (visible(), backed_up()) == before
        assert factories.sit_mock(student, exam).right == 6

    with once_staged(monkeypatch, look):
        run_import(exam, edited(exam))
    assert exam.questions.count() == 18


def test_a_crash_shows_nothing_blocks_no_retry_and_is_cleared_away(exam, monkeypatch):
    before, rows, records = visible(), stored(), edited(exam)
    with monkeypatch.context() as patch:
        # A killed process tidies nothing.
        patch.setattr(holdings, "clear_away", lambda holding, now: None)
        for job in ("", "the import"):
            with pytest.raises(ZeroDivisionError):
                run_import(exam, records, job=job, along_with=lambda: 1 / 0)
    assert visible() == before
    holdings.sweep(now=timezone.now())
    assert Holding.objects.count() == 2
    run_import(exam, [], job="the import")
    assert Holding.objects.count() == 1
    holdings.sweep(now=timezone.now() + holdings.LIFETIME + timedelta(seconds=1))
    assert stored() == rows
    assert run_import(exam, records) == ["update"] * 6 + ["add"] * 6


def test_the_same_file_imported_meanwhile_adds_nothing_twice(exam, monkeypatch):
    records = [record(n) for n in range(8)]
    with once_staged(monkeypatch, lambda: run_import(exam, records[:5])):
        assert run_import(exam, records) == ["skip"] * 5 + ["add"] * 3
    assert stored()[:3] == [1, 0, 20]


def test_a_second_click_takes_over(exam, monkeypatch):
    def click():
        return run_import(exam, [record(n) for n in range(8)], job="click")

    with once_staged(monkeypatch, click), pytest.raises(holdings.Superseded):
        click()
    assert stored()[:3] == [1, 0, 20]


def test_an_update_meets_the_question_as_it_is_at_the_end(exam, monkeypatch):
    records, (first, second) = edited(exam)[:2], exam.questions.order_by("pk")[:2]

    def meddle():
        editing.update_question(first, record("mine", options=2, tags=["mine"]))
        deleting.delete_questions([second.pk], now=timezone.now())

    with once_staged(monkeypatch, meddle):
        overwrite = Wishes(Choice.OVERWRITE)
        assert run_import(exam, records, wishes=overwrite) == ["update", "add"]
    assert [exam.questions.get(uid=each.id).as_record() for each in records] == records


def test_an_exam_deleted_meanwhile_is_named_as_the_cause(exam, monkeypatch):
    def delete():
        deleting.delete_exam(Exam.objects.get(), now=timezone.now())

    with once_staged(monkeypatch, delete), pytest.raises(importing.ExamGone):
        run_import(exam, [record()])
    assert stored()[:5] == [0] * 5


def test_deleted_questions_go_at_once_and_results_stay(exam, student, monkeypatch):
    twin = factories.make_exam("twin", records=records_of(exam))
    attempt = factories.sit_mock(student, exam)
    with monkeypatch.context() as patch:
        patch.setattr(holdings, "clear_away", lambda holding, now: None)
        ids = list(Question.objects.values_list("pk", flat=True))
        deleting.delete_questions(ids, now=timezone.now())
    twin.refresh_from_db()
    assert (Question.objects.count(), Exam.objects.count(), len(pool_of(twin))) == (0, 2, 0)
    holdings.sweep(now=timezone.now())
    assert stored() == [2, 0, 0, 0, 0, 24]
    assert [(item.question, item.response == item.key) for item in attempt.items.all()] == [
        (None, True)
    ] * 6


def test_a_move_passes_over_a_question_deleted_since_it_was_read(exam):
    other, questions = factories.make_exam("other", size=0), list(exam.questions.all())
    deleting.delete_questions([questions[0].pk], now=timezone.now())
    editing.move_keeping_domains(questions[:3], other)
    editing.retag(questions[:3], add=["thirds", "new"], remove=[])
    assert [each.tags for each in records_of(other)] == [["new", "thirds"]] * 2


@pytest.mark.postgres
@pytest.mark.parametrize("change", ["move", "delete"])
def test_a_start_that_has_locked_some_questions_does_not_deadlock(exam, student, change):
    other, questions = factories.make_exam("other", size=0), list(exam.questions.order_by("pk"))
    jobs = {
        "move": lambda: editing.move(questions, other, None),
        "delete": lambda: deleting.delete_questions([q.pk for q in questions], now=timezone.now()),
    }

    def someone_waits():
        cursor.execute("SELECT pg_stat_clear_snapshot()")
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        )
        return cursor.fetchone()

    with transaction.atomic(), connection.cursor() as cursor:
        # As a start does while it commits.
        share = "SELECT 1 FROM questions_{} WHERE id = %s FOR KEY SHARE NOWAIT"
        cursor.execute(share.format("exam"), [exam.pk])
        cursor.execute(share.format("question"), [questions[-1].pk])
        changing = elsewhere(jobs[change])
        wait_until(someone_waits, "the change to reach a lock")
        cursor.execute(share.format("question"), [questions[0].pk])
    changing.result(60)
    assert not exam.questions.exists()
