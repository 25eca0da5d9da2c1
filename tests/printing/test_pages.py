"""The printed paper, its answer sheet and its key."""

from django.utils import timezone

from examsim.attempts.models import Ruling
from examsim.classes import _papers, regrading
from examsim.classes._composition.parts import Part, as_stored
from questions._bank import editing, revisions
from questions.models import Question
from tests import factories, world
from tests.factories import words
from tests.printing.desk import Desk, hidden, soup


def reword(exam):
    exam.questions.update(stem="Reworded?")
    revisions.revise(list(exam.questions.values_list("pk", flat=True)))


def test_versions_hold_the_same_questions_in_different_orders(desk):
    orders = [tuple(desk.stems(letter)) for letter in "ABCD"]
    assert len(set(orders)) == 4
    assert len({frozenset(order) for order in orders}) == 1
    assert desk.get(version="E").status_code == 404


def test_each_key_names_the_letters_printed_beside_the_right_options(desk):
    right = set(desk.assignment.exam.questions.values_list("options__text", "options__correct"))
    for version in "ABCD":
        found = [
            ", ".join(
                option.span.text
                for option in asked.select("li")
                if (option.div.text.strip(), True) in right
            )
            for asked in desk.paper(version).select(".asked")
        ]
        assert found == desk.key(version)


def test_the_paper_and_the_sheet_give_nothing_away(mixed):
    secrets = ("tungsten", "3.14 ±", "Paris", "1789", "scatters")
    assert all(secret in words(mixed.get("key/")) for secret in secrets)
    for page in (mixed.get(), mixed.get("sheet/")):
        assert not any(secret in words(page) for secret in secrets)
    assert len(soup(mixed.get("sheet/")).select(".answer")) == 9


def test_a_scenario_is_printed_once_before_its_questions(mixed):
    for version in "ABCD":
        (passage,) = mixed.paper(version).select(".passage")
        first, second = (each.h3.text for each in passage.find_next_siblings())
        assert passage.h3.text == f"For questions {first} and {second}"


def test_a_proof_follows_the_bank_and_is_fixed_only_as_it_was_read(
    signed_in, instructor, classroom, exam
):
    desk = Desk(signed_in(instructor), factories.make_assignment(classroom, exam))
    proof = desk.get()
    assert "Proof only" in desk.paper().text
    assert "not locked yet" in words(desk.get("answers/"))
    reword(exam)
    assert "changed while you had it open" in words(desk.post("fix/", hidden(proof, "main form")))
    assert not _papers.is_fixed(desk.assignment)
    read = desk.paper("C").select(".asked")
    assert desk.fix().paper("C").select(".asked") == read
    assert "Proof only" not in desk.paper().text


def test_a_fixed_paper_outlives_any_change_to_the_bank_or_the_secret_key(
    desk, settings, instructor
):
    before = [(desk.paper(letter).select(".asked"), desk.key(letter)) for letter in "ABCD"]
    reword(desk.assignment.exam)
    Question.objects.filter(pk__in=Question.objects.values("pk")[:5]).delete()
    settings.SECRET_KEY = "another"
    desk.client.force_login(instructor)
    assert [(desk.paper(letter).select(".asked"), desk.key(letter)) for letter in "ABCD"] == before
    desk.type_in("ada", "D", before[3][1])
    assert desk.attempt("ada").score.summary == "12 of 12"


def test_a_paper_is_unfixed_to_mend_it_until_someone_has_sat_it(desk):
    opened, unfix = desk.open_script("ada", "A"), hidden(desk.get(), "main form")
    reword(desk.assignment.exam)
    desk.post("unfix/", unfix)
    assert desk.fix().stems("A") == ["Reworded?"] * 12
    assert "Another paper was locked" in words(desk.post("unfix/", unfix))
    assert "The paper is now" in words(desk.type_in("ada", "A", ["A"], opened))
    unfix = hidden(desk.get(), "main form")
    desk.type_in("ada", "A", ["A"])
    assert "has been sat" in words(desk.post("unfix/", unfix))


def test_parts_keep_their_places_and_points(signed_in, instructor, classroom, exam):
    ids = list(exam.questions.order_by("pk").values_list("pk", flat=True))
    parts = as_stored([Part(questions=ids[2::-1], shuffled=False, weight=200), Part(count=6)])
    assignment = factories.make_assignment(classroom, exam, parts=parts, same_questions=False)
    desk = Desk(signed_in(instructor), assignment).fix()
    for version in "ABCD":
        assert desk.stems(version)[:3] == [f"Stem of sample {n}?" for n in (2, 1, 0)]
    desk.type_in("ada", "B", desk.key("B")[:4])
    assert desk.attempt("ada").score.summary == "7 of 12 points"


def test_a_paper_that_a_student_fixed_prints_with_its_regrades(
    signed_in, instructor, classroom, exam, student
):
    assignment = factories.make_assignment(classroom, exam)
    item = factories.complete(factories.start_assignment(student, assignment)).items.first()
    proposal = regrading.Proposal(item.revision, assignment, Ruling.DROPPED)
    regrading.apply(proposal, by=instructor, now=timezone.now())
    desk = Desk(signed_in(instructor), assignment)
    assert "The question was dropped" in words(desk.get("key/"))
    desk.type_in("ada", "B", desk.key("B"))
    assert desk.attempt("ada").score.summary == "5 of 5"


def test_an_assistant_prints_the_pictures_of_the_paper_and_no_others(
    signed_in, instructor, classroom, desk
):
    editing.store_images([world.IMAGE])
    record = factories.record(stem=f"![figure](image:{world.IMAGE.digest})")
    exam = factories.make_exam("kept", records=[record], length=1, assignments_only=True)
    classroom.assistants.create(user=(helper := factories.make_user("helper")), accepted=True)
    own = Desk(signed_in(helper), factories.make_assignment(classroom, exam)).fix()
    assert own.client.get(own.paper().img["src"]).content == world.IMAGE.content
    assert own.client.get(f"{desk.url}images/{world.IMAGE.digest}/").status_code == 404
    assert _papers.is_fixed(own.assignment)
    assert "Unlock" not in words(own.get())
