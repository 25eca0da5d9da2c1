"""What adding a list to a class would do. Nothing here writes."""

import itertools
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass, field, replace
from typing import NamedTuple

from django.conf import settings
from django.db import models
from django.db.models.functions import Lower

from examsim.accounts._closing import is_closed
from examsim.accounts._usernames import fold
from examsim.accounts.models import User
from examsim.classes import roster
from examsim.classes._exceptions.pasting import MAX_NAME_LENGTH
from examsim.classes._exceptions.sections import MAX_SECTIONS
from examsim.classes._lists import matching
from examsim.classes._lists.entries import Entry
from examsim.classes._lists.headings import Role
from examsim.classes._lists.matching import Place
from examsim.classes._names import plain
from examsim.classes._people import assistant_roles
from examsim.classes.models import Classroom, Invitee, Member
from questions._bank.revisions import digest_of

_SEVERAL_SECTIONS = re.compile(r",? and |, ?|; ?")


class Action(models.TextChoices):
    CREATE = "create", "New account"
    INVITE = "invite", "Invite"
    UPDATE = "update", "Update"
    KEEP = "keep", "No change"
    WAIT = "wait", "No account"
    SKIP = "skip", "Staff"


class Change(NamedTuple):
    what: str
    before: str
    after: str


@dataclass(slots=True)
class Step:
    # As it would be stored, with what the class already knows and the list leaves blank.
    entry: Entry
    action: Action
    # Unsaved for a new account.
    user: User | None = None
    place: Place | None = None
    changes: list[Change] = field(default_factory=list)
    remark: str = ""

    @property
    def writes(self) -> bool:
        return self.action in (Action.CREATE, Action.INVITE, Action.UPDATE)

    @property
    def token(self) -> str:
        """What the preview showed of it."""
        return digest_of([astuple(self.entry), self.action, str(self.user), self.changes])[:16]


@dataclass(slots=True)
class Plan:
    steps: list[Step] = field(default_factory=list)
    # In the class, and not in the list.
    absent: list[Member] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def digest(self) -> str:
        return digest_of([step.token for step in self.steps if step.writes])

    def count(self, action: Action) -> int:
        return sum(step.action == action for step in self.steps)


def may_create_accounts(user: User) -> bool:
    # Each would come with a password that opens nothing.
    if settings.PASSWORD_SIGNIN != "everyone":
        return False
    return settings.SIGNUP != "closed" or user.is_superuser


def needs_accounts(classroom: Classroom) -> bool:
    """Not where the school or its LMS signs students in: one from a list would be their second."""
    return not (settings.OIDC_ISSUER or hasattr(classroom, "lms_course"))


def plan_for(classroom: Classroom, entries: Sequence[Entry], *, create: bool) -> Plan:
    plan, members = Plan(), Member.ever.filter(classroom=classroom)
    places: dict[int, Place] = {
        place.student_id: place
        for rows in (members, classroom.invitees.all())
        for place in rows.select_related("student", "section")
        if not is_closed(place.student)
    }
    entries = _with_fitting_sections(classroom, entries, plan)
    found = matching.match(entries, places.values())
    staff = set(assistant_roles.people_of(classroom).values_list("pk", flat=True))
    strangers = [each for each in entries if each not in found.places and each not in found.doubts]
    accounts = _accounts_of(strangers, but=places.keys())
    for entry in entries:
        if place := found.places.get(entry):
            plan.steps.append(_step_for(entry, place, found.clues[entry]))
        elif doubt := found.doubts.get(entry):
            plan.faults.append(f"Row {entry.row}: {doubt}")
        elif user := accounts.get(entry):
            plan.steps.append(_invitation(entry, user))
        else:
            plan.steps.append(Step(entry, Action.CREATE if create else Action.WAIT))
    for step in plan.steps:
        if step.action == Action.INVITE and step.user and step.user.pk in staff:
            step.action, step.remark = Action.SKIP, "Teaches or assists in this class"
    _name_accounts([step for step in plan.steps if step.action == Action.CREATE])
    listed = {*found.places.values(), *found.suspects}
    present = Member.in_order(p for p in places.values() if isinstance(p, Member) and not p.left_at)
    plan.absent = [member for member in present if member not in listed]
    return plan


def _with_fitting_sections(
    classroom: Classroom, entries: Sequence[Entry], plan: Plan
) -> list[Entry]:
    """Each spelt as the class, or else the first row, has it."""
    known = {name.casefold(): name for name in classroom.sections.values_list("name", flat=True)}
    names = [_shortened(entry.section) for entry in entries]
    names = [name and known.setdefault(name.casefold(), name) for name in names]
    if len(known) > MAX_SECTIONS:
        plan.notes.append(
            f"Sections are not changed: the class would have {len(known)}, "
            f"and can have at most {MAX_SECTIONS}."
        )
        names = [""] * len(names)
    return [replace(entry, section=name) for entry, name in zip(entries, names, strict=True)]


