"""Today's step, the days of the mocks, and the calendar file."""

import random
from collections import Counter
from datetime import UTC, date, datetime, timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from examsim.attempts import lifecycle, untimed
from examsim.progress._plan.mocks import LAST_MOCK_LEAD, mock_days
from examsim.progress._planner.starting import start_today
from examsim.progress.models import Study
from examsim.progress.overview import overview_of
from tests import factories
from tests.factories import family, first_right, question_ids, right_answer, words, wrong_answer
from tests.kinds_of_question import every_kind

START = datetime(2030, 3, 1, 18, tzinfo=UTC)


@pytest.fixture
def exam(db):
    return factories.make_exam(size=180, length=30)


def day(number):
    return START + timedelta(days=number)


def plan(student, exam, *, days, minutes=30):
    Study.objects.create(
        student=student, exam=exam, exam_date=day(days).date(), daily_minutes=minutes
    )


def sit_and_review(student, exam, choose, now):
    mock = factories.sit_mock(student, exam, choose, now=now)
    lifecycle.mark_reviewed(mock, now=now)
    return mock


def do_today(student, exam, now, choose=right_answer):
    attempt = start_today(student, overview_of(student, exam, now=now), rng=random.Random(1))
    if attempt.is_timed:
        lifecycle.mark_reviewed(factories.complete(attempt, choose, now=now), now=now)
    else:
        for item in attempt.items.all():
            untimed.answer(item, choose(item), confidence="", seconds=60, now=now)
    return attempt


def press_today(client):
    step = BeautifulSoup(client.get("/exams/sample/").text, "html.parser").select_one(".next-step")
    fields = {each["name"]: each["value"] for each in step.select("input")}
    return [client.post(step.form["action"], fields) for _ in range(2)]


def test_the_first_evening_is_a_diagnostic_its_review_and_no_more(student, student_client, exam):
    first, second = press_today(student_client)
    diagnostic = student.attempts.get()
    assert first.url == second.url == diagnostic.get_absolute_url()
    assert (diagnostic.mode, diagnostic.question_count) == ("timed", 20)
    assert "Resume your set" in words(student_client.get("/"))
    factories.complete(diagnostic, first_right(12))
    page = words(student_client.get("/"))
    assert "% chance of passing" in page
    assert "Review your last set" in page
    student_client.get(f"/attempts/{diagnostic.pk}/review/")
    assert "You are done for today" in words(student_client.get("/"))


@pytest.mark.parametrize(
    ("seen", "said"), [(20, "% chance of passing"), (2, "needs 20 answers to new questions")]
)
def test_the_diagnostics_result_gives_the_chance(student, student_client, exam, seen, said):
    press_today(student_client)
    diagnostic = factories.complete(
        student.attempts.get(), lambda item: right_answer(item) if item.position <= seen else None
    )
    result = student_client.get(diagnostic.get_absolute_url())
    outlook = overview_of(student, exam, now=timezone.now()).standing.outlook
    assert f"{outlook.pass_chance if outlook else ''}{said}" in words(result)
    assert 'href="/exams/sample/#readiness"' in result.text
    assert 'id="readiness"' in student_client.get("/exams/sample/").text
    mock = factories.sit_mock(student, exam)
    assert "chance of passing" not in words(student_client.get(mock.get_absolute_url()))


def test_a_day_with_a_mock_has_its_button_on_the_exams_page(student, student_client, exam):
    factories.sit_mock(student, exam, now=timezone.now() - timedelta(days=9))
    student.attempts.update(reviewed_at=timezone.now() - timedelta(days=9))
    student_client.post("/exams/sample/date/", {"exam_date": timezone.localdate() + timedelta(3)})
    first, second = press_today(student_client)
    assert first.url == second.url == student.attempts.open().get(mode="mock").get_absolute_url()


def test_a_stale_button_starts_no_clock(student, student_client, exam):
    response = student_client.post("/exams/sample/today/", follow=True)
    assert "Today’s step has changed" in words(response)
    assert not student.attempts.exists()


