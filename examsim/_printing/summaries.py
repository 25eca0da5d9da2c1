"""In words, how a script differs from the one that is stored."""

from examsim._printing import cells
from examsim._printing.scripts import Script
from examsim._printing.versions import Edition, Place

_MOST_NAMED = 12
_LONGEST_QUOTED = 30


def summarise_change(edition: Edition, script: Script, old: Script | None) -> str:
    if old is None:
        answered = sum(bool(given.response) for given in script.answers)
        return f"Version {script.version}, with {answered} of {edition.length} answered."
    if old.version != script.version:
        return f"Version {script.version} in place of {old.version}, without any overrides."
    pairs = zip(edition.versions[script.version], old.answers, script.answers, strict=True)
    changes = [
        f"Q{place.number} from {_quote_answer(before, place)} to {_quote_answer(after, place)}"
        for place, before, after in pairs
        if before != after
    ]
    if len(changes) > _MOST_NAMED:
        changes[_MOST_NAMED:] = [f"and {len(changes) - _MOST_NAMED} more"]
    return f"{', '.join(changes) or 'No change'}."


def _quote_answer(given: cells.Given, place: Place) -> str:
    cell = cells.write(given, place)
    return f"“{cell[:_LONGEST_QUOTED]}{'…' * (len(cell) > _LONGEST_QUOTED)}”" if cell else "blank"
