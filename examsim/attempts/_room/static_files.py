"""The static files that an exam room opens with, so that the page before it can fetch them."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.templatetags.static import static

# Those that every page loads are left out.
_ENTRIES = (
    *("attempts/room.js", "attempts/messages.js"),
    *("attempts/room.css", "questions/asked.css", "questions/maths.css"),
)
# Not `import(...)`, which is for what a room can open without.
_IMPORT = re.compile(r'(?:\bfrom |^import |^@import url\()"([^"]+\.(?:js|css))"', re.MULTILINE)


def addresses(controls: Iterable[str]) -> list[str]:
    """For an assignment whose kinds of question have these `controls`."""
    entries = (*_ENTRIES, *(f"questions/kinds/{name}.js" for name in controls))
    return [static(name) for name in sorted(frozenset[str]().union(*map(_with_imports, entries)))]


@cache
def _with_imports(entry: str) -> frozenset[str]:
    found, unread = {entry}, [entry]
    while unread:
        name = unread.pop()
        source = Path(str(finders.find(name))).read_text(encoding="utf-8")
        folder = posixpath.dirname(name)
        imported = {posixpath.normpath(f"{folder}/{each}") for each in _IMPORT.findall(source)}
        unread += imported - found
        found |= imported
    return frozenset(found)
