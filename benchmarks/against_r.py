"""The models and the `analyze` command, beside R on the same tables in one run."""

import argparse
import json
import subprocess
import time
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from analysis.inference.criterion import linear_result
from analysis.inference.effects import fullest_effects
from analysis.inference.frames import checked_ratings
from analysis.inference.ordinal import ordinal_test
from analysis.inference.sample import sample_of
from analysis.plan import Plan
from analysis.reading import read_ratings
from benchmarks.commands import measure
from benchmarks.generators import compare, timed
from benchmarks.sites import ROOT, Site, new_site, verdict

LINEAR_TARGETS = {"sim_typical": 3, "sim_large": 20}


def table(folder: Path, name: str, site: Site) -> None:
    """Times are CPU seconds on one thread, summed over the table's three criteria."""
    path, start = folder / f"{name}.csv", time.perf_counter()
    output = subprocess.check_output(["Rscript", folder / "reference.R", path])
    whole, theirs = time.perf_counter() - start, json.loads(output)["criteria"]

    ratings = checked_ratings(read_ratings(path), Plan())
    frames = [frame for _, frame in ratings.groupby("criterion")]
    ours = timed(lambda: [linear_result("", sample_of(frame), Plan()) for frame in frames])[1]
    seconds = sum(fits["lmer_slopes"]["cpu_seconds"] for fits in theirs.values())
    compare(f"{name}, linear model and tests", ours, seconds, "lmerTest", LINEAR_TARGETS[name])
    if seconds := sum(fits["clmm"].get("cpu_seconds", 0) for fits in theirs.values()):
        samples = map(sample_of, frames)
        ours = timed(lambda: [ordinal_test(s, fullest_effects(s, ())[0]) for s in samples])[1]
        compare(f"{name}, ordinal model", ours, seconds, "clmm", 30)

    cost = measure(partial(site.run, "analyze", path))
    met = cost.seconds <= (whole / 10 if name == "sim_typical" else 120) and cost.megabytes < 1000
    print(f"{name}, analyze: {cost}; reference.R: {whole:.1f} s {verdict(met)}")
    print(f"{name}, analyze --out: {measure(partial(site.run, 'analyze', path, '--out', name))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT.parent / "shared" / "ratings")
    folder = parser.parse_args().folder.resolve()
    with new_site() as site, threadpool_limits(1):
        for name in LINEAR_TARGETS:
            table(folder, name, site)


if __name__ == "__main__":
    main()
