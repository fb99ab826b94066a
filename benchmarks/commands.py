"""How long the demo takes to start, and each command on a small and a large study.

The studies' ratings are simulated. Memory is the peak of the summed resident sizes of a command
and its children, so pages that they share count more than once.
"""

import argparse
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import NamedTuple

import psutil

from benchmarks.sites import Site, cpu_seconds, new_site, total, verdict
from tests.processes import Server
from tests.studyapp.hosting.crowd import write_protocol

SIZES = (60, 2000)  # participants, who each rate 28 of 140 poems
SIMULATE = (
    "from numpy.random import default_rng; from studyapp.models import Study; "
    "from studyapp.participation.simulated import add_simulated_participants as add; "
    "add(Study.objects.get(), {f'c{n}': 2.4 + n / 5 for n in range(7)}, default_rng(1))"
)
BEFORE_RATINGS = ["power study.toml", "create study.toml", "open crowd"]
AFTER_RATINGS = [
    "status crowd",
    "poems crowd",
    "links crowd",
    "exclude crowd",
    "pause crowd",
    "close crowd",
    "analyze crowd",
    "export crowd --out export",
    "signin",
    "migrate",
    "backup backup",
    "restore backup --force",
]


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.cpu:6.2f} s CPU {self.megabytes:5.0f} MB"


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    time_demo()
    small, large = (time_commands(size) for size in SIZES)
    print(f"\n{'':<9}" + "".join(f"{f'{size:,} participants':>33}" for size in SIZES))
    for name in small:
        print(f"{name:<9}{small[name]!s:>33}{large[name]!s:>33}")


def time_demo() -> None:
    with new_site() as site, closing(Server(site.environment, "demo")) as server:
        for start, limit in (("first", 45), ("second", 3), ("third", 3)):
            cost = measure(server.start)
            print(
                f"demo, {start:<6} start: {cost} (target: {limit} s, 1,500 MB) "
                f"{verdict(cost.seconds <= limit and cost.megabytes < 1500)}",
                flush=True,
            )
            if start == "first":
                megabytes = measure(partial(time.sleep, 15)).megabytes
                print(f"  while its first report is made: {megabytes:.0f} MB", flush=True)
            server.stop()


def time_commands(participants: int) -> dict[str, Cost]:
    with new_site() as site:
        write_protocol(site.folder, participants=participants, conditions=7, poems=20, each=28)
        site.run("migrate")
        costs = _run_all(site, BEFORE_RATINGS)
        site.run("shell", "--no-imports", "--command", SIMULATE)
        return costs | _run_all(site, AFTER_RATINGS)


def _run_all(site: Site, lines: list[str]) -> dict[str, Cost]:
    return {line.split()[0]: measure(partial(site.run, *line.split())) for line in lines}


def measure(work: Callable[[], object]) -> Cost:
    """The cost of the processes that `work` starts."""
    us = psutil.Process()

    def ended() -> float:
        times = us.cpu_times()
        return times.children_user + times.children_system

    def timed() -> tuple[float, float]:
        cpu, start = ended(), time.perf_counter()
        work()
        seconds = time.perf_counter() - start
        return seconds, ended() - cpu + sum(total(one.pid, cpu_seconds) for one in us.children())

    peak = 0.0
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(timed)
        while not result.done():
            resident = total(os.getpid(), lambda process: process.memory_info().rss)
            peak = max(peak, resident - us.memory_info().rss)
            time.sleep(0.05)
    return Cost(*result.result(), peak / 1e6)


if __name__ == "__main__":
    main()
