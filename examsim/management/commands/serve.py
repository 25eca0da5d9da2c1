from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import connection

from examsim.hosting import addresses, first_admin, preparing, server, static
from examsim.management._base import SiteCommand


class Command(SiteCommand):
    help = "Set the site up if it needs it, and serve it."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="0.0.0.0 serves the whole local network"
        )
        parser.add_argument("--port", type=int, default=8000, help="8000 unless given")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        address = addresses.claimable(host, port)
        addresses.allow_hosts_for(address)
        if not settings.STATIC_ROOT.exists():
            self.stdout.write("Setting the site up. Later starts are quicker.")
            self.stdout.flush()
        with preparing.locked_data_folder():
            static.collect_if_changed()
        preparing.prepare()
        here, *elsewhere = addresses.urls(address, port)
        lines = [f"examsim is running at {here}/"]
        lines += [f"On your network it is at {other}/" for other in elsewhere]
        if settings.SITE_URL:
            lines.append(f"It listens on {address}, port {port}")
        if connection.vendor == "sqlite":
            lines.append(f"Its data is in {settings.DATA_DIR}")
        if path := first_admin.setup_path():
            lines.append(f"Create the administrator with this one-time link: {here}{path}")

        def announce() -> None:
            self.stdout.write("\n".join([*lines, "Press Ctrl+C to stop."]))
            self.stdout.flush()

        server.run(address, port, on_ready=announce)
        _leave_one_database_file()
        self.stdout.write("examsim has stopped.")


def _leave_one_database_file() -> None:
    """The latest answers lie in a log beside SQLite's file until a last connection is closed.

    Workers end without closing theirs, so a copy of that file alone would lack them.
    """
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        connection.close()
