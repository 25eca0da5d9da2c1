"""Options to choose among, to put in order or to match."""

from xml.etree.ElementTree import Element

from questions._content.records import OptionRecord
from questions.formats._reading import Reading, Unsupported
from questions.formats.qti._v2.body import Body
from questions.formats.qti._v2.scoring import Response

CHOICE_TAGS = {
    "choiceInteraction": "simpleChoice",
    "inlineChoiceInteraction": "inlineChoice",
    "hottextInteraction": "hottext",
}


def choices_of(interaction: Element) -> list[Element]:
    return list(interaction.iter(CHOICE_TAGS.get(interaction.tag, "")))


def read_choice(reading: Reading, response: Response, body: Body) -> None:
    question, choices, keys = reading.question, choices_of(response.interaction), set(response.keys)
    question.options = [
        OptionRecord(body.markdown(c), c.get("identifier") in keys) for c in choices
    ]
    question.kind = "multiple" if response.takes_several else "single"
    reading.check_keys(sorted(keys), {choice.get("identifier", "") for choice in choices})
    if len(keys) > 1 and not response.takes_several:
        reading.doubts.append("The question takes a single answer, but has several keys.")
    if response.mapped.keys() - keys:
        reading.notes.append("Options besides the key earn credit in the file, and none here.")


def read_order(reading: Reading, response: Response, body: Body) -> None:
    reading.order_by_keys(body.labels(response.interaction, "simpleChoice"), response.stated)


def read_matches(reading: Reading, response: Response, body: Body) -> None:
    interaction, pairs = response.interaction, [key.partition(" ")[::2] for key in response.keys]
    if interaction.tag == "associateInteraction":
        # From one heap. The first of each pair becomes a prompt.
        options = body.labels(interaction, "simpleAssociableChoice")
        prompts = {name: options.pop(name) for name, _ in pairs if name in options}
    elif len(sets := interaction.findall("simpleMatchSet")) == 2:
        prompts, options = (body.labels(each, "simpleAssociableChoice") for each in sets)
        pairs = [(a, b) if a in prompts and b in options else (b, a) for a, b in pairs]
        # Groups that each take several items are the items that each take one group.
        if len(dict(pairs)) < len(pairs) == len({option for _, option in pairs}):
            prompts, options, pairs = options, prompts, [(b, a) for a, b in pairs]
    else:
        raise Unsupported(interaction.tag)
    right: dict[str, list[str]] = {}
    for prompt, option in pairs:
        if prompt in prompts and option in options:
            right.setdefault(prompt, []).append(options[option])
        else:
            reading.check_keys([f"{prompt} {option}"], ())
    matched = [(text, right.get(n, [])) for n, text in prompts.items() if n in right or not right]
    reading.match_by_keys(matched, options.values())
    if len(matched) < len(prompts):
        reading.notes.append("Prompts that match nothing were left out.")
    reading.compare_weights(response.mapped.values())
