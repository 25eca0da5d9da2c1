import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from examsim._lti import keys
from examsim._lti.models import SigningKey
from examsim._outbound import bounded
from tests.lti.lms import INSTRUCTOR, LMS
from tests.lti.school import School

_made = []


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now()) as traveller:
        yield traveller


@pytest.fixture
def lms_of(db):
    """The site's key is made once, since that is slow."""
    _made[:] = _made or [keys.own_key()]
    SigningKey.objects.bulk_create(_made, ignore_conflicts=True)
    started = []

    def start(kind, **options):
        started.append(lms := LMS(kind, "http://testserver", **options))
        lms.registration.set_tool_key_set(Client().get("/lti/keys/").json())
        lms.enrol("teacher", INSTRUCTOR)
        lms.enrol("ada", email="ada@example.org")
        return lms

    yield start
    for lms in started:
        lms.close()


@pytest.fixture
def lms(request, lms_of):
    return lms_of(getattr(request, "param", "moodle"))


@pytest.fixture
def school(lms, clock):
    return School(lms, clock)


@pytest.fixture
def assignment(school, exam):
    """It is activity a1, and the roster has been read."""
    assignment = school.add(exam, title="Midterm")
    school.wait()
    return assignment


@pytest.fixture
def teacher(school, assignment, signed_in):
    return signed_in(school.user("teacher"))


@pytest.fixture
def impatient(lms, monkeypatch):
    """Silence is given up on sooner. A real answer has its usual time, for a loaded machine."""
    ask = bounded.request

    def request(method, url, **options):
        silent = tuple(lms.url + path for path, fault in lms.faults.items() if fault == "silence")
        return ask(method, url, **options | ({"seconds": 1} if url.startswith(silent) else {}))

    monkeypatch.setattr(bounded, "request", request)
