import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from examsim.hosting.preparing import prepare
from examsim.management import terminal
from examsim.management._base import SiteCommand
from questions import formats
from questions._transfer import exporting


class Command(SiteCommand):
    help = "Write an exam's questions, drafts included, to standard output or a file."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG", help="the exam, as named in its address")
        parser.add_argument(
            "--format",
            choices=list(formats.EXPORT_FORMATS),
            default="markdown",
            help="markdown unless given",
        )
        parser.add_argument("--output", type=Path, metavar="FILE", help="the file to write")

    def handle(self, *, slug: str, format: str, output: Path | None, **options: Any) -> None:
        if not (output or formats.EXPORT_FORMATS[format].is_text) and sys.stdout.isatty():
            raise CommandError(f"A {format} export is a zip. Name it, as in --output {slug}.zip.")
        prepare()
        exam = terminal.exam_for(slug)
        bank = exporting.bank_of(exam.questions.all(), exam)
        export = formats.write(bank, format, exam=slug)
        if output:
            try:
                output.write_bytes(export.content)
            except OSError as error:
                raise CommandError(f"{output}: {error.strerror}.") from None
        else:
            # As bytes, so that neither the locale nor Windows changes the file on its way.
            sys.stdout.buffer.write(export.content)
        for loss in export.losses:
            self.stderr.write(loss)
