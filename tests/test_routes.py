"""Every route, as everyone. A new route fails here until it has a row in ROUTES."""

import re

import pytest
from bs4 import BeautifulSoup
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver, resolve

from tests import factories, world

pytestmark = pytest.mark.django_db

NOBODY = set()
STUDENT, INSTRUCTOR = {"student"}, {"instructor"}
STUDENTS, INSTRUCTORS = {"student", "classmate"}, {"instructor", "other-instructor"}
SIGNED_IN = STUDENTS | INSTRUCTORS
ANYONE = SIGNED_IN | {"visitor"}


def admin_pages(model, row, *, listed, add, read, change, delete):
    base = f"/admin/{model}/"
    return {
        base: listed,
        f"{base}add/": add,
        f"{base}{{{row}}}/change/": read,
        f"{base}{{{row}}}/history/": change,
        f"{base}{{{row}}}/delete/": delete,
        # This only redirects to the page above.
        f"{base}{{{row}}}/": INSTRUCTORS,
    }


OWN = {"listed": INSTRUCTORS, "read": INSTRUCTOR, "change": INSTRUCTOR}

# Who is let in. The attempts are the student's; the class, the exam and the upload are the
# instructor's.
ROUTES = {
    "/": ANYONE,
    "/health/": ANYONE,
    "/room-worker.js": ANYONE,
    "/setup/guessed/": NOBODY,
    "/accounts/signup/": ANYONE,
    "/accounts/login/": ANYONE,
    "/accounts/logout/": ANYONE,
    "/accounts/reset/": ANYONE,
    "/accounts/reset/MQ/guessed/": ANYONE,
    # Single sign-on is not set up here.
    **{f"/accounts/{path}": NOBODY for path in ("sso/", "sso/callback/", "link/", "unlink/")},
    "/accounts/profile/": SIGNED_IN,
    "/accounts/password/": SIGNED_IN,
    "/accounts/private/": SIGNED_IN,
    "/accounts/delete/": SIGNED_IN,
    "/history/": SIGNED_IN,
    "/history.csv": SIGNED_IN,
    "/reports/": SIGNED_IN,
    "/exams/public/": ANYONE,
    **{
        f"/exams/{slug}/{path}": allowed
        for slug, allowed in (("public", SIGNED_IN), ("kept", NOBODY))
        for path in ("start/", "date/", "reset/", "practice/", "practice/start/", "due/start/")
    },
    **{
        f"/exams/{slug}/{path}": allowed
        for slug, allowed in (("public", SIGNED_IN), ("kept", NOBODY))
        for path in ("objectives/", "objective/", "notebook/", "sheet/", "cards.txt")
    },
    "/exams/public/glossary/": ANYONE,
    "/exams/kept/glossary/": NOBODY,
    **{f"/exams/public/{path}": SIGNED_IN for path in ("today/", "plan.ics")},
    **{f"/exams/kept/{path}": NOBODY for path in ("today/", "plan.ics")},
    "/exams/kept/": NOBODY,
    "/images/{digest}/": STUDENT | INSTRUCTORS,
    "/attempts/{open}/": STUDENT,
    "/attempts/{open}/code/": STUDENT,
    "/attempts/{open}/sync/": STUDENT,
    "/attempts/{open}/discard/": STUDENT,
    "/attempts/{mock}/result/": STUDENT,
    "/attempts/{mock}/review/": STUDENT,
    "/attempts/{handed_in}/result/": STUDENT,
    "/attempts/{handed_in}/review/": STUDENT,
    "/attempts/{mock}/1/": STUDENT,
    "/attempts/{open}/1/": NOBODY,
    "/attempts/{mock}/1/bookmark/": STUDENT,
    "/attempts/{mock}/1/family/": STUDENT,
    "/attempts/{mock}/1/note/": STUDENT,
    "/attempts/{mock}/1/report/": STUDENT,
    "/attempts/{practice}/practice/": STUDENT,
    "/attempts/{practice}/practice/finish/": STUDENT,
    "/attempts/{practice}/1/answer/": STUDENT,
    "/attempts/{practice}/1/skip/": STUDENT,
    "/join/{code}/": ANYONE,
    "/classes/": SIGNED_IN,
    "/classes/{class}/leave/": STUDENTS,
    "/classes/{class}/": INSTRUCTOR,
    "/classes/{class}/edit/": INSTRUCTOR,
    "/classes/{class}/assistants/": INSTRUCTOR,
    "/classes/{class}/assistants/{user}/remove/": INSTRUCTOR,
    "/classes/{class}/archive/": INSTRUCTOR,
    "/classes/{class}/copy/": INSTRUCTOR,
    "/assignments/{assignment}/copy/": INSTRUCTOR,
    "/classes/{class}/assist/": NOBODY,
    "/members/{member}/attempts/{handed_in}/": INSTRUCTOR,
    "/members/{member}/attempts/{mock}/": NOBODY,
    "/classes/{class}/add/": INSTRUCTOR,
    "/classes/{class}/assign/": INSTRUCTOR,
    "/classes/{class}/passwords/": INSTRUCTOR,
    "/classes/{class}/passwords.csv": INSTRUCTOR,
    "/classes/{class}/invitations/{user}/withdraw/": INSTRUCTOR,
    "/members/{member}/unlock/": INSTRUCTOR,
    "/classes/{class}/grades.csv": INSTRUCTOR,
    "/classes/{class}/grades.xlsx": INSTRUCTOR,
    "/classes/{class}/grades/lms/": INSTRUCTOR,
    "/classes/{class}/grades/canvas.csv": INSTRUCTOR,
    "/classes/{class}/grades/moodle.csv": INSTRUCTOR,
    "/members/{member}/": INSTRUCTOR,
    "/members/{member}/password/": INSTRUCTOR,
    "/members/{member}/remove/": INSTRUCTOR,
    "/assignments/{assignment}/": STUDENTS | INSTRUCTOR,
    "/assignments/{assignment}/edit/": INSTRUCTOR,
    "/assignments/{assignment}/live/": INSTRUCTOR,
    "/assignments/{assignment}/live/changes/": INSTRUCTOR,
    "/assignments/{assignment}/message/": INSTRUCTOR,
    "/assignments/{assignment}/message/take-down/": INSTRUCTOR,
    "/assignments/{assignment}/release/": INSTRUCTOR,
    "/assignments/{assignment}/paper/": INSTRUCTOR,
    "/assignments/{assignment}/paper/try/": INSTRUCTOR,
    "/assignments/{assignment}/paper/answers/": INSTRUCTOR,
    "/assignments/{draft}/": INSTRUCTOR,
    "/assignments/{draft}/paper/": INSTRUCTOR,
    "/assignments/{draft}/paper/parts/plain/": INSTRUCTOR,
    "/assignments/{draft}/paper/parts/new/pick/": INSTRUCTOR,
    "/assignments/{assignment}/keep-exam/": INSTRUCTOR,
    "/assignments/{assignment}/report/": INSTRUCTOR,
    "/assignments/{assignment}/report/readiness/": INSTRUCTOR,
    "/assignments/{assignment}/questions/": INSTRUCTOR,
    "/assignments/{assignment}/regrade/{revision}/": INSTRUCTOR,
    "/assignments/{assignment}/late/": INSTRUCTOR,
    "/assignments/{assignment}/responses.csv": INSTRUCTOR,
    **{
        f"/assignments/{{assignment}}/print/{path}": INSTRUCTOR
        for path in (
            *("", "sheet/", "key/", "images/{digest}/", "fix/", "unfix/"),
            *("answers/", "answers.csv", "answers.xlsx", "answers/save/", "answers/{member}/"),
        )
    },
    "/assignments/{assignment}/appeals/": INSTRUCTOR,
    "/assignments/{assignment}/appeals/{appeal}/": INSTRUCTOR,
    "/assignments/{assignment}/override/{handed_in}/": INSTRUCTOR,
    "/assignments/{assignment}/override/{handed_in}/1/": INSTRUCTOR,
    "/assignments/{assignment}/exceptions/": INSTRUCTOR,
    "/assignments/{assignment}/exceptions/{member}/": INSTRUCTOR,
    "/assignments/{assignment}/exceptions/{member}/reopen/": INSTRUCTOR,
    "/assignments/{assignment}/exceptions/{member}/withdraw/": INSTRUCTOR,
    "/assignments/{assignment}/make-up/": INSTRUCTOR,
    "/classes/{class}/sections/": INSTRUCTOR,
    "/classes/{class}/sections/{section}/": INSTRUCTOR,
    "/assignments/{essays}/marking/": INSTRUCTOR,
    "/assignments/{essays}/marking/{essay}/": INSTRUCTOR,
    "/lti/keys/": ANYONE,
    "/lti/account/": INSTRUCTORS,
    **{f"/lti/{path}/": NOBODY for path in ("login", "launch", "pick", "pick/guessed")},
    "/lti/register/guessed/": NOBODY,
    "/lti/pick/{picker}/": ANYONE,
    "/classes/{class}/lms/": INSTRUCTOR,
    **admin_pages("lti/platform", "platform", **dict.fromkeys([*OWN, "add", "delete"], NOBODY)),
    "/admin/lti/": NOBODY,
    "/admin/lti/platform/connect/": NOBODY,
    "/regrade/{revision}/": INSTRUCTOR,
    "/regrades/{regrade}/undo/": INSTRUCTOR,
    "/admin/": INSTRUCTORS,
    "/admin/login/": NOBODY,
    "/admin/logout/": INSTRUCTORS,
    "/admin/password_change/": SIGNED_IN,
    "/admin/password_change/done/": INSTRUCTORS,
    "/admin/jsi18n/": INSTRUCTORS,
    "/admin/autocomplete/?app_label=questions&model_name=exam&field_name=editors": NOBODY,
    "/admin/r/{exam_type}/{exam}/": NOBODY,
    "/admin/questions/": INSTRUCTORS,
    "/admin/anything-else": NOBODY,
    **admin_pages("questions/exam", "exam", **OWN, add=INSTRUCTORS, delete=INSTRUCTOR),
    "/admin/questions/exam/{exam}/export/": INSTRUCTOR,
    "/admin/questions/exam/{exam}/check/": INSTRUCTOR,
    **admin_pages("questions/question", "question", **OWN, add=INSTRUCTORS, delete=INSTRUCTOR),
    "/admin/questions/question/preview/": INSTRUCTORS,
    "/admin/questions/question/domains/": INSTRUCTORS,
    "/admin/questions/question/scenarios/": INSTRUCTORS,
    "/admin/questions/question/image/": INSTRUCTOR,
    "/admin/questions/question/{question}/preview/": INSTRUCTOR,
    "/admin/questions/question/{question}/duplicate/": INSTRUCTOR,
    "/admin/questions/question/import/": INSTRUCTORS,
    "/admin/questions/question/import/{upload}/": INSTRUCTOR,
    "/admin/questions/question/import/{upload}/columns/": INSTRUCTOR,
    "/admin/questions/question/import/{upload}/images/{digest}/": INSTRUCTOR,
    **admin_pages("questions/problemreport", "report", **OWN, add=NOBODY, delete=INSTRUCTOR),
    **admin_pages("attempts/attempt", "handed_in", **OWN, add=NOBODY, delete=NOBODY),
    "/admin/attempts/attempt/{mock}/change/": NOBODY,
    **admin_pages("accounts/user", "user", **dict.fromkeys([*OWN, "add", "delete"], NOBODY)),
    "/admin/accounts/user/{user}/password/": NOBODY,
}
# Where a refusal leads, when it is a redirect.
TURNED_AWAY = re.compile(r"/(accounts|admin)/login/|/admin/$|/admin/questions/question/import/$")


