"""How far each student who is working has got."""

from collections import Counter

from django.db.models import Count, F, Q
from django.db.models.functions import Length

from examsim.attempts.models import AttemptItem
from examsim.classes.models import Assignment
from questions._content import kinds


def by_student(assignment: Assignment) -> Counter[int]:
    """Complete answers in open attempts, by the student's id."""
    items = AttemptItem.objects.filter(attempt__assignment=assignment, attempt__ended_at=None)
    given = items.exclude(response="").order_by()
    # Live asks every five seconds, so the database counts the commonest kinds: a letter a pick.
    rows = (
        given.alias(chosen=Length("response"), needed=Length("key"))
        .values_list("attempt__student")
        .annotate(
            full=Count("pk", filter=Q(kind="", chosen=F("needed"))),
            others=Count("pk", filter=~Q(kind="")),
        )
    )
    answered = Counter({student: full for student, full, _ in rows})
    if any(others for *_, others in rows):
        rest = given.exclude(kind="").values_list("attempt__student", "kind", "response", "key")
        for student, kind, response, key in rest:
            answered[student] += kinds.named(kind).is_complete(response, key)
    return answered
