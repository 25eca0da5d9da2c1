"""Ordering, matching and sorting into categories."""

from questions.formats._numbers import number_in
from questions.formats._reading import Reading
from questions.formats.qti._v1.item import Item


def read_order(reading: Reading, item: Item) -> None:
    [response] = item.responses
    items, tests = item.labels(response), item.tests
    # Canvas names the two ends of the order.
    ends = response.findall(".//material[@position]")
    direction = " → ".join(filter(None, map(item.markdown, ends)))
    reading.question.stem = f"{item.text(without=ends)}\n\n{direction}".strip()
    if tests and all(test.response in items for test in tests):
        # Brightspace gives each item its place.
        tests.sort(key=lambda test: number_in(test.value) or 0)
        reading.order_by_keys(items, [test.response for test in tests])
        return
    if len(tests) > len(item.rules):
        best = max(test.score for test in tests)
        tests, *others = (rule for rule in item.rules if rule[0].score == best)
        if others:
            reading.doubts.append("Several orders earn full marks, and only the first was kept.")
    tests.sort(key=lambda test: number_in(test.element.get("index")) or 0)
    reading.order_by_keys(items, [test.value for test in tests])


def read_matches(reading: Reading, item: Item) -> None:
    # Blackboard keeps a prompt beside its response, and the answers' texts in a block of their own.
    blocks = item.element.findall(".//flow[@class='RIGHT_MATCH_BLOCK']")
    shared = [item.markdown(flow) for block in blocks for flow in block]
    parents = {child: flow for flow in item.element.iter("flow") for child in flow}
    holders = [parents.get(each, each) if blocks else each for each in item.responses]
    reading.question.stem = item.text(without=holders + blocks)
    prompts, options, weights = [], list(shared), []
    for response, holder in zip(item.responses, holders, strict=True):
        labels = item.labels(response)
        labels = dict(zip(labels, shared, strict=False)) if blocks else labels
        scores = {test.value: test.score for test in item.tests_of(response)}
        best = max(scores.values(), default=None)
        right = [text for key, text in labels.items() if best and scores.get(key) == best]
        prompts.append((item.markdown(holder), right))
        options += labels.values()
        weights += [best] if best else []
    reading.match_by_keys(prompts, options)
    reading.compare_weights(weights)


def read_categories(reading: Reading, item: Item) -> None:
    """Each response is a category that lists every item. The items become the prompts."""
    reading.question.stem = item.text(without=item.responses)
    categories = {response: item.markdown(response) for response in item.responses}
    items = {key: text for each in item.responses for key, text in item.labels(each).items()}
    homes: dict[str, list[str]] = {}
    for response, category in categories.items():
        for key in reading.check_keys([test.value for test in item.tests_of(response)], items):
            homes.setdefault(key, []).append(category)
    prompts = [(text, homes[key]) for key, text in items.items() if key in homes]
    reading.match_by_keys(prompts, categories.values())
    if len(prompts) < len(items):
        reading.notes.append("Items that belong in no category were left out.")