def patterns(resolver, prefix=""):
    for entry in resolver.url_patterns:
        route = prefix + str(entry.pattern).removeprefix("^" if prefix else "")
        yield from patterns(entry, route) if hasattr(entry, "url_patterns") else [route]


def clients(site):
    found = {name: Client() for name in ANYONE}
    for name, user in site.users.items():
        found[name].force_login(user)
    return found


def visit(client, method, url, body=""):
    """The response, and the statements that changed anything. All of them are then undone."""
    cookies = client.cookies.output()
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = client.generic(method, url, body, "application/x-www-form-urlencoded")
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.load(cookies.replace("Set-Cookie: ", ""))
    writes = [q["sql"] for q in queries if q["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    return response, writes


def is_refused(response):
    turned_away = TURNED_AWAY.match(response.get("Location", ""))
    return bool(turned_away) or response.status_code in (403, 404, 405)


def test_every_route_has_a_row():
    names = world.build().names
    covered = {resolve(url.format_map(names).partition("?")[0]).route for url in ROUTES}
    assert set(patterns(get_resolver())) - covered == set()


def test_each_route_lets_in_whom_it_should_and_changes_nothing_for_the_rest():
    site, faults = world.build(), []
    for name, client in clients(site).items():
        for url, allowed in ROUTES.items():
            visits = [
                visit(client, method, url.format_map(site.names)) for method in ("GET", "POST")
            ]
            let_in = not all(is_refused(response) for response, _ in visits)
            if let_in != (name in allowed) or (not let_in and any(writes for _, writes in visits)):
                faults.append((name, url, [response.status_code for response, _ in visits]))
    assert not faults, "\n".join(map(str, faults))


def pages(site):
    """The response to a GET of every route, by one of those who are let in."""
    signed_in = clients(site)
    signed_in["administrator"] = Client()
    signed_in["administrator"].force_login(factories.make_administrator())
    for url, allowed in ROUTES.items():
        name = next(
            (name for name in ("student", "instructor") if name in allowed), "administrator"
        )
        yield url, signed_in[name], url.format_map(site.names)


def test_markup_in_any_field_stays_text_on_every_page():
    markup = """"'></textarea></title><blink onx=1>{{7*7}}"""
    showing = 0
    for url, client, address in pages(world.build(markup)):
        response, _ = visit(client, "GET", address)
        if response["Content-Type"].startswith("text/html"):
            page = BeautifulSoup(response.text, "html.parser")
            assert not page.select("blink, [onx], [style], script:not([src], [type$=json])"), url
            showing += markup in page.get_text()
    assert showing > 30


def test_no_page_makes_more_queries_as_the_site_grows(monkeypatch):
    # However slow the machine, the first visit works out every student's readiness.
    monkeypatch.setattr("examsim.classes._reports.readiness_column._SECONDS_IN_A_PART", 3600)

    def counts(size):
        found = {}
        with transaction.atomic():
            for url, client, address in pages(world.build(size=size)):
                # The first visit may work out what is then stored.
                client.get(address)
                if url.endswith("cards.txt"):
                    # It shows keys that the shorter sheet left out, which makes that stale again.
                    client.get(address)
                with CaptureQueriesContext(connection) as queries:
                    client.get(address)
                found[url] = len(queries)
            transaction.set_rollback(True)
        return found

    small, large = counts(1), counts(3)
    assert {url: (small[url], count) for url, count in large.items() if count > small[url]} == {}
    assert {url: large[url] for url in PINNED} == PINNED


# Each includes two for the session and the user.
PINNED = {
    "/": 9,
    "/history/": 4,
    "/attempts/{open}/": 5,
    "/attempts/{mock}/result/": 4,
    "/attempts/{mock}/review/": 8,
}
