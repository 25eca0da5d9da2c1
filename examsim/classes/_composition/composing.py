"""From parts to blocks of questions, and from those to one student's form."""

import random
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from examsim._papers.freezing import narrow_pool
from examsim._papers.layout import Block
from examsim.attempts import drawing
from examsim.attempts._draw_rules.scenarios import together
from examsim.classes._composition.parts import Part, with_scenarios
from questions._bank.pool import Entry, Pool

# Scenarios, and parts that share candidates, can leave one draw short where another is not.
_TRIES = 20


def compose(
    parts: Sequence[Part],
    pool: Pool,
    *,
    left_out: Collection[int],
    same_questions: bool,
    rng: random.Random,
) -> list[Block]:
    """A block for each part. What was drawn before stays, wherever it still fits its part."""
    forms: dict[int, list[int]] = {}
    taken: list[int] = []
    for index, part in enumerate(parts):
        if not part.count:
            forms[index] = [pk for pk in with_scenarios(pool, part.questions) if pk not in taken]
            taken += forms[index]
    barred = {*left_out, *with_twins(pool, taken)}
    matches = {i: part.matches(pool, barred) for i, part in enumerate(parts) if part.count}
    stocks = {index: narrow_pool(pool, ids) for index, ids in matches.items()}
    counts = {index: parts[index].count for index in stocks}
    earlier = {index: parts[index].questions for index in stocks}
    forms |= _draw_parts(pool, stocks, counts, earlier, {}, (), rng)
    return [
        Block(forms[i], [] if same_questions else matches.get(i, []), part.shuffled, part.weight)
        for i, part in enumerate(parts)
    ]


def _draw_parts(
    pool: Pool,
    stocks: Mapping[int, Pool],
    counts: Mapping[int, int],
    earlier: Mapping[int, Sequence[int]],
    last_seen: Mapping[int, int],
    without: Collection[int],
    rng: random.Random,
) -> dict[int, list[int]]:
    """By the index of each part. No question or family is in two of them."""
    # The part with least to spare chooses first.
    order = sorted(stocks, key=lambda index: stocks[index].longest_form - counts[index])
    possible = sum(min(counts[index], stocks[index].longest_form) for index in order)
    tries = []
    for turn in range(_TRIES):
        forms: dict[int, list[int]] = {index: [] for index in order}
        used = set(without)
        # Earlier questions give way only if they keep a part from being filled.
        for index in order if turn < _TRIES // 2 else ():
            forms[index] = _still_fit(stocks[index], earlier.get(index, ()), counts[index], used)
            used |= with_twins(pool, forms[index])
        for index in order:
            if missing := counts[index] - len(forms[index]):
                forms[index] += draw_whole(stocks[index], missing, last_seen, used, rng)
                used |= with_twins(pool, forms[index])
        tries.append(forms)
        if sum(map(len, forms.values())) == possible:
            break
    return max(tries, key=lambda forms: sum(map(len, forms.values())))


def _still_fit(stock: Pool, earlier: Sequence[int], count: int, used: set[int]) -> list[int]:
    kept: list[int] = []
    barred = set(used)
    for pk in earlier:
        group = with_scenarios(stock, [pk])
        if barred.isdisjoint(group) and len(kept) + len(group) <= count:
            kept += group
            barred |= with_twins(stock, group)
    return kept


def draw_whole(
    stock: Pool,
    count: int,
    last_seen: Mapping[int, int],
    without: Collection[int],
    rng: random.Random,
) -> list[int]:
    """Up to `count` question ids, with no scenario cut short."""
    if not stock:
        return []
    drawn = drawing.draw(
        stock, count, last_seen=last_seen, without=without, rng=rng, for_class=True
    )
    sizes = Counter(entry.scenario for entry in drawn)
    whole = {"", *(name for name, ids in stock.scenarios.items() if sizes[name] == len(ids))}
    return [entry.question_id for entry in together(drawn) if entry.scenario in whole]


def with_twins(pool: Pool, question_ids: Iterable[int]) -> set[int]:
    twins = pool.families.twins
    return {each for pk in question_ids for each in twins.get(pool.entries[pk].family, [pk])}


def entries_of(block: Block, pool: Pool, question_ids: Iterable[int]) -> list[Entry]:
    entries = [pool.entries[pk] for pk in question_ids]
    return entries if block.weight is None else [replace(e, weight=block.weight) for e in entries]


def deal(
    blocks: Sequence[Block],
    stocks: Mapping[int, Pool],
    pool: Pool,
    *,
    last_seen: Mapping[int, int],
    without: Collection[int],
    rng: random.Random,
) -> list[Entry]:
    """Every student gets as many of each part, even if that takes a question of `without`."""
    counts = {index: len(blocks[index].form) for index in stocks}
    for barred in (without, ()):
        drawn = _draw_parts(pool, stocks, counts, {}, last_seen, barred, rng)
        if all(len(drawn[index]) == count for index, count in counts.items()):
            break
    else:
        drawn = {}
    form = []
    for index, block in enumerate(blocks):
        ids = list(drawn.get(index, block.form))
        if block.shuffled:
            rng.shuffle(ids)
        elif index in drawn:
            ids.sort()
        form += together(entries_of(block, pool, ids))
    return form
