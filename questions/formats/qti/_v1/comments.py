"""An item's feedback, as rationales and an explanation."""

import re

from questions._content.records import OptionRecord
from questions.formats._reading import Reading
from questions.formats.qti._v1 import rules
from questions.formats.qti._v1.item import Item

_OF_THE_QUESTION = re.compile("correct|general|solution", re.IGNORECASE)
_OF_AN_ANSWER = re.compile(r"(?:_fb|_IF[0-9]+)\Z")


def distribute(reading: Reading, item: Item, options: dict[str, OptionRecord]) -> None:
    """Give each option its own feedback, and make the rest the explanation."""
    element = item.element
    texts = {f.get("ident", ""): item.markdown(f) for f in element.iter("itemfeedback")}
    owners: dict[str, str] = {}
    for condition in element.iter("respcondition"):
        tests = list(rules.required_in(condition))
        if len(tests) == 1 or (tests and not options):
            for link in condition.iterfind("displayfeedback"):
                if not _OF_THE_QUESTION.search(name := link.get("linkrefid", "")):
                    owners[name] = tests[0].value
    general = [item.markdown(*element.iterfind("answer_key"))]
    on_outcome: list[str] = []
    for name, text in texts.items():
        is_of_an_answer = name in owners or _OF_AN_ANSWER.search(name)
        if option := options.get(owners.get(name, name.removesuffix("_fb"))):
            option.rationale = "\n\n".join(dict.fromkeys(filter(None, [option.rationale, text])))
        elif options or not is_of_an_answer or _OF_THE_QUESTION.search(name):
            (on_outcome if "correct" in name.lower() else general).append(text)
        elif text:
            reading.notes.append("Feedback on particular answers was left out.")
            reading.unused.append(f"feedback: {text}")
    reading.explain(*general)
    reading.explain_outcome(on_outcome)
