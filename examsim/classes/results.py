"""How a class scored: the gradebook, the distribution and the domains."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from examsim.attempts.models import Attempt
from examsim.attempts.scores import Score
from examsim.classes._reports.class_grades import Entries, Entry, distinct_headings
from examsim.classes.models import Assignment, Member
from examsim.classes.tasks import Task
from examsim.progress.charts import percent
from examsim.spreadsheets import Rows
from questions._content.points import spell

# Within this many points below the pass mark is "near" on the heat map.
NEAR = 15
# Programs find the columns by these names, so "right" keeps its name where it holds points.
_COLUMNS = ("score (%)", "right", "out of", "result")


def gradebook_rows(assignments: Sequence[Assignment], tasks: Mapping[Member, list[Task]]) -> Rows:
    return _rows(assignments, {member: list(map(Entry.of, own)) for member, own in tasks.items()})


def _rows(assignments: Sequence[Assignment], entries: Entries) -> Rows:
    has_departures = any(member.left_at for member in entries)
    has_ids = any(member.school_id for member in entries)
    has_sections = any(member.section_id for member in entries)
    titles = distinct_headings([each.title for each in assignments])
    yield [
        "Name",
        "Username",
        *(f"{title}: {name}" for title in titles for name in _COLUMNS),
        *(["Student id"] if has_ids else []),
        *(["Section"] if has_sections else []),
        *(["Status"] if has_departures else []),
    ]
    for member, own in entries.items():
        row: list[str | float | None] = [str(member), member.username]
        for entry in own:
            row += _cells(*entry)
        row += [member.school_id] if has_ids else []
        row += [str(member.section or "")] if has_sections else []
        yield [*row, member.departure] if has_departures else row


def _cells(score: Score | None, absence: str = "") -> list[str | float | None]:
    if score is None:
        return [None, None, None, absence or None]
    if score.awaiting:
        return [None, None, None, score.verdict]
    return [score.precise_percent, _number(score.earned), _number(score.possible), score.verdict]


def _number(points: Fraction | int) -> float:
    return int(points) if points.denominator == 1 else float(spell(points))


@dataclass(frozen=True, slots=True)
class Band:
    """Ten points of the distribution, placed for its chart."""

    lowest: int
    highest: int
    students: int
    x: str
    centre: str
    y: str
    height: str


@dataclass(frozen=True, slots=True)
class Summary:
    graded: int
    passed: int
    mean: int
    median: int
    bands: list[Band]
    # The whole class's score on each domain, weakest first.
    domains: list[tuple[str, Score]]


def summarise(counted: Sequence[Attempt]) -> Summary | None:
    """Without those that await marks."""
    counted = [attempt for attempt in counted if not attempt.awaiting]
    if not counted:
        return None
    scores = [attempt.score for attempt in counted]
    counts = Counter(min(score.percent // 10, 9) for score in scores)
    tallest = max(counts.values())
    bands = [
        Band(
            lowest=10 * band,
            highest=100 if band == 9 else 10 * band + 9,
            students=counts[band],
            x=percent(band / 10 + 0.008),
            centre=percent(band / 10 + 0.05),
            y=percent(1 - counts[band] / tallest),
            height=percent(counts[band] / tallest),
        )
        for band in range(10)
    ]
    parts = defaultdict(list)
    for attempt in counted:
        for name, score in attempt.domains:
            parts[name].append(score)
    domains = [(name, _total(own)) for name, own in parts.items()]
    mean, median = _averages(scores)
    return Summary(
        graded=len(counted),
        passed=sum(score.passed for score in scores),
        mean=mean,
        median=median,
        bands=bands,
        domains=sorted(domains, key=lambda domain: domain[1].percent),
    )


def _total(scores: Sequence[Score]) -> Score:
    points = Fraction(sum(s.earned for s in scores)), Fraction(sum(s.possible for s in scores))
    return Score(
        right=sum(score.right for score in scores),
        out_of=sum(score.out_of for score in scores),
        pass_mark=scores[0].pass_mark,
        points=points if any(score.points for score in scores) else None,
    )


def _averages(scores: Sequence[Score]) -> tuple[int, int]:
    """The mean and the median. Points stay exact until the end, and round down as a grade does."""
    if any(score.points for score in scores):
        exact = [100 * score.share for score in scores]
        return int(statistics.mean(exact)), int(statistics.median(exact))
    shown = [score.percent for score in scores]
    return round(statistics.mean(shown)), int(statistics.median(shown))


def heat_row(attempt: Attempt | None, domains: Sequence[str]) -> list[tuple[Score | None, str]]:
    """A student's score on each domain, with "strong", "near" or "weak"."""
    own = dict(attempt.domains) if attempt and not attempt.awaiting else {}
    return [(own[name], _heat(own[name])) if name in own else (None, "") for name in domains]


def _heat(score: Score) -> str:
    if not score.pass_mark:
        return ""
    return (
        "strong" if score.passed else "near" if score.percent >= score.pass_mark - NEAR else "weak"
    )
