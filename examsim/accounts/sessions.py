"""Django's session and user, read without composing the same two queries at every request."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import VALID_KEY_CHARS
from django.contrib.sessions.models import Session
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone
from django.utils.crypto import get_random_string

from examsim import _raw_sql
from examsim._raw_sql import columns, select
from examsim.accounts.models import User

_SELECT_USER = f"{select(User)} WHERE id = %s"
_SELECT_SESSION = f"""
    SELECT session_data FROM {Session._meta.db_table} WHERE session_key = %s AND expire_date > %s
"""
_SELECT_BOTH = f"""
    SELECT {columns(User, "t")}, session_data
    FROM {Session._meta.db_table}, {User._meta.db_table} t
    WHERE session_key = %s AND expire_date > %s AND t.id = %s
"""


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        now = _raw_sql.moment(timezone.now())
        rows = _first_read(_SELECT_SESSION, [self.session_key, now])
        # Django deals with a key that is unknown or has expired.
        return self.decode(rows[0][0]) if rows else super().load()

    def _load_with_user(self, user_id: int) -> User | None:
        """Reads that user too, whether or not the session is theirs."""
        if self.session_key is None or self.accessed:
            return None
        now = _raw_sql.moment(timezone.now())
        if not (rows := _first_read(_SELECT_BOTH, [self.session_key, now, user_id])):
            return None
        self._session_cache = self.decode(rows[0][-1])
        return _raw_sql.instances(User, rows)[0]

    def cycle_key(self) -> None:
        """The new key comes with the response's save. Django would write the session twice."""
        data = dict(self.items())
        self.flush()
        self.update(data)

    def _get_new_session_key(self) -> str:
        """Without asking whether it is taken, since `create` tries again if so."""
        return get_random_string(32, VALID_KEY_CHARS)

    @classmethod
    def clear_expired(cls) -> None:
        now = _raw_sql.moment(timezone.now())
        _raw_sql.execute(f"DELETE FROM {Session._meta.db_table} WHERE expire_date < %s", [now])


def _first_read(statement: str, values: list[Any]) -> list[Any]:
    """Stands in for the `SELECT 1` by which Django finds that a kept connection has been lost."""
    database: Any = connection
    is_unchecked = database.health_check_enabled and not database.health_check_done
    if is_unchecked and database.connection and not database.in_atomic_block:
        database.health_check_done = True
        try:
            return _raw_sql.fetch(statement, values)
        except (OperationalError, InterfaceError):
            database.close()
    return _raw_sql.fetch(statement, values)


class UserBackend(ModelBackend):
    def authenticate(self, *args: Any, **kwargs: Any) -> User | None:
        user = super().authenticate(*args, **kwargs)
        return user if user and user._may_use_password else None

    def get_user(self, user_id: int) -> User | None:
        found = _raw_sql.load(User, _SELECT_USER, [user_id])
        return next((user for user in found if self.user_can_authenticate(user)), None)
