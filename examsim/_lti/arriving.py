"""Where a checked launch leads: its course's class, a role there, and an assignment."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from django.db import transaction
from django.db.models import QuerySet

from examsim._lti import people, vocabulary
from examsim._lti.handshake import Message
from examsim._lti.models import Course, Enrolment, Link, Platform, Role
from examsim._lti.vocabulary import CLAIM, Refusal, address, listing, number, text
from examsim.classes._housekeeping import copying
from examsim.classes.models import Assignment, Classroom

NOT_READY = "Your instructor has yet to set this up. They need to open this same link once."


def admit(message: Message, *, now: datetime) -> Enrolment:
    person, platform = message.person, message.platform
    if person.is_test_student:
        raise Refusal(
            "The test student is kept out of classes, so that it never counts in their figures. "
            "Leave Student View, open this link, and try the paper from its Paper tab."
        )
    course = _live_courses(platform).filter(context_id=message.context_id).first()
    if person.role is None:
        raise Refusal(
            "Only a course’s students, teaching assistants and instructors can open this."
        )
    if person.role != Role.INSTRUCTOR and (message.is_for_picking or not course):
        raise Refusal("Only an instructor can choose." if message.is_for_picking else NOT_READY)
    identity = people.identify(platform, person)
    if not identity.user.is_active:
        raise Refusal("Your account here has been turned off. Ask this site’s administrator.")
    if identity.user.is_superuser:
        raise Refusal("An LMS cannot sign in this site’s administrators. Use your password.")
    course = course or _new_course(message, now)
    if not course.classroom.archived_at:
        enrolment = people.enrol(course, identity, person.role, now=now)
        people.note_listing(course, identity, person)
        _note_services(course, message, now)
    elif found := course.enrolments.filter(identity=identity, role=person.role).first():
        enrolment = found
    else:
        raise Refusal(f"“{course}” has been archived, and takes nobody new.")
    course.enrolments.filter(pk=enrolment.pk).update(launched_at=now)
    return enrolment


def _live_courses(platform: Platform) -> QuerySet[Course]:
    return platform.courses.filter(classroom__deleted=False).select_related("classroom")


@transaction.atomic
def _new_course(message: Message, now: datetime) -> Course:
    platform = Platform.objects.select_for_update(no_key=True).get(pk=message.platform.pk)
    platform.courses.filter(classroom__deleted=True).delete()
    # Made meanwhile, by a colleague or a second click.
    if course := _live_courses(platform).filter(context_id=message.context_id).first():
        return course
    context = message.part(f"{CLAIM}context")
    name = text(context.get("title"), 120) or text(context.get("label"), 120) or platform.name
    return platform.courses.create(
        context_id=message.context_id,
        classroom=Classroom.objects.create(name=name),
        roster_due_at=now,
    )


def _note_services(course: Course, message: Message, now: datetime) -> None:
    roster, grades = message.part(vocabulary.ROSTER_CLAIM), message.part(vocabulary.GRADES_CLAIM)
    may_list = vocabulary.COLUMNS_SCOPE in listing(grades.get("scope"))
    said = {
        "roster_url": address(roster.get("context_memberships_url")),
        "columns_url": address(grades.get("lineitems")) if may_list else "",
    }
    news = {name: url for name, url in said.items() if url and url != getattr(course, name)}
    if news or message.person.role == Role.INSTRUCTOR:
        Course.objects.filter(pk=course.pk).update(**news, roster_due_at=now)


@dataclass(frozen=True, slots=True)
class Clicked:
    """A link, as its launch describes it."""

    resource_id: str
    title: str
    column_url: str
    # In a copy of a course, this is still the old course's assignment.
    names: int | None

    @classmethod
    def of(cls, message: Message) -> Self:
        return cls(
            resource_id=message.resource_id,
            title=text(message.part(f"{CLAIM}resource_link").get("title")),
            column_url=address(message.part(vocabulary.GRADES_CLAIM).get("lineitem")),
            names=number(message.part(f"{CLAIM}custom").get(vocabulary.ASSIGNMENT)),
        )


def assignment_for(course: Course, clicked: Clicked) -> Assignment | None:
    """Only ever one of this course's class. None until an instructor has chosen."""
    own = copying.originals(course.classroom)
    chosen = own.filter(lms_links__resource_id=clicked.resource_id)
    if assignment := own.filter(pk=clicked.names or 0).first() or chosen.first():
        attach(course, clicked, assignment)
    return assignment


def attach(course: Course, clicked: Clicked, assignment: Assignment) -> None:
    said: dict[str, Any] = {"assignment": assignment, "title": clicked.title}
    # Some platforms leave the column out of some roles' launches.
    said |= {"column_url": clicked.column_url} if clicked.column_url else {}
    link = Link.objects.filter(course=course, resource_id=clicked.resource_id)
    if link.filter(**said).exists():
        return
    with transaction.atomic():
        if clicked.column_url:
            # A new column is empty.
            link.exclude(column_url=clicked.column_url).delete()
        link.update_or_create(course=course, resource_id=clicked.resource_id, defaults=said)
