"""Build what tests need, through the functions that the site itself uses."""

from bs4 import BeautifulSoup
from django.utils import timezone

from examsim.accounts import roles
from examsim.accounts.models import User
from examsim.attempts import lifecycle, saving, untimed
from examsim.attempts.models import Mode
from examsim.classes import assigning, roster
from examsim.classes._appeals import overriding
from examsim.classes._marking import awarding
from examsim.classes.models import Assignment
from examsim.progress._reviewing.problem_reports import send_report
from questions._bank import editing
from questions._content.kinds.typed import parts_of
from questions.formats import OptionRecord, QuestionRecord
from questions.models import Exam

PASSWORD = "a long enough phrase"


def make_user(username, **fields):
    return User.objects.create_user(username, password=PASSWORD, **fields)


def make_instructor(username):
    roles.make_instructors([make_user(username)])
    return User.objects.get(username=username)


def make_administrator(username="administrator"):
    return User.objects.create_superuser(username, password=PASSWORD)


def record(name="1", *, key="A", options=4, **fields):
    """Every text says what it is, so a test can look for it: "Rationale bb of 7"."""
    return QuestionRecord(
        **{
            "stem": f"Stem of {name}?",
            "options": [
                OptionRecord(
                    f"Text {letter.lower() * 2} of {name}",
                    letter in key,
                    f"Rationale {letter.lower() * 2} of {name}",
                )
                for letter in "ABCDEFGH"[:options]
            ],
            "explanation": f"Explanation of {name}",
            "kind": "multiple" if len(key) > 1 else "single",
            **fields,
        }
    )


def family(name, keys="ABCD", **fields):
    """A twin for each key, with the id "name-key": "Stem of f-B?", "fact of f-B"."""
    return [
        record(
            name,
            key=key,
            id=f"{name}-{key}",
            stem=f"Stem of {name}-{key}?",
            **{"family": name, "deciding_fact": f"fact of {name}-{key}", **fields},
        )
        for key in keys
    ]


def make_exam(slug="sample", *, records=None, size=12, length=6, domains=None, **fields):
    """By default every fourth question is "Select 2", and a question is allowed two minutes."""
    domains = {"Alpha": 50, "Beta": 50} if domains is None else domains
    fields = {"title": f"Exam {slug}", "minutes": 2 * length, "pass_mark": 70, **fields}
    exam = Exam.objects.create(slug=slug, question_count=length, **fields)
    for name, weight in domains.items():
        exam.domains.create(name=name, weight=weight)
    if records is None:
        names = list(domains) or [""]
        records = [
            record(
                f"{slug} {number}",
                key="BD" if number % 4 == 3 else "ABC"[number % 4],
                options=5 if number % 4 == 3 else 4,
                domain=names[number % len(names)],
                tags=["thirds"] if number % 3 == 0 else [],
            )
            for number in range(size)
        ]
    editing.add_questions(exam, records)
    exam.refresh_from_db()
    return exam


def right_answer(item):
    """In the letters that the student sees."""
    if item.kind == "written":
        return "Because blue light is scattered most."
    if item.rules.has_options:
        return item.as_shown(item.key)
    firsts = [part.accepted[0] for part in parts_of(item.key)]
    return item.rules.join([each if isinstance(each, str) else str(each[0]) for each in firsts])


def wrong_answer(item):
    if item.kind == "written":
        return "It reflects the sea."
    if not item.rules.has_options:
        return item.rules.join(["-1"] * (len(parts_of(item.key))))
    if item.rules.controls == "slots":
        return item.as_shown(item.key[1:] + item.key[0])
    others = [letter for letter in sorted(item.order) if letter not in item.key]
    return item.as_shown((others + list(item.key))[: len(item.key)])


def answer(attempt, choose, *, now=None, seconds=30):
    """Save `choose(item)` for each item. None leaves it unseen, and "" seen but blank."""
    now = now or timezone.now()
    chosen = {item.position: choose(item) for item in attempt.items.all()}
    stamp = saving.milliseconds(now)
    changes = [saving.Change(at, saving.Field.RESPONSE, c, stamp) for at, c in chosen.items() if c]
    spent = {position: seconds for position, choice in chosen.items() if choice is not None}
    return saving.save(attempt.student, attempt.pk, changes, seconds=spent, now=now)


def first_right(count):
    """For `answer`: the first `count` questions right, and the rest wrong."""
    return lambda item: right_answer(item) if item.position <= count else wrong_answer(item)


def complete(attempt, choose=right_answer, *, now=None):
    now = now or timezone.now()
    answer(attempt, choose, now=now)
    return lifecycle.finish(attempt, now=now)


def sit_mock(student, exam, choose=right_answer, *, now=None):
    now = now or timezone.now()
    return complete(lifecycle.start_mock(student, exam, now=now), choose, now=now)


def make_class(instructor, *students, name="Class"):
    classroom = roster.create_class(name, instructor)
    for student in students:
        roster.join(classroom, student)
    return classroom


def make_assignment(classroom, exam, *, now=None, **fields):
    now = now or timezone.now()
    defaults = {
        "title": "Midterm",
        "question_count": exam.question_count,
        "minutes": exam.minutes,
        "pass_mark": exam.pass_mark,
        "opens_at": now,
    }
    assignment = Assignment(classroom=classroom, exam=exam, **{**defaults, **fields})
    assigning.save_assignment(assignment, now=now)
    return assignment


def start_assignment(student, assignment, *, now=None):
    member = assignment.classroom.members.get(student=student)
    return assigning.start(member, assignment, now=now or timezone.now())


def give_marks(item, hundredths, comment="", *, by, now=None):
    shown = awarding.state_of(item, awarding.awards_of(item))
    awarding.give_marks(item, hundredths, comment, shown=shown, by=by, now=now or timezone.now())


def appeal(item, message="I disagree."):
    send_report(item, message, now=timezone.now())
    return item.attempt.appeals.latest("pk")


def override(attempt, position, value, reason="Why", *, by):
    """A mark in hundredths of a point. With no position, the grade in tenths of a percent."""
    attempt.refresh_from_db()
    shown = overriding.state_of(attempt, position and attempt.items.get(position=position))
    change = overriding.Change(attempt, position, value, reason)
    overriding.apply(change, shown=shown, by=by, now=timezone.now())


def practise(student, exam, question_ids, choose=right_answer, *, confidence="", now=None):
    now = now or timezone.now()
    attempt = untimed.start(student, exam, list(question_ids), mode=Mode.PRACTICE, now=now)
    for item in attempt.items.all():
        untimed.answer(item, choose(item), confidence=confidence, seconds=20, now=now)
    return attempt


def question_ids(attempt):
    return set(attempt.items.values_list("question", flat=True))


def words(response):
    """A page's text, without its markup."""
    return " ".join(BeautifulSoup(response.text, "html.parser").get_text(" ").split())
