"""`./run`, with a stand-in for the Python in .venv: the real one would need the network."""

import shutil
import subprocess
import sys

import pytest

from tests.servers import ROOT

RECORDER = """#!/bin/sh
[ "$1" = -c ] && exit 0
echo "$@" >>calls
[ "$2" != pip ] || [ ! -e offline ] || { cat offline; exit 1; }
"""


@pytest.fixture
def clone(tmp_path):
    for name in ("run", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "requirements", tmp_path / "requirements")
    python = tmp_path / ".venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(RECORDER)
    python.chmod(0o755)
    return tmp_path


def run(clone, *arguments):
    """Gives what it said, and what it had Python do, with each install as its list's name."""
    (clone / "calls").write_text("")
    command = [sys.executable, "run", *arguments]
    done = subprocess.run(command, cwd=clone, capture_output=True, text=True)
    calls = [
        line.partition("requirements/")[2].split()[0] if "pip install" in line else line
        for line in (clone / "calls").read_text().splitlines()
    ]
    return done, calls


def test_it_installs_once_and_again_when_a_pin_changes(clone):
    serve = "-P -m examsim serve"
    assert run(clone)[1] == ["base.txt", serve]
    assert run(clone)[1] == [serve]
    (clone / "requirements" / "base.txt").write_text("django==5.2.99\n")
    assert run(clone)[1] == ["base.txt", serve]


def test_a_failed_install_is_explained_and_tried_again(clone):
    (clone / "offline").touch()
    done, calls = run(clone)
    assert (done.returncode, calls) == (1, ["base.txt"])
    assert done.stderr.endswith("Check the network, then run this again.\n")
    (clone / "offline").unlink()
    assert run(clone)[1] == ["base.txt", "-P -m examsim serve"]


def test_a_folder_with_an_accent_is_found_in_any_code_page(clone, tmp_path_factory):
    clone = clone.rename(tmp_path_factory.mktemp("users") / "Álvaro")
    packages = clone / ".venv" / "Lib" / "site-packages"
    packages.mkdir(parents=True)
    pointer = packages / "_editable_impl_examsim.pth"
    pointer.write_text(f"{clone}\n", "utf-8")
    run(clone)
    assert (packages / pointer.read_text("ascii").strip()).resolve() == clone


NOT_FOUND = "ERROR: No matching distribution found for psycopg-binary==3.3.11"


@pytest.mark.parametrize(
    ("pip_says", "cause"),
    [
        (NOT_FOUND, "psycopg-binary has no ready-made build for this Python (cpython 3."),
        ("  ERROR: Failed building wheel for granian", "granian has no ready-made build"),
        ("error: metadata-generation-failed", "A package has no ready-made build"),
        (f"WARNING: Retrying (Retry(total=0)) after…\n{NOT_FOUND}", "Check the network"),
        ("OSError: [Errno 28] No space left on device", "the disk is full"),
    ],
)
def test_a_failed_install_names_its_cause(clone, pip_says, cause):
    (clone / "offline").write_text(f"{pip_says}\n")
    said = run(clone)[0].stderr
    assert pip_says in said
    assert cause in said.splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--port", "9000"], ["-P -m examsim serve --port 9000"]),
        (["backup", "site.zip"], ["-P -m examsim backup site.zip"]),
        (["--version"], ["-P -m examsim --version"]),
        (["bench", "--json"], ["test.txt", "-P -m benchmarks --json"]),
    ],
)
def test_arguments_reach_their_command_and_its_output_is_left_clean(clone, arguments, expected):
    done, calls = run(clone, *arguments)
    assert (done.stdout, calls) == ("", ["base.txt", *expected])
