import gc
import os

import pytest
from django.db import connection
from django.test import Client
from hypothesis import HealthCheck, settings

from examsim._stack import call_with_room
from tests import factories

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# At Python's own threshold, collecting garbage takes an eighth of a run.
gc.set_threshold(50_000)


def pytest_itemcollected(item):
    """A test that uses the database runs on both. One in the browser does only if it says so."""
    fixtures = set(item.fixturenames)
    uses_database = item.get_closest_marker("django_db") or fixtures & {"django_db_setup", "vendor"}
    if uses_database and "browser" not in fixtures:
        item.add_marker("both_databases")


def pytest_collection_finish():
    gc.collect()
    gc.freeze()


def pytest_runtest_protocol(item, nextitem):
    usual = item.config.pluginmanager.get_plugin("runner").pytest_runtest_protocol
    return call_with_room(usual, item, nextitem)


def pytest_runtest_setup(item):
    if item.get_closest_marker("postgres") and connection.vendor != "postgresql":
        pytest.skip("needs Postgres: set DATABASE_URL to a server that may create databases")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where everything is installed, a skipped test is a fault."""
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP"):
        report.outcome = "failed"
    return report


@pytest.fixture
def exam(db):
    """Twelve questions in two domains; a mock takes six of them, in twelve minutes."""
    return factories.make_exam()


@pytest.fixture
def student(db):
    return factories.make_user("student")


@pytest.fixture
def instructor(db):
    return factories.make_instructor("instructor")


@pytest.fixture
def signed_in(db):
    """Gives a client that is signed in as a user."""

    def client_for(user):
        client = Client()
        client.force_login(user)
        return client

    return client_for


@pytest.fixture
def student_client(signed_in, student):
    return signed_in(student)
