"""What release 1.0.0 lacked: every kind of question, and a row in each later table."""

import json

from django.apps import apps

from examsim._lti import keys, tickets
from examsim._lti.models import Platform
from examsim._printing import versions
from examsim._printing.models import Transcription
from examsim.accounts.models import AccountEvent, User
from examsim.attempts.models import Attempt, Uptime
from examsim.classes.models import Assignment, Trial
from questions.models import ProblemReport, Submission
from tests import factories, kinds_of_question

# Worked out from the rest, and again whenever a release has a better way.
_DERIVED = {"prompt_html", "feedback_html", "renderer", "bank_version", "signature", "standing"}


def add_rows(now, text):
    records = kinds_of_question.every_kind()
    exam = factories.make_exam("kinds", records=records, length=len(records), partial_credit=True)
    factories.sit_mock(factories.make_user("kim"), exam, factories.first_right(5), now=now)

    teacher, ada, helper = (User.objects.get(username=n) for n in ("teacher", "ada", "invited"))
    assignment = Assignment.objects.get()
    sitting = assignment.attempts.get(student=ada)

    AccountEvent.of(ada, AccountEvent.Action.RESET, by=teacher, now=now).save()
    ada.identities.create(issuer="https://id.example.edu", subject="1815", label="ada")
    Submission.objects.create(form="f" * 64, content="c" * 64, led_to="/classes/", created_at=now)
    Uptime.objects.create(since=now, until=now)
    sitting.held_answers.create(position=1, response="B", stamp=2**40, arrived_at=now, reason=text)
    sitting.awards.create(position=1, awarded=50, comment=text, by=teacher, at=now)
    sitting.overrides.create(
        value=725, before="50%", after="72.5%", reason=text, by=teacher, at=now
    )
    sitting.appeals.create(report=ProblemReport.objects.first(), position=1, answered_by=teacher)
    assignment.classroom.assistants.create(user=helper, accepted=True)
    Trial.objects.create(
        attempt=Attempt.objects.get(student__username="ben", assignment=None), assignment=assignment
    )
    section = assignment.classroom.sections.create(name="Monday")
    assignment.classroom.invitees.create(student=helper, section=section, school_id="007")
    member = assignment.classroom.members.get(student=ada)
    assignment.section_windows.create(section=section, opens_at=now)
    assignment.allowances.create(member=member, extra_attempts=1)
    assignment.concessions.create(member=member, kind="attempts", number=2, reason=text, at=now)
    assignment.recounts.create(before="best", after="last", moves=[[member.pk, "9%", "0%"]], at=now)
    keys.own_key()
    tickets.REGISTRATION.issue({}, now=now)
    platform = Platform.objects.create(name="LMS", issuer="i", client_id="c", is_active=False)
    course = platform.courses.create(context_id="1", classroom=member.classroom, roster_due_at=now)
    identity = platform.identities.create(subject="1", user=ada)
    enrolment = course.enrolments.create(identity=identity, role="student")
    link = course.links.create(resource_id="1", assignment=assignment)
    link.grades.create(enrolment=enrolment, earned=1 / 3, possible=2, due_at=now, error=text)
    versions.edition_of(assignment)
    Transcription.objects.create(
        assignment=assignment, member=ada.memberships.get(), summary=text, by=teacher, at=now
    )


def columns():
    """Of each of the site's own tables."""
    return {
        model._meta.label: [
            f.attname for f in model._meta.concrete_fields if f.name not in _DERIVED
        ]
        for model in apps.get_models()
        if model.__module__.startswith(("examsim.", "questions."))
    }


def rows(label, names):
    """In plain values. When a column is renamed or moves, change how this reads it."""
    found = apps.get_model(label)._base_manager.values_list(*names)
    plain = json.loads(json.dumps(list(found), default=_as_text))
    return sorted(plain, key=lambda row: json.dumps(row, sort_keys=True))


def _as_text(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)
