"""A throw-away installation, for the benchmarks that run real commands and servers."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.processes import VERSEJURY

ROOT = Path(__file__).resolve().parents[1]


class Site:
    """On default settings, whatever the caller's environment says."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("VERSEJURY_", "DATABASE_URL"))
        } | {"VERSEJURY_HOME": str(folder / "home")}

    def run(self, *arguments: object) -> str:
        result = subprocess.run(
            [*VERSEJURY, *map(str, arguments)],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
        )
        if result.returncode:
            raise SystemExit(f"versejury {arguments[0]} failed: {result.stderr}")
        return result.stdout


@contextmanager
def new_site() -> Iterator[Site]:
    # Not in the system's temporary folder, which may be in memory, where a commit costs nothing.
    with TemporaryDirectory(dir=ROOT, prefix=".benchmark-") as folder:
        yield Site(Path(folder))


def total(pid: int, reading: Callable[[psutil.Process], float]) -> float:
    """Summed over a process and its descendants."""
    readings = []
    with suppress(psutil.Error):
        top = psutil.Process(pid)
        for process in (top, *top.children(recursive=True)):
            with suppress(psutil.Error):
                readings.append(reading(process))
    return sum(readings)


def cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system + times.children_user + times.children_system


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"