def test_today_is_due_reviews_and_then_new_questions_mostly_from_the_weak_domain(student, exam):
    misses = iter(range(12, -99, -1))
    plan(student, exam, days=20, minutes=90)
    mock = sit_and_review(
        student,
        exam,
        lambda i: wrong_answer(i) if i.domain == "Beta" and next(misses) > 0 else right_answer(i),
        day(0),
    )
    overview = overview_of(student, exam, now=day(1))
    assert overview.step.label == "Start today’s 30 questions"
    assert overview.step.reason == (
        "12 reviews of what you missed, then 18 new questions: about 90 min."
    )
    items = list(do_today(student, exam, day(1)).items.all())
    assert {item.question_id for item in items[:12]} == set(overview.due)
    assert not {item.question_id for item in items[12:]} & question_ids(mock)
    assert Counter(item.domain for item in items[12:])["Beta"] >= 12
    assert (len(items), overview_of(student, exam, now=day(1)).step.is_optional) == (30, True)


def test_missed_days_leave_no_debt(student, exam):
    plan(student, exam, days=60)
    sit_and_review(student, exam, wrong_answer, day(0))
    reasons = {overview_of(student, exam, now=day(n)).step.reason for n in (1, 12)}
    assert reasons == {"7 reviews of what you missed, then 3 new questions: about 30 min."}


def test_with_the_bank_used_up_the_step_does_not_repeat(student):
    exam = factories.make_exam("small", size=60, length=30)
    for _ in range(2):
        sit_and_review(student, exam, first_right(27), day(0))
    assert overview_of(student, exam, now=day(1)).step.reason.startswith(
        "6 reviews of what you missed:"
    )
    do_today(student, exam, day(1))
    step = overview_of(student, exam, now=day(1)).step
    assert step.is_optional
    assert "You have seen every question" in step.reason
    assert (
        "4 that you have not seen for weeks" in overview_of(student, exam, now=day(22)).step.reason
    )


@pytest.mark.parametrize(
    ("keys", "families", "mocks"), [("A", 66, 1), ("AB", 33, 1), ("ABCD", 40, 3)]
)
def test_following_the_plan_leaves_every_mock_fresh_and_one_for_the_last_days(
    student, keys, families, mocks
):
    records = [q for n in range(families) for q in family(f"f{n}", keys, domain="AB"[n % 2])]
    exam = factories.make_exam(records=records, length=22, domains={"A": 50, "B": 50})
    plan(student, exam, days=21, minutes=24)
    promised, sat, seen = None, [], set()
    for number in range(21):
        overview = overview_of(student, exam, now=day(number))
        promised = promised or overview.mock_days
        if overview.step.label == "Sit a fresh mock":
            attempt = sit_and_review(student, exam, first_right(15), day(number))
            assert not question_ids(attempt) & seen
            sat.append(day(number).date())
        elif overview.step.form is not None:
            attempt = do_today(student, exam, day(number), first_right(6))
            assert attempt.is_timed or attempt.question_count == overview.work.total
        seen |= question_ids(attempt)
    assert sat[-1] == promised[-1] == day(21 - LAST_MOCK_LEAD).date()
    assert len(sat) >= mocks


def test_a_slow_student_is_given_timed_sets(student, exam):
    plan(student, exam, days=40)
    mock = lifecycle.start_mock(student, exam, now=day(0))
    factories.answer(mock, lambda i: right_answer(i) if i.position < 20 else None, now=day(0))
    lifecycle.mark_reviewed(lifecycle.finish(mock, now=mock.deadline), now=mock.deadline)
    assert not overview_of(student, exam, now=day(1)).step.starts_clock
    assert overview_of(student, exam, now=day(3)).step.label == "Start today’s timed set"
    attempt = do_today(student, exam, day(3))
    assert (attempt.mode, attempt.question_count) == ("timed", 10)


def test_a_day_of_every_kind_of_question_comes_to_an_end(student):
    exam = factories.make_exam(records=every_kind(), length=len(every_kind()))
    plan(student, exam, days=10)
    sit_and_review(student, exam, wrong_answer, day(0))
    assert do_today(student, exam, day(1)).question_count > 3
    assert overview_of(student, exam, now=day(1)).step.is_optional


