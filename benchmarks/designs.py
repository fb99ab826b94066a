"""The designs that the simulations draw studies from. Every rating here is simulated."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd
from numpy.random import Generator

from analysis.inference.criterion import linear_result
from analysis.inference.frames import checked_ratings
from analysis.inference.sample import sample_of
from analysis.plan import Plan
from analysis.results import CriterionResult
from analysis.simulation import Spread, balanced_trials, simulate_ratings

MIDDLE = 3.0


@dataclass(frozen=True)
class Design:
    poems: Mapping[str, int]
    participants: int
    each: int
    spread: Spread = field(default_factory=Spread)
    factors: tuple[str, ...] = ()  # A condition is then named by its levels, as "a/x".
    prompts: int = 0
    dropout: float = 0  # the share of participants who leave part of the way through

    @property
    def plan(self) -> Plan:
        return Plan(factors=self.factors)

    @property
    def levels(self) -> dict[str, dict[str, str]]:
        if not self.factors:
            return {}
        return {name: dict(zip(self.factors, name.split("/"), strict=True)) for name in self.poems}

    def trials(self, rng: Generator) -> pd.DataFrame:
        trials = balanced_trials(
            self.poems, self.participants, self.each, rng, prompts=self.prompts
        )
        for factor in self.factors:
            trials[factor] = trials["condition"].map({c: v[factor] for c, v in self.levels.items()})
        last = rng.integers(1, self.each, self.participants + 1)
        last[rng.random(len(last)) >= self.dropout] = self.each
        return trials[trials["position"] <= last[trials["participant"]]]

    def ratings(self, rng: Generator, means: Mapping[str, float] | None = None) -> pd.DataFrame:
        """Conditions that `means` leaves out lie in the middle of the scale."""
        truth = dict.fromkeys(self.poems, MIDDLE) | dict(means or {})
        return simulate_ratings(
            self.trials(rng), truth, ["overall"], (1, 5), rng, spread=self.spread,
            factors=self.factors,
        )  # fmt: skip

    def result(self, ratings: pd.DataFrame) -> CriterionResult:
        """What `analyze` gives, without the time that its cross-checks take."""
        sample = sample_of(checked_ratings(ratings, self.plan), self.factors)
        return linear_result("overall", sample, self.plan)


def _conditions(*poems: int) -> dict[str, int]:
    return {f"m{number}": count for number, count in enumerate(poems, 1)}


_CELLS = [f"{language}/{size}" for language in "abcd" for size in "xyz"]
DESIGNS = {
    "typical": Design(_conditions(*[20] * 7), 60, 28),
    "small": Design(_conditions(*[5] * 7), 12, 14),
    "unbalanced": Design(_conditions(5, 8, 12, 20, 20, 30, 40), 60, 28, dropout=0.4),
    "strong tastes": Design(_conditions(*[20] * 7), 60, 28, Spread(participant_condition=0.9)),
    "factorial": Design(dict.fromkeys(_CELLS, 6), 40, 24, factors=("language", "size")),
    "shared prompts": Design(_conditions(*[40] * 4), 48, 20, prompts=20),
}
