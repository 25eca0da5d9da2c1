"""An exam's blueprint in examsim's own Markdown and JSON, with the names of `exam.toml`."""

import json
import re
import tomllib
from typing import Any

from questions._content import glossary
from questions._content.records import Bank, Problem
from questions.formats import decoding, limits
from questions.formats._members import lists_texts

_SECTION = re.compile(
    r"^##[ \t]+Blueprint\s*?\n(?:```toml[ \t]*\n(.*?)^```[ \t]*$|(?=\S))",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
_RANGES = {
    "question_count": range(1, limits._MAX_FORM_LENGTH + 1),
    "minutes": range(1, limits._MAX_MINUTES + 1),
    "pass_mark": range(1, 101),
    "weight": range(1001),
}
_LENGTHS = {"title": 200, "name": limits.MAX_DOMAIN_LENGTH}
_OF_AN_EXAM = (
    *("title", "question_count", "minutes", "pass_mark", "partial_credit"),
    *("calculator", "glossary", "domains"),
)
_OF_A_DOMAIN = ("name", "weight", "objectives")
_MAX_OBJECTIVES_LENGTH = 5000


def take(bank: Bank, blueprint: Any, line: int | None) -> None:
    """All of it or none, since part of a blueprint is another exam."""
    try:
        bank.blueprint = _members(blueprint, _OF_AN_EXAM)
    except ValueError as fault:
        bank.problems.append(Problem(line, f"The blueprint was left out: {fault}"))


def take_from_markdown(bank: Bank, preamble: str) -> None:
    if not (section := _SECTION.search(preamble)):
        return
    line = preamble.count("\n", 0, section.start()) + 1
    try:
        if section[1] is None:
            raise ValueError("it needs a ```toml block")
        # Padded, so that an error names the file's own line.
        blueprint = tomllib.loads("\n" * preamble.count("\n", 0, section.start(1)) + section[1])
    except (ValueError, RecursionError) as error:
        bank.problems.append(Problem(line, f"The blueprint was left out: {str(error)[:200]}."))
    else:
        take(bank, blueprint, line)


def as_markdown(blueprint: dict[str, Any]) -> str:
    """Version 1.0.0 passes over what stands above the first question."""
    tables = [
        _toml({name: value for name, value in blueprint.items() if name != "domains"}),
        *(f"[[domains]]\n{_toml(domain)}" for domain in blueprint.get("domains", [])),
    ]
    return "## Blueprint\n\n```toml\n{}\n```".format("\n\n".join(tables))


def _toml(members: dict[str, Any]) -> str:
    """These values are spelt as in JSON, except that TOML wants DEL escaped too."""
    lines = (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in members.items())
    return "\n".join(lines).replace("\x7f", r"\u007f")


def _members(table: Any, names: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ValueError(f"it and each of its domains must have members, such as “{names[0]}”.")
    if unknown := [name for name in table if name not in names]:
        raise ValueError(f"“{unknown[0][:40]}” is not one of {', '.join(names)}.")
    return {name: _checked(name, value) for name, value in table.items()}


def _checked(name: str, value: Any) -> Any:
    if isinstance(value, str) or lists_texts(value):
        value = decoding._clean_all(value)
    if allowed := _RANGES.get(name):
        fits = type(value) is int and value in allowed
        rule = f"be a whole number from {allowed[0]} to {allowed[-1]:,}"
    elif longest := _LENGTHS.get(name):
        fits = isinstance(value, str) and bool(value.strip()) and len(value) <= longest
        rule = f"be a text of 1 to {longest} characters"
    elif name == "domains":
        fits = isinstance(value, list) and len(value) <= limits.MAX_QUESTIONS
        rule = f"be a list of at most {limits.MAX_QUESTIONS:,}"
    elif name == "objectives":
        fits = lists_texts(value) and len("\n".join(value)) <= _MAX_OBJECTIVES_LENGTH
        rule = f"list texts, of at most {_MAX_OBJECTIVES_LENGTH:,} characters"
    elif name == "glossary":
        fits, rule = lists_texts(value), "list texts, such as “Term: what it means”"
    else:
        fits, rule = isinstance(value, bool), "be true or false"
    if not fits:
        raise ValueError(f"“{name}” must {rule}.")
    if name == "glossary" and (fault := glossary.fault_in("\n".join(value))):
        raise ValueError(fault)
    return _domains(value) if name == "domains" else value


def _domains(tables: list[Any]) -> list[dict[str, Any]]:
    domains = [_members(domain, _OF_A_DOMAIN) for domain in tables]
    if len({domain["name"] for domain in domains if "name" in domain}) < len(domains):
        raise ValueError("each domain needs a name of its own.")
    return domains
