"""Before 3.11.5, and so on Debian 12, Python misreads `(?:ab)*+`. It reads `(?>ab)*+` rightly."""

import pkgutil
import re
from importlib import import_module
from re import _parser

import pytest

import examsim
import questions

SAFE_TO_REPEAT = ("ANY", "IN", "LITERAL", "NOT_LITERAL", "ATOMIC_GROUP")


def is_safe(part):
    if isinstance(part, tuple) and part and str(part[0]) == "POSSESSIVE_REPEAT":
        _, _, repeated = part[1]
        if len(repeated) > 1 or str(repeated[0][0]) not in SAFE_TO_REPEAT:
            return False
    return not isinstance(part, tuple | list | _parser.SubPattern) or all(map(is_safe, part))


def patterns_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, tuple | list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from patterns_in(each)


@pytest.mark.parametrize(
    ("pattern", "safe"), [("x|(y(?:ab)*+)", False), ("x|(y(?>ab)*+)", True), ("[ab]++", True)]
)
def test_which_repeats_are_safe(pattern, safe):
    assert is_safe(_parser.parse(pattern)) is safe


def test_every_group_that_is_repeated_possessively_is_atomic():
    patterns = [
        (f"{module.name}.{name}", pattern)
        for package in (examsim, questions)
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        if module.name not in ("examsim.__main__", "examsim.wsgi")
        for name, value in vars(import_module(module.name)).items()
        if not name.startswith("__")
        for pattern in patterns_in(value)
    ]
    assert len(patterns) > 200
    assert not [name for name, p in patterns if not is_safe(_parser.parse(p.pattern, p.flags))]
