"""When an assignment's paper is taken from the bank, and what each student gets of it."""

import random
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import prefetch_related_objects
from django.utils.crypto import salted_hmac

from examsim._papers.freezing import StoredPaper, paper_of, papers_of, store_paper, unlink_deleted
from examsim._papers.layout import Block
from examsim.accounts.models import User
from examsim.attempts import drawing, sql
from examsim.attempts._draw_rules.scenarios import together
from examsim.classes._composition import composing
from examsim.classes._composition.parts import parts_of
from examsim.classes.models import Assignment
from questions._bank.pool import Entry, Pool, build_pool, kept_in, pool_of, whole_pool_of
from questions._content import kinds
from questions.models import MAX_MINUTES, Exam


def is_fixed(assignment: Assignment) -> bool:
    paper = paper_of(assignment.pk) if assignment.pk else None
    return bool(paper and paper.fixed_at)


def available(assignment: Assignment) -> Pool:
    """What a paper that is not yet fixed would be drawn from.

    That is the bank, unless it has been made private since: then it is what was lent before.
    """
    exam = Exam.objects.get(pk=assignment.exam_id)
    return _available(assignment, exam, paper_of(assignment.pk or 0))


def _available(assignment: Assignment, exam: Exam, lent: StoredPaper | None) -> Pool:
    return lent.pool if lent and not _may_use(assignment, exam) else bank_for(assignment, exam)


def bank_for(assignment: Assignment, exam: Exam) -> Pool:
    has_all = kept_in(exam) and is_set_by_editor(assignment, exam)
    return whole_pool_of(exam) if has_all else pool_of(exam)


def _may_use(assignment: Assignment, exam: Exam) -> bool:
    return exam.is_public or is_set_by_editor(assignment, exam)


def is_set_by_editor(assignment: Assignment, exam: Exam) -> bool:
    # Anyone can be named as a class's instructor, so the one who set it counts if they are known.
    people = [assignment.set_by] if assignment.set_by else assignment.classroom.instructors.all()
    return any(edits(person, exam) for person in people)


def edits(user: User, exam: Exam) -> bool:
    return user.is_superuser or user in exam.editors.all()


def may_use(user: User, exam: Exam) -> bool:
    return Exam.objects.usable_by(user).filter(pk=exam.pk).exists()


def readable(pool: Pool, exam: Exam, user: User) -> Pool:
    """What this instructor may browse of a paper's bank, which may be lent by a colleague."""
    if edits(user, exam):
        return pool
    ids = pool.entries.keys() - kept_in(exam) if exam.is_public else set()
    tagged = ((tag, pk) for tag, found in pool.by_tag.items() for pk in found)
    return build_pool(pool.domains, (pool.entries[pk] for pk in sorted(ids)), tagged)


