"""A crowd on the real server, beside Pearmut, through one load client and on loopback only.

Pearmut needs Python 3.12. It and the client's libraries go in an environment of their own:

    uv venv --python 3.12 .pearmut
    uv pip install --python .pearmut pearmut==1.1.6 aiohttp psutil selectolax
"""

import argparse
import json
import subprocess
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.sites import ROOT, cpu_seconds, new_site, total, verdict
from tests.processes import Server
from tests.studyapp.hosting.crowd import Participant, write_protocol

POEMS_EACH = 21  # the nearest to the client's 20 that seven conditions share equally
LATECOMERS = 300
FLAT = 1.25  # The largest crowd may cost this much more than the smallest, for noise.

Figures = dict[str, Any]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--client", type=Path, default=ROOT.parent / "shared/peers/load.py")
    parser.add_argument("--pearmut", type=Path, default=ROOT / ".pearmut", help="its environment")
    parser.add_argument("--large", action="store_true", help="add 10,000, without Pearmut")
    args = parser.parse_args()
    for path in (args.client, args.pearmut):
        if not path.exists():
            parser.error(f"{path} is missing: see --help")

    ours = {}
    for size in (200, 1000, 10_000) if args.large else (200, 1000):
        ours[size] = measure_ours(args, size)
        show("versejury", ours[size])
        if size <= 1000:
            # The client stops it after 15 s, before its log has grown, which flatters it.
            theirs = load(args, size, "pearmut", args.pearmut / "bin" / "pearmut")
            show("Pearmut", theirs)
            compare(ours[size], theirs)
    for key, name in (("server_cpu_ms_per_poem", "a poem"), ("admission_ms", "an admission")):
        costs = ", ".join(f"{figures[key]:.2f} ms at {size:,}" for size, figures in ours.items())
        growth = ours[max(ours)][key] / ours[min(ours)][key]
        print(f"CPU for {name}: {costs}; x{growth:.2f} (target: flat) {verdict(growth <= FLAT)}")


def measure_ours(args: argparse.Namespace, size: int) -> Figures:
    """Everybody finishes; then more come, to time an admission beside so many."""
    with new_site() as site:
        protocol = write_protocol(
            site.folder, participants=size + LATECOMERS, conditions=7, poems=20, each=POEMS_EACH
        )
        link = json.loads(site.run("create", protocol, "--open", "--json"))["link"]
        with closing(Server(site.environment)) as server:
            pid = server.start().process.pid
            time.sleep(3)  # The job worker's start is no part of a rating.
            figures = load(args, size, "form", server.url + link, "--pid", pid, "--seconds", 3600)
            before = total(pid, cpu_seconds)
            for _ in range(LATECOMERS):
                latecomer = Participant(link)
                latecomer.reload(server)
                latecomer.step(server)
            figures["admission_ms"] = 1000 * (total(pid, cpu_seconds) - before) / LATECOMERS
        count = "from studyapp.models import Rating; print(Rating.objects.count() // 3)"
        figures["stored"] = int(site.run("shell", "--no-imports", "--command", count))
    return figures


def load(args: argparse.Namespace, size: int, *arguments: object) -> Figures:
    command = [args.pearmut / "bin" / "python", args.client, *arguments]
    command += ["--participants", size, "--poems", POEMS_EACH]
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if not result.stdout:
        raise SystemExit(result.stderr)
    return json.loads(result.stdout)


def show(name: str, figures: Figures) -> None:
    line = (
        "{participants:>6,} participants: {rated_poems_per_s:6.0f} poems/s, "
        "{server_cpu_ms_per_poem:5.2f} ms CPU a poem, p50 {p50_ms:.0f} ms, p99 {p99_ms:.0f} ms, "
        "{server_peak_rss_mb:.0f} MB, {stored:,} stored of {acknowledged:,}, {errors} errors"
    )
    print(f"{name:<9} {line.format(**figures)}", flush=True)


def compare(ours: Figures, theirs: Figures) -> None:
    cpu = ours["server_cpu_ms_per_poem"] / theirs["server_cpu_ms_per_poem"]
    rate = ours["rated_poems_per_s"] / theirs["rated_poems_per_s"]
    sound = not ours["errors"] and ours["stored"] == ours["acknowledged"]
    print(f"  CPU a poem: {cpu:.2f} of Pearmut's (target: 0.50 or less) {verdict(cpu <= 0.5)}")
    print(f"  poems a second: {rate:.1f} times Pearmut's (target: 2 or more) {verdict(rate >= 2)}")
    print(f"  no errors, and all that was acknowledged is stored: {verdict(sound)}", flush=True)


if __name__ == "__main__":
    main()
