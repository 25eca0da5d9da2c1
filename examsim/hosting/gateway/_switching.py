"""Keep a long computation from slowing the saves that share its process.

A save gives the GIL up at every step of every query, and then waits for Python's switch interval
to get it back. A short interval all the time would waste CPU when hundreds of requests queue.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONG_SECONDS = 0.5
_USUAL_INTERVAL = sys.getswitchinterval()
_SHORT_INTERVAL = 0.0002

# When each thread's request began.
_began: dict[int, float] = {}


@contextmanager
def running(*, now: float) -> Iterator[None]:
    oldest = min(_began.copy().values(), default=now)
    sys.setswitchinterval(_SHORT_INTERVAL if now - oldest > LONG_SECONDS else _USUAL_INTERVAL)
    _began[threading.get_ident()] = now
    try:
        yield
    finally:
        del _began[threading.get_ident()]
