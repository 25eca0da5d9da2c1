"""A request's body, gathered whole before Django sees any of it."""

from tempfile import SpooledTemporaryFile
from wsgiref.types import WSGIEnvironment

from examsim.hosting import sizes

# A browser may not show a refusal until it has sent everything, so the excess is read and dropped.
_MOST_RECEIVED = 64 * sizes.MEGABYTE


class Body(SpooledTemporaryFile[bytes]):
    """What is too large gets only its length, to be refused by it."""

    def __init__(self, environ: WSGIEnvironment) -> None:
        super().__init__(sizes.MEGABYTE)
        self._environ, self._limit = environ, sizes.body_limit(environ["PATH_INFO"])
        self._declared = int(environ.get("CONTENT_LENGTH") or 0)
        self.received = 0

    @property
    def is_worth_reading(self) -> bool:
        return max(self._declared, self.received) <= _MOST_RECEIVED

    @property
    def is_whole(self) -> bool:
        """Unknown, and so false, for one that declares no length."""
        return 0 < self._declared <= self.received

    @property
    def is_cut_short(self) -> bool:
        return self.is_worth_reading and self.received < self._declared

    def add(self, part: bytes) -> None:
        self.received += len(part)
        if self.received <= self._limit:
            self.write(part)

    def hand_over(self) -> None:
        self.seek(0)
        self._environ["wsgi.input"] = self
        # Without a length, Django would take a chunked body for an empty one.
        self._environ["CONTENT_LENGTH"] = str(max(self._declared, self.received))
