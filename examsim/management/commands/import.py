import json
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.template.defaultfilters import pluralize
from django.utils.text import Truncator

from examsim.management import terminal
from examsim.management._base import SiteCommand
from questions import formats
from questions._transfer import blueprints, importing, regrades
from questions._transfer.steps import Action, Choice, Step, Wishes
from questions.models import Exam

# Unsaved, with its blueprint.
_NewExam = tuple[Exam, dict[str, Any]]


class Command(SiteCommand):
    help = "Import question files, or folders of them. The format is told from the content."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "paths", nargs="+", type=Path, metavar="PATH", help="a file or a folder"
        )
        parser.add_argument(
            "--exam", metavar="SLUG", help="the exam for questions whose title names none"
        )
        parser.add_argument(
            "--create",
            action="store_true",
            help="make that exam if it is new, by the file's blueprint",
        )
        parser.add_argument(
            "--update", action="store_true", help="take the changes to questions in the bank"
        )
        parser.add_argument(
            "--overwrite",
            action="store_true",
            help="as --update, and undo later work on the site too",
        )
        parser.add_argument("--encoding", help="the text encoding, if it is told wrongly")
        parser.add_argument("--dry-run", action="store_true", help="read, but write nothing")
        parser.add_argument("--json", action="store_true", help="print what was read, as JSON")

    def handle(self, *, paths: list[Path], dry_run: bool, **options: Any) -> None:
        banks = terminal.read_question_files(paths, options["encoding"], self.stderr)
        told = Choice.OVERWRITE if options["overwrite"] else options["update"] and Choice.TAKE
        wishes = Wishes(told or None)
        steps = [] if dry_run else self._import(banks, options["exam"], options["create"], wishes)
        remarks = _remarks(steps)
        if options["json"]:
            self.stdout.write(json.dumps(_as_json(banks, remarks), indent=1))
            return
        for name, bank in banks.items():
            if bank.encoding and not bank.encoding.lower().startswith(("utf", "ascii")):
                self._say(name, f"Read as {bank.encoding}. If that is wrong, add --encoding.")
            for problem in _problems(bank):
                sheet = f", sheet “{problem.sheet}”" if problem.sheet else ""
                self._say(
                    name + sheet + (f":{problem.line}" if problem.line else ""), problem.message
                )
        for step, remark in remarks:
            self._say(step.place, remark)
        self.stdout.write(_dry_summary(banks) if dry_run else _summary(steps, banks))

    def _say(self, place: str, message: str) -> None:
        self.stdout.write(terminal.printable(f"{place}: {message}"))

    def _import(
        self, banks: dict[str, formats.Bank], slug: str | None, create: bool, wishes: Wishes
    ) -> list[Step]:
        from examsim.hosting.preparing import prepare

        prepare()
        default = _exam_named(slug, create=create) if slug else None
        new = _new_exams(banks.values(), default) if create else []
        exams = [*Exam.objects.all(), *(exam for exam, _ in new)]
        # An export that is given a new slug makes a copy, even on the site that it came from.
        if len(banks) == 1 and any(exam is default and blueprint for exam, blueprint in new):
            exams = []
        try:
            steps = [
                step
                for name, bank in banks.items()
                for step in importing.file_under_exams(name, bank, named=exams, default=default)
            ]
            importing.carry_out(
                steps, banks.values(), wishes=wishes, along_with=lambda: _save_new(new)
            )
        except importing.NoExam as error:
            raise CommandError(
                terminal.printable(
                    f"{error} Nothing was imported. Add --exam SLUG, with one of: "
                    f"{', '.join(exam.slug for exam in exams)}; or a new slug and --create."
                )
            ) from None
        except importing.ExamGone as error:
            raise CommandError(error) from None
        return steps


def _exam_named(slug: str, *, create: bool) -> Exam:
    try:
        return terminal.exam_for(slug, create=create, save=False)
    except CommandError as error:
        if create:
            raise
        raise CommandError(f"{error} Add --create to make a new one.") from None


