"""A kept connection to Postgres that is lost between two requests troubles neither."""

import socket

import pytest
from django.db import connection
from django.test import Client

from tests import factories
from tests.hosting import databases


def end_it_at_the_server():
    pid = connection.connection.info.backend_pid
    databases.on_postgres(f"SELECT pg_terminate_backend({pid}, 60000)")


def cut_it_on_the_way():
    with socket.socket(fileno=socket.dup(connection.connection.fileno())) as line:
        line.shutdown(socket.SHUT_RDWR)


@pytest.mark.postgres
@pytest.mark.parametrize("lose", [end_it_at_the_server, cut_it_on_the_way])
def test_the_next_page_is_served_with_or_without_a_session(transactional_db, monkeypatch, lose):
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", None)
    connection.close()
    member, visitor = Client(), Client()
    member.force_login(factories.make_user("ada"))
    for client, path in ((member, "/history/"), (visitor, "/health/")):
        # As a server does between requests, and Django's client does not.
        connection.close_if_unusable_or_obsolete()
        lose()
        assert client.get(path).status_code == 200
    connection.close()
