"""Where the server's child processes start. Each ends when its parent does, however that ends."""

import logging
import multiprocessing
import os
import signal
import sys
import time
from contextlib import suppress
from threading import Thread
from wsgiref.types import WSGIApplication

import psutil

from studyapp.cli import set_up_django

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 0.2


def load_application(*, any_host: bool) -> WSGIApplication:
    _end_with_parent()
    set_up_django()
    from django.conf import settings

    from studyapp.hosting.application import Application

    if any_host:
        settings.ALLOWED_HOSTS = ["*"]
    return Application()


def work_on_jobs() -> None:
    _end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle.
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)
    set_up_django()
    from django.db import Error
    from django_tasks_db.management.commands.db_worker import Worker
    from django_tasks_db.models import DBTaskResult

    from studyapp.workbench.jobs import recover_jobs

    worker = Worker(
        queue_names=["*"],
        excluded_queue_names=[],
        backend_name="default",
        worker_id=os.urandom(8).hex(),
        interval=0,
        batch=True,
        startup_delay=False,
        max_tasks=None,
    )
    try:
        recover_jobs()
        while True:
            # The library's own polling would take SQLite's write lock from participants each time.
            if DBTaskResult.objects.ready().exists():
                worker.run()
            time.sleep(SECONDS_BETWEEN_LOOKS)
    except Error as error:
        logger.error("The job worker lost the database, and will start again: %s", error)


def kill_descendants(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        kill_descendants(os.getpid())
        os._exit(1)

    Thread(target=watch, daemon=True).start()
