"""python -m benchmarks.floor PORT"""

import gc
import os
import sys

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connections
from django.utils.module_loading import import_string
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from examsim.hosting import gateway


def load(target: str) -> gateway.Gateway:
    application = import_string(target)
    gc.freeze()
    return gateway.Gateway(application)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "benchmarks.floor.settings"
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)
    connections.close_all()
    # The site's own way of receiving requests costs more, and that must not raise the floor.
    Granian(
        settings.WSGI_APPLICATION,
        port=int(sys.argv[1]),
        interface=Interfaces.WSGI,
        workers=settings.WORKERS,
        blocking_threads=gateway.RECEIVING_THREADS,
        websockets=False,
        workers_kill_timeout=1,
        log_level=LogLevels.error,
    ).serve(target_loader=load)
