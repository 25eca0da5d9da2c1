from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from examsim.hosting.backups import archive, restoring
from examsim.management._base import SiteCommand
from examsim.management.terminal import printable


class Command(SiteCommand):
    help = "Load a backup into an empty site, on either database."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a file that backup wrote")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            manifest = restoring.restore(file)
        except archive.Refused as reason:
            message = f"{file} was not restored, and nothing was changed. {reason}"
            raise CommandError(printable(message)) from None
        except OSError as error:
            raise CommandError(f"{file} was not restored: {error.strerror}.") from None
        self.stdout.write(f"Restored {manifest.summary} from {file}")
