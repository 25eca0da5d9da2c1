"""What a host sets, and what the commands say when it is wrong."""

import os
import runpy
import sqlite3
import subprocess
import sys
from importlib.resources import files
from urllib.parse import quote

import psutil
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import get_commands

from examsim import settings as site_settings
from examsim.hosting import addresses, preparing
from tests import factories
from tests.servers import ROOT, Server, free_port


@pytest.fixture
def read_settings(monkeypatch):
    def read(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(site_settings.__file__)

    return read


def examsim(folder, *arguments, **variables):
    environment = Server(folder, **variables).environment
    command = [sys.executable, "-m", "examsim", *arguments]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://user:hunter2@localhost/exams"),
        ("DATABASE_URL", "postgres://user:hunter2@localhost:port/exams"),
        ("DATABASE_URL", "postgres://user:hunter2@localhost"),
        ("DATABASE_URL", "hunter2"),
        ("DATABASE_URL", "postgres://user:hunter2@localhost/exams?prepare_threshold=often"),
        ("EXAMSIM_ALLOWED_HOSTS", "https://exams.example"),
        ("EXAMSIM_ALLOWED_HOSTS", "exams.example:8000"),
        ("EXAMSIM_DATA_DIR", f"{__file__}/data"),
        ("EXAMSIM_DEBUG", "maybe"),
        ("EXAMSIM_EMAIL_FROM", "the office"),
        ("EXAMSIM_LOG_LEVEL", "loud"),
        ("EXAMSIM_SIGNUP", "invited"),
        ("EXAMSIM_SMTP_URL", "mail://user:hunter2@mail.example"),
        ("EXAMSIM_SMTP_URL", "smtp://user:hunter2@mail.example:99999"),
        ("EXAMSIM_TIME_ZONE", "Europe"),
        ("EXAMSIM_TIME_ZONE", "../London"),
        ("EXAMSIM_URL", "exams.example"),
        ("EXAMSIM_URL", "https://exams.example/mocks/"),
        ("EXAMSIM_URL", "https://user:hunter2@exams.example"),
        ("EXAMSIM_URL", "https://exams example"),
        ("EXAMSIM_WORKERS", "0"),
        ("EXAMSIM_WORKERS", "2.5"),
        ("EXAMSIM_WORKERS", "100000"),
    ],
)
def test_a_bad_setting_is_named_and_no_password_is_shown(read_settings, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as refused:
        read_settings(**{name: value})
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize(
    ("given", "origin", "host"),
    [
        ("HTTPS://Exams.Example:443/", "https://exams.example", "exams.example"),
        ("https://exams.example:8443", "https://exams.example:8443", "exams.example"),
        ("http://[::1]:8000", "http://[::1]:8000", "[::1]"),
    ],
)
def test_the_site_address_is_read_as_a_browser_sends_it(read_settings, given, origin, host):
    read = read_settings(EXAMSIM_URL=given)
    assert (read["CSRF_TRUSTED_ORIGINS"], read["ALLOWED_HOSTS"][-1]) == ([origin], host)


@pytest.mark.parametrize("password", ["a[b", "a/b", "a#b", "a?b"])
def test_a_password_that_breaks_the_address_is_told_how_to_be_written(read_settings, password):
    with pytest.raises(ImproperlyConfigured, match="percent-encode"):
        read_settings(DATABASE_URL=f"postgres://user:{password}@localhost/exams")


def test_any_password_survives_the_way_that_the_manual_writes_it(read_settings):
    password = "$a%41[b]@/?#: 'é\""
    written = quote(password, safe="")
    read = read_settings(
        DATABASE_URL=f"postgres://user:{written}@localhost/exams",
        EXAMSIM_SMTP_URL=f"smtp://user:{written}@localhost",
    )
    assert read["DATABASES"]["default"]["PASSWORD"] == read["EMAIL_HOST_PASSWORD"] == password


def test_a_time_zone_that_the_system_lacks_works(tmp_path):
    (tmp_path / "Elsewhere").write_bytes((files("tzdata") / "zoneinfo/Asia/Kolkata").read_bytes())
    code = "from django.utils import timezone; print(timezone.localtime().utcoffset())"
    variables = {"EXAMSIM_TIME_ZONE": "Elsewhere", "PYTHONTZPATH": str(tmp_path)}
    assert examsim(tmp_path, "shell", "-v0", "-c", code, **variables) == (0, "5:30:00\n")


def test_a_terminal_that_lacks_a_character_stops_no_command(data_folder, tmp_path):
    file = tmp_path / "β.txt"
    file.write_text("1. Which is β?\nA. α\nB. β\n", encoding="utf-8")
    scores = tmp_path / "scores.csv"
    scores.write_text("β1,β2,β3\n" + "A,B,A\nB,A,A\nB,B,A\nA,A,B\n" * 5, encoding="utf-8")
    (key := tmp_path / "key.csv").write_text("question,key\nβ1,A\nβ2,A\nβ3,A\n", encoding="utf-8")
    for command in (
        ["import", file, "--exam=gcp-pmle"],
        ["lint", file],
        ["analyse", scores, "--key", key],
        ["backup", tmp_path / "β.zip"],
    ):
        environment = Server(data_folder, PYTHONIOENCODING="cp1252").environment
        whole = [sys.executable, "-m", "examsim", *command]
        done = subprocess.run(whole, cwd=ROOT, env=environment, capture_output=True)
        assert (rb"\u03b2" in done.stdout, b"Traceback" in done.stderr) == (True, False), done


def test_an_old_sqlite_is_named_before_anything_is_made(new_site, monkeypatch):
    folder = new_site()
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(ImproperlyConfigured, match=r"SQLite 3\.35 or later is needed"):
        preparing.prepare()
    assert list(folder.iterdir()) == []


def test_the_help_names_every_command_of_ours_and_needs_no_site(tmp_path):
    status, output = examsim(tmp_path, "--help", EXAMSIM_SIGNUP="nonsense")
    ours = {name for name, app in get_commands().items() if app == "examsim"}
    listed = {line.split()[0] for line in output.splitlines() if line.startswith("  ")}
    assert (status, listed) == (0, {*ours, "changepassword"})


def test_a_bad_setting_stops_a_command_with_one_line(tmp_path):
    assert examsim(tmp_path, "serve", EXAMSIM_SIGNUP="maybe") == (
        1,
        "examsim: EXAMSIM_SIGNUP is 'maybe'. Use one of: open, class-link, closed.\n",
    )


def test_an_unreachable_database_stops_the_server_with_one_line(data_folder):
    url = f"postgres://user:hunter2@127.0.0.1:{free_port()}/exams"
    status, output = examsim(data_folder, "serve", f"--port={free_port()}", DATABASE_URL=url)
    assert (status, output.count("\n"), "hunter2" in output) == (1, 1, False)
    assert output.startswith("examsim: The database in DATABASE_URL cannot be used: connection")


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    (database := tmp_path / "examsim.sqlite3").write_text("not a database" * 100)
    said = f"examsim: The database {database} cannot be used: file is not a database\n"
    assert examsim(tmp_path, "migrate") == (1, said)
    assert database.read_text() == "not a database" * 100


def test_an_administrator_can_be_made_before_the_first_start(tmp_path):
    flags = ["--noinput", "--username=head", "--email=head@exams.example"]
    made = examsim(
        tmp_path, "createsuperuser", *flags, DJANGO_SUPERUSER_PASSWORD=factories.PASSWORD
    )
    assert made == (0, "Superuser created successfully.\n")


def test_an_https_address_is_all_that_the_deployment_checks_need(tmp_path):
    checked = examsim(tmp_path, "check", "--deploy", EXAMSIM_URL="https://exams.example")
    assert checked == (0, "System check identified no issues (0 silenced).\n")


@pytest.fixture
def hosts_unset(settings, monkeypatch):
    settings.ALLOWED_HOSTS = ["127.0.0.1"]
    monkeypatch.setenv("EXAMSIM_ALLOWED_HOSTS", "")


@pytest.mark.usefixtures("db", "hosts_unset")
@pytest.mark.parametrize(("address", "status"), [("0.0.0.0", 200), ("127.0.0.1", 400)])
def test_only_a_server_on_the_network_answers_to_any_name(client, address, status):
    addresses.allow_hosts_for(address)
    assert client.get("/", headers={"Host": "teachers-laptop.local:8000"}).status_code == status


@pytest.mark.usefixtures("hosts_unset")
def test_links_in_emails_never_take_their_host_from_a_stranger(settings):
    settings.EMAIL_ENABLED = True
    with pytest.raises(ImproperlyConfigured, match="Set EXAMSIM_URL"):
        addresses.allow_hosts_for("0.0.0.0")


@pytest.mark.usefixtures("hosts_unset")
def test_the_addresses_shown_are_this_machines_own():

    own = {entry.address for entries in psutil.net_if_addrs().values() for entry in entries}
    assert "127.0.0.1" in addresses._interface_addresses()
    assert set(addresses.on_networks()) <= own - {"127.0.0.1"}
    assert addresses.urls("0.0.0.0", 80) == ["http://127.0.0.1:80"]
    addresses.allow_hosts_for("0.0.0.0")
    shown = ["127.0.0.1", *addresses.on_networks()]
    assert addresses.urls("0.0.0.0", 80) == [f"http://{host}:80" for host in shown]
    assert os.environ["EXAMSIM_ALLOWED_HOSTS"] == "*", "a spawned worker reads it again"


@pytest.mark.parametrize(("host", "port"), [("127.0.0.1", 0), ("127.0.0.1", 65536), ("a..b", 80)])
def test_an_impossible_address_is_refused(host, port):
    with pytest.raises(ImproperlyConfigured, match=r"The (port|host) "):
        addresses.claimable(host, port)


SINGLE_SIGN_ON = {
    "EXAMSIM_OIDC_ISSUER": "https://id.example.edu/realm/",
    "EXAMSIM_OIDC_CLIENT_ID": "examsim",
    "EXAMSIM_OIDC_CLIENT_SECRET": "hunter2",
}


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("EXAMSIM_OIDC_ISSUER", "http://id.example.edu", "must be HTTPS"),
        ("EXAMSIM_OIDC_ISSUER", "http://localhost.example.edu", "must be HTTPS"),
        ("EXAMSIM_OIDC_ISSUER", "id.example.edu", "must be HTTPS"),
        ("EXAMSIM_OIDC_ISSUER", "https://examsim:hunter2@id.example.edu", "of the form"),
        ("EXAMSIM_OIDC_ISSUER", "https://id.example/.well-known/openid-configuration", "Leave"),
        ("EXAMSIM_OIDC_ISSUER", "https://login.microsoftonline.com/common/v2.0", "own tenant"),
        ("EXAMSIM_OIDC_ISSUER", "", "needs"),
        ("EXAMSIM_OIDC_CLIENT_SECRET", "", "needs"),
        ("EXAMSIM_OIDC_DOMAINS", "example.edu, @example.org", "'@example.org'"),
        ("EXAMSIM_PASSWORD_SIGNIN", "off", "everyone, administrators"),
    ],
)
def test_single_sign_on_that_cannot_work_is_refused(read_settings, name, value, advice):
    with pytest.raises(ImproperlyConfigured, match=name) as refused:
        read_settings(**SINGLE_SIGN_ON | {name: value})
    assert advice in str(refused.value)
    assert "hunter2" not in str(refused.value)


def test_passwords_stay_on_until_there_is_another_way_in(read_settings):
    with pytest.raises(ImproperlyConfigured, match="needs EXAMSIM_OIDC_ISSUER"):
        read_settings(EXAMSIM_PASSWORD_SIGNIN="administrators")
    read = read_settings(**SINGLE_SIGN_ON, EXAMSIM_OIDC_DOMAINS="Example.edu, b.example")
    assert read["PASSWORD_SIGNIN"] == "administrators"
    assert read["OIDC_ISSUER"] == "https://id.example.edu/realm"
    assert read["OIDC_DOMAINS"] == ["example.edu", "b.example"]


def test_a_site_without_single_sign_on_never_imports_authlib(tmp_path):
    script = (
        "import sys; from django.test import Client; client = Client(HTTP_HOST='localhost');"
        "paths = ('sso/', 'sso/callback/');"
        "print([client.get('/accounts/' + path).status_code for path in paths],"
        "'authlib' in sys.modules)"
    )
    _, said = examsim(tmp_path, "shell", "-c", script, DJANGO_SETTINGS_MODULE="tests.settings")
    assert "[404, 404] False" in said
