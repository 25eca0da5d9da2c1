"""Parts of the layout are drawn once, and nothing of one person's page reaches another's."""

import gc
import weakref

import pytest
from django.contrib.auth.models import AnonymousUser
from django.template import Context, Template
from django.template.loader import render_to_string


def test_a_shared_part_sees_only_the_values_that_it_names():
    page = Template("{% shared size=size %}{{ size }}{{ name }}{% endshared %}, {{ name }}")
    drawn = [
        page.render(Context({"size": size, "name": name}))
        for size, name in [("<", "one"), ("<", "two"), (">", "two")]
    ]
    assert drawn == ["&lt;, one", "&lt;, two", "&gt;, two"]


@pytest.mark.django_db
def test_the_layout_follows_the_page_the_account_and_the_display(student, student_client):
    assert 'aria-current="page">Dashboard' in student_client.get("/").text
    page = student_client.get("/history/").text
    assert 'aria-current="page">History' in page
    assert 'value="auto" checked' in page
    assert ">Admin<" not in page

    student.is_staff = True
    student.save()
    student_client.cookies["scheme"] = "dark"
    page = student_client.get("/history/").text
    assert 'value="dark" checked' in page
    assert ">Admin<" in page


def test_what_a_page_was_drawn_from_is_freed_without_the_garbage_collector(rf):
    class Card:
        pass

    card, request = Card(), rf.get("/")
    request.user, held = AnonymousUser(), weakref.ref(card)
    gc.disable()
    try:
        assert "<html" in render_to_string("base.html", {"card": card}, request)
        del card
        assert held() is None
    finally:
        gc.enable()
