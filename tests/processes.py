"""Real `versejury` commands and servers, each in a process of its own."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

import psutil

VERSEJURY = (sys.executable, str(Path(__file__).resolve().parents[1] / "manage.py"))
PATIENCE = 180  # seconds; generous, since only a failing test waits that long


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Server:
    """`versejury serve` or `demo` on loopback. After `stop` or `kill` it can `start` again."""

    def __init__(self, environment, *arguments, command=VERSEJURY, port=None):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = environment
        self.command = [*command, *(arguments or ["serve"]), "--port", str(self.port)]
        self._folder = tempfile.TemporaryDirectory()
        self._out, self._log = (Path(self._folder.name, name) for name in ("out", "log"))
        self.process = None

    @property
    def output(self):
        """What it has printed since it last started."""
        return self._out.read_text("utf-8")

    @property
    def log(self):
        """Its standard error, over all its starts."""
        return self._log.read_text("utf-8")

    def start(self):
        with self._out.open("w") as out, self._log.open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                env=self.environment,
                cwd=self._folder.name,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=log,
                start_new_session=True,
            )
        wait_until(lambda: "://" in self.output or self.process.poll() is not None, "it serves")
        assert self.process.poll() is None, self.log
        return self

    def connect(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def family(self):
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        """SIGKILL to its whole process group, as near as a test can come to a power cut."""
        family = self.family()
        os.killpg(self.process.pid, 9)
        self.process.wait()
        wait_until(lambda: not any(map(is_running, family)), "its processes have ended")

    def restart(self):
        self.kill()
        return self.start()

    def close(self):
        if self.process and self.process.poll() is None:
            self.kill()
        if self._log.exists():
            print(self.log, end="", file=sys.stderr)  # pytest shows it beside a failure.
        self._folder.cleanup()
