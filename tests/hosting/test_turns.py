"""Whose request runs next."""

from threading import Event, get_ident

import pytest
from django.urls import reverse

from examsim.hosting.gateway._turns import Lane, Turns, lane_of
from tests.servers import PATIENCE

ATTEMPT = "0" * 8 + "-0000" * 3 + "-" + "0" * 12


@pytest.mark.parametrize(
    ("method", "route", "arguments", "lane"),
    [
        ("POST", "sync", [ATTEMPT], Lane.EXAM),
        ("GET", "room", [ATTEMPT], Lane.EXAM),
        ("GET", "health", [], Lane.EXAM),
        ("GET", "image", ["a" * 64], Lane.FILES),
        ("GET", "room_worker", [], Lane.PAGES),
        ("POST", "start_mock", ["any"], Lane.PAGES),
        ("POST", "assignment", [1], Lane.PAGES),
        ("GET", "review", [ATTEMPT], Lane.PAGES),
        ("GET", "login", [], Lane.PAGES),
        ("POST", "login", [], Lane.PASSWORDS),
        ("POST", "signup", [], Lane.PASSWORDS),
        ("POST", "password_change", [], Lane.PASSWORDS),
    ],
)
def test_each_route_is_in_its_lane(method, route, arguments, lane):
    assert lane_of({"REQUEST_METHOD": method, "PATH_INFO": reverse(route, args=arguments)}) == lane


@pytest.fixture
def let_go():
    event = Event()
    yield event
    event.set()


def test_the_most_urgent_goes_first_and_equals_keep_their_order(let_go):
    turns, order, other_let_go = Turns(2), [], Event()
    turns.submit(other_let_go.wait, Lane.EXAM, "")
    turns.submit(let_go.wait, Lane.EXAM, "")
    arrivals = list(enumerate([*reversed(Lane), *Lane]))
    waiting = [turns.submit(lambda each=each: order.append(each), each[1], "") for each in arrivals]
    let_go.set()
    for outcome in waiting:
        outcome.result(PATIENCE)
    other_let_go.set()
    assert order == sorted(arrivals, key=lambda each: each[1])


@pytest.mark.parametrize("lane", [Lane.PAGES, Lane.PASSWORDS])
def test_slow_pages_leave_a_thread_for_saves(let_go, lane):
    turns = Turns(4)
    slow = [turns.submit(let_go.wait, lane, f"visitor {number}") for number in range(9)]
    assert turns.submit(lambda: "saved", Lane.EXAM, "student").result(PATIENCE) == "saved"
    let_go.set()
    assert all(outcome.result(PATIENCE) for outcome in slow)


def test_requests_that_come_one_at_a_time_share_a_thread_even_after_a_rush(let_go):
    turns = Turns(4)
    rush = [turns.submit(let_go.wait, Lane.EXAM, "") for _ in range(4)]
    let_go.set()
    assert all(outcome.result(PATIENCE) for outcome in rush)
    assert len({turns.submit(get_ident, Lane.EXAM, "").result(PATIENCE) for _ in range(9)}) == 1


def test_a_request_that_fails_gives_its_thread_back():
    turns = Turns(2)
    for _ in range(3):
        with pytest.raises(ZeroDivisionError):
            turns.submit(lambda: 1 / 0, Lane.PAGES, "one").result(PATIENCE)
