"""A shared text is written once, under "## Scenario NAME", and its questions name it."""

from questions._content.records import Bank
from questions.formats._quoting import unquote


class Scenarios:
    def __init__(self) -> None:
        self._written: dict[str, list[tuple[int, str]]] = {}
        self._wanted: dict[int, str] = {}

    def define(self, name: str, text: str, line: int) -> None:
        self._written.setdefault(_folded(name), []).append((line, unquote(text.strip())))

    def want(self, index: int, name: str) -> None:
        self._wanted[index] = name

    def hand_out(self, bank: Bank) -> None:
        for index, name in self._wanted.items():
            found = self._written.get(_folded(name), [])
            if not found:
                bank.hold_back(index, f"There is no heading “## Scenario {name[:40]}”.")
                continue
            bank.questions[index].scenario = found[0][1]
            if found[1:]:
                lines = f"lines {found[0][0]} and {found[1][0]}"
                bank.hold_back(index, f"The scenarios on {lines} are both named “{name[:40]}”.")
        used = set(map(_folded, self._wanted.values()))
        for name, found in self._written.items():
            for line, _ in () if name in used else found:
                bank.skip(line, f"no question has the field “- scenario: {name[:40] or 'NAME'}”.")


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
