"""The production server: granian, with a process for each core."""

import gc
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from multiprocessing import parent_process
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.db import connections
from django.utils.module_loading import import_string
from granian import Granian
from granian.constants import Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels

from examsim._stack import call_with_room
from examsim.hosting import addresses, gateway
from examsim.hosting.gateway import _receiving

# Browsers keep idle connections open, and granian stops accepting at this many.
MAX_CONNECTIONS = 8192
# For a request's headers, and so for an idle connection, which then lasts until the next heartbeat.
_IDLE_SECONDS = 60
# Less than the ten seconds after which Docker kills a container.
SECONDS_TO_FINISH = 8
_CHORES = (
    "examsim.attempts._room.uptime.keep_recording",
    "examsim._lti.courier.keep_making_rounds",
)


def run(address: str, port: int, *, on_ready: Callable[[], None]) -> None:
    """Serve until told to stop. Requests under way are finished first."""
    # Loaded before the workers are forked, so that they share it and a fault shows only once.
    _load(settings.WSGI_APPLICATION)
    connections.close_all()
    _raise_open_file_limit()
    debugging = settings.LOG_LEVEL == "debug"
    server = Granian(
        settings.WSGI_APPLICATION,
        address=address,
        port=port,
        interface=Interfaces.ASGINL,
        workers=1 if sys.platform == "win32" else settings.WORKERS,
        backlog=MAX_CONNECTIONS,
        backpressure=MAX_CONNECTIONS,
        http1_settings=HTTP1Settings(header_read_timeout=1000 * _IDLE_SECONDS),
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=SECONDS_TO_FINISH,
        log_level=LogLevels.info if debugging else LogLevels.error,
        log_dictconfig={**settings.LOGGING, "loggers": {"granian.access": {"level": "INFO"}}},
        log_access=debugging,
        log_access_format='%(addr)s "%(method)s %(path)s" %(status)d %(dt_ms).0f ms',
    )
    watcher = threading.Thread(target=_when_listening, args=(address, port, on_ready), daemon=True)
    server.on_startup(watcher.start)
    if sys.platform != "win32":
        # granian takes a closed terminal as an order to reload, and would live on unseen.
        under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        on_hang_up = signal.SIG_IGN if under_nohup else server.signal_handler_interrupt
        server.on_startup(lambda: signal.signal(signal.SIGHUP, on_hang_up))
    server.serve(target_loader=_start_worker)


def _load(target: str) -> Any:
    application = import_string(target)
    import_module(settings.ROOT_URLCONF)
    return application


def _start_worker(target: str) -> _receiving.Receiver:
    if sys.platform != "win32":
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGHUP, signal.SIGINT, signal.SIGTERM})
        threading.Thread(target=_pass_on_one_stop, daemon=True).start()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    application = _load(target)
    # By name, since a worker that is spawned and not forked has only now set Django up.
    for chore in _CHORES:
        threading.Thread(target=import_string(chore), daemon=True).start()
    # What is loaded by now stays for good, and need not lengthen every full collection.
    gc.freeze()
    return _receiving.Receiver(gateway.Gateway(partial(_respond, application)))


def _respond(application: Any, environ: WSGIEnvironment, start_response: StartResponse) -> Any:
    """The long loops are in drawing pages. For a save, the room would cost more than it spares."""
    if environ["REQUEST_METHOD"] == "GET":
        return call_with_room(application, environ, start_response)
    return application(environ, start_response)


def _pass_on_one_stop() -> None:
    """Ctrl+C and systemd signal a worker just as its parent does, which deadlocks granian."""
    signal.sigwait({signal.SIGTERM})
    if not callable(signal.getsignal(signal.SIGTERM)):
        # It has not begun to serve.
        os._exit(0)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
    signal.raise_signal(signal.SIGTERM)


def _exit_with_parent() -> None:
    """A worker left behind by a killed server would keep its port from a new one."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _when_listening(address: str, port: int, then: Callable[[], None]) -> None:
    while True:
        time.sleep(0.02)
        with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET) as probe:
            if probe.connect_ex((addresses.reachable(address), port)) == 0:
                return then()


def _raise_open_file_limit() -> None:
    """Each connection is a file, and the usual limit of 1,024 is less than a school."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = MAX_CONNECTIONS + 1024
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft != resource.RLIM_INFINITY and soft < allowed:
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
