"""Questions that share a scenario are drawn together, and asked one after another."""

import random
from collections.abc import Collection, Mapping, Sequence

from questions._bank.pool import Entry, Pool


def together(entries: Sequence[Entry]) -> list[Entry]:
    """Each scenario stands where its first question did, in the order that it was written."""
    groups: dict[object, list[Entry]] = {}
    for place, entry in enumerate(entries):
        groups.setdefault(entry.scenario or place, []).append(entry)
    for group in groups.values():
        # A deleted question has no id, but its paper has already put it in its place.
        if len(group) > 1 and all(entry.question_id for entry in group):
            group.sort(key=lambda entry: entry.question_id)
    return [entry for group in groups.values() for entry in group]


def make_whole(
    pool: Pool,
    drawn: Sequence[Entry],
    loose: Sequence[Entry],
    *,
    last_seen: Mapping[int, int],
    without: Collection[int],
    rng: random.Random,
) -> list[Entry]:
    """Whole scenarios take about the places that their questions won in `drawn`.

    `loose` is a form drawn without scenarios, which fills the other places. A scenario is cut
    short only where nothing else can fill the form.
    """
    places, won = len(drawn), sum(bool(entry.scenario) for entry in drawn)
    groups = [
        [pool.entries[pk] for pk in ids if pk not in without] for ids in pool.scenarios.values()
    ]
    rng.shuffle(groups)
    groups.sort(key=lambda group: max((last_seen.get(e.question_id, 0) for e in group), default=0))
    taken: list[Entry] = []
    spare: list[Entry] = []
    # Rounded at random, so that on average scenarios have their share of the form.
    rounding = rng.random()
    for group in groups:
        is_due = rounding * len(group) < won - len(taken) or len(taken) + len(loose) < places
        (taken if is_due and len(taken) + len(group) <= places else spare).extend(group)
    rest = list(loose)
    for entry in taken[: max(len(taken) + len(rest) - places, 0)]:
        rest.remove(next((e for e in reversed(rest) if e.domain_id == entry.domain_id), rest[-1]))
    form = _one_of_each_family([*taken, *rest, *loose, *spare])[:places]
    rng.shuffle(form)
    return together(form)


def _one_of_each_family(entries: Sequence[Entry]) -> list[Entry]:
    first: dict[object, Entry] = {}
    for entry in entries:
        first.setdefault(entry.family or entry.question_id, entry)
    return list(first.values())
