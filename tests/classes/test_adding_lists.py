"""A class list, from its preview to the class."""

import csv
import io
import json

import pytest
from bs4 import BeautifulSoup
from django.contrib.auth import authenticate
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from examsim.accounts.models import User
from examsim.classes import roster
from examsim.classes._housekeeping import leaving
from examsim.classes._lists import adding, entries, planning, tables
from examsim.classes.models import Member
from tests import factories
from tests.classes.posting import form_of
from tests.factories import words

HEAD = "Last Name,First Name,Username,Student ID,Email,Section\n"
CY = "Ng,Cy,cng,0017,cy@example.org,Monday\n"
BO = "Berg,Bo,bberg,0018,bo@example.org,Friday\n"


def soup(response):
    return BeautifulSoup(response.text, "html.parser")


def field(response, label):
    return soup(response).find(id=soup(response).find("label", string=label)["for"])["name"]


def listed(classroom):
    members = Member.in_order(classroom.members.exclude(student__username="student"))
    return [(str(m), m.username, m.school_id, str(m.section or "")) for m in members]


@pytest.fixture
def url(classroom):
    return f"/classes/{classroom.pk}/add/"


@pytest.fixture
def preview(teacher, url):
    return lambda text: teacher.post(url, {"usernames": text, "preview": ""})


@pytest.fixture
def confirm(teacher, url):
    def post(page, **changes):
        button = soup(page).select_one("[name=add]")
        return teacher.post(url, form_of(page, add=button["value"], **changes), follow=True)

    return post


@pytest.fixture
def add(preview, confirm):
    return lambda text: confirm(preview(text))


def test_a_file_is_previewed_and_then_makes_accounts(teacher, url, confirm, classroom):
    file = SimpleUploadedFile("gc.xls", (HEAD + CY + BO).replace(",", "\t").encode("utf-16"))
    page = teacher.post(url, {"file": file, "preview": ""})
    assert "New accounts 2" in words(page)
    assert listed(classroom) == []
    passwords = [each.text for each in soup(confirm(page)).select("code")]
    assert listed(classroom) == [
        ("Bo Berg", "bberg", "0018", "Friday"),
        ("Cy Ng", "cng", "0017", "Monday"),
    ]
    made = authenticate(username="bberg", password=passwords[0])
    # With the list's address on it, whoever wrote the list could ask for a reset link.
    assert (made.get_full_name(), made.email) == ("Bo Berg", "")


def test_two_pasted_names_are_two_students_however_often_they_are_sent(preview, confirm, classroom):
    factories.make_user("luis.garcia")
    page = preview("Garcia, Maria\nGarcia, Luis")
    first, second = confirm(page), confirm(page)
    assert [each[:2] for each in listed(classroom)] == [
        ("Luis Garcia", "luis.garcia2"),
        ("Maria Garcia", "maria.garcia"),
    ]
    assert soup(first).select("code") == soup(second).select("code") != []
    assert not classroom.invited.exists()


def test_columns_can_be_corrected_but_nothing_is_saved_unseen(preview, confirm, classroom):
    page = preview("Cy\tNg\nBo\tBerg")
    one, two = field(page, "Column 1"), field(page, "Column 2")
    page = confirm(page, **{one: "first_name", two: "last_name"})
    assert "nothing was saved" in words(page)
    assert "Only one column can be" in words(confirm(page, **{two: "first_name"}))
    assert listed(classroom) == []
    confirm(page)
    assert [each[0] for each in listed(classroom)] == ["Bo Berg", "Cy Ng"]


def test_a_second_list_adds_and_updates_and_removes_nobody(add, preview, confirm, classroom):
    add(HEAD + CY + BO)
    page = preview(HEAD + "Ng-Ode,Cy,cng,17,,friday\nOz,Di,doz,19,,\n")
    assert "Section was Monday" in words(page)
    confirm(page)
    assert listed(classroom) == [
        ("Bo Berg", "bberg", "0018", "Friday"),
        ("Cy Ng-Ode", "cng", "0017", "Friday"),
        ("Di Oz", "doz", "19", ""),
    ]
    assert classroom.members.get(school_id="0017").email == "cy@example.org"
    assert User.objects.get(username="cng").last_name == "Ng"


def test_a_damaged_name_does_not_replace_a_good_one(add, classroom):
    add("Name,ID\nThị Ng,1")
    add("Name,ID\nTh? Ng,1")
    assert listed(classroom) == [("Thị Ng", "thi.ng", "1", "")]