def _new_exams(banks: Collection[formats.Bank], default: Exam | None) -> list[_NewExam]:
    """The one given, or else each that an export names."""
    exports = [bank for bank in banks if bank.blueprint]
    if default:
        known = list(Exam.objects.all()) if len(banks) > 1 else []
        own = (b for b in exports if not importing.exam_named(b.questions[0].exam, known))
        wanted = [(default, blueprints.first_in(own))]
    else:
        by_slug = {bank.questions[0].exam: bank.blueprint for bank in reversed(exports)}
        wanted = [
            (terminal.exam_for(slug, create=True, save=False), blueprint)
            for slug, blueprint in by_slug.items()
            if slug
        ]
    new = [(exam, blueprint) for exam, blueprint in wanted if not exam.pk]
    for exam, blueprint in new:
        exam.title = blueprint.get("title", exam.title)
    return new


def _save_new(exams: list[_NewExam]) -> None:
    for exam, blueprint in exams:
        if Exam.objects.filter(slug=exam.slug).exists():
            raise CommandError(
                f"Someone else made “{exam.slug}” meanwhile, so nothing was imported. "
                "Run this again to import into it."
            )
        blueprints.restore(exam, blueprint)


def _problems(bank: formats.Bank) -> list[formats.Problem]:
    unused = (
        formats.Problem(
            each.line, f"Not used: {Truncator(each.text[:400]).chars(200)}", None, each.sheet
        )
        for each in bank.unused
    )
    return [*bank.problems, *unused]


def _remarks(steps: list[Step]) -> list[tuple[Step, str]]:
    rekeyed = {s.existing.pk: s.exam for s in steps if s.existing and s.changes_key}
    addresses = {
        question.pk: address
        for exam in set(rekeyed.values())
        for question, address in regrades.find_regrades(exam, [*rekeyed])
    }
    remarks = []
    for step in steps:
        said = list(step.notes)
        for difference in step.differences:
            is_kept = difference.is_older and step.choice != Choice.OVERWRITE
            said.append(f"{difference} The bank’s is later work." if is_kept else str(difference))
        if step.existing and (address := addresses.get(step.existing.pk)):
            said.append(f"Its key has changed, but no grade has. Regrade it at {address}")
        remarks += [(step, remark) for remark in said]
    return remarks


def _as_json(banks: dict[str, formats.Bank], remarks: list[tuple[Step, str]]) -> dict[str, Any]:
    whole = formats.Bank()
    for name, bank in banks.items():
        prefix = f"{name}: " if len(banks) > 1 else ""
        named = [replace(problem, message=prefix + problem.message) for problem in _problems(bank)]
        whole.extend(replace(bank, problems=named))
    whole.problems += (formats.Problem(s.record.line, f"{s.place}: {said}") for s, said in remarks)
    return formats.as_json(whole)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"


def _dry_summary(banks: dict[str, formats.Bank]) -> str:
    questions = [question for bank in banks.values() for question in bank.questions]
    drafts = sum(question.status == "draft" for question in questions)
    return (
        f"Read {_count(len(questions), 'question')} ({_count(drafts, 'draft')}) "
        f"from {_count(len(banks), 'file')}. Nothing was written."
    )


def _summary(steps: list[Step], banks: dict[str, formats.Bank]) -> str:
    lines: list[str] = []
    left_out = importing._count_skipped(banks.values())
    for exam in dict.fromkeys(step.exam for step in steps):
        own = [step for step in steps if step.exam == exam]
        actions = Counter(step.action for step in own)
        drafts = sum(s.action == Action.ADD and s.record.status == "draft" for s in own)
        lines.append(
            f"{exam.slug}: added {_count(actions[Action.ADD], 'question')} "
            f"({_count(drafts, 'draft')}), updated {actions[Action.UPDATE]:,}, "
            f"skipped {actions[Action.SKIP] + (0 if lines else left_out):,}."
        )
    if waiting := sum(Choice.TAKE in s.choices and s.action == Action.SKIP for s in steps):
        lines.append(f"Add --update to take the changes to {_count(waiting, 'question')}.")
    if kept := sum(Choice.OVERWRITE in s.choices and s.choice != Choice.OVERWRITE for s in steps):
        lines.append(f"Later work on {_count(kept, 'question')} was kept. --overwrite undoes it.")
    return "\n".join(lines)
