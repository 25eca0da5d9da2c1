"""What an item says of itself, under each producer's names."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from questions.formats._numbers import number_in, stored
from questions.formats.qti._gaps import Test
from questions.formats.qti._v1 import rules
from questions.formats.qti._v1.materials import Materials

PARENT_FIELD = "parent_stimulus_item_ident"
# examsim's own export says so, since no producer has a way to.
SELECT_ALL_FIELD = "examsim_select_all"
_TYPE_FIELDS = ("question_type", "cc_profile", "qmd_questiontype", "qmd_itemtype")
_POINTS_FIELDS = ("points_possible", "cc_weighting", "qmd_weighting")
_RESPONSES = {"response_lid", "response_str", "response_num", "response_xy", "response_grp"}


class Item:
    def __init__(self, element: Element, materials: Materials) -> None:
        self.element, self.materials, self.markdown = element, materials, materials.markdown
        self.responses = [part for part in element.iter() if part.tag in _RESPONSES]
        self.rules = rules.of(element)
        self.tests = [test for rule in self.rules for test in rule]
        self.fields = {
            field.findtext("fieldlabel", "").strip(): field.findtext("fieldentry", "").strip()
            for tag in ("qtimetadatafield", "qti_metadatafield")
            for field in element.iter(tag)
        }
        declared = self._field(_TYPE_FIELDS) or element.findtext(".//bbmd_questiontype", "")
        self.type = declared.strip().lower().replace("_", " ")

    def text(self, without: Iterable[Element] = ()) -> str:
        materials = Materials(self.materials.address, dict.fromkeys(without, ""))
        return materials.markdown(*self.element.iterfind("presentation"))

    def labels(self, response: Element) -> dict[str, str]:
        labels = response.iter("response_label")
        return {label.get("ident", "").strip(): self.markdown(label) for label in labels}

    def tests_of(self, *responses: Element) -> list[Test]:
        names = set(map(name_of, responses))
        return [test for test in self.tests if test.response in names]

    def points(self) -> float:
        if (stated := number_in(self._field(_POINTS_FIELDS))) is not None:
            return stored(stated)
        # In a Blackboard pool, whose questions have no points yet, this is 0 or -1.
        most = number_in(self.element.findtext("itemmetadata/qmd_absolutescore_max"))
        return stored(most) if most and most > 0 else 1

    def _field(self, names: tuple[str, ...]) -> str:
        return next(filter(None, map(self.fields.get, names)), "")


def name_of(response: Element) -> str:
    return response.get("ident", response.get("respident", "")).strip()
