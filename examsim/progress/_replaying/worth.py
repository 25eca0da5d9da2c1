"""Find the twins in a student's log, and what each first answer to one is worth."""

import math
from collections import defaultdict
from collections.abc import Sequence

from examsim.progress.log import Encounter
from examsim.psychometrics._twins import Worth, worth_of
from questions._bank.twins import Prompt, Twins, twins_of
from questions.models import Exam, Revision

# An answer, as the texts of its options.
_Texts = frozenset[str]
_WHOLE = Worth(1, False), Worth(1, True)


def worths(exam: Exam, encounters: Sequence[Encounter]) -> list[Worth]:
    found = [Worth(1, e.part) if e.part else _WHOLE[bool(e.correct)] for e in encounters]
    in_families = {index: each for index, each in enumerate(encounters) if each.family}
    if not in_families:
        return found
    twins = twins_of(exam)
    prompts = _prompts(twins, {encounter.revision_id for encounter in in_families.values()})
    # A key that was seen among other options rules nothing out.
    firsts: defaultdict[tuple[str, _Texts], dict[int, int]] = defaultdict(dict)
    for index, encounter in in_families.items():
        options = prompts[encounter.revision_id].option_set
        firsts[encounter.family, options].setdefault(encounter.question_id, index)
    for (family, options), indexes in firsts.items():
        if len(indexes) == 1:
            continue
        met = [(index, encounters[index]) for index in indexes.values()]
        keys = [prompts[each.revision_id].texts(each.key) for _, each in met]
        alike = twins.by_key.get((family, options), {})
        unmet = {key for key, ids in alike.items() if not ids <= indexes.keys()}
        for turn, (index, encounter) in enumerate(met[1:], 1):
            found[index] = worth_of(
                prompts[encounter.revision_id].texts(encounter.response),
                keys[turn],
                seen={*keys[:turn]},
                left={*keys[turn:], *unmet},
                chance=1 / math.comb(len(options), len(keys[turn])),
            )
    return found


def _prompts(twins: Twins, revision_ids: set[int]) -> dict[int, Prompt]:
    current = twins.by_revision
    found = {pk: current[pk].prompt for pk in revision_ids if pk in current}
    if older := revision_ids - found.keys():
        revisions = Revision.objects.filter(pk__in=older).values_list("pk", "prompt_html")
        found |= {pk: Prompt.of(prompt_html) for pk, prompt_html in revisions}
    return found
