"""The gradebook, in the forms that Canvas and Moodle import."""

import re
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from examsim.accounts._usernames import fold
from examsim.classes._reports.class_grades import Entries, Entry, distinct_headings
from examsim.classes.models import Assignment, Member
from examsim.classes.results import _number
from examsim.spreadsheets import _Mark

Cell = str | float | None

_CANVAS_HEADINGS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
# Canvas passes over a column whose heading has these words, with their capitals.
_CANVAS_TOTAL = re.compile(r"(?:Current|Final|Override) (?:Score|Points|Grade)")
_NO_GRADE = _Mark("-")


@dataclass(frozen=True, slots=True)
class Export:
    rows: list[list[Cell]]
    # Found by what their own accounts say, since no list has named them.
    unlisted: list[Member]
    left_out: list[Member]
    # The heading of the column to match students by, where the instructor must choose it.
    match_by: str = ""


def for_canvas(assignments: Sequence[Assignment], entries: Entries) -> Export:
    members = _one_row_each(entries)
    columns = [[own[at] for own in entries.values()] for at in range(len(assignments))]
    maxima = [_out_of(each, column) for each, column in zip(assignments, columns, strict=True)]
    titles = [_CANVAS_TOTAL.sub(lambda m: m[0].capitalize(), each.title) for each in assignments]
    rows: list[list[Cell]] = [
        [*distinct_headings([*_CANVAS_HEADINGS, *titles])],
        ["    Points Possible", None, None, None, None, *map(_number, maxima)],
    ]
    logins = _values(members, lambda m: m.login or m.email, lambda m: m.username)
    for member in members:
        first, last = member.names
        name = f"{last}, {first}" if first and last else str(member)
        grades = [
            "EX" if entry.absence == "Excused" else _grade(entry, out_of)
            for entry, out_of in zip(entries[member], maxima, strict=True)
        ]
        section = str(member.section or "")
        rows.append([name, member.canvas_id, member.school_id, logins[member], section, *grades])
    unlisted = [m for m in members if not (m.canvas_id or m.school_id or m.login or m.email)]
    return Export(rows, unlisted, [])


def for_moodle(assignments: Sequence[Assignment], entries: Entries) -> Export:
    """No row lacks an identifier: Moodle would give its grades to the student of the row above."""
    members = _one_row_each(entries)
    emails = _values(members, lambda m: m.email, lambda m: m.student.email)
    identifiers = {
        "ID number": ({m: m.school_id for m in members}, "school_id"),
        "Email address": (emails, "email"),
        "Username": ({m: m.login for m in members}, "login"),
    }
    if not any(any(values.values()) for values, _ in identifiers.values()):
        identifiers["Username"] = _values(members, lambda m: "", lambda m: m.username), "login"
    # Email comes first among equals, as no spreadsheet can have damaged it.
    best = max(
        ("Email address", "ID number", "Username"),
        key=lambda heading: sum(map(bool, identifiers[heading][0].values())),
    )
    values, listed_as = identifiers[best]
    named = [member for member in members if values[member]]
    whole = {
        h: own
        for h, (own, _) in identifiers.items()
        if h == best or (named and all(own[m] for m in named))
    }
    titles = distinct_headings([each.title for each in assignments])
    rows: list[list[Cell]] = [["First name", "Last name", *whole, *(f"{t} (%)" for t in titles)]]
    for member in named:
        grades = [_grade(entry, Fraction(100)) for entry in entries[member]]
        marks = [_NO_GRADE if grade is None else grade for grade in grades]
        rows.append([*member.names, *(own[member] for own in whole.values()), *marks])
    unlisted = [member for member in named if not getattr(member, listed_as)]
    return Export(rows, unlisted, [member for member in members if not values[member]], best)


def _grade(entry: Entry, out_of: Fraction) -> float | None:
    """None where there is no grade yet, or never will be."""
    if score := entry.score:
        return None if score.awaiting else _number(score.share * out_of)
    return 0 if entry.absence == "Missed" else None


def _out_of(assignment: Assignment, column: Sequence[Entry]) -> Fraction:
    """An LMS has one maximum for a column, where papers that were drawn apart may differ."""
    totals = sorted(score.possible for score, _ in column if score and not score.awaiting)
    return Fraction(statistics.mode(totals or [assignment.question_count]) or 1)


def _one_row_each(entries: Entries) -> list[Member]:
    old = set(replaced_accounts(entries))
    return [member for member in entries if member not in old]


def replaced_accounts(entries: Entries) -> list[Member]:
    """One who deleted their account and came back with another is in the gradebook twice."""

    def marks(member: Member) -> set[str]:
        listed = {member.school_id, fold(member.email), fold(member.login)} - {""}
        return listed or {fold(member.username)}

    present = {mark for member in entries if not member.left_at for mark in marks(member)}
    return [member for member in entries if member.left_at and marks(member) & present]


def _values(
    members: Sequence[Member], listed: Callable[[Member], str], own: Callable[[Member], str]
) -> dict[Member, str]:
    """What a student says of themselves stands in only where it is nobody else's."""
    found = {member: listed(member) or own(member) for member in members}
    counts = Counter(map(fold, found.values()))
    return {m: value if listed(m) or counts[fold(value)] == 1 else "" for m, value in found.items()}
