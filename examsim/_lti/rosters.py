"""Bringing a class into line with its course: who is in it, and which columns take its grades."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q

from examsim._lti import people, vocabulary
from examsim._lti.models import Course, Enrolment, Link, Role
from examsim._lti.people import Person
from examsim._lti.services import Services
from examsim._lti.vocabulary import Refusal, address, identifier, text
from examsim.attempts.models import Attempt
from examsim.classes._housekeeping import copying
from examsim.classes.models import Classroom
from questions._bank.turns import in_turns

_READ_EVERY = timedelta(hours=1)
_AFTER_A_FAILURE = timedelta(minutes=10)
_VISITORS_STAY = timedelta(days=1)
_PEOPLE_IN_A_TURN = 10


def follow(course: Course, services: Services, *, now: datetime) -> None:
    """A roster that cannot be read whole changes nothing."""
    stored = Course.objects.filter(pk=course.pk)
    stored.update(roster_due_at=now + _READ_EVERY)
    try:
        if course.roster_url:
            _follow_members(course, _fetch_people(course, services), now)
            stored.update(roster_read_at=now)
        if course.columns_url:
            _find_columns(course, services)
    except Refusal as reason:
        stored.update(roster_error=str(reason), roster_due_at=now + _AFTER_A_FAILURE)
        raise
    stored.update(roster_error="")


def _fetch_people(course: Course, services: Services) -> dict[str, tuple[Person, Role]]:
    found = {}
    for each in services.members(course):
        school_id = each.get("lis_person_sourcedid")
        person = Person.read(each, each.get("user_id"), each.get("roles"), school_id)
        is_active = each.get("status", "Active") == "Active" and not person.is_test_student
        if is_active and person.subject and person.role:
            found[person.subject] = person, person.role
    if not found:
        raise Refusal("The roster came back empty, so the class was left as it is.")
    return found


def _follow_members(course: Course, listed: dict[str, tuple[Person, Role]], now: datetime) -> None:
    known = {e.identity.subject: e for e in course.enrolments.select_related("identity__user")}
    members = {each.student_id: each for each in course.classroom.members.all()}
    places = {Role.STUDENT: set(members), **_staff_of(course.classroom)}
    sitting = Attempt.objects.filter(assignment__classroom=course.classroom, deadline__gt=now)
    # Leaving would hand in their attempt, so they wait for a later reading.
    working = set(sitting.open().values_list("student", flat=True))

    def is_as_listed(enrolment: Enrolment | None, person: Person, role: Role) -> bool:
        if not enrolment:
            return False
        user = enrolment.identity.user
        is_placed = enrolment.was_listed and enrolment.role == role and user.pk in places[role]
        member = members.get(user.pk)
        is_stale = member and not person.listing.items() <= vars(member).items()
        return user.pk in working or (is_placed and not (is_stale or people.news_of(user, person)))

    changed = [pair for who, pair in listed.items() if not is_as_listed(known.get(who), *pair)]
    for batch in in_turns(changed, _PEOPLE_IN_A_TURN):
        for person, role in batch:
            with transaction.atomic():
                identity = people.identify(course.platform, person)
                enrolment = people.enrol(course, identity, role, now=now)
                people.note_listing(course, identity, person)
                course.enrolments.filter(pk=enrolment.pk).update(was_listed=True)
    may_go = course.enrolments.filter(Q(was_listed=True) | Q(launched_at__lt=now - _VISITORS_STAY))
    may_go = may_go.exclude(identity__user__in=working).select_related("identity__user")
    gone = [each for each in may_go if each.identity.subject not in listed]
    for absent in in_turns(gone, _PEOPLE_IN_A_TURN):
        for enrolment in absent:
            people.unenrol(enrolment, now=now)


def _staff_of(classroom: Classroom) -> dict[Role, set[int]]:
    assistants = classroom.assistants.filter(accepted=True)
    return {
        Role.ASSISTANT: set(assistants.values_list("user", flat=True)),
        Role.INSTRUCTOR: set(classroom.instructors.values_list("pk", flat=True)),
    }


def _find_columns(course: Course, services: Services) -> None:
    """For links that nobody has clicked, as when everyone sat the exam on paper."""
    own = {vocabulary.resource_of(each.pk): each for each in copying.originals(course.classroom)}
    for column in services.columns(course):
        assignment = own.get(identifier(column.get("resourceId")))
        resource_id, url = identifier(column.get("resourceLinkId")), address(column.get("id"))
        if assignment and resource_id and url:
            found = {"assignment": assignment, "title": text(column.get("label"))}
            link, _ = course.links.get_or_create(resource_id=resource_id, defaults=found)
            Link.objects.filter(pk=link.pk, column_url="").update(column_url=url)