def minutes_for(exam: Exam, question_count: int) -> int:
    """At the pace of the exam's mocks."""
    return min(-(-exam.minutes * question_count // exam.question_count), MAX_MINUTES)


def keep_for_assignments(exam: Exam) -> None:
    exam.assignments_only = True
    exam.save(update_fields=["assignments_only"])


def lend(assignment: Assignment, *, afresh: bool) -> None:
    """Keep the bank as it is, against the day that it is made private. Hold the lock."""
    exam = Exam.objects.get(pk=assignment.exam_id)
    if afresh or _may_use(assignment, exam):
        pool = bank_for(assignment, exam)
        store_paper(assignment.pk, pool, pool.entries.values(), fixed_at=None)


class Plan(NamedTuple):
    """A paper as it was fixed, or as it would be now. A plain one has one block."""

    pool: Pool
    blocks: Sequence[Block]

    @property
    def form(self) -> list[Entry]:
        return [e for b in self.blocks for e in composing.entries_of(b, self.pool, b.form)]

    @property
    def entries(self) -> list[Entry]:
        """Every question that any student could get."""
        found = {entry.question_id: entry for entry in self.form}
        for block in self.blocks:
            for entry in composing.entries_of(block, self.pool, block.candidates):
                found.setdefault(entry.question_id, entry)
        return list(found.values())


def plan_of(assignment: Assignment) -> Plan:
    paper = paper_of(assignment.pk)
    if not (paper and paper.fixed_at):
        return draft_from(assignment, available(assignment))
    return _fixed_plan(assignment, paper)


def plans_of(assignments: Sequence[Assignment], exam_id: int) -> list[Plan]:
    """Of one exam, in the same few queries for any number."""
    exam = Exam.objects.prefetch_related("editors").get(pk=exam_id)
    prefetch_related_objects(assignments, "set_by", "classroom__instructors")
    papers = papers_of([each.pk for each in assignments])
    return [
        _fixed_plan(each, paper)
        if (paper := papers.get(each.pk)) and paper.fixed_at
        else draft_from(each, _available(each, exam, paper))
        for each in assignments
    ]


def _fixed_plan(assignment: Assignment, paper: StoredPaper) -> Plan:
    if paper.blocks:
        return Plan(paper.pool, paper.blocks)
    return _plain(assignment, paper.pool, list(paper.pool.entries))


def form_of(assignment: Assignment) -> list[Entry]:
    """The paper's questions in order, with their points, whether or not it is fixed.

    Where each student has different questions, it is one form that a student could get.
    """
    return plan_of(assignment).form


def draft_from(assignment: Assignment, pool: Pool) -> Plan:
    if assignment.parts is None:
        return _plain(assignment, pool, assignment.form)
    blocks = composing.compose(
        parts_of(assignment),
        pool,
        left_out=assignment.left_out,
        same_questions=assignment.same_questions,
        rng=_own_rng(assignment),
    )
    return Plan(pool, blocks)


def _plain(assignment: Assignment, pool: Pool, drawn: Sequence[int]) -> Plan:
    same, count = assignment.same_questions, assignment.question_count
    entries = [pool.entries[pk] for pk in drawn if same and pk in pool.entries]
    entries = entries or drawing.draw(
        pool, count, last_seen={}, rng=_own_rng(assignment), for_class=True
    )
    form = [entry.question_id for entry in together(entries)]
    return Plan(pool, [Block(form, [] if same else list(pool.entries), True, None)])


def _own_rng(assignment: Assignment) -> random.Random:
    """So that the draft is the paper that gets fixed, and no student can work it out."""
    return random.Random(salted_hmac("examsim.paper", str(assignment.pk)).digest())


def fix(assignment: Assignment, *, now: datetime, rng: random.Random | None = None) -> StoredPaper:
    """As the first student starts, with the assignment's lock held."""
    plan = draft_from(assignment, available(assignment))
    form, is_built = [entry.question_id for entry in plan.form], assignment.parts is not None
    assignment.form = form if assignment.same_questions else []
    # Questions may have been retired since it was set.
    assignment.question_count = len(form) or 1
    assignment.save(update_fields=["form", "question_count"])
    entries = plan.entries if is_built or assignment.same_questions else plan.pool.entries.values()
    blocks = plan.blocks if is_built else ()
    return store_paper(assignment.pk, plan.pool, entries, fixed_at=now, blocks=blocks)


def thaw(assignment: Assignment) -> None:
    """Take `fix` back, for a paper that nobody has sat. Hold the lock."""
    pool = plan_of(assignment).pool
    # Where the bank is no longer lent, the paper's own questions are all that it can have.
    store_paper(assignment.pk, pool, pool.entries.values(), fixed_at=None)
    assignment.form = []
    assignment.save(update_fields=["form"])
    lend(assignment, afresh=False)


def deal(
    assignment: Assignment,
    fixed: StoredPaper,
    student: User,
    dropped: Collection[int],
    rng: random.Random,
) -> list[Entry]:
    """One student's questions. A dropped revision is still asked unless another can replace it."""
    pool, paper = fixed.pool, None if assignment.parts is None else fixed
    entries, length = list(pool.entries.values()), assignment.question_count
    if assignment.same_questions and not paper:
        return unlink_deleted(together(rng.sample(entries, len(entries))))
    without = [entry.question_id for entry in entries if entry.revision_id in dropped]
    last_seen = {} if assignment.same_questions else sql.last_seen(student.pk, assignment.exam_id)
    if paper:
        drawn = composing.deal(
            paper.blocks, paper.stocks, pool, last_seen=last_seen, without=without, rng=rng
        )
        return unlink_deleted(drawn)
    drawn = drawing.draw(
        pool, length, last_seen=last_seen, without=without, rng=rng, for_class=True
    )
    if without and len(drawn) < length:
        drawn = drawing.draw(pool, length, last_seen=last_seen, rng=rng, for_class=True)
    return unlink_deleted(drawn)


def revision_ids(assignment_id: int) -> set[int]:
    """Of a fixed paper."""
    paper = paper_of(assignment_id)
    entries = paper.pool.entries.values() if paper and paper.fixed_at else ()
    return {entry.revision_id for entry in entries}


class Demands(NamedTuple):
    """What a student is told of the paper before starting."""

    tell_credit_rule: bool
    has_written: bool
    # Which kinds' scripts their room will need.
    controls: frozenset[str]


def demands_of(assignment: Assignment) -> Demands:
    paper = paper_of(assignment.pk)
    if paper and paper.fixed_at:
        entries = list(paper.pool.entries.values())
    else:
        entries = draft_from(assignment, _available(assignment, assignment.exam, paper)).entries
    names = {entry.kind for entry in entries if entry.weight}
    # That "Select N" is all or nothing goes without saying.
    notable = names if assignment.partial_credit else names.difference(kinds.UNNAMED)
    return Demands(
        tell_credit_rule=any(kinds.named(name).has_parts for name in notable),
        has_written=any(kinds.named(name).is_marked_by_hand for name in names),
        controls=frozenset(kinds.named(entry.kind).controls for entry in entries),
    )
