"""Read settings from environment variables. A bad value is refused by name."""

import os
import re
import secrets
from collections.abc import Sequence
from email.utils import parseaddr
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from examsim._files import written_atomically

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_HOST = re.compile(r"[a-z0-9.-]+|\[[0-9a-f:.]+\]")
_SQLITE_PRAGMAS = (
    "PRAGMA journal_mode=WAL",
    # Syncs at every commit, so an acknowledged answer is on disk.
    "PRAGMA synchronous=FULL",
    # The log grows during a backup or a restore, and would otherwise never shrink.
    f"PRAGMA journal_size_limit={64 * 2**20}",
)
# Without these, a server that vanishes without a word holds each thread for minutes or hours.
_POSTGRES_TIMEOUTS = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 30_000,
}
# Postgres then plans each frequent query once for a connection, and not at every request.
_PREPARED_STATEMENTS = {"server_side_binding": True, "prepare_threshold": 2}
_HOW_TO_WRITE_PASSWORDS = "In a password, percent-encode all but letters and digits: %40 for @."


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def choice(name: str, accepted: Sequence[str]) -> str:
    """One of the accepted values; the first is the default."""
    value = text(name, accepted[0]).lower()
    if value not in accepted:
        raise ImproperlyConfigured(f"{name} is {value!r}. Use one of: {', '.join(accepted)}.")
    return value


def count(name: str, default: int, *, most: int) -> int:
    value = text(name, str(default))
    if value not in map(str, range(1, most + 1)):
        raise ImproperlyConfigured(f"{name} is {value!r}. Use a whole number from 1 to {most}.")
    return int(value)


def host_names(name: str) -> list[str]:
    hosts = text(name).lower().replace(",", " ").split()
    for host in hosts:
        if host != "*" and not _HOST.fullmatch(host):
            raise ImproperlyConfigured(
                f"{name} has {host!r}. Use names such as exams.example.org, "
                "without a scheme or a port."
            )
    return hosts


def sender(name: str, default: str) -> str:
    value = text(name)
    if value and not (value.isprintable() and _EMAIL.fullmatch(parseaddr(value)[1])):
        raise ImproperlyConfigured(f"{name} is {value!r}. Use an email address.")
    return value or default


def time_zone(name: str) -> str:
    value = text(name, "UTC")
    try:
        ZoneInfo(value)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ImproperlyConfigured(
            f"{name} is {value!r}. Use a time zone name such as Europe/London."
        ) from None
    return value


def folder(name: str, default: Path) -> Path:
    # Unlike `Path`'s, these functions leave an unknown user or a loop of links to `mkdir`.
    path = Path(os.path.realpath(os.path.expanduser(text(name) or default)))  # noqa: PTH111
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The folder {path} cannot be made ({error.strerror}). Set {name} to another."
        ) from None
    return path


def _address(name: str, schemes: Sequence[str], example: str) -> SplitResult | None:
    if not text(name):
        return None
    try:
        parts = urlsplit(text(name))
        bare = parts.path in ("", "/") and not (parts.query or parts.fragment)
        if parts.scheme in schemes and parts.hostname and parts.port != 0 and bare:
            return parts
    except ValueError:
        pass
    # The value is not repeated, because it may hold a password.
    advice = f". {_HOW_TO_WRITE_PASSWORDS}" if "password" in example else ""
    raise ImproperlyConfigured(f"{name} is not an address of the form {example}{advice}")


def site_url(name: str) -> SplitResult | None:
    """As a browser writes it in an Origin header: in lower case, and without a usual port."""
    ports, example = {"http": 80, "https": 443}, "https://exams.example.org"
    parts = _address(name, list(ports), example)
    if parts is None:
        return None
    if not _HOST.fullmatch(parts.netloc.lower().removesuffix(f":{parts.port}")):
        raise ImproperlyConfigured(f"{name} is not an address of the form {example}")
    netloc = parts.netloc.lower().removesuffix(f":{ports[parts.scheme]}")
    return parts._replace(netloc=netloc, path="")


def smtp(name: str) -> dict[str, Any]:
    """The mail server's host, port, user, password and encryption. Empty when unset."""
    ports = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
    parts = _address(name, list(ports), "smtp+tls://user:password@mail.example.org:587")
    if parts is None:
        return {}
    return {
        "host": parts.hostname,
        "port": parts.port or ports[parts.scheme],
        "user": unquote(parts.username or ""),
        "password": unquote(parts.password or ""),
        "scheme": parts.scheme,
    }


def database(name: str, sqlite_path: Path) -> dict[str, Any]:
    if not text(name):
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": sqlite_path,
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A deferred transaction fails at once, without waiting, if it must
                # become a writer while another writes.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": ";".join(_SQLITE_PRAGMAS),
            },
        }
    try:
        config = dict(dj_database_url.parse(text(name), conn_max_age=None, conn_health_checks=True))
    except ValueError:
        config = {}
    if config.get("ENGINE") != "django.db.backends.postgresql" or not config.get("NAME"):
        raise ImproperlyConfigured(
            f"{name} is not of the form postgres://user:password@host:5432/database. "
            f"{_HOW_TO_WRITE_PASSWORDS} Leave it unset to use SQLite."
        )
    given: Any = config.get("OPTIONS", {})
    options = {**_POSTGRES_TIMEOUTS, **_PREPARED_STATEMENTS, **given}
    threshold = str(options["prepare_threshold"]).lower()
    if threshold == "none":
        # For a pooler, which may give each transaction another connection. Cursors cannot follow.
        options["prepare_threshold"] = None
        config["DISABLE_SERVER_SIDE_CURSORS"] = True
    elif not threshold.isdecimal():
        raise ImproperlyConfigured(
            f"{name} has prepare_threshold={threshold!r}. Use a whole number, or none."
        )
    return {**config, "OPTIONS": options}


def kept_secret(path: Path) -> str:
    """The secret in the file, which is made on first use."""
    if not path.exists() or not path.read_text().strip():
        keep_secret(path, secrets.token_urlsafe(50))
    return path.read_text().strip()


def keep_secret(path: Path, secret: str) -> None:
    with written_atomically(path) as partial:
        partial.write_text(secret)
