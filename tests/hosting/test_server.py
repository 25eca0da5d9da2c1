"""The real server: its starts, its stops and its failures."""

import json
import shutil
import signal
import socket
import sqlite3
import sys
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import psutil
import pytest

from examsim.hosting.server import _raise_open_file_limit
from tests.hosting import databases
from tests.hosting.visitor import Visitor, note, setup_path
from tests.servers import Server, wait_until


def workers_of(server):
    children = psutil.Process(server.process.pid).children(recursive=True)
    # Where workers are spawned, as from Python 3.14, multiprocessing has a helper among them.
    return [child for child in children if "resource_tracker" not in " ".join(child.cmdline())]


def have_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(has_ended, processes))


def test_the_link_makes_one_administrator_who_stays_signed_in(data_folder):
    with Server(data_folder) as server:
        assert f"examsim is running at {server.url}/\n" in server.output
        link, first = setup_path(server), Visitor(server)
        assert first.get("/setup/another-token/").status == 404
        first.sign_up("head", link)
        assert Visitor(server).get(link).status == 404
        assert server.output.count(link) == 1, "the log must not repeat the link"

        server.restart()
        assert setup_path(server) is None
        assert first.get("/admin/").status == 200
    private = [data_folder / "secret-key", data_folder / "examsim.sqlite3"]
    assert [path.stat().st_mode & 0o777 for path in private] == [0o600, 0o600]


def test_a_stopped_site_is_whole_in_its_database_file(data_folder, tmp_path):
    with Server(data_folder) as server:
        Visitor(server).sign_up("latecomer")
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
    copy = shutil.copy(data_folder / "examsim.sqlite3", tmp_path / "copy.sqlite3")
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("SELECT username FROM accounts_user").fetchall() == [("latecomer",)]


@pytest.mark.parametrize("how", ["SIGTERM", "Ctrl+C", "SIGHUP"])
def test_a_stop_waits_for_the_save_under_way(data_folder, how):
    with Server(data_folder) as server:
        student = Visitor(server).sign_up("student")
        sync, body, workers = student.start_mock(), note(1, "last words"), workers_of(server)
        saving = student.begin_post(sync, body)
        # Answered only once the earlier connection has been taken up.
        assert student.get("/health/").status == 200

        # A terminal signals every process in the group.
        for process in [server.process, *(workers if how == "Ctrl+C" else [])]:
            process.send_signal(signal.SIGINT if how == "Ctrl+C" else signal.Signals[how])
        with pytest.raises(psutil.TimeoutExpired):
            workers[0].wait(0.3)
        saving.send(body[-1:])

        assert json.loads(student.reply_on(saving).text)["items"]["1"]["note"] == "last words"
        assert server.process.wait(60) == 0
        assert server.output.endswith("Press Ctrl+C to stop.\nexamsim has stopped.\n")
        assert have_ended(workers)


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_a_killed_server_leaves_no_worker_behind(data_folder, start_method):
    with Server(
        data_folder,
        EXAMSIM_WORKERS="2",
        START_METHOD=start_method,
        DJANGO_SETTINGS_MODULE="tests.hosting.start_method_settings",
    ) as server:
        student = Visitor(server).sign_up("student")
        assert {student.get("/history/").status for _ in range(6)} == {200}
        workers = workers_of(server)
        assert len(workers) >= 2
        server.process.kill()
        wait_until(lambda: have_ended(workers), "the workers to end")


def assert_honest_outage(server, student, sync):
    for _ in range(6):
        reply = student.send("POST", sync, note(2, "during"))
        assert (reply.status, reply.headers["Retry-After"]) == (503, "5")
        assert "The site cannot save just now" in reply.text
    assert server.output.count("The database is unavailable") == 1
    assert "Traceback" not in server.output


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a running process")
def test_a_full_disk_gives_no_receipt_and_needs_no_restart(data_folder):
    with Server(data_folder) as server:
        student = Visitor(server).sign_up("student")
        sync, (worker,) = student.start_mock(), workers_of(server)
        student.send("POST", sync, note(1, "before"))

        usual = worker.rlimit(psutil.RLIMIT_FSIZE)
        worker.rlimit(psutil.RLIMIT_FSIZE, (4096, usual[1]))
        assert_honest_outage(server, student, sync)
        worker.rlimit(psutil.RLIMIT_FSIZE, usual)

        assert student.send("POST", sync, note(3, "after")).status == 200
        assert student.notes(sync) == {1: "before", 3: "after"}


