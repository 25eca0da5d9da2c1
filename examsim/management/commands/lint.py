import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.core.validators import slug_re

from examsim.management import terminal
from examsim.management._base import SiteCommand
from questions import formats
from questions._bank import shipping
from questions.formats import checks
from questions.linting import Blueprint, Finding, Guesser, Level, lint_bank
from questions.linting.findings import count
from questions.models import Exam


@dataclass(frozen=True, slots=True)
class Remark:
    place: str
    level: Level
    rule: str
    message: str


@dataclass(slots=True)
class Subject:
    """A bank to lint, and where each of its questions is."""

    name: str
    blueprint: Blueprint | None = None
    records: list[formats.QuestionRecord] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    problems: list[Remark] = field(default_factory=list)

    def add_files(self, banks: Mapping[str, formats.Bank]) -> None:
        for name, bank in banks.items():
            for number, record in enumerate(bank.questions, 1):
                self.records.append(record)
                place = _place(name, record)
                self.places.append(place if record.line else f"{name}:question {number}")
            self.problems += (
                Remark(_place(name, p), "warning", "reading", p.message)
                for p in bank.problems
                if not _is_shape_fault(p, bank) and p.message != checks.ALL_KEYS
            )

    def locate(self, finding: Finding) -> Remark:
        place = self.name if finding.question is None else self.places[finding.question]
        other = "" if finding.related is None else f" The other is {self.places[finding.related]}."
        return Remark(place, finding.level, finding.rule, finding.message + other)


@dataclass(frozen=True, slots=True)
class Outcome:
    name: str
    questions: int
    findings: list[Remark]
    guessers: list[Guesser]

    def total(self, level: Level) -> int:
        return sum(remark.level == level for remark in self.findings)


class Command(SiteCommand):
    help = "Report flawed questions, gaps against the blueprint, and how blind guessers score."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "targets",
            nargs="*",
            metavar="SLUG|FILE|FOLDER",
            help="what to check; every exam in the database if none is given",
        )
        parser.add_argument("--encoding", help="the text encoding, if it is told wrongly")
        parser.add_argument("--json", action="store_true", help="print the report as JSON")

    def handle(self, *, targets: list[str], **options: Any) -> None:
        outcomes = [_lint(subject) for subject in self._subjects(targets, options["encoding"])]
        if options["json"]:
            self.stdout.write(json.dumps({"banks": list(map(asdict, outcomes))}, indent=1))
        else:
            report = "\n\n".join("\n".join(_lines(outcome)) for outcome in outcomes)
            self.stdout.write(terminal.printable(report))
        if errors := sum(outcome.total("error") for outcome in outcomes):
            raise CommandError(f"Found {count(errors, 'error')}.")

    def _subjects(self, targets: list[str], encoding: str | None) -> Iterator[Subject]:
        slugs = {t for t in targets if slug_re.match(t) and not Path(t).exists()}
        if slugs or not targets:
            from examsim.hosting.preparing import prepare

            prepare()
        if not targets:
            yield from map(_subject_from_bank, Exam.objects.all())
        for target in dict.fromkeys(targets):
            if target in slugs:
                yield _subject_from_bank(terminal.exam_for(target))
            else:
                yield from self._on_disk(Path(target), encoding)

    def _on_disk(self, path: Path, encoding: str | None) -> Iterator[Subject]:
        if path.name == shipping.BLUEPRINT and path.is_file():
            path = path.parent
        folders = sorted(found.parent for found in path.rglob(shipping.BLUEPRINT))
        for folder in folders:
            subject = Subject(str(folder), _read_blueprint(folder))
            # The files that the site would load from this folder.
            if files := sorted(folder.glob("*.md")):
                subject.add_files(terminal.read_question_files(files, encoding, self.stderr))
            yield subject
        if not folders:
            subject = Subject(str(path))
            subject.add_files(terminal.read_question_files([path], encoding, self.stderr))
            yield subject


def _subject_from_bank(exam: Exam) -> Subject:
    questions = exam.questions.all().whole().order_by("pk").iterator(chunk_size=500)
    records = [question.as_record() for question in questions]
    places = [f"{exam.slug}:{record.id}" for record in records]
    return Subject(exam.slug, Blueprint.from_exam(exam), records, places)


def _read_blueprint(folder: Path) -> Blueprint:
    try:
        defaults = {"question_count": Exam().question_count}
        return Blueprint.from_values(defaults | shipping.read_blueprint(folder))
    # A list or table in the wrong place surfaces as one of the last two.
    except (OSError, ValueError, TypeError, AttributeError) as error:
        message = f"{folder / shipping.BLUEPRINT} is not a valid blueprint: {error}."
        raise CommandError(terminal.printable(message)) from None


def _place(name: str, found: formats.QuestionRecord | formats.Problem) -> str:
    sheet = f", sheet “{found.sheet}”" if found.sheet else ""
    return name + sheet + (f":{found.line}" if found.line else "")


def _is_shape_fault(problem: formats.Problem, bank: formats.Bank) -> bool:
    """Readers report these too, and once is enough."""
    if problem.question is None:
        return False
    return problem.message in " ".join(checks.faults(bank.questions[problem.question]))


def _lint(subject: Subject) -> Outcome:
    report = lint_bank(subject.records, subject.blueprint)
    remarks = [*subject.problems, *map(subject.locate, report.findings)]
    return Outcome(
        subject.name, len(subject.records), remarks, report.guessers + report.option_guessers
    )


def _lines(outcome: Outcome) -> Iterator[str]:
    for remark in outcome.findings:
        yield f"{remark.place}: {remark.level}: {remark.message} [{remark.rule}]"
    yield (
        f"{outcome.name}: {count(outcome.questions, 'question')}, "
        f"{count(outcome.total('error'), 'error')}, {count(outcome.total('warning'), 'warning')}."
    )
    if outcome.guessers:
        yield f"  {'Always picking':<41} Score  Chance  Questions"
    for guesser in outcome.guessers:
        yield (
            f"  {guesser.picks:<41} {guesser.score:>5.0%}  {guesser.chance:>6.0%}  "
            f"{guesser.questions:>9,}"
        )
