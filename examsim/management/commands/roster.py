import json
from argparse import BooleanOptionalAction
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.template.defaultfilters import pluralize
from django.utils import timezone

from examsim.accounts._lent_passwords import lent_password
from examsim.classes._lists import adding, entries, planning, tables
from examsim.classes._lists.entries import Entry, Reading
from examsim.classes._lists.headings import Role
from examsim.classes._lists.planning import Action, Step
from examsim.classes.models import Classroom
from examsim.management import terminal
from examsim.management._base import SiteCommand
from questions.formats import UnreadableFile


class Command(SiteCommand):
    help = "Add the students in a class list to a class, and update those who are in it."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="the class list, as CSV or xlsx"
        )
        parser.add_argument("--class", dest="name", metavar="CLASS", help="its name or its id")
        parser.add_argument(
            "--columns",
            metavar="LIST",
            help=f"what each column holds, separated by commas: {', '.join(_COLUMNS)}",
        )
        parser.add_argument(
            "--accounts",
            action=BooleanOptionalAction,
            help="make the missing accounts: the default, unless the school signs students in",
        )
        parser.add_argument("--encoding", help="the text encoding, if it is told wrongly")
        parser.add_argument("--dry-run", action="store_true", help="read, but write nothing")
        parser.add_argument("--json", action="store_true", help="print the students, as JSON")

    def handle(self, *, file: Path, name: str | None, dry_run: bool, **options: Any) -> None:
        if not (name or dry_run):
            raise CommandError("Name the class with --class, or add --dry-run to read the file.")
        reading = _read(file, options["encoding"], options["columns"])
        steps = []
        if name:
            steps = _add(file, reading, name, create=options["accounts"], dry_run=dry_run)
        for note in reading.notes:
            self.stderr.write(terminal.printable(f"{file}: {note}"))
        if options["json"]:
            students = [_as_json(entry) for entry in reading.entries]
            for student, step in zip(students, [] if dry_run else steps, strict=False):
                student |= _outcome(step)
            self.stdout.write(json.dumps({"students": students}, indent=1))
            return
        for index, entry in enumerate(reading.entries):
            facts = [str(entry), entry.school_id, entry.email, entry.section]
            facts += _outcome(steps[index]).values() if steps else ()
            self.stdout.write(terminal.printable("\t".join(facts).rstrip()))
        count, saved = len(reading.entries), " Nothing was saved." * dry_run
        self.stdout.write(f"{count} student{pluralize(count)}.{saved}")


_COLUMNS = {"student_id" if r == Role.SCHOOL_ID else r.value or "-": r for r in Role}


def _read(file: Path, encoding: str | None, columns: str | None) -> Reading:
    try:
        table = tables.read(terminal.read_bytes(file), encoding=encoding)
        reading = entries.read(table, _roles(columns, len(table.roles)) if columns else None)
    except UnreadableFile as error:
        raise CommandError(terminal.printable(f"{file}: {error}")) from None
    if table.is_guessed and not columns:
        names = {role: name for name, role in _COLUMNS.items()}
        guess = ",".join(names[role] for role in table.roles)
        reading.notes.append(f"No headings are known, so it was read as --columns={guess}")
    _stop_at(file, reading.faults or ["The list names no students."] * (not reading.entries))
    return reading


def _roles(columns: str, width: int) -> list[Role]:
    names = [name.strip() or "-" for name in columns.split(",")]
    used = [name for name in names if name != "-"]
    if not set(names) <= set(_COLUMNS) or len(set(used)) < len(used) or len(names) > width:
        raise CommandError(
            f"--columns takes up to {width} of these, and only “-” twice: {', '.join(_COLUMNS)}."
        )
    return [_COLUMNS[name] for name in names] + [Role.NOTHING] * (width - len(names))


def _stop_at(file: Path, faults: list[str]) -> None:
    if faults:
        raise CommandError(terminal.printable("\n".join(f"{file}: {each}" for each in faults)))


def _add(
    file: Path, reading: Reading, name: str, *, create: bool | None, dry_run: bool
) -> list[Step]:
    from examsim.hosting.preparing import prepare

    prepare()
    classroom = _class_named(name)
    create = planning.needs_accounts(classroom) if create is None else create
    plan = planning.plan_for(classroom, reading.entries, create=create)
    _stop_at(file, plan.faults)
    reading.notes += plan.notes
    if plan.absent:
        reading.notes.append(f"Not listed, and kept: {', '.join(m.label for m in plan.absent)}.")
    if not dry_run:
        try:
            adding.add_list(
                classroom, reading.entries, plan, create=create, by=None, now=timezone.now()
            )
        except adding.NotAsPlanned:
            raise CommandError(
                "The class changed meanwhile, so nothing was saved. Try again."
            ) from None
    return plan.steps


def _class_named(name: str) -> Classroom:
    classes = list(Classroom.objects.filter(archived_at=None))
    found = [each for each in classes if each.name.casefold() == name.casefold()]
    found = found or [each for each in classes if str(each.pk) == name]
    if len(found) == 1:
        return found[0]
    known = ", ".join(f"{each} (id {each.pk})" for each in found or classes) or "none yet"
    said = "Several classes are" if found else "No class that takes students is"
    raise CommandError(terminal.printable(f"{said} called “{name}”. The classes: {known}."))


def _as_json(entry: Entry) -> dict[str, str]:
    fields = {
        "first_name": entry.first_name,
        "last_name": entry.last_name,
        "email": entry.email,
        "student_id": entry.school_id,
        "section": entry.section,
    }
    if not (entry.name or entry.email or entry.school_id):
        fields["username"] = entry.login
    return {name: value for name, value in fields.items() if value}


def _outcome(step: Step) -> dict[str, str]:
    found = {"action": step.action.value}
    if step.user:
        found["username"] = step.user.username
        if step.action == Action.CREATE and (password := lent_password(step.user)):
            found["password"] = password
    return found