@given(st.integers(1, 400), st.integers(0, 400), st.integers(1, 9), st.floats(0.1, 30))
def test_mocks_lie_before_the_exam_and_at_most_one_is_owed(left, idle, fresh, days_of_work):
    def planned(today):
        return mock_days(
            today=today,
            exam_date=exam_date,
            since=date(2030, 1, 1),
            sat_one=False,
            fresh=fresh,
            days_of_work=days_of_work,
        )

    today = date(2030, 1, 1) + timedelta(idle)
    exam_date = today + timedelta(left)
    days = planned(today)
    assert 1 <= len(days) == len(set(days)) <= fresh
    assert today <= days[0] <= days[-1] == max(today, exam_date - timedelta(LAST_MOCK_LEAD))
    assert set(days) - {today} <= set(planned(date(2030, 1, 1)))


@pytest.mark.parametrize("minutes", ["0", "601", "1.5", "an hour"])
def test_bad_minutes_are_refused_and_the_date_is_kept(student_client, exam, minutes):
    form = {"exam_date": "2099-01-01", "daily_minutes": minutes}
    page = words(student_client.post("/exams/sample/date/", form, follow=True))
    assert "must be a whole number from 5 to 600" in page
    assert Study.objects.values_list("exam_date", "daily_minutes").get() == (date(2099, 1, 1), 30)


def events_of(client):
    content = client.get("/exams/sample/plan.ics").content
    lines = content.split(b"\r\n")
    assert (lines[0], lines[-2:]) == (b"BEGIN:VCALENDAR", [b"END:VCALENDAR", b""])
    assert all(len(line) <= 75 and "\n" not in line.decode() for line in lines)
    events = content.decode().replace("\r\n ", "").split("\r\nBEGIN:VEVENT\r\n")[1:]
    fields = [dict(line.split(":", 1) for line in event.splitlines()) for event in events]
    return {event["DTSTART;VALUE=DATE"]: event for event in fields}


def test_the_calendar_has_each_day_and_keeps_its_uids(student, signed_in, time_machine):
    title = "Zoë, " + "機械学習" * 12 + "; a\\b\nEND:VEVENT"
    exam = factories.make_exam(size=90, length=30, title=title)
    plan(student, exam, days=10)
    time_machine.move_to(day(0))
    before = events_of(signed_in(student))
    assert [event["SUMMARY"].split(":")[0] for event in before.values()] == [
        *["Study for 30 min"] * 7,
        "Mock exam\\, 60 min",
        *["Study for 30 min"] * 2,
        "Exam day",
    ]
    assert before["20300311"]["SUMMARY"].endswith("機械学習\\; a\\\\b END:VEVENT")
    assert len({event["UID"] for event in before.values()}) == 11

    time_machine.move_to(day(2))
    after = events_of(signed_in(student))
    assert [e["UID"] for e in after.values()] == [e["UID"] for e in before.values()][2:]
    assert int(after["20300311"]["SEQUENCE"]) > int(before["20300311"]["SEQUENCE"])

    plan(other := factories.make_user("other"), exam, days=10)
    assert events_of(signed_in(other))["20300311"]["UID"] != after["20300311"]["UID"]


def test_a_calendar_needs_a_date_and_a_distant_one_gives_a_small_file(student_client, exam):
    response = student_client.get("/exams/sample/plan.ics", follow=True)
    assert "Give the date of your exam" in words(response)
    student_client.post("/exams/sample/date/", {"exam_date": "9999-12-31"})
    events = events_of(student_client)
    assert len(events) < 380
    assert (min(events), max(events)) == (f"{timezone.localdate():%Y%m%d}", "99991231")


def test_the_first_visit_leads_with_the_diagnostic_and_its_length(student, student_client, exam):
    student.extra_minutes = 30
    student.save()
    page = BeautifulSoup(student_client.get("/exams/sample/").text, "html.parser")
    assert [each.text for each in page.select("main .primary")] == ["Start the diagnostic"]
    first = page.select_one("main .card")
    assert "show where you stand: 60 min." in first.text
    assert first.find("a", string="Set a date")["href"].endswith("#plan")


