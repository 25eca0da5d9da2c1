"""The LMS's people: their accounts, and their places in a class."""

import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from django.db import IntegrityError, transaction

from examsim._lti.models import Course, Enrolment, Identity, Platform, Role
from examsim._lti.vocabulary import Refusal, identifier, listing, text
from examsim.accounts._usernames import fold
from examsim.accounts.models import User
from examsim.classes import roster
from examsim.classes._housekeeping import leaving
from examsim.classes._people import assistant_roles
from examsim.classes.models import Assistant, Classroom, Member

_OF_THE_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


@dataclass(frozen=True, slots=True)
class Person:
    subject: str
    # None for an observer, a designer and the like.
    role: Role | None
    is_test_student: bool
    first_name: str
    last_name: str
    email: str
    school_id: str

    @classmethod
    def read(cls, about: dict[str, Any], subject: Any, roles: Any, school_id: Any) -> Self:
        """`about` is a launch's claims, or a member of a roster."""
        first, last = text(about.get("given_name"), 150), text(about.get("family_name"), 150)
        if not (first or last):
            first, _, last = text(about.get("name"), 150).rpartition(" ")
        names = [each for each in listing(roles) if isinstance(each, str)]
        return cls(
            subject=identifier(subject),
            role=_role_among(names),
            is_test_student=_TEST_USER in names,
            first_name=first,
            last_name=last,
            email=text(about.get("email"), 254),
            school_id=text(school_id, 64),
        )

    @property
    def listing(self) -> dict[str, str]:
        """For their `Member`. What the LMS keeps private may have come from a class list."""
        said = {"school_id": self.school_id, "email": self.email}
        return {name: value for name, value in said.items() if value} | self.names

    @property
    def names(self) -> dict[str, str]:
        both = {"first_name": self.first_name, "last_name": self.last_name}
        return both if any(both.values()) else {}


def _role_among(names: list[str]) -> Role | None:
    """Only the course's own roles count: a student here may teach elsewhere in the school."""
    short = {name.removeprefix(_OF_THE_COURSE).lstrip("#/") for name in names}
    # Canvas calls an assistant an Instructor too.
    if any(re.match("(Instructor#)?TeachingAssistant", name) for name in short):
        return Role.ASSISTANT
    main = {name.partition("#")[0] for name in short}
    if "Instructor" in main:
        return Role.INSTRUCTOR
    return Role.STUDENT if "Learner" in main else None


def identify(platform: Platform, person: Person) -> Identity:
    """Their account is made if they are new, without a password."""
    known = platform.identities.select_related("user").filter(subject=person.subject)
    if identity := known.first():
        if news := news_of(identity.user, person):
            User.objects.filter(pk=identity.user_id).update(**news)
        return identity
    try:
        with transaction.atomic():
            user = User(username=_free_username(person))
            for name, value in news_of(user, person).items():
                setattr(user, name, value)
            user.set_unusable_password()
            user.save()
            return platform.identities.create(subject=person.subject, user=user)
    except IntegrityError:
        # They, or someone of the same name, arrived at this very moment.
        if identity := known.first():
            return identity
        raise Refusal("Your account could not be made just now. Try again.") from None


def news_of(user: User, person: Person) -> dict[str, str]:
    """An account with a password of its own keeps the address that can reset it."""
    if user.pk and user.has_usable_password():
        return {}
    said = person.names | ({"email": person.email} if person.email else {})
    return {name: value for name, value in said.items() if getattr(user, name) != value}


def _free_username(person: Person) -> str:
    """Never a bare name or address, which a class list might one day mean for someone else."""
    words = re.findall(r"\w+", fold(f"{person.first_name} {person.last_name}"))
    return f"{'.'.join(words)[:40] or 'lms'}.{secrets.token_hex(3)}"


@transaction.atomic
def enrol(course: Course, identity: Identity, role: Role, *, now: datetime) -> Enrolment:
    """Give them that role in the class, and no other."""
    # A launch and a roster may bring the same person at once.
    identity.refresh_from_db(from_queryset=Identity.objects.select_for_update(no_key=True))
    classroom, user = course.classroom, identity.user
    _vacate(classroom, user, keeping=role, now=now)
    if role == Role.INSTRUCTOR:
        classroom.instructors.add(user)
        if not (user.is_staff or user.teaches_from_lms):
            User.objects.filter(pk=user.pk).update(teaches_from_lms=True)
    elif role == Role.ASSISTANT:
        Assistant.objects.update_or_create(
            classroom=classroom, user=user, defaults={"accepted": True}
        )
    elif not classroom.members.filter(student=user).exists():
        roster.join(classroom, user)
    return course.enrolments.update_or_create(identity=identity, defaults={"role": role})[0]


def note_listing(course: Course, identity: Identity, person: Person) -> None:
    if said := person.listing:
        course.classroom.members.filter(student=identity.user_id).exclude(**said).update(**said)


@transaction.atomic
def unenrol(enrolment: Enrolment, *, now: datetime) -> None:
    """A student's attempts and grades stay in the class."""
    classroom, user = enrolment.course.classroom, enrolment.identity.user
    _vacate(classroom, user, keeping=Role.STUDENT, now=now)
    for member in classroom.members.filter(student=user):
        leaving.leave(member, now=now)
    enrolment.delete()


def _vacate(classroom: Classroom, user: User, *, keeping: Role, now: datetime) -> None:
    if keeping != Role.STUDENT:
        for member in Member.recorded.filter(classroom=classroom, student=user):
            leaving.remove(member, now=now)
    if keeping != Role.ASSISTANT:
        assistant_roles.dismiss(classroom, user.pk)
    if keeping != Role.INSTRUCTOR:
        classroom.instructors.remove(user)


@transaction.atomic
def move_to_account(identity: Identity, user: User, *, now: datetime) -> None:
    """From now on the LMS signs them in to this one, which takes over their places as staff."""
    enrolments = list(identity.enrolments.select_related("course__classroom"))
    if any(each.role == Role.STUDENT for each in enrolments):
        raise Refusal("You are a student in another course here, and its grades need this account.")
    for each in enrolments:
        _vacate(each.course.classroom, identity.user, keeping=Role.STUDENT, now=now)
    identity.user = user
    identity.save(update_fields=["user"])
    for each in enrolments:
        enrol(each.course, identity, Role(each.role), now=now)


def on_account_closing(user: User, **kwargs: Any) -> None:
    user.lms_identities.all().delete()
