"""The `examsim` command: Django's management commands, with plain errors for bad set-ups."""

import atexit
import gc
import io
import os
import signal
import sqlite3
import sys
from importlib.metadata import version

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import Error as DatabaseError

from examsim._stack import call_with_room

# Django's own commands that expect the tables to be there.
_NEED_A_SITE = {"changepassword", "clearsessions", "createsuperuser", "dumpdata", "runserver"}

_USAGE = """\
usage: examsim COMMAND [OPTIONS]

  serve           Serve the site
  import          Import question files
  export          Write an exam's questions to a file
  lint            Find flaws in questions
  analyse         Analyse results that were gathered elsewhere
  roster          Add a class list to a class
  backup          Copy the whole site to one file
  restore         Load a backup into an empty site
  sync_lms        Send waiting grades to Moodle or Canvas, and read their rosters
  changepassword  Replace a lost password

`examsim COMMAND --help` explains one. `examsim help --commands` lists Django's too."""


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "examsim.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # As standard error does. A character that the terminal lacks must not stop a command.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Searching for garbage, as it starts and as it exits, would be a quarter of a short command.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    arguments = sys.argv[1:]
    if arguments in (["--version"], ["version"]):
        print(version("examsim"))
        return
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(_USAGE)
        return
    # As an exception, so that a half-written file is removed and a transaction rolled back.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        call_with_room(_run, arguments)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (ImproperlyConfigured, DatabaseError, sqlite3.Error, OSError) as error:
        if "--traceback" in arguments:
            raise
        sys.exit(f"examsim: {_explain_error(error)}")


def _run(arguments: list[str]) -> None:
    # Django postpones a bad setting until it surfaces as some other error.
    _ = settings.INSTALLED_APPS
    if _needs_a_site(*arguments):
        django.setup()
        from examsim.hosting.preparing import prepare

        prepare()
    execute_from_command_line(["examsim", *arguments])


def _needs_a_site(command: str = "", *options: str) -> bool:
    if command == "migrate":
        # A plain upgrade should keep a copy of a SQLite database, as it does at a start.
        return set(options) <= {"--noinput", "--no-input"}
    return command in _NEED_A_SITE and not {"-h", "--help"}.intersection(options)


def _explain_error(error: Exception) -> str:
    if isinstance(error, ImproperlyConfigured | OSError):
        return str(error)
    database = settings.DATABASES["default"]
    place = database["NAME"] if "sqlite" in str(database["ENGINE"]) else "in DATABASE_URL"
    reason = str(error).partition("\n")[0]
    message = f"The database {place} cannot be used: {reason}"
    if "no such table" in reason or reason.startswith("relation"):
        message += "\nIf the site has never been started, run `examsim migrate` first."
    return message
