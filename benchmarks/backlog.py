"""What the long jobs work on, made for either database. Call through `Database.run`."""

import math
import random
import uuid
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import cycle, islice

from django.db import transaction
from django.utils import timezone

from benchmarks import assignments, growing, seeding
from examsim.attempts import sql
from examsim.attempts.models import Attempt, AttemptItem
from examsim.classes import assigning
from questions import formats
from questions._content.records import Bank, QuestionRecord
from questions._transfer import exporting

# Sat for real. The rest are copies.
ORIGINALS = 20
ATTEMPTS_PER_STUDENT = 10


@dataclass(frozen=True, slots=True)
class Files:
    count: int
    drafts: bytes
    # The same questions, with every text changed.
    reworded: bytes


def question_files(count: int) -> Files:
    """The shipped exam's questions over and over, so that they cost what real ones do."""
    shipped = exporting.bank_of(seeding.the_exam().questions.all())

    def file(mark: str) -> bytes:
        records = islice(cycle(shipped.questions), count)
        copies = [_copy(record, number, mark) for number, record in enumerate(records)]
        return formats.write(Bank(copies, images=shipped.images), "json", exam="copies").content

    return Files(count, file("Case"), file("Item"))


def _copy(record: QuestionRecord, number: int, mark: str) -> QuestionRecord:
    return replace(
        record,
        id=f"copy-{number}",
        status="draft",
        family="",
        deciding_fact="",
        stem=f"{mark} {number}. {record.stem}",
        options=[replace(o, rationale=f"{o.rationale} ({mark})") for o in record.options],
    )


@transaction.atomic
def sit_for_years(attempts: int) -> assignments.Setting:
    """A class that has sat one assignment this many times, ten times each."""
    setting = assignments.set_for_new_class("past", math.ceil(attempts / ATTEMPTS_PER_STUDENT))
    members = list(setting.assignment.classroom.members.order_by("pk"))
    rng, then = random.Random(0), timezone.now() - timedelta(hours=12)
    for member in members[:ORIGINALS]:
        seeding.complete(assigning.start(member, setting.assignment, now=then), rng, now=then)
    originals = list(Attempt.objects.filter(assignment=setting.assignment))
    for number in range(len(originals), attempts):
        original = originals[number % len(originals)]
        copy_attempt(original, members[number % len(members)].student_id)
    return setting


def copy_attempt(original: Attempt, student_id: int) -> None:
    fields = {f.attname: getattr(original, f.attname) for f in Attempt._meta.concrete_fields}
    copy = Attempt.objects.create(**fields | {"id": uuid.uuid4(), "student_id": student_id})
    join = "(SELECT %s AS id) copy ON t.attempt_id = %s"
    ids = sql.stored(copy.pk), sql.stored(original.pk)
    growing._copy(AttemptItem, join, *ids, attempt_id="copy.id")
