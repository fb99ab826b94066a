"""t and F tests of a model's coefficients, and Holm's correction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from analysis.models.crossed import Floats


class Estimate(NamedTuple):
    value: float
    se: float
    df: float

    @property
    def t(self) -> float:
        return self.value / self.se

    @property
    def p(self) -> float:
        return float(2 * stdtr(self.df, -abs(self.t)))

    def interval(self, alpha: float) -> tuple[float, float]:
        half = float(stdtrit(self.df, 1 - alpha / 2)) * self.se
        return self.value - half, self.value + half

    def p_within(self, margin: float) -> float:
        """The larger p of the two one-sided tests that the value lies inside +-margin."""
        return float(stdtr(self.df, (abs(self.value) - margin) / self.se))


class Joint(NamedTuple):
    F: float
    df1: int
    df2: float
    p: float


@dataclass(frozen=True)
class Estimates:
    coefficients: Floats
    covariance: Floats
    # How the covariance moves with one standard error of each independent mix of the variances.
    wobbles: Floats

    @staticmethod
    def with_df(coefficients: Floats, covariance: Floats, df: float) -> "Estimates":
        """Every test gets the same degrees of freedom."""
        return Estimates(coefficients, covariance, covariance[None] * np.sqrt(2 / df))

    def estimate(self, weights: Floats) -> Estimate:
        variance = float(weights @ self.covariance @ weights)
        spread = float(np.square(self.wobbles @ weights @ weights).sum())
        # Satterthwaite's df. Below 1 the t distribution has tails too long to print.
        df = max(2 * variance**2 / spread, 1.0)
        return Estimate(float(weights @ self.coefficients), variance**0.5, df)

    def test(self, hypothesis: Floats) -> Joint:
        """That every row's combination is zero. df2, not F, depends on how the rows are written."""
        axes = np.linalg.eigh(hypothesis @ self.covariance @ hypothesis.T)[1]
        parts = [self.estimate(row) for row in axes.T @ hypothesis]
        dfs = np.array([part.df for part in parts])
        if len(parts) == 1 or np.ptp(dfs) < 1e-8:
            df2 = float(dfs.mean())
        elif dfs.min() <= 2:
            df2 = 2.0
        else:  # Fai and Cornelius (1996): the F whose mean is that of the squared t's
            mean = float((dfs / (dfs - 2)).mean())
            df2 = 2 * mean / (mean - 1)
        f = sum(part.t**2 for part in parts) / len(parts)
        return Joint(f, len(parts), df2, float(fdtrc(len(parts), df2, f)))


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values, kind="stable")
    stepped = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)].tolist()
