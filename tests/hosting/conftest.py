import shutil
from contextlib import ExitStack
from functools import cache
from itertools import count

import pytest
from django.db import connection
from django.test import override_settings

from examsim.hosting import preparing
from tests.hosting import databases
from tests.servers import Server


@pytest.fixture(scope="session")
def started_once(tmp_path_factory):
    """The data folder of a site that has had its first start, and nothing more."""
    folder = tmp_path_factory.mktemp("started") / "data"
    with Server(folder):
        return folder


@pytest.fixture
def data_folder(started_once, tmp_path):
    return shutil.copytree(started_once, tmp_path / "data")


@pytest.fixture
def vendor():
    """The kind of database that the tests are running on."""
    return connection.vendor


@pytest.fixture(scope="session")
def migrated_once(tmp_path_factory, django_db_blocker):
    """`migrated_once(vendor)` is the folder and the address of a site with only its tables."""
    with ExitStack() as stack:

        @cache
        def made_on(vendor):
            url = stack.enter_context(databases.new_postgres()) if vendor != "sqlite" else ""
            folder = tmp_path_factory.mktemp("migrated")
            own_migrations = override_settings(MIGRATION_MODULES={})
            with django_db_blocker.unblock(), databases.site_at(folder, url), own_migrations:
                preparing.upgrade()
            return folder, url

        yield made_on


@pytest.fixture
def new_site(tmp_path, settings, django_db_blocker, migrated_once):
    """`new_site(vendor)` moves this process to a site that was never started, and ships nothing.

    With `migrated`, it has its tables, which take seconds to make.
    """
    settings.EXAM_FIXTURES_DIR = tmp_path / "nothing-shipped"
    folders = (tmp_path / f"site-{number}" for number in count())
    with django_db_blocker.unblock(), ExitStack() as stack:

        def move_to(vendor="sqlite", *, copy_of=None, migrated=False):
            copy_of, url = migrated_once(vendor) if migrated else (copy_of, "")
            url = stack.enter_context(databases.new_postgres(url)) if vendor != "sqlite" else ""
            folder = next(folders)
            if copy_of:
                shutil.copytree(copy_of, folder)
            stack.enter_context(databases.site_at(folder, url))
            return folder

        yield move_to
