"""The cumulative-logit mixed model, by the Laplace approximation.

logit P(category <= k) = threshold_k - fixed effects - random effects. It gives the numbers of
`clmm` in R's ordinal package and, with two categories, of lme4's `glmer`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import minimize
from scipy.special import expit, logit

from analysis.models.crossed import Codes, Crossed, FitError, Floats, System, Term, VarianceScale

_LARGEST_VARIANCE = 900.0
_FAR = 1e3  # the outer thresholds, which are infinite
UNBOUNDED_SE = 20.0  # in log odds; beyond it, the likelihood only rises towards infinity


@dataclass(frozen=True)
class LogitFit:
    log_likelihood: float
    thresholds: Floats
    coefficients: Floats
    variances: dict[str, float]
    covariance: Floats  # of the thresholds, then the coefficients; empty unless asked for


def fit_logit(
    categories: Codes,
    fixed: Floats,
    terms: Sequence[Term],
    *,
    errors: bool = True,
    prior: Floats | None = None,
) -> LogitFit:
    """`categories` run from 0 with no gaps. `fixed` has no intercept: the thresholds are that.

    `prior` is the precision matrix of a normal prior on the thresholds and coefficients.
    """
    model = _Model(categories, fixed, terms, prior)
    cuts, split = model.cuts, model.cuts + fixed.shape[1]
    scale = VarianceScale(model.z, row_noise=4, largest=_LARGEST_VARIANCE)
    variances = np.full(len(terms), 0.5)
    shares = np.bincount(categories).cumsum()[:-1] / len(categories)
    thresholds = 1.15 * logit(shares)
    # The search moves the first threshold and the logs of the gaps, so that they stay in order.
    start = np.concatenate([thresholds[:1], np.log(np.diff(thresholds)), np.zeros(split - cuts)])

    def unpack(free: Floats) -> tuple[Floats, Floats]:
        """The thresholds and coefficients, and their derivatives in the free parameters."""
        gaps = np.exp(np.clip(free[1:cuts], -20, 5))
        jacobian = np.eye(split)
        jacobian[:cuts, :cuts] = np.tril(np.tile([1, *gaps], (cuts, 1)))
        return np.concatenate([np.cumsum([free[0], *gaps]), free[cuts:]]), jacobian

    parameters, jacobian = unpack(start)
    root = np.linalg.cholesky(jacobian.T @ model.curvature(parameters, variances) @ jacobian)
    whiten = solve_triangular(root, np.eye(split), lower=True).T

    def objective(point: Floats) -> tuple[float, Floats]:
        parameters, jacobian = unpack(start + whiten @ point[:split])
        variances = scale.variances(point[split:])
        value, along, across = model.evaluate(parameters, variances)
        return -value, -np.concatenate([along @ jacobian @ whiten, across * scale.slope(variances)])

    found = minimize(
        objective,
        np.concatenate([np.zeros(split), scale.point(variances)]),
        jac=True,
        method="L-BFGS-B",
        bounds=[(None, None)] * split + scale.bounds,
        options={"gtol": 1e-4, "ftol": 1e-13, "maxiter": 300, "maxcor": 25},
    )
    variances = scale.variances(found.x[split:])
    free = np.concatenate([np.arange(split), split + np.flatnonzero(found.x[split:] > 1e-6)])
    if np.abs(found.jac[free]).max() > 0.02 or (variances > _LARGEST_VARIANCE / 2).any():
        raise FitError("the search for its parameters did not converge")

    parameters, jacobian = unpack(start + whiten @ found.x[:split])
    covariance = np.empty((0, 0))
    if errors:
        step = 1e-3
        shifts = step * np.eye(len(found.x))[free]
        hessian = np.array([(objective(found.x + s)[1] - found.jac)[free] / step for s in shifts])
        curvatures, axes = np.linalg.eigh((hessian + hessian.T) / 2)
        spread = jacobian @ whiten @ axes[:split] / np.sqrt(np.maximum(curvatures, 1e-8))
        covariance = spread @ spread.T
    return LogitFit(
        float(-found.fun + parameters @ model.prior @ parameters / 2),
        parameters[:cuts],
        parameters[cuts:],
        {term.name: float(variance) for term, variance in zip(terms, variances, strict=True)},
        covariance,
    )


def mean_chance(log_odds: Floats, sd: float) -> Floats:
    """The chance of an event, averaged over a normal random effect on its log odds."""
    steps = np.linspace(-7, 7, 2 * int(14 * max(sd, 1)) + 1)
    weights = np.exp(-(steps**2) / 2)
    return expit(np.asarray(log_odds)[..., None] + sd * steps) @ (weights / weights.sum())


class _Model:
    """With u and l a row's distances to the thresholds above and below it, and F logistic,
    its probability F(u) - F(l) is F(u) (1 - F(l)) (1 - exp(l - u)), whose log is a plain sum.
    """

    def __init__(
        self, categories: Codes, fixed: Floats, terms: Sequence[Term], prior: Floats | None
    ) -> None:
        self.categories, self.fixed = categories, fixed
        self.cuts = int(categories.max())
        self.inner_counts = np.bincount(categories)[1:-1]
        self.z = Crossed(terms, len(categories))
        self.mode = np.zeros(len(self.z.term_of))  # kept, since the next one lies close by
        self.prior = np.zeros((self.cuts + fixed.shape[1],) * 2) if prior is None else prior

    def evaluate(self, parameters: Floats, variances: Floats) -> tuple[float, Floats, Floats]:
        """The log-likelihood, and its gradients in the parameters and in the variances."""
        z = self.z
        value, below, system = self._find_mode(parameters, variances)
        density = below * (1 - below)
        # The mode and the weights move with the parameters, and the determinant with them.
        pull = z.leverages(system) * density * (0.5 - below)
        total_pull = pull.sum(axis=0)
        moved = z.times(system.solve(z.transposed_times(total_pull)))
        upper, lower = np.array([[1], [0]]) - below - pull + moved * density

        gaps = np.diff(parameters[: self.cuts])
        widening = self.inner_counts / np.expm1(gaps)
        along_thresholds = (
            np.bincount(self.categories, upper)[:-1]
            + np.bincount(self.categories, lower)[1:]
            - np.diff([0, *widening, 0])
        )
        along = np.concatenate([along_thresholds, -(upper + lower) @ self.fixed])

        scores = z.transposed_times(below.sum(axis=0) - 1)
        drift = z.transposed_times(total_pull - density.sum(axis=0) * moved)
        across = z.by_term(scores * (scores / 2 + drift)) - system.log_determinant_gradient() / 2
        value += float(self.inner_counts @ np.log(-np.expm1(-gaps))) - system.log_determinant / 2
        pulled_back = self.prior @ parameters
        return value - float(parameters @ pulled_back) / 2, along - pulled_back, across

    def curvature(self, parameters: Floats, variances: Floats) -> Floats:
        """Nearly the negative Hessian in the parameters: enough to scale the search."""
        _, below, system = self._find_mode(parameters, variances)
        marks = np.eye(self.cuts + 1)[self.categories]
        slopes = [np.hstack([side, -self.fixed]) for side in (marks[:, :-1], marks[:, 1:])]
        weighted = [s * d[:, None] for s, d in zip(slopes, below * (1 - below), strict=True)]
        curvature = slopes[0].T @ weighted[0] + slopes[1].T @ weighted[1] + self.prior
        shared = np.array([self.z.transposed_times(c) for c in (weighted[0] + weighted[1]).T])
        curvature -= shared @ np.array([system.solve(row) for row in shared]).T
        gaps = np.diff(parameters[: self.cuts])
        steps = np.diff(np.eye(self.cuts, len(parameters)), axis=0)
        return curvature + steps.T * (self.inner_counts / (2 * np.sinh(gaps / 2)) ** 2) @ steps

    def _find_mode(self, parameters: Floats, variances: Floats) -> tuple[float, Floats, System]:
        """Newton's method for the random effects. The problem is concave, so halving is safe."""
        z = self.z
        edges = np.array([-_FAR, *parameters[: self.cuts], _FAR])
        distances = np.array([edges[self.categories + 1], edges[self.categories]])
        distances -= self.fixed @ parameters[self.cuts :]
        variances = np.maximum(variances, 1e-12)
        precision = 1 / variances[z.term_of]

        def at(effects: Floats) -> tuple[float, Floats]:
            shifted = distances - z.times(effects)
            below = expit(shifted)
            chance = np.maximum(below[0] * expit(-shifted[1]), 1e-300)
            return float(np.log(chance).sum() - effects**2 @ precision / 2), below

        value, below = at(self.mode)
        for _ in range(100):
            system = System(z, z.products((below * (1 - below)).sum(axis=0)), variances)
            gradient = z.transposed_times(below.sum(axis=0) - 1) - self.mode * precision
            step = system.solve(gradient)
            if gradient @ step < 1e-14:
                return value, below, system
            while (trial := at(self.mode + step))[0] < value - 1e-9 * (1 + abs(value)):
                step /= 2
            self.mode = self.mode + step
            value, below = trial
        raise FitError("the search for its random effects did not converge")
