"""A question as one of Canvas's items. Its importer knows each type by its exact shape."""

from collections.abc import Callable, Iterable
from itertools import count
from xml.etree.ElementTree import Element

from questions._content.kinds import blanks
from questions._content.kinds.numbers import exactly
from questions._content.records import QuestionRecord
from questions.formats._xml_writing import add, add_values
from questions.formats.markup import _words
from questions.formats.qti import _gaps
from questions.formats.qti._canvas.losses import right_choices
from questions.formats.qti._canvas.texts import Texts
from questions.formats.qti._v1.item import PARENT_FIELD, SELECT_ALL_FIELD

_RESPONSE = "response1"


def of_passage(passage: str, ident: str, texts: Texts) -> Element:
    item = _Item(ident, "Passage", texts)
    item.describe(question_type="text_only_question", points_possible="0")
    _add_text(item.presentation, texts.html(passage), "html")
    item.element.remove(item.processing)
    return item.element


def of_question(question: QuestionRecord, ident: str, passage: str, texts: Texts) -> Element:
    """`passage` identifies the item that holds its scenario."""
    item = _Item(ident, question.id or "Question", texts)
    stem = _add_text(item.presentation, f"<div>{texts.html(question.stem)}</div>", "html")
    item.comment("general_fb", question.explanation)
    question_type = _WRITERS[question.kind](item, question)
    if question.kind == "blanks":
        marked = blanks.MARKER.sub(lambda found: _gaps.stand_in(int(found[1])), question.stem)
        html = _gaps.STAND_IN.sub(rf"[{_blank_name(question)}\1]", texts.html(marked))
        stem.text = f"<div>{html}</div>"
    item.describe(
        question_type=question_type,
        points_possible=str(float(question.points)),
        case_sensitive="true" if question.exact_case else "",
        **{PARENT_FIELD: passage, SELECT_ALL_FIELD: "true" if question.select_all else ""},
    )
    return item.element