def test_only_those_ticked_are_removed_or_left_out(add, preview, confirm, classroom):
    add(HEAD + CY)
    page = preview(HEAD + BO + "Oz,Di,doz,19,,\n")
    left_out = soup(page).find(attrs={"aria-label": "Leave out Di Oz"})["value"]
    done = confirm(page, leave_out=left_out, remove=classroom.members.get(login="cng").pk)
    assert "1 student added and 1 student removed" in words(done)
    assert sorted(member.username for member in classroom.members.all()) == ["bberg", "student"]


@pytest.mark.parametrize("own", [{"username": "CNG"}, {"username": "x", "email": "Cy@example.org"}])
def test_an_existing_account_is_untouched_and_joins_by_consent(add, classroom, signed_in, own):
    user = factories.make_user(first_name="Cy", **own)
    before = User.objects.values().get(pk=user.pk)
    add(HEAD + CY)
    add(HEAD + CY.replace("Monday", "Friday"))
    assert User.objects.values().get(pk=user.pk) == before
    assert (listed(classroom), list(classroom.invited.all())) == ([], [user])
    signed_in(user).post(classroom.get_join_url(), {"first_name": "C"})
    assert listed(classroom) == [("Cy Ng", user.username, "0017", "Friday")]
    assert not roster.may_reset_password(user.memberships.get())
    assert not classroom.invitees.exists()


def test_a_stranger_who_has_the_login_as_a_username_is_not_invited(add, classroom):
    factories.make_user("cng", first_name="Carla", last_name="Gomez")
    add(HEAD + CY)
    assert listed(classroom) == [("Cy Ng", "cng2", "0017", "Monday")]
    assert not classroom.invited.exists()


def test_one_who_left_is_only_invited_back_and_staff_are_passed_over(add, classroom, instructor):
    add(HEAD + CY)
    leaving.leave(classroom.members.get(login="cng"), now=timezone.now())
    add(f"{HEAD}{CY},,{instructor.username},,,")
    assert listed(classroom) == []
    assert [user.username for user in classroom.invited.all()] == ["cng"]


def test_those_who_joined_by_themselves_get_their_details(preview, confirm, classroom):
    roster.join(classroom, factories.make_user("one", first_name="cy", last_name="NG"))
    roster.join(classroom, factories.make_user("two", email="bo@example.org"))
    page = preview(HEAD + CY + BO)
    assert "Matched by the name on their account" in words(page)
    confirm(page)
    assert [each[1:3] for each in listed(classroom)] == [("two", "0018"), ("one", "0017")]


def test_a_doubtful_match_is_never_guessed(add, preview, classroom):
    add(HEAD + BO)
    for name in ("one", "two"):
        roster.join(classroom, factories.make_user(name, first_name="Cy", last_name="Ng"))
    page = words(preview(HEAD + CY + "Oz,Di,doz,0018,,"))
    assert "Row 2: It is not clear which student is Cy Ng" in page
    assert "Row 3: Di Oz has the id of Bo Berg" in page
    assert "No students" in page


def test_a_namesake_with_another_id_is_another_student(add, classroom):
    add("Name,ID\nCy Ng,1")
    add("Name,ID\nCy Ng,2")
    assert [each[1:3] for each in listed(classroom)] == [("cy.ng", "1"), ("cy.ng2", "2")]


def test_a_change_since_the_preview_stops_the_save(preview, confirm, classroom):
    page = preview(HEAD + CY + BO)
    factories.make_user("cng")
    assert "nothing was saved" in words(confirm(page))
    assert listed(classroom) == []


def test_a_change_while_passwords_are_made_stops_the_save(classroom):
    found = entries.read(tables.read((HEAD + CY + BO).encode())).entries
    plan = planning.plan_for(classroom, found, create=True)
    factories.make_user("cng")
    with pytest.raises(adding.NotAsPlanned):
        adding.add_list(classroom, found, plan, create=True, by=None, now=timezone.now())
    assert listed(classroom) == []


def test_where_sign_up_is_closed_an_instructor_makes_no_accounts(
    preview, confirm, classroom, settings
):
    page = preview(HEAD + CY)
    settings.SIGNUP = "closed"
    page = confirm(page)
    assert "only an administrator makes accounts" in words(page)
    confirm(page)
    assert not User.objects.filter(username="cng").exists()


