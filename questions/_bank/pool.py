"""An exam's published questions, held in memory so that drawing costs the same for any bank."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import QuerySet

from questions._content.points import ONE_POINT
from questions.models import Domain, Exam, Question


@dataclass(frozen=True, slots=True)
class Entry:
    """What it takes to put a question on a form. Papers store these, so a new field goes last."""

    question_id: int
    domain_id: int | None
    revision_id: int
    key: str
    option_count: int
    shuffle: bool
    family: str = ""
    kind: str = ""
    weight: int = ONE_POINT
    scenario: str = ""


class Families:
    """A pool's families. In `count` and `sizes`, a question with none is a family of one."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        # Question ids, by the family's name.
        self.twins: dict[str, list[int]] = {}
        # How many twins a family has in a domain.
        self.in_domain: Counter[tuple[int | None, str]] = Counter()
        # For each domain, how many families it has of each size.
        self.sizes: defaultdict[int | None, Counter[int]] = defaultdict(Counter)
        alone = 0
        for entry in entries:
            if entry.family:
                self.twins.setdefault(entry.family, []).append(entry.question_id)
                self.in_domain[entry.domain_id, entry.family] += 1
            else:
                self.sizes[entry.domain_id][1] += 1
                alone += 1
        for (domain_id, _), size in self.in_domain.items():
            self.sizes[domain_id][size] += 1
        self.count = alone + len(self.twins)


@dataclass(frozen=True, slots=True)
class Pool:
    domains: Mapping[int, Domain]
    entries: Mapping[int, Entry]
    # Question ids. Those without a domain are under None.
    by_domain: Mapping[int | None, list[int]]
    by_tag: Mapping[str, list[int]]
    families: Families = field(init=False, compare=False)
    # Question ids, by what marks their scenario.
    scenarios: Mapping[str, list[int]] = field(init=False, compare=False)

    def __post_init__(self) -> None:
        scenarios = defaultdict(list)
        for entry in self.entries.values():
            if entry.scenario:
                scenarios[entry.scenario].append(entry.question_id)
        object.__setattr__(self, "scenarios", dict(scenarios))
        object.__setattr__(self, "families", Families(self.entries.values()))

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def longest_form(self) -> int:
        """A form holds at most one of a family."""
        return self.families.count

    @property
    def has_points(self) -> bool:
        """Whether a score is anything but a count of right answers."""
        return any(e.weight != ONE_POINT or e.kind == "written" for e in self.entries.values())

    def domain_name(self, domain_id: int | None) -> str:
        return self.domains[domain_id].name if domain_id else ""

    def shares(self) -> dict[int | None, float]:
        """Each domain's share of a form.

        Weighted domains divide the form by weight. Questions that the blueprint does not
        cover, such as a new one without a domain, take their share of the bank.
        """
        weights = {pk: self.domains[pk].weight if pk else 0 for pk in self.by_domain}
        loose = {pk: len(self.by_domain[pk]) / len(self) for pk in weights if not weights[pk]}
        rest = 1 - sum(loose.values())
        total = sum(weights.values())
        return {
            pk: rest * weight / total if weight else loose[pk] for pk, weight in weights.items()
        }


def pool_of(exam: Exam) -> Pool:
    """What students may study by themselves."""
    return _load(exam.pk, exam.bank_version, exam.kept_tags).open


def whole_pool_of(exam: Exam) -> Pool:
    """With the questions that are kept for assignments."""
    return _load(exam.pk, exam.bank_version, exam.kept_tags).whole


def kept_in(exam: Exam) -> frozenset[int]:
    """The ids of its published questions that are kept for assignments."""
    return _load(exam.pk, exam.bank_version, exam.kept_tags).kept


def _published_in(exam_id: int) -> QuerySet[Question]:
    return Question.objects.filter(
        exam=exam_id, status=Question.Status.PUBLISHED, revision__isnull=False
    )


class _Pools(NamedTuple):
    whole: Pool
    open: Pool
    kept: frozenset[int]


@lru_cache(maxsize=128)
def _load(exam_id: int, bank_version: uuid.UUID, kept_tags: str) -> _Pools:
    published = _published_in(exam_id)
    columns = (
        *("revision__key", "revision__option_count", "revision__shuffle", "family"),
        *("revision__kind", "revision__weight", "revision__scenario"),
    )
    rows = published.order_by("pk").values_list("pk", "kept", "domain", "revision", *columns)
    domains = {domain.pk: domain for domain in Domain.objects.filter(exam=exam_id)}
    entries = [
        Entry(pk, domain if domain in domains else None, *rest) for pk, _, domain, *rest in rows
    ]
    tagged = published.filter(tags__isnull=False).values_list("tags__name", "pk")
    whole, names = build_pool(domains, entries, tagged), kept_tags.splitlines()
    kept = frozenset(pk for pk, is_kept, *_ in rows if is_kept).union(
        *(whole.by_tag.get(name, ()) for name in names)
    )
    rest = (entry for entry in entries if entry.question_id not in kept)
    return _Pools(whole, build_pool(domains, rest, tagged) if kept else whole, kept)


def build_pool(
    domains: Mapping[int, Domain], entries: Iterable[Entry], tagged: Iterable[tuple[str, int]] = ()
) -> Pool:
    by_id = {entry.question_id: entry for entry in entries}
    by_domain: dict[int | None, list[int]] = {pk: [] for pk in (*domains, None)}
    for entry in by_id.values():
        by_domain[entry.domain_id].append(entry.question_id)
    by_tag = defaultdict(list)
    for tag, pk in tagged:
        if pk in by_id:
            by_tag[tag].append(pk)
    return Pool(domains, by_id, {pk: ids for pk, ids in by_domain.items() if ids}, dict(by_tag))


def mark_changed(exam_ids: Iterable[int]) -> None:
    Exam.objects.filter(pk__in=set(exam_ids)).update(bank_version=uuid.uuid4())


def on_bank_change(instance: Exam | Domain | Question, **kwargs: Any) -> None:
    # Saving an exam counts too: it writes back the version that it was loaded with.
    mark_changed([instance.pk if isinstance(instance, Exam) else instance.exam_id])