class _Item:
    def __init__(self, ident: str, title: str, texts: Texts) -> None:
        self.texts = texts
        self.element = Element("item", ident=ident, title=title)
        self.fields = add(self.element, "itemmetadata/qtimetadata")
        self.presentation = add(self.element, "presentation")
        self.processing = add(self.element, "resprocessing")
        score = {"maxvalue": "100", "minvalue": "0", "varname": "SCORE", "vartype": "Decimal"}
        add(self.processing, "outcomes/decvar", **score)
        # Canvas takes an answer's identifier for a number.
        self.idents = map(str, count(1001))

    def describe(self, **fields: str) -> None:
        for label, entry in fields.items():
            if entry:
                add_values(add(self.fields, "qtimetadatafield"), fieldlabel=label, fieldentry=entry)

    def add_markdown(self, parent: Element, markdown: str) -> None:
        """Canvas would show the entities of HTML that has no formatting."""
        if _words.is_plain(markdown):
            _add_text(parent, _words.text_of(markdown))
        else:
            _add_text(parent, self.texts.html(markdown), "html")

    def add_box(self, **attributes: str) -> None:
        box = add(self.presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
        add(add(box, "render_fib", **attributes), "response_label", ident="answer1")

    def add_list(self, name: str, cardinality: str = "Single") -> Element:
        return add(self.presentation, "response_lid", ident=name, rcardinality=cardinality)

    def name(self, texts: Iterable[str]) -> dict[str, str]:
        return {text: next(self.idents) for text in texts}

    def comment(self, ident: str, markdown: str, option: str = "") -> None:
        if not markdown.strip():
            return
        condition, tests = self._condition("Yes")
        if option:
            add(tests, "varequal", option, respident=_RESPONSE)
        else:
            add(tests, "other")
        add(condition, "displayfeedback", feedbacktype="Response", linkrefid=ident)
        feedback = add(self.element, "itemfeedback", ident=ident)
        self.add_markdown(add(feedback, "flow_mat"), markdown)

    def full_marks(self) -> Element:
        """Returns where the tests that earn them go."""
        condition, tests = self._condition("No")
        add(condition, "setvar", "100", action="Set", varname="SCORE")
        return tests

    def share_of_marks(self, response: str, key: str, parts: int) -> None:
        condition, tests = self._condition("Yes")
        add(condition, "setvar", f"{100 / parts:.2f}", action="Add", varname="SCORE")
        add(tests, "varequal", key, respident=response)

    def no_marks(self) -> None:
        add(self._condition("No")[1], "other")

    def _condition(self, goes_on: str) -> tuple[Element, Element]:
        condition = add(self.processing, "respcondition", **{"continue": goes_on})
        return condition, add(condition, "conditionvar")


def _add_text(parent: Element, text: str, subtype: str = "plain") -> Element:
    return add(parent, "material/mattext", text, texttype=f"text/{subtype}")


def _add_choices(response: Element, question: QuestionRecord) -> Element:
    return add(response, "render_choice", shuffle="No" if question.keep_order else "Yes")


def _add_plain_choices(response: Element, question: QuestionRecord, idents: dict[str, str]) -> None:
    choices = _add_choices(response, question)
    for text, ident in idents.items():
        _add_text(add(choices, "response_label", ident=ident), text)


def _write_choice(item: _Item, question: QuestionRecord) -> str:
    is_multiple = question.kind == "multiple"
    response = item.add_list(_RESPONSE, "Multiple" if is_multiple else "Single")
    choices, options = _add_choices(response, question), question.options
    idents = [next(item.idents) for _ in options]
    for ident, option in zip(idents, options, strict=True):
        item.add_markdown(add(choices, "response_label", ident=ident), option.text)
        item.comment(f"{ident}_fb", option.rationale, ident)
    tests = add(item.full_marks(), "and") if is_multiple else item.full_marks()
    for ident, option in zip(idents, options, strict=True):
        if option.correct or is_multiple:
            add(tests, "varequal" if option.correct else "not/varequal", ident, respident=_RESPONSE)
    if is_multiple:
        return "multiple_answers_question"
    is_true_or_false = [option.text for option in options] == ["True", "False"]
    return "true_false_question" if is_true_or_false else "multiple_choice_question"


def _write_matching(item: _Item, question: QuestionRecord) -> str:
    idents = item.name(_words.text_of(option.text) for option in question.options)
    for prompt, answer in question.answers:
        response = item.add_list(name := f"response_{next(item.idents)}")
        item.add_markdown(response, prompt)
        _add_plain_choices(response, question, idents)
        item.share_of_marks(name, idents[_words.text_of(answer)], len(question.answers))
    return "matching_question"


def _write_numeric(item: _Item, question: QuestionRecord) -> str:
    item.add_box(fibtype="Decimal")
    for bounds in question.answers:
        low, high = (format(exactly(bound), "f") for bound in bounds)
        tests = item.full_marks()
        if low == high:
            add(tests := add(tests, "or"), "varequal", low, respident=_RESPONSE)
            tests = add(tests, "and")
        add(tests, "vargte", low, respident=_RESPONSE)
        add(tests, "varlte", high, respident=_RESPONSE)
    return "numerical_question"


def _write_text(item: _Item, question: QuestionRecord) -> str:
    item.add_box()
    tests, case = item.full_marks(), {"case": "Yes"} if question.exact_case else {}
    for answer in question.answers:
        add(tests, "varequal", answer, respident=_RESPONSE, **case)
    return "short_answer_question"


def _write_blanks(item: _Item, question: QuestionRecord) -> str:
    has_lists = any(question.choices[: len(question.answers)])
    for index, accepted in enumerate(question.answers):
        name, listed, key = f"{_blank_name(question)}{index + 1}", accepted, accepted[0]
        if has_lists:
            listed = blanks.choices_shown(question.choices[index], keep_order=question.keep_order)
            key = right_choices(question, index)[0]
        response, idents = item.add_list(f"response_{name}"), item.name(listed)
        _add_text(response, name)
        _add_plain_choices(response, question, idents)
        item.share_of_marks(f"response_{name}", idents[key], len(question.answers))
    return "multiple_dropdowns_question" if has_lists else "fill_in_multiple_blanks_question"


def _blank_name(question: QuestionRecord) -> str:
    """One that the stem does not already have in square brackets."""
    name = "blank"
    while f"[{name}" in question.stem:
        name += "x"
    return name


def _write_written(item: _Item, question: QuestionRecord) -> str:
    item.add_box()
    item.no_marks()
    return "essay_question"


# Each returns Canvas's name for the type.
_WRITERS: dict[str, Callable[[_Item, QuestionRecord], str]] = {
    "single": _write_choice,
    "multiple": _write_choice,
    "matching": _write_matching,
    "numeric": _write_numeric,
    "text": _write_text,
    "blanks": _write_blanks,
    "written": _write_written,
}
