"""One session cannot crowd the others out, and nothing that people really do is refused."""

import io
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice
from threading import Event

import pytest

from examsim.hosting import gateway
from examsim.hosting.gateway import _switching
from examsim.hosting.gateway._allowances import (
    MOST_IN_A_PERIOD,
    MOST_UNDER_WAY,
    PERIOD_SECONDS,
    Allowances,
    TooMany,
)
from examsim.hosting.gateway._turns import lane_of
from examsim.hosting.sizes import MEGABYTE
from tests.hosting.visitor import Visitor, note
from tests.servers import PATIENCE, Server


def request(session="one", path="/attempts/1/sync/", method="POST", size=0):
    return {
        "PATH_INFO": path,
        "REQUEST_METHOD": method,
        "HTTP_COOKIE": f"csrftoken=shared; sessionid={session}" if session else "",
        "REMOTE_ADDR": "192.0.2.1",
        "CONTENT_LENGTH": str(size),
        "wsgi.input": io.BytesIO(),
    }


def send(allowances, environ, *, now=0, times=1):
    for _ in range(times):
        allowances.release(allowances.admit(environ, lane_of(environ), now=now))


@pytest.mark.parametrize(("size", "allowed"), [(100, MOST_IN_A_PERIOD), (MEGABYTE, 2)])
def test_a_session_that_has_spent_its_allowance_waits_for_the_next(size, allowed):
    allowances = Allowances()
    send(allowances, request(size=size), times=allowed)
    with pytest.raises(TooMany) as refusal:
        send(allowances, request(size=size), now=1.5)
    assert refusal.value.retry_after == PERIOD_SECONDS - 1
    send(allowances, request("a classmate", size=size), now=2)
    send(allowances, request(size=size), now=PERIOD_SECONDS)


@pytest.mark.parametrize(
    "environ",
    [
        request(path="/static/site/site.css", method="GET"),
        request(path=f"/images/{'a' * 64}/", method="GET"),
        request("", path="/accounts/login/"),
    ],
)
def test_files_and_a_school_signing_in_are_not_counted(environ):
    allowances = Allowances()
    assert not any(
        allowances.admit(environ, lane_of(environ), now=0) for _ in range(2 * MOST_IN_A_PERIOD)
    )


def test_an_instructor_may_upload_one_large_file_after_another():
    upload = request(path="/admin/questions/question/import/", size=25 * MEGABYTE)
    send(Allowances(), upload, times=5)


def test_a_flood_is_refused_at_once_and_leaves_a_thread_for_the_rest():
    let_go = Event()

    def site(environ, start_response):
        if "flood" in environ["HTTP_COOKIE"]:
            assert let_go.wait(PATIENCE)
        start_response("200 OK", [])
        return []

    def call(session):
        told = []
        front(request(session), lambda status, headers: told.append((status[:3], dict(headers))))
        return told[0][0], told[0][1].get("Retry-After")

    front = gateway.Gateway(site)
    with ThreadPoolExecutor(MOST_UNDER_WAY + 9) as threads:
        flood = [threads.submit(call, "flood") for _ in range(MOST_UNDER_WAY + 8)]
        try:
            first = islice(as_completed(flood, PATIENCE), 8)
            assert [each.result() for each in first] == [("429", "1")] * 8
            assert threads.submit(call, "a classmate").result(PATIENCE / 2) == ("200", None)
        finally:
            let_go.set()
    assert [each.result()[0] for each in flood].count("200") == MOST_UNDER_WAY
    assert call("flood") == ("200", None)


def test_saves_cut_off_half_way_do_not_lock_their_student_out(data_folder):
    with Server(data_folder) as server:
        student = Visitor(server).sign_up("student")
        sync = student.start_mock()
        stalled = [student.begin_post(sync, note(1, "lost")) for _ in range(MOST_UNDER_WAY + 5)]
        assert student.send("POST", sync, note(2, "kept")).status == 200
        for connection in stalled:
            connection.close()
        with ThreadPoolExecutor(8) as threads:
            body = note(3, "x") + b"&padding=" + b"x" * (MEGABYTE - 1000)
            replies = list(threads.map(lambda _: student.send("POST", sync, body), range(16)))
        assert {reply.status for reply in replies} == {200, 429}
        assert all(reply.headers["Retry-After"] for reply in replies if reply.status == 429)


def test_threads_switch_quickly_only_beside_a_long_request():
    def interval_at(now):
        with _switching.running(now=now):
            return sys.getswitchinterval()

    usual = sys.getswitchinterval()
    with ThreadPoolExecutor(1) as another, _switching.running(now=0):
        assert another.submit(interval_at, 0.01).result() == usual
        assert another.submit(interval_at, 10).result() < usual / 10
    assert interval_at(11) == usual
