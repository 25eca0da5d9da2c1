"""The real `examsim serve`, in a process of its own on a free loopback port."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
READY = "Press Ctrl+C to stop."
PATIENCE = 120
# The last would have every start compile the whole site again.
NOT_INHERITED = ("EXAMSIM_", "DJANGO_", "DATABASE_URL", "PYTHONDONTWRITEBYTECODE")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what, *, seconds=PATIENCE):
    """Returns the first true value of `condition()`."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > give_up:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.02)
    return value


class Server:
    """`with Server(data_dir, EXAMSIM_SIGNUP="closed") as server:` is ready at `server.url`.

    It inherits no setting from the tests' own environment, DATABASE_URL included.
    """

    def __init__(self, data_dir, *, port=None, **environment):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)
        }
        self.environment = {
            **inherited,
            "PYTHONUNBUFFERED": "1",
            "EXAMSIM_DATA_DIR": str(data_dir),
            "EXAMSIM_WORKERS": "1",
            **environment,
        }
        self.process = None
        self._log = None
        self._last_output = ""

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    @property
    def output(self):
        """Standard output and error since the latest start."""
        return self._log.read_text("utf-8", "replace") if self._log else self._last_output

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    def start(self, *, wait=True):
        """Always on the same port, so this also restarts it after `stop` or `kill`."""
        descriptor, name = tempfile.mkstemp(prefix="examsim-server-", suffix=".log")
        self._log = Path(name)
        with os.fdopen(descriptor, "wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "examsim", "serve", "--port", str(self.port)],
                cwd=ROOT,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        return self.wait_until_ready() if wait else self

    def wait_until_ready(self):
        with suppress(TimeoutError):
            wait_until(lambda: READY in self.output or not self.is_running, "the server")
        if READY not in self.output:
            self.kill()
            raise RuntimeError(f"The server did not start:\n{self.output}")
        return self

    def stop(self):
        """SIGTERM, as a service manager sends. Returns the exit status."""
        if self.is_running:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(30)
        return self.kill()

    def kill(self):
        """SIGKILL, to its workers too: nothing gets the chance to tidy up."""
        if self.is_running:
            workers = psutil.Process(self.process.pid).children(recursive=True)
            self.process.kill()
            for worker in workers:
                with suppress(psutil.NoSuchProcess):
                    worker.kill()
            self.process.wait()
            wait_until(self._port_is_free, "the port to be released")
        if log := self._log:
            self._last_output, self._log = self.output, None
            log.unlink()
        return self.process and self.process.returncode

    def restart(self):
        self.stop()
        return self.start()

    def _port_is_free(self):
        try:
            socket.create_server(("127.0.0.1", self.port)).close()
        except OSError:
            return False
        return True
