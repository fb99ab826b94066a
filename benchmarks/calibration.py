"""Error rates and power, by simulation."""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple, replace
from functools import partial

import numpy as np
from numpy.random import Generator, default_rng
from scipy import stats
from threadpoolctl import threadpool_limits

import analysis
from analysis.power import PowerDesign, Variances, study_power
from analysis.power.variances import variances_of
from analysis.simulation import simulate_choices, simulate_judgements
from benchmarks.designs import DESIGNS, MIDDLE, Design
from benchmarks.sites import verdict

ALPHA = 0.05
CEILING = 4.9
LIMITS = {"typical": 0.065, "small": 0.065, "unbalanced": 0.065}  # and 0.075 for the rest
DIFFERENCES = {
    "typical": (0.4, 0.55),
    "small": (1.1,),
    "strong tastes": (0.55,),
    "factorial": (0.35,),
    "shared prompts": (0.35,),
}
Outcomes = dict[str, float]


def null_study(design: Design, rng: Generator) -> Outcomes:
    ratings = design.ratings(rng)
    result = design.result(ratings)
    means = ratings.pivot_table("score", "participant", "condition").dropna()
    return {
        **{f"test of {test.factor}": test.p < ALPHA for test in result.tests},
        "cover of pairs": float(np.mean([p.ci_low <= 0 <= p.ci_high for p in result.pairs])),
        "cover of means": float(
            np.mean([(m.ci_low or 0) <= MIDDLE <= (m.ci_high or 0) for m in result.means])
        ),
        "raw ANOVA": stats.f_oneway(*(s for _, s in ratings.groupby("condition")["score"]))[1]
        < ALPHA,
        "Friedman": stats.friedmanchisquare(*means.to_numpy().T)[1] < ALPHA,
    }


def ceiling_study(design: Design, rng: Generator) -> Outcomes:
    pairs = design.result(design.ratings(rng, {"m7": CEILING})).pairs
    return {"family-wise error": any(p.p_holm < ALPHA for p in pairs if "m7" not in (p.a, p.b))}


def other_trials(design: Design, rng: Generator) -> Outcomes:
    trials, alike = design.trials(rng), dict.fromkeys(design.poems, 0.0)
    found = analysis.analyze(
        design.ratings(rng)[:0],
        judgements=simulate_judgements(trials, alike, ["m1"], rng),
        choices=simulate_choices(trials, alike, rng, side=0.2),
    )
    assert found.judgements and found.judgements.accuracy and found.choices
    tests = {
        "judgements": found.judgements.test,
        "accuracy": found.judgements.accuracy,
        "choices": found.choices.test,
    }
    return {name: test.p < ALPHA for name, test in tests.items() if test and test.p is not None}


def standing_out(design: Design, difference: float) -> dict[str, float]:
    """True means under which the first condition, or level, is better than all the others."""
    best = next(iter(design.poems)).split("/")[0]
    return {
        name: MIDDLE + difference * (0.5 if name.split("/")[0] == best else -0.5)
        for name in design.poems
    }


def powered_study(design: Design, difference: float, rng: Generator) -> Outcomes:
    pair = design.result(design.ratings(rng, standing_out(design, difference))).pairs[0]
    return {"found": pair.p_holm < ALPHA and pair.estimate > 0}


def predicted_power(design: Design, difference: float) -> float:
    """The scores' true variances have no closed form, so they come from many large studies."""
    pilot = replace(design, poems=dict.fromkeys(design.poems, 80), participants=200)
    pilot = replace(pilot, prompts=design.prompts and 40)
    truth = standing_out(design, difference)
    results = [pilot.result(pilot.ratings(rng, truth)) for rng in default_rng(0).spawn(30)]
    variances = Variances(*np.mean([astuple(variances_of(r))[:4] for r in results], axis=0))
    planned = PowerDesign(
        design.poems, design.participants, design.each, design.plan,
        levels=design.levels, prompts=design.prompts,
    )  # fmt: skip
    return study_power(planned, difference, variances).power


def shares(study: Callable[[Generator], Outcomes], count: int) -> Outcomes:
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        runs = list(pool.map(study, default_rng(2026).spawn(count), chunksize=25))
    names = dict.fromkeys(name for run in runs for name in run)
    return {name: float(np.mean([run[name] for run in runs if name in run])) for name in names}


def show(title: str, found: Outcomes, note: str = "") -> None:
    figures = ", ".join(f"{name} {share:.3f}" for name, share in found.items())
    print(f"{title}: {figures} {note}", flush=True)


def false_positives(count: int) -> None:
    for name, design in DESIGNS.items():
        found, limit = shares(partial(null_study, design), count), LIMITS.get(name, 0.075)
        met = all(share <= limit for key, share in found.items() if key.startswith("test"))
        met &= all(share >= 0.93 for key, share in found.items() if key.startswith("cover"))
        show(name, found, f"(targets: {limit}, 0.93) {verdict(met)}")
    for name in ("typical", "small"):
        show(f"{name}, one at the ceiling", shares(partial(ceiling_study, DESIGNS[name]), count))


def power(count: int) -> None:
    for name, differences in DIFFERENCES.items():
        for difference in differences:
            found = shares(partial(powered_study, DESIGNS[name], difference), count)
            found["predicted"] = predicted_power(DESIGNS[name], difference)
            met = abs(found["found"] - found["predicted"]) <= 0.05
            show(f"{name}, {difference} points", found, f"(target: within 0.05) {verdict(met)}")


def trials(count: int) -> None:
    for name in ("typical", "small"):
        show(f"{name}, other trials", shares(partial(other_trials, DESIGNS[name]), count // 2))


def main() -> None:
    parts = {part.__name__: part for part in (false_positives, power, trials)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--studies", type=int, default=2000)
    args = parser.parse_args()
    for name in [args.only] if args.only else parts:
        parts[name](args.studies)


if __name__ == "__main__":
    main()