def test_an_exam_is_on_the_dashboard_once_it_has_a_date(student, student_client, exam):
    assert "Start the diagnostic" not in words(student_client.get("/"))
    ahead = timezone.localdate() + timedelta(21)
    student_client.post("/exams/sample/date/", {"exam_date": ahead, "daily_minutes": 45})
    factories.sit_mock(student, factories.make_exam("other"))
    page = words(student_client.get("/"))
    assert all(each in page for each in ("Start the diagnostic", "Your exam In 21 days"))
    exam.assignments_only = True
    exam.save()
    assert "In 21 days" not in words(student_client.get("/"))


@pytest.mark.parametrize("answered", [0, 2])
def test_an_interrupted_diagnostic_is_offered_once_more(student, exam, answered):
    labels = []
    for number in range(2):
        overview = overview_of(student, exam, now=day(number))
        labels.append(overview.step.label)
        begun = start_today(student, overview, rng=random.Random(1))
        factories.answer(
            begun, lambda i: right_answer(i) if i.position <= answered else None, now=day(number)
        )
    labels.append(overview_of(student, exam, now=day(2)).step.label)
    assert labels == ["Start the diagnostic", "Start the diagnostic", "Review your last set"]


def test_the_last_evening_and_exam_day_end_with_the_revision_sheet(student, exam):
    plan(student, exam, days=3)
    sit_and_review(student, exam, first_right(5), day(0))
    do_today(student, exam, day(1))
    step = overview_of(student, exam, now=day(1)).step
    assert step.reason == "You are done for today. The other reviews can wait."
    do_today(student, exam, day(2))
    eve, morning, after = (overview_of(student, exam, now=day(n)).step for n in (2, 3, 4))
    assert eve.url == morning.url == "/exams/sample/sheet/" != after.url
    assert "tomorrow" in eve.reason
    assert "exam day" in morning.reason


def test_the_plan_ends_with_the_exam_until_the_student_studies_again(student, exam):
    plan(student, exam, days=1)
    sit_and_review(student, exam, first_right(5), day(0))
    step = overview_of(student, exam, now=day(2)).step
    assert (step.label, step.is_optional) == ("Set a new date", True)
    factories.practise(student, exam, [exam.questions.first().pk], now=day(3))
    assert overview_of(student, exam, now=day(4)).step.label == "Start today’s 10 questions"


def test_the_nearest_exam_leads_the_dashboard(student, student_client, exam):
    later, undated = factories.make_exam("later"), factories.make_exam("undated")
    for each, days in ((exam, 1), (later, 9)):
        ahead = timezone.localdate() + timedelta(days)
        Study.objects.create(student=student, exam=each, exam_date=ahead)
    for each in (exam, later, undated):
        factories.sit_mock(student, each)
    response = student_client.get("/")
    assert [each.exam for each in response.context["overviews"]] == [exam, later, undated]
    assert "Your exam Tomorrow" in words(response)


def test_an_unfinished_set_is_offered_once(student, student_client, exam):
    first = exam.questions.first().pk
    begun = untimed.start(student, exam, [first], mode="practice", now=timezone.now())
    link = f'href="{begun.get_absolute_url()}"'
    assert student_client.get("/").text.count(link) == 1
    student.attempts.update(started_at=timezone.now() - timedelta(days=2))
    assert student_client.get("/").text.count(link) == 1


def test_the_exams_page_has_one_main_button_which_is_todays(student, student_client, exam):
    factories.sit_mock(student, exam, first_right(5))
    page = BeautifulSoup(student_client.get("/exams/sample/").text, "html.parser")
    assert [each.text for each in page.select("main .primary")] == ["Review your last mock"]


def test_the_dashboard_explains_reviews_and_leads_to_the_study_pages(student, student_client, exam):
    factories.sit_mock(student, exam, first_right(5))
    Study.objects.create(student=student, exam=exam, exam_date=date(2020, 3, 4))
    response = student_client.get("/")
    assert "only as many as fit your 30 minutes" in words(response)
    assert "Your exam Was on 4 Mar" in words(response)
    for path in ("objectives", "notebook", "sheet"):
        assert f'href="/exams/sample/{path}/"' in response.text
