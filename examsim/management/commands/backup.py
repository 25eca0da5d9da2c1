from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils import timezone

from examsim.hosting.backups import archive, taking
from examsim.management._base import SiteCommand


class Command(SiteCommand):
    help = "Copy the whole site to one file. Students can go on answering meanwhile."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="the zip file to write")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            manifest = taking.back_up(file, now=timezone.now())
        except archive.Refused as reason:
            raise CommandError(f"{file} was not written. {reason}") from None
        except OSError as error:
            raise CommandError(f"{file} was not written: {error.strerror}.") from None
        self.stdout.write(f"Backed up {manifest.summary} to {file}")
