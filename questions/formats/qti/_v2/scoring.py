"""What an item declares to be right, and what it is worth."""

from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element

from questions.formats._numbers import number_in
from questions.formats.qti._gaps import Test


class Response:
    """An interaction, with its declaration and the comparisons of it that raise the score."""

    def __init__(self, interaction: Element, declaration: Element, tests: list[Test]) -> None:
        self.interaction, self.declaration, self.tests = interaction, declaration, tests
        self.takes_several = declaration.get("cardinality") == "multiple"
        values = (value.text or "" for value in declaration.iterfind("correctResponse/value"))
        self.stated = [" ".join(value.split()) for value in values if value.strip()]
        self.mapped = {
            " ".join(entry.get("mapKey", "").split()): score
            for entry in declaration.iter("mapEntry")
            if (score := number_in(entry.get("mappedValue"))) and score > 0
        }
        self.best = max([*self.mapped.values()] or [test.score for test in tests] or [Fraction(1)])
        self.scores = dict.fromkeys(self.stated, self.best) | self.mapped
        self.keys = self.stated or [
            key for key, score in self.mapped.items() if self.takes_several or score == self.best
        ]

    def worth(self, item: Element) -> Fraction:
        """Or 0, if the item does not say."""
        templates = (each.get("template", "") for each in item.iterfind("responseProcessing"))
        if "match_correct" in next(templates, "") or not (self.mapped or self.tests):
            return Fraction(0)
        if not self.mapped:
            return self.best
        total = sum(self.mapped.values(), Fraction(0)) if self.takes_several else self.best
        bounds = (mapping.get("upperBound") for mapping in self.declaration.iter("mapping"))
        return min([total, *filter(None, map(number_in, bounds))])


def responses_to(item: Element, interactions: list[Element]) -> list[Response]:
    declared = {each.get("identifier"): each for each in item.iter("responseDeclaration")}
    tests: dict[str | None, list[Test]] = {}
    for branch in item.iterfind("responseProcessing//responseCondition/*"):
        if branch.tag != "responseElse" and (score := _score(branch)) > 0:
            for test in _comparisons(branch, branch[:1], score):
                tests.setdefault(test.response, []).append(test)
    names = ((each, each.get("responseIdentifier")) for each in interactions)
    return [Response(each, declared.get(n, Element("none")), tests.get(n, [])) for each, n in names]


def points(item: Element, responses: list[Response]) -> Fraction:
    most = "outcomeDeclaration[@identifier='MAXSCORE']/defaultValue/value"
    score = item.find("outcomeDeclaration[@identifier='SCORE']")
    normal = None if score is None else score.get("normalMaximum")
    if stated := number_in(item.findtext(most)) or number_in(normal):
        return stated
    # Parts that are only right together raise the score in one branch.
    parts = [response.worth(item) for response in responses]
    are_joined = set.intersection(*({test.parent for test in each.tests} for each in responses))
    return (max(parts) if are_joined else sum(parts, Fraction(0))) or Fraction(1)


def _score(branch: Element) -> Fraction:
    for change in branch.iterfind("setOutcomeValue"):
        if "SCORE" not in change.get("identifier", "").upper():
            continue
        if change.find(".//subtract") is not None:
            return Fraction(0)
        if change.find(".//variable[@identifier='MAXSCORE']") is not None:
            return Fraction(1)
        return number_in(change.findtext(".//baseValue")) or Fraction(0)
    return Fraction(0)


def _comparisons(parent: Element, tests: list[Element], score: Fraction) -> Iterator[Test]:
    for test in tests:
        if test.tag in ("and", "or"):
            yield from _comparisons(test, list(test), score)
        elif test.tag not in ("not", "isNull") and (tested := test.find(".//variable")) is not None:
            yield Test(test, parent, tested.get("identifier", ""), score)
