"""An exam's objectives, and how a student stands on each."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from urllib.parse import urlencode

from django.urls import reverse

from examsim.attempts._family.filling import add_tables
from examsim.attempts._family_table import Row
from examsim.progress._teaching.met import Meeting, Met
from questions._bank.pool import Pool, pool_of
from questions.models import Exam


@dataclass(frozen=True, slots=True)
class Objective:
    domain_id: int | None
    domain: str
    # Empty for the questions of a domain that none of its objectives covers.
    name: str
    title: str
    tags: list[str]
    question_ids: set[int]
    url: str


@dataclass(frozen=True, slots=True)
class Figures:
    questions: int
    seen: int
    # Those with a marked answer.
    tested: int
    right_first: int
    right_last: int


@dataclass(frozen=True, slots=True)
class Decision:
    """A family's table, as the review of `meeting` has it."""

    title: str
    rows: list[Row]
    meeting: Meeting


def objectives_of(exam: Exam) -> list[Objective]:
    """Every published question is in at least one."""
    pool, page = pool_of(exam), reverse("objective", args=[exam.slug])
    return [each for pk in pool.by_domain for each in _of_domain(pool, pk, page)]


def _of_domain(pool: Pool, pk: int | None, page: str) -> Iterator[Objective]:
    domain, own = pool.domain_name(pk), set(pool.by_domain[pk])

    def objective(name: str, title: str, tags: list[str], ids: set[int]) -> Objective:
        url = f"{page}?{urlencode({'domain': pk or '', 'name': name})}"
        return Objective(pk, domain, name, title, tags, ids, url)

    rest = set(own)
    for name in dict.fromkeys(pool.domains[pk].objective_list if pk else ()):
        tags = [tag for tag in pool.by_tag if tag.casefold() == name.casefold()]
        ids = own & {each for tag in tags for each in pool.by_tag[tag]}
        rest -= ids
        yield objective(name, name, tags, ids)
    if rest:
        whole = "All questions" if len(rest) == len(pool) else "Other questions"
        yield objective("", (rest == own and domain) or whole, [], rest)


def figures_for(objective: Objective, met: Met, seen: Collection[int]) -> Figures:
    ids = objective.question_ids
    tried = [tries for each in met.counted if each.question_id in ids and (tries := each.tries)]
    return Figures(
        questions=len(ids),
        seen=sum(pk in seen for pk in ids),
        tested=len(tried),
        right_first=sum(bool(tries[0].correct) for tries in tried),
        right_last=sum(bool(tries[-1].correct) for tries in tried),
    )


def twin_ids(objective: Objective, pool: Pool) -> set[int]:
    """Every question whose key the objective's tables may tell."""
    families = {pool.entries[pk].family for pk in objective.question_ids} - {""}
    return {pk for family in families for pk in pool.families.twins[family]}


def decisions(objective: Objective, met: Met) -> list[Decision]:
    """Of the families that the student has met, the latest first."""
    latest: dict[str, Meeting] = {}
    # A table always holds its own question's row, so that question must not be waiting.
    for question in met.among(twin_ids(objective, met.pool) - met.waiting):
        latest.setdefault(met.pool.entries[question.question_id or 0].family, question.latest)
    meetings = list(latest.values())
    cards = met.cards(meetings)
    if meetings:
        add_tables(meetings[0].attempt, list(cards.values()), met.withheld)
    return [
        Decision(family.replace("-", " ").replace("_", " "), card.table.rows, meeting)
        for family, meeting in latest.items()
        if (card := cards.get(meeting.item_id)) and card.table
    ]
