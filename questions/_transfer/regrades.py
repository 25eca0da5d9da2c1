"""The regrades to offer after an import has changed keys. The import itself changes no grade."""

from collections.abc import Sequence

from django.urls import reverse

from questions._bank.revisions import batches
from questions.models import Exam, Question


def find_regrades(exam: Exam, rekeyed_ids: Sequence[int]) -> list[tuple[Question, str]]:
    """Those that students have met, each with the address of its regrade."""
    found = []
    for batch in batches(rekeyed_ids, 5000):
        met = Exam.objects.filter(attempts__items__question__in=batch)
        met_ids = set(met.values_list("attempts__items__question", flat=True).distinct())
        for question in exam.questions.filter(pk__in=met_ids).select_related("revision"):
            if revision := question.revision:
                query = {"key": revision.key} if question.kind in ("single", "multiple") else None
                address = reverse("regrade_everywhere", args=[revision.pk], query=query)
                found.append((question, address))
    return found