def _shortened(name: str) -> str:
    """In the middle, since an LMS's sections differ at one end or the other."""
    half = (MAX_NAME_LENGTH - 1) // 2
    return name if len(name) <= MAX_NAME_LENGTH else f"{name[:half]}…{name[-half:]}"


def _step_for(entry: Entry, place: Place, clue: str) -> Step:
    known = {name: getattr(place, name) for name in roster._LISTED}
    known["section"] = section = str(place.section or "")
    given = {name: value for name in known if (value := getattr(entry, name))}
    if len(entry.school_id) < len(place.school_id) and (
        matching.id_key(entry.school_id) == matching.id_key(place.school_id)
    ):
        given.pop("school_id", None)
    if section in _SEVERAL_SECTIONS.split(entry.section):
        given.pop("section", None)
    if _has_a_better_name(entry, place):
        given |= {"first_name": entry.first_name, "last_name": entry.last_name}
    else:
        given = {name: value for name, value in given.items() if not name.endswith("_name")}
    changes = [
        Change(str(Role(name).label), known[name], value)
        for name, value in given.items()
        if value != known[name]
    ]
    step = Step(Entry(entry.row, **known | given), Action.UPDATE if changes else Action.KEEP)
    step.user, step.place, step.changes = place.student, place, changes
    if isinstance(place, Invitee):
        step.remark = "Invited, and yet to accept"
    elif place.left_at:
        step.action, step.remark = Action.INVITE, "Was in the class before"
    elif clue in ("email", "name"):
        step.remark = f"Matched by the {clue} on their account"
    return step


def _has_a_better_name(entry: Entry, place: Place) -> bool:
    """Not the same one split elsewhere, nor half of one, nor one that has lost letters."""
    listed = f"{place.first_name} {place.last_name}".strip()
    is_whole = bool(entry.first_name and entry.last_name) and not entry.has_lost_letters
    is_named = listed or place.student.get_full_name()
    return entry.name not in ("", listed) and (is_whole or not is_named)


def _invitation(entry: Entry, user: User) -> Step:
    by_email = user.folded_username not in (fold(entry.login), fold(entry.email))
    remark = "An account gives this email as its own" if by_email else "Has an account"
    return Step(entry, Action.INVITE, user, remark=remark)


def _accounts_of(entries: Sequence[Entry], *, but: Collection[int]) -> dict[Entry, User]:
    """Those to invite. Only the owner of an account can accept."""
    emails = {entry.email.lower() for entry in entries} - {""}
    usernames = {fold(each) for entry in entries for each in (entry.login, entry.email)} - {""}
    users = User.objects.alias(address=Lower("email")).filter(
        models.Q(folded_username__in=usernames) | models.Q(address__in=emails), is_active=True
    )
    by_username, by_email = defaultdict[str, list[User]](list), defaultdict[str, list[User]](list)
    for user in users.order_by("pk"):
        by_username[fold(user.username)].append(user)
        by_email[user.email.lower()].append(user)
    found, used = {}, set(but)
    for entry in entries:
        # 1.0.0 let in usernames that differ only in case.
        named = sorted(by_username[fold(entry.login)], key=lambda u: u.username != entry.login)
        candidates = [user for user in named if not _is_someone_else(entry, user)]
        if entry.email:
            owners = by_email[entry.email.lower()]
            candidates += by_username[fold(entry.email)] + (owners if len(owners) == 1 else [])
        if first := next((user for user in candidates if user.pk not in used), None):
            found[entry] = first
            used.add(first.pk)
    return found


def _is_someone_else(entry: Entry, user: User) -> bool:
    """A login at the school may be the username that another person chose here."""
    theirs = set(matching.words_of(user.first_name, user.last_name))
    ours = set(matching.words_of(entry.first_name, entry.last_name))
    is_by_email = entry.email and fold(entry.email) in (fold(user.email), user.folded_username)
    return bool(theirs and ours and theirs.isdisjoint(ours) and not is_by_email)


def _name_accounts(steps: Sequence[Step]) -> None:
    wanted = [_username_for(step.entry) for step in steps]
    taken = _taken(wanted)
    # Nobody's own login goes to a student whose username is made up.
    order = sorted(zip(steps, wanted, strict=True), key=lambda pair: not pair[0].entry.login)
    for step, base in order:
        username, numbers = base, itertools.count(2)
        while fold(username) in taken or (username != base and _taken([username])):
            username = f"{base}{'-' * base[-1].isdigit()}{next(numbers)}"
        taken.add(fold(username))
        entry = step.entry
        step.user = User(username=username, first_name=entry.first_name, last_name=entry.last_name)
        if entry.login and username != base:
            step.remark = f"{base} is taken"


def _taken(usernames: Sequence[str]) -> set[str]:
    alike = User.objects.filter(folded_username__in=list(map(fold, usernames)))
    return set(alike.values_list("folded_username", flat=True))


def _username_for(entry: Entry) -> str:
    for wish in (entry.login, entry.email, plain(entry.name).replace(" ", "."), entry.school_id):
        if username := re.sub(r"[^\w.@+-]", "", User.normalize_username(wish))[:140]:
            return username
    return "student"
