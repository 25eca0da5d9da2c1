"""Keys that a workbook shows only by the look of their cells."""

from questions.formats.entries import Entry
from questions.formats.sheets import Look


def mark_by_look(entries: list[Entry]) -> str | None:
    """In a sheet with no other keys, mark the options that stand out, and say that it was done."""
    if any(entry.key or entry._flagged for entry in entries):
        return None
    found = {
        look: picks
        for look in Look
        if _gives_keys(entries, picks := [_picked(entry, look) for entry in entries])
    }
    if not found:
        return None
    for index, entry in enumerate(entries):
        readings = {picks[index] for picks in found.values() if picks[index]}
        if len(readings) > 1:
            entry.doubts.append("Bold type and colour pick out different options.")
        elif readings:
            for position in readings.pop():
                entry.choices[position].correct = True
    names = " or ".join(look.value for look in found)
    return f"No keys are written, so the options with {names} were read as correct. Check one."


def _picked(entry: Entry, look: Look) -> frozenset[int]:
    picked = {i for i, c in enumerate(entry.choices) if look in c.looks and c.text.strip()}
    return frozenset(picked if len(picked) < len(entry._listed) else ())


def _gives_keys(entries: list[Entry], picks: list[frozenset[int]]) -> bool:
    """A look that keeps to one column is decoration, and one on most options marks wrong ones."""
    few = sum(
        0 < 2 * len(picked) <= len(entry._listed)
        for entry, picked in zip(entries, picks, strict=True)
    )
    return 2 * few >= len(entries) and len(set(filter(None, picks))) > 1