def test_where_the_school_signs_students_in_a_list_makes_no_second_account(
    add, classroom, settings
):
    settings.OIDC_ISSUER = "https://id.example.org"
    add(HEAD + CY)
    assert not User.objects.filter(username="cng").exists()
    roster.join(classroom, factories.make_user("from-school", email="cy@example.org"))
    add(HEAD + CY)
    assert listed(classroom) == [("Cy Ng", "from-school", "0017", "Monday")]


def test_too_many_sections_are_left_alone_and_long_ones_stay_apart(add, preview, classroom):
    many = "Name,Section\n" + "".join(f"Cy Ng{'g' * n},Lab {n}\n" for n in range(41))
    assert "Sections are not changed" in words(preview(many))
    add(f"Name,Section\nCy Ng,{'x' * 70} 1\nBo Berg,{'x' * 70} 2")
    assert [section.name[-2:] for section in classroom.sections.all()] == [" 1", " 2"]


def test_bad_input_is_explained_and_a_paste_is_kept(teacher, url, preview):
    assert "Choose a file, or paste" in words(preview(""))
    picture = SimpleUploadedFile("list.csv", bytes(range(256)) * 4)
    assert soup(teacher.post(url, {"file": picture})).select("#id_file_error")
    page = preview("\n".join(f"u{number}x" for number in range(1100)))
    assert "at most 1,000" in words(page)
    assert "u1099x" in soup(page).textarea.text
    assert "no longer valid" in words(teacher.post(url, {"parcel": "x", "add": "y"}))


def test_a_preview_takes_the_same_queries_at_any_size(add, preview):
    counts = []
    for size in (2, 20):
        rows = [f"Ng{n},Cy,u{n}x,{n},,Lab\n" for n in range(2 * size)]
        add(HEAD + "".join(rows[:size]))
        with CaptureQueriesContext(connection) as queries:
            preview(HEAD + "".join(rows[1:]))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_every_list_is_alphabetical_and_tells_namesakes_apart(teacher, classroom, assignment):
    classroom.members.all().delete()
    classroom.sections.create(name="Monday")
    for number, last in enumerate(["Zeta", "Øst", "de Wit", "Berg", "Álamo", "Berg"]):
        user = factories.make_user(f"u{number}", first_name="A", last_name=last)
        roster.join(classroom, user)
        factories.complete(factories.start_assignment(user, assignment))
    expected = ["A Álamo", "A Berg (u3)", "A Berg (u5)", "A de Wit", "A Øst", "A Zeta"]
    pages = [f"/assignments/{assignment.pk}/{end}/" for end in ("live", "report", "exceptions")]
    for page in (*pages, f"/classes/{classroom.pk}/", f"/classes/{classroom.pk}/sections/"):
        text = words(teacher.get(page))
        assert sorted(expected, key=text.index) == expected, page
    rows = csv.reader(teacher.get(f"/classes/{classroom.pk}/grades.csv").text.splitlines())
    assert [row[1] for row in rows][1:] == ["u4", "u3", "u5", "u2", "u1", "u0"]


@pytest.fixture
def command(tmp_path, monkeypatch):
    # The tests' database is already set up.
    monkeypatch.setattr("examsim.hosting.preparing.prepare", lambda: None)

    def run(text, *options):
        (file := tmp_path / "list.csv").write_text(text)
        call_command("roster", file, "--json", *options, stdout=(out := io.StringIO()))
        return json.loads(out.getvalue())

    return run


def test_a_dry_run_prints_the_students_and_needs_no_database(command):
    cy = {"first_name": "Cy", "last_name": "Ng"}
    more = {"email": "cy@example.org", "student_id": "0017", "section": "Monday"}
    assert command(HEAD + CY, "--dry-run") == {"students": [cy | more]}
    assert command("A;B\nCy;Ng", "--dry-run", "--columns=first_name,last_name")["students"][1] == cy


def test_the_command_adds_to_a_named_class_whole_or_not_at_all(command, classroom):
    with pytest.raises(CommandError, match="Row 3"):
        command(HEAD + CY + "Oz,Di,,,at home,", "--class=class")
    with pytest.raises(CommandError, match=r"The classes: Class \(id"):
        command(HEAD + CY, "--class=Other")
    command(HEAD + CY, "--class=class", "--dry-run")
    assert listed(classroom) == []
    (made,) = command(HEAD + CY, "--class=class")["students"]
    assert authenticate(username=made["username"], password=made["password"])
    assert command(HEAD + CY, f"--class={classroom.pk}")["students"][0]["action"] == "keep"