@pytest.mark.postgres
def test_replicas_start_together_share_sign_ins_and_outlast_an_outage(tmp_path):
    with databases.new_postgres() as url:
        one, other = (Server(tmp_path / name, DATABASE_URL=url) for name in ("one", "other"))
        try:
            one.start(wait=False)
            other.start()
            one.wait_until_ready()
            assert setup_path(one) == setup_path(other)
            student = Visitor(one).sign_up("student")
            sync = student.start_mock()
            student.server = other
            assert student.send("POST", sync, note(1, "before")).status == 200

            name = urlsplit(url).path[1:]
            databases.on_postgres(
                f"ALTER DATABASE {name} ALLOW_CONNECTIONS false",
                "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity "
                f"WHERE datname = '{name}'",
            )
            assert student.get("/health/").status == 503
            assert_honest_outage(other, student, sync)
            databases.on_postgres(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")

            for student.server in (one, other):
                assert student.get("/health/").status == 200
                assert student.notes(sync) == {1: "before"}
        finally:
            one.stop()
            other.stop()


@pytest.fixture(scope="module")
def running(started_once, tmp_path_factory):

    with Server(shutil.copytree(started_once, tmp_path_factory.mktemp("site") / "data")) as server:
        yield server


def test_a_chunked_save_is_read_whole(running):
    student = Visitor(running).sign_up("chunked")
    sync, body = student.start_mock(), note(1, "in pieces")
    assert student.send("POST", sync, iter([body[:9], body[9:]])).status == 200
    assert student.notes(sync) == {1: "in pieces"}


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("path", "megabytes"), [("/accounts/login/", 1), ("/admin/", 26)])
def test_a_body_over_the_limit_is_refused_with_a_page(running, path, megabytes, chunked):
    def status_for(size):
        body = b"x" * size
        reply = Visitor(running).send("POST", path, iter([body]) if chunked else body)
        return reply.status, "That is too large" in reply.text

    assert status_for(megabytes * 2**20) == (403, False)
    assert status_for(megabytes * 2**20 + 1) == (413, True)


def test_a_get_with_a_body_is_answered(running):
    assert Visitor(running).send("GET", "/health/", b"{}").status == 200


def test_a_vast_length_is_refused_without_waiting_for_it(running):
    assert Visitor(running).send("POST", "/", **{"Content-Length": 10**15}).status == 413


def test_stalled_saves_hold_nobody_up_and_are_never_half_applied(running):
    student = Visitor(running).sign_up("stalled")
    sync = student.start_mock()
    stalled = [student.begin_post(sync, note(1, "cut off") + b"&end=&") for _ in range(20)]
    assert student.send("POST", sync, note(2, "whole")).status == 200
    for connection in stalled:
        connection.sock.shutdown(socket.SHUT_WR)
        connection.sock.recv(1)
        connection.close()
    assert student.notes(sync) == {2: "whole"}


def test_more_stalled_requests_than_a_server_has_threads_stop_nothing(running):
    _raise_open_file_limit()
    student = Visitor(running).sign_up("outnumbered")
    sync = student.start_mock()
    with ExitStack() as stalled:
        for _ in range(1500):
            stalled.callback(Visitor(running).begin_post(sync, b"half").close)
        assert student.send("POST", sync, note(1, "kept")).status == 200


def test_a_wrong_host_gets_a_page_and_one_line_but_health_answers_anyone(running):
    visitor = Visitor(running)
    reply = visitor.get("/", Host="elsewhere.example")
    assert (reply.status, "This is not the site’s address" in reply.text) == (400, True)
    (line,) = [line for line in running.output.splitlines() if "elsewhere.example" in line]
    assert line.endswith("set EXAMSIM_URL or EXAMSIM_ALLOWED_HOSTS.")
    assert "Traceback" not in running.output
    assert visitor.get("/health/", Host="elsewhere.example").text == '{"status": "ok"}'


def test_a_worker_leaves_ctrl_c_to_its_parent(running):
    """Acting on both would now and then deadlock it."""
    (worker,) = workers_of(running)
    worker.send_signal(signal.SIGINT)
    assert {Visitor(running).get("/").status for _ in range(10)} == {200}
    assert workers_of(running) == [worker]


def test_a_second_server_on_the_port_is_refused(running, tmp_path):
    with pytest.raises(RuntimeError, match=f"\nexamsim: Port {running.port} is in use"):
        Server(tmp_path, port=running.port).start()
