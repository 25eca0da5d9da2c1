import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from rich import box
from rich.console import Console
from rich.table import Table

from examsim.management import terminal
from examsim.management._base import SiteCommand
from examsim.psychometrics import items, readiness, response_files
from examsim.psychometrics.items import Advice, Analysis, Item
from questions._content.records import UnreadableFile

LONGEST_FORM = 1000
NO_FIGURE = "–"


class Command(SiteCommand):
    help = "Analyse results gathered on paper or elsewhere. Nothing is stored."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "responses",
            type=Path,
            metavar="RESPONSES",
            help="CSV or xlsx with a row for each student and a column for each question",
        )
        parser.add_argument(
            "--key", type=Path, required=True, help="CSV or xlsx with the columns question and key"
        )
        parser.add_argument(
            "--pass-mark",
            type=float,
            metavar="PERCENT",
            help="also give each student's chance of passing a fresh form",
        )
        parser.add_argument(
            "--length", type=int, help="the questions on that form (default: as many as the key)"
        )
        parser.add_argument("--encoding", help="the text encoding, if it is told wrongly")
        parser.add_argument("--json", action="store_true", help="print the analysis as JSON")

    def handle(
        self, *, pass_mark: float | None, length: int | None, encoding: str | None, **options: Any
    ) -> None:
        _check_form(pass_mark, length)
        with _read_file(options["key"]) as data:
            key = response_files.read_key(data, encoding=encoding)
        with _read_file(options["responses"]) as data:
            results = response_files.read_responses(data, key, encoding=encoding)
        for note in results.notes:
            self.stderr.write(terminal.printable(f"{options['responses']}: {note}"))

        keys = list(key.values())
        analysis = items.analyse(results.responses, keys)
        chances = {}
        if pass_mark is not None:
            right, seen = items.mark(results.responses, keys)
            figures = readiness.pass_chances(
                right, seen - right, length=length or len(keys), pass_mark=pass_mark
            )
            chances = dict(zip(results.students, figures.tolist(), strict=True))

        if options["json"]:
            self.stdout.write(json.dumps(_as_json(analysis, key, chances), indent=1))
        else:
            self.stdout.write(_as_text(analysis, key, chances))


def _check_form(pass_mark: float | None, length: int | None) -> None:
    if pass_mark is not None and not 1 <= pass_mark <= 100:
        raise CommandError(f"--pass-mark is a percentage from 1 to 100, not {pass_mark:g}.")
    if length is not None and pass_mark is None:
        raise CommandError("--length needs --pass-mark, such as --pass-mark 72.")
    if length is not None and not 1 <= length <= LONGEST_FORM:
        raise CommandError(f"--length is from 1 to {LONGEST_FORM:,} questions, not {length}.")


@contextmanager
def _read_file(path: Path) -> Iterator[bytes]:
    try:
        yield terminal.read_bytes(path)
    except UnreadableFile as error:
        raise CommandError(terminal.printable(f"{path}: {error}")) from None


def _as_json(analysis: Analysis, key: dict[str, str], chances: dict[str, float]) -> dict[str, Any]:
    return {
        "students": analysis.students,
        "alpha": _rounded(analysis.alpha),
        "sem": _rounded(analysis.sem),
        "items": [
            {
                "question": question,
                "key": key[question],
                "seen": item.seen,
                "p": _rounded(item.p),
                "rest_correlation": _rounded(item.rest_correlation),
                "suspect_key": item.suspect_key,
                "options": {
                    letter: {
                        "overall": _rounded(use.overall),
                        "stronger": _rounded(use.stronger),
                        "weaker": _rounded(use.weaker),
                    }
                    for letter, use in item.options.items()
                },
                "advice": item.advice.name.lower(),
            }
            for question, item in zip(key, analysis.items, strict=True)
        ],
    } | ({"pass_chance": {name: _rounded(p) for name, p in chances.items()}} if chances else {})


def _rounded(figure: float | None) -> float | None:
    return None if figure is None else round(figure, 6)


def _as_text(analysis: Analysis, key: dict[str, str], chances: dict[str, float]) -> str:
    questions = _table("Question", "Key", "Seen", "Right", "Rest r", "Strong/weak %", "Advice")
    for (question, letters), item in zip(key.items(), analysis.items, strict=True):
        questions.add_row(
            terminal.printable(question),
            letters,
            f"{item.seen:,}",
            _figure(item.p, ".0%"),
            _figure(item.rest_correlation, ".2f"),
            _option_use(item),
            item.advice.label + (f": {item.suspect_key}?" if item.suspect_key else ""),
        )
    console = Console(markup=False, emoji=False, highlight=False, color_system=None)
    with console.capture() as output:
        console.print(
            f"Students: {analysis.students:,}. "
            f"Reliability (alpha): {_figure(analysis.alpha, '.2f')}. "
            f"Standard error in questions: {_figure(analysis.sem, '.1f')}."
        )
        console.print(questions)
        console.print(
            "Rest r is the correlation with the rest of the test. Strong/weak is the share of the "
            f"top and bottom thirds who chose each option. {NO_FIGURE} marks too little data."
        )
        for advice in Advice:
            if advice != Advice.FINE and any(item.advice == advice for item in analysis.items):
                console.print(f"{advice.label}: {advice.action}")
        if chances:
            students = _table("Student", "Chance of passing a fresh form")
            for name, chance in chances.items():
                # Neither a pass nor a fail is ever certain.
                students.add_row(terminal.printable(name), f"{min(max(chance, 0.01), 0.99):.0%}")
            console.print(students)
    return "\n".join(line.rstrip() for line in output.get().rstrip().splitlines())


def _table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    return table


def _figure(figure: float | None, style: str) -> str:
    return NO_FIGURE if figure is None else format(figure, style)


def _option_use(item: Item) -> str:
    uses = [
        f"{letter}:{100 * use.stronger:.0f}/{100 * use.weaker:.0f}"
        for letter, use in item.options.items()
        if use.stronger is not None and use.weaker is not None
    ]
    return " ".join(uses) or NO_FIGURE
