"""The production server: granian's workers for pages, and one more process for slow jobs."""

import errno
import multiprocessing
import socket
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from ipaddress import ip_address
from threading import Event, Thread

from django.conf import settings
from django.db import connection
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from studyapp.hosting.addresses import public_url, remember_address
from studyapp.hosting.children import kill_descendants, load_application, work_on_jobs
from userfiles.errors import UserError

MAX_CONNECTIONS = 8192  # for each worker
REQUEST_THREADS = 64  # Most of them only wait: for a slow sender, or for their turn.
SECONDS_TO_FINISH = 3  # for requests under way when the server is told to stop


def serve(host: str, port: int, workers: int, on_ready: Callable[[str], None]) -> None:
    """Serve until stopped. `on_ready` gets the site's address, with no final slash."""
    host, port = free_address(host, port)
    on_network = not ip_address(host).is_loopback
    if on_network and not settings.PUBLIC_URL.startswith("https://"):
        print(
            "Warning: other machines can connect, and nothing is encrypted. For a public study, "
            "put a proxy with TLS in front and set VERSEJURY_PUBLIC_URL.",
            file=sys.stderr,
        )
    _allow_many_connections()
    server = Granian(
        "studyapp",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        workers=workers,
        blocking_threads=REQUEST_THREADS,
        backlog=MAX_CONNECTIONS,
        backpressure=MAX_CONNECTIONS,
        backpressure_timeout=10_000,
        respawn_failed_workers=True,
        respawn_interval=0,
        workers_kill_timeout=SECONDS_TO_FINISH,
        log_level=LogLevels.error,
        log_dictconfig=settings.LOGGING,
    )
    stopping = Event()
    companion = Thread(target=_accompany, args=(host, port, on_ready, stopping))
    server.on_startup(companion.start)
    # With no public URL, the names that a network knows this machine by cannot be listed.
    loader = partial(load_application, any_host=on_network and not settings.PUBLIC_URL)
    try:
        with _claim(host, port):
            server.serve(target_loader=loader, wrap_loader=False)
    finally:
        stopping.set()
        if companion.is_alive():
            companion.join()


def free_address(host: str, port: int) -> tuple[str, int]:
    """The numeric address to listen on. Granian itself would share a busy port in silence."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        with socket.create_server(address, family=family) as probe:
            return probe.getsockname()[:2]
    except (OSError, UnicodeError) as error:
        raise _cannot_listen(host, port, error) from error


def _claim(host: str, port: int) -> socket.socket:
    """Holds the port's UDP twin, as a lock against a server that starts in the same second."""
    lock = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)
    try:
        lock.bind((host, port))
    except OSError as error:
        lock.close()
        raise _cannot_listen(host, port, error) from error
    return lock


def _cannot_listen(host: str, port: int, error: Exception) -> UserError:
    if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
        return UserError(
            f"port {port} is in use, perhaps by another versejury. "
            "Stop that program, or choose another port with --port."
        )
    if isinstance(error, PermissionError):
        return UserError(f"you may not listen on port {port}. Choose one above 1023 with --port.")
    return UserError(
        f"cannot listen on {host!r}. Give --host one of this machine's addresses, "
        "or 0.0.0.0 for all of them."
    )


def _allow_many_connections() -> None:
    """Each is an open file, and a lecture hall needs more than the usual 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = MAX_CONNECTIONS + 1024
        if 0 <= soft < wanted:
            allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


def _accompany(host: str, port: int, on_ready: Callable[[str], None], stopping: Event) -> None:
    """Announce the site once it answers, and then keep a job worker running."""
    while not _answers(host, port):
        if stopping.wait(0.02):
            return
    try:
        remember_address(host, port)
        on_ready(public_url(""))
        sys.stdout.flush()
    finally:
        connection.close()
        _keep_job_worker(stopping)


def _answers(host: str, port: int) -> bool:
    if ip_address(host).is_unspecified:
        host = "::1" if ":" in host else "127.0.0.1"
    with closing(HTTPConnection(host, port, timeout=5)) as http, suppress(OSError, HTTPException):
        http.request("GET", "/health")
        http.getresponse().read()
        return True
    return False


def _keep_job_worker(stopping: Event) -> None:
    while not stopping.is_set():
        worker = multiprocessing.get_context("spawn").Process(target=work_on_jobs)
        worker.start()
        while worker.is_alive() and not stopping.wait(0.5):
            pass
        if worker.is_alive() and worker.pid:
            kill_descendants(worker.pid)
            worker.kill()  # Its job, if it has one, is run again at the next start.
        worker.join()
        stopping.wait(2)
