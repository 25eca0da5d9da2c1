"""Texts, numbers and blanks."""

from decimal import Decimal
from fractions import Fraction
from xml.etree.ElementTree import Element

from questions.formats import markup
from questions.formats._numbers import number_in
from questions.formats._reading import Reading, Unsupported
from questions.formats.qti import _gaps
from questions.formats.qti._gaps import Gap, Range
from questions.formats.qti._v2.body import Body
from questions.formats.qti._v2.scoring import Response

INLINE = {"textEntryInteraction", "inlineChoiceInteraction"}
# What each bound becomes when the number stands on its left.
_TURNED = {"gte": "lte", "gt": "lt", "lte": "gte", "lt": "gt"}
_EQUALITIES = {"match", "stringMatch", "substring", "equal", "equalRounded"}
_UNKNOWN_RULE = "The file marks it by a rule that examsim cannot follow. Check its answers."


def read_gaps(reading: Reading, responses: list[Response], body: Body, text: list[Element]) -> None:
    first = responses[0].interaction
    if first.tag == "gapMatchInteraction":
        gaps = _gaps_to_drag_to(reading, responses[0], body)
    elif first.tag in INLINE:
        gaps = {each.interaction: _gap(reading, each, body) for each in responses}
    else:
        raise Unsupported(first.tag)
    places = {place: _gaps.stand_in(index) for index, place in enumerate(gaps)}
    reading.question.stem = Body(body.address, places).markdown(*text)
    _gaps.fill(reading, list(gaps.values()))


def read_box(reading: Reading, response: Response, body: Body) -> None:
    """Some tools give a short answer a large box, and then mark it themselves."""
    if response.mapped or response.tests or response.interaction.tag == "sliderInteraction":
        _gaps.fill(reading, [_gap(reading, response, body)])
        return
    model = response.declaration.findtext("correctResponse/value", "")
    reading.question.kind = "written"
    reading.question.explanation = markup.converter_for(model)(model)


def _gap(reading: Reading, response: Response, body: Body) -> Gap:
    gap = Gap(reading, response.declaration.get("baseType") in ("integer", "float"))
    if response.interaction.tag == "inlineChoiceInteraction":
        shown = _gaps.listed(reading, body.labels(response.interaction, "inlineChoice"))
        return gap.offer(shown, response.scores.items())
    if response.takes_several:
        reading.doubts.append("It takes several answers in one box, and examsim takes one.")
    tests = (test.element for test in response.tests if test.element.tag != "match")
    asked = {each.get("caseSensitive") for each in (*response.declaration.iter("mapEntry"), *tests)}
    exact_case = asked == {"true"}
    for text, score in response.scores.items():
        gap.accept_typed(text, score, exact_case=exact_case)
    ranges: dict[tuple[Element, Fraction], dict[str, str]] = {}
    for test, parent, _, score in response.tests:
        bound = test.findtext("baseValue")
        if test.tag in _TURNED and gap.is_numeric and bound is not None:
            end = _TURNED[test.tag] if test[0].tag == "baseValue" else test.tag
            ranges.setdefault((parent, score), {})[end] = bound
        else:
            earned = response.best if response.mapped else score
            _follow(gap, test, response.stated, earned, exact_case)
    for (_, score), ends in ranges.items():
        gap.accept_between(ends, score, has_middle=False)
    return gap


def _gaps_to_drag_to(reading: Reading, response: Response, body: Body) -> dict[Element, Gap]:
    """Every gap lists all the words."""
    places = list(response.interaction.iter("gap"))
    _gaps.check_count(len(places))
    words = _gaps.listed(reading, body.labels(response.interaction, "gapText", "gapImg"))
    scores: dict[str, list[tuple[str, Fraction]]] = {}
    for key, score in response.scores.items():
        pair = key.partition(" ")[::2]
        word, name = pair if pair[0] in words else pair[::-1]
        scores.setdefault(name, []).append((word, score))
    return {p: Gap(reading).offer(words, scores.get(p.get("identifier", ""), [])) for p in places}


def _follow(gap: Gap, test: Element, stated: list[str], score: Fraction, exact_case: bool) -> None:
    """Accept what a comparison in the item's own processing accepts."""
    values = [(value.text or "").strip() for value in test.iterfind("baseValue")]
    values += stated[:1] if test.find("correct") is not None else []
    if test.tag == "patternMatch":
        gap.reading.doubts.append(_gaps.PATTERN)
    elif test.tag not in _EQUALITIES or not values or test.find("variable") is None:
        gap.reading.doubts.append(_UNKNOWN_RULE)
    elif not gap.is_numeric:
        gap.accept_typed(values[0], score, exact_case=exact_case)
        if test.tag == "substring" or test.get("substring") == "true":
            gap.reading.notes.append(_gaps.LOOSE)
    elif (number := gap.number(values[0])) is not None:
        if around := _around(number, test):
            gap.accept(around, score)
        else:
            gap.reading.doubts.append(_UNKNOWN_RULE)


def _around(number: Fraction, test: Element) -> Range | None:
    if test.tag == "equalRounded":
        figures = number_in(test.get("figures"))
        if figures is None or abs(figures) > 30:
            return None
        places = int(figures)
        if test.get("roundingMode") != "decimalPlaces":
            places -= (Decimal(number.numerator) / number.denominator).adjusted() + 1
        middle, half = round(number, places), Fraction(10) ** -places / 2
        return middle - half, middle + half
    mode = test.get("toleranceMode", "exact")
    if mode == "exact":
        return number, number
    margins = [number_in(margin) for margin in test.get("tolerance", "").split()[:2]]
    if not margins or margins[0] is None or margins[-1] is None:
        return None
    unit = abs(number) / 100 if mode == "relative" else 1
    return number - margins[0] * unit, number + margins[-1] * unit
