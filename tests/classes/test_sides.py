"""Every route about a class, as an assistant and in an archived class.

A new route fails here until its name is in each of the two tables.
"""

from http import HTTPStatus

import pytest
from django.urls import resolve
from django.utils import timezone

from examsim._lti import urls as lti_urls
from examsim._printing import urls as printing_urls
from examsim.classes import urls
from examsim.classes._housekeeping import archiving
from examsim.classes._people import assistant_roles
from tests import factories, world
from tests.classes.crawling import crawl, refusals
from tests.test_routes import ROUTES, is_refused, visit

pytestmark = pytest.mark.django_db

FOR_AN_ASSISTANT = {
    "open": """
        classes classroom gradebook_csv gradebook_xlsx assist join
        grades_for_an_lms canvas_csv moodle_csv
        member member_attempt lift_lock lms_status
        assignment live live_changes new_message take_down_message late_answers marking mark_answer
        assignment_report class_readiness item_analysis appeals appeal
        print_paper print_sheet print_key print_image fix_paper responses_csv
        paper_answers paper_csv paper_xlsx save_paper_answers paper_script
    """,
    "shut": """
        edit_class archive_class add_students passwords passwords_csv withdraw leave_class
        assistants dismiss_assistant reset_member_password remove_member
        new_assignment edit_assignment release keep_exam regrade regrade_everywhere undo_regrade
        override_grade override_mark
        class_duplicate assignment_duplicate
        paper paper_part pick_questions try_paper hold_answers unfix_paper
        sections edit_section exceptions exception reopen withdraw_make_up make_up
    """,
}
# What becomes of its instructor's POST.
IN_AN_ARCHIVE = {
    "taken": """
        classes edit_class archive_class dismiss_assistant assist leave_class join
        assignment regrade_everywhere class_duplicate assignment_duplicate lms_status
        live_changes
    """,
    "refused": """
        grades_for_an_lms canvas_csv moodle_csv
        classroom gradebook_csv gradebook_xlsx add_students passwords passwords_csv withdraw
        assistants member member_attempt lift_lock reset_member_password remove_member
        new_assignment edit_assignment live new_message take_down_message release keep_exam
        late_answers marking mark_answer assignment_report class_readiness item_analysis
        regrade undo_regrade appeals appeal override_grade override_mark
        sections edit_section exceptions exception reopen withdraw_make_up make_up
        paper paper_part pick_questions try_paper hold_answers unfix_paper
        print_paper print_sheet print_key print_image fix_paper responses_csv
        paper_answers paper_csv paper_xlsx save_paper_answers paper_script
    """,
}


def names_in(patterns):
    for each in patterns:
        yield from names_in(each.url_patterns) if hasattr(each, "url_patterns") else [each.name]


def sides(table):
    return {name: side for side, names in table.items() for name in names.split()}


def addresses(site):
    """By the name of each route. Of two rows for one, the first is the one that exists."""
    of_a_class = [each for each in lti_urls.urlpatterns if "classes/" in str(each.pattern)]
    own, found = set(names_in(urls.urlpatterns + printing_urls.urlpatterns + of_a_class)), {}
    for url in ROUTES:
        address = url.format_map(site.names)
        if (name := resolve(address.partition("?")[0]).url_name) in own:
            found.setdefault(name, address)
    return found


@pytest.fixture
def site():
    site = world.build()
    site.users["assistant"] = factories.make_user("assistant")
    assistant_roles.accept(assistant_roles.invite(class_of(site), site.users["assistant"]))
    return site


def class_of(site):
    return site.users["instructor"].taught_classes.get()


def test_each_route_is_open_or_shut_to_an_assistant(site, signed_in):
    client, found = signed_in(site.users["assistant"]), {}
    for name, address in addresses(site).items():
        visits = [visit(client, method, address) for method in ("GET", "POST")]
        is_shut = all(is_refused(response) and not writes for response, writes in visits)
        found[name] = "shut" if is_shut else "open"
    assert found == sides(FOR_AN_ASSISTANT)


def test_each_route_takes_or_refuses_a_form_in_an_archived_class(site, signed_in):
    archiving.archive(class_of(site), now=timezone.now())
    client, stranger = (signed_in(site.users[name]) for name in ("instructor", "other-instructor"))
    found = {}
    for name, address in addresses(site).items():
        response, writes = visit(client, "POST", address)
        is_kept = response.status_code == HTTPStatus.CONFLICT and not writes
        found[name] = "refused" if is_kept else "taken"
        assert visit(stranger, "POST", address)[0].status_code != HTTPStatus.CONFLICT, name
    assert found == sides(IN_AN_ARCHIVE)


@pytest.mark.parametrize(
    ("name", "archived"), [("assistant", False), ("assistant", True), ("instructor", True)]
)
def test_nobody_is_offered_what_they_cannot_use(site, signed_in, name, archived):
    if archived:
        archiving.archive(class_of(site), now=timezone.now())
    found = crawl(signed_in(site.users[name]), "/classes/")
    assert refusals(found) == []
    assert ("GET", addresses(site)["mark_answer"], "") in found
