import gzip

import pytest
from django.contrib.admin import site
from django.urls import get_resolver

from examsim.hosting.middleware import _compression
from tests import factories


@pytest.fixture
def review(student, exam):
    return f"/attempts/{factories.sit_mock(student, exam, factories.first_right(2)).pk}/review/"


@pytest.mark.parametrize("sender", [{}, {"Sec-Fetch-Site": "same-origin"}])
def test_a_large_page_is_compressed(student_client, review, sender):
    response = student_client.get(review, headers={"Accept-Encoding": "br, gzip", **sender})
    page = gzip.decompress(response.content)
    assert page.rstrip().endswith(b"</html>")
    assert int(response["Content-Length"]) == len(response.content) < len(page) / 2
    assert "Accept-Encoding" in response["Vary"]


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Accept-Encoding": "gzip", "Sec-Fetch-Site": "cross-site"},
        {"Accept-Encoding": "gzip", "Sec-Fetch-Site": "same-site"},
    ],
)
def test_it_is_plain_unless_the_site_itself_asked_for_gzip(student_client, review, headers):
    response = student_client.get(review, headers=headers)
    assert "Content-Encoding" not in response
    assert b"</html>" in response.content


def test_a_page_with_the_join_link_is_never_compressed(signed_in, instructor, monkeypatch):
    monkeypatch.setattr(_compression, "_SMALL_BYTES", 0)
    path = factories.make_class(instructor).get_absolute_url()
    response = signed_in(instructor).get(path, headers={"Accept-Encoding": "gzip"})
    assert b"/join/" in response.content


def test_every_listed_route_exists():
    admin = {f"admin:{name}" for name in get_resolver().namespace_dict[site.name][1].reverse_dict}
    assert not _compression.ROUTES - admin - set(get_resolver().reverse_dict)
