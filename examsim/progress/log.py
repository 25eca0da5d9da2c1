"""A student's answers on an exam, in time order: the log that all progress is worked out from."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from operator import itemgetter

from examsim.attempts._marks import mark_of
from examsim.attempts._sight import Sight
from examsim.attempts.models import Attempt, Ruling
from examsim.progress._past import Past
from questions._content import kinds

_UNFAIR = (Ruling.CREDITED.value, Ruling.DROPPED.value)
_REKEYED = (Ruling.REKEYED.value, Ruling.ACCEPTED.value)


# A replay makes hundreds, and a frozen one takes five times as long to make.
@dataclass(slots=True, unsafe_hash=True)
class Encounter:
    question_id: int
    revision_id: int
    at: datetime
    # None when it was shown with its answer but not fairly tried.
    correct: bool | None
    # Only of a choice question, as are the key and the family.
    response: str
    confidence: str
    # The revision's own key was not the one that marked it.
    rekeyed: bool
    key: str = ""
    family: str = ""
    # The share of its points that it earned, if that was only some.
    part: float = 0
    # Its key was on another page while it was being answered.
    given_away: bool = False


def encounters(
    attempts: Sequence[Attempt],
    *,
    withheld: Collection[int],
    now: datetime,
    given_away: Mapping[str, Collection[int]] | None = None,
) -> list[Encounter]:
    """Only what the student may know the result of."""
    past = Past(attempts)
    return _encounters(past, past.families(), withheld, now, given_away or {})


def _encounters(
    past: Past,
    families: Mapping[int, str],
    withheld: Collection[int],
    now: datetime,
    given_away: Mapping[str, Collection[int]],
) -> list[Encounter]:
    sight, found = Sight(withheld, now), []
    for attempt, items in past.items:
        is_timed, told = attempt.is_timed, given_away.get(str(attempt.pk), ())
        ended_at, reviewed_at = attempt.ended_at, attempt.reviewed_at
        for item in items:
            _, position, pk, revision_id, seen, _, at, confidence = item[:8]
            response, key, ruling, kind, _, _, _, overridden = marking = item[8:]
            if is_timed:
                at = ended_at if seen else reviewed_at
            if pk is None or at is None or not sight.takes_in_question(attempt, pk, at):
                continue
            mark = mark_of(*marking)
            correct = mark.correct if seen and ruling not in _UNFAIR else None
            part = float(mark.share(partial=attempt.partial_credit)) if correct is False else 0
            family = families.get(pk, "")
            if kind and kinds.named(kind).controls != "choice":
                response = key = family = ""
            at = at if at.tzinfo else at.replace(tzinfo=UTC)
            rekeyed = ruling in _REKEYED or overridden is not None
            answer = (correct, response, confidence, rekeyed, key, family, part, pk in told)
            found.append((at, position, Encounter(pk, revision_id, at, *answer)))
    found.sort(key=itemgetter(0, 1))
    return [encounter for _, _, encounter in found]
