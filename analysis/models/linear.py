"""The linear mixed model by REML, with Satterthwaite's tests.

It gives the numbers of R's lme4 (Bates et al. 2015) and lmerTest (Kuznetsova et al. 2017).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from analysis.models.crossed import Crossed, FitError, Floats, System, Term, VarianceScale
from analysis.models.wald import Estimates

_LARGEST_RATIO = 1e6  # of a term's variance to the residual's
_NO_RESIDUAL = "nothing varies once the participants, poems and conditions are accounted for"


@dataclass(frozen=True)
class LinearFit:
    estimates: Estimates
    variances: dict[str, float]  # of each term, then "residual"
    reml_criterion: float


class _Point(NamedTuple):
    """The profiled criterion at one set of variance ratios, with what the tests need."""

    criterion: float
    gradient: Floats
    coefficients: Floats
    residual: float
    covariance: Floats
    covariance_slopes: Floats  # along each ratio, the residual variance following it


def fit_linear(scores: Floats, fixed: Floats, terms: Sequence[Term]) -> LinearFit:
    """`fixed` must have full column rank. Raises FitError rather than give a doubtful number."""
    model = _Model(scores, fixed, terms)
    scale = VarianceScale(model.z, row_noise=1, largest=_LARGEST_RATIO)
    seen: dict[bytes, _Point] = {}

    def at(point: Floats) -> tuple[_Point, Floats]:
        ratios = scale.variances(point)
        if (key := point.tobytes()) not in seen:
            seen[key] = model.evaluate(ratios)
        return seen[key], seen[key].gradient * scale.slope(ratios) / 2

    def objective(point: Floats) -> tuple[float, Floats]:
        found, gradient = at(point)
        return found.criterion / 2, gradient

    point = scale.point(np.full(len(terms), 0.15))
    if terms:
        options = {"gtol": 1e-5, "ftol": 1e-14, "maxiter": 200}
        point = minimize(
            objective, point, jac=True, method="L-BFGS-B", bounds=scale.bounds, options=options
        ).x
    best, gradient = at(point)
    ratios = scale.variances(point)
    if (ratios > _LARGEST_RATIO / 2).any():
        raise FitError(_NO_RESIDUAL)
    # A variance at zero is known, as in lmerTest, and so costs no degrees of freedom.
    free = np.flatnonzero(point > 1e-6)
    if (np.abs(gradient[free]) > 1e-2).any() or (gradient < -1e-2).any():
        raise FitError("the search for its variances did not converge")

    step = 1e-4
    shifts = step * np.eye(len(terms))[free]
    hessian = np.array([(at(point + shift)[1] - gradient)[free] / step for shift in shifts])
    hessian = hessian.reshape(len(free), len(free))
    # Where the ratings fix only the sum of two variances, the criterion is flat between them.
    curvatures, axes = np.linalg.eigh((hessian + hessian.T) / 2)
    errors = axes[:, curvatures > 1e-4] / np.sqrt(curvatures[curvatures > 1e-4])
    errors *= scale.slope(ratios)[free, None]
    wobbles = np.einsum("kj,kab->jab", errors, best.covariance_slopes[free])
    residual_wobble = best.covariance * np.sqrt(2 / model.residual_df)

    variances = {term.name: float(r * best.residual) for term, r in zip(terms, ratios, strict=True)}
    return LinearFit(
        Estimates(best.coefficients, best.covariance, np.array([*wobbles, residual_wobble])),
        variances | {"residual": best.residual},
        best.criterion,
    )


class _Model:
    """Cross-products, made once, so that an evaluation does not touch the ratings."""

    def __init__(self, scores: Floats, fixed: Floats, terms: Sequence[Term]) -> None:
        self.fixed = fixed.shape[1]
        self.residual_df = len(scores) - self.fixed
        if self.residual_df < 1:
            raise FitError("there are too few ratings")
        # Taking the least-squares fit out first keeps the sums of squares small and exact.
        self.start = np.linalg.solve(fixed.T @ fixed, fixed.T @ scores)
        rest = scores - fixed @ self.start
        if np.abs(rest).max() <= 1e-10 * np.abs(scores).max():
            raise FitError("the scores do not vary within any condition")
        self.z = Crossed(terms, len(scores))
        self.products = self.z.products_with(np.column_stack([fixed, rest]))

    def evaluate(self, ratios: Floats) -> _Point:
        z, df = self.z, self.residual_df
        system = System(z, self.products, ratios, self.fixed)
        schur, inverse = system.schur, system.inverse
        solution = inverse @ schur[:-1, -1]
        squares = float(schur[-1, -1] - schur[-1, :-1] @ solution)
        if squares <= 0:
            raise FitError(_NO_RESIDUAL)

        # The columns of Z'V^-1 [X (X'V^-1 X)^-1, y - Xb], from which every derivative comes.
        weights = np.zeros((len(schur), self.fixed + 1))
        weights[:-1, :-1] = inverse[:, z.n_dense :]
        weights[:, -1] = [*-solution, 1]
        sums = np.vstack([system.shrunk_between @ weights, schur[: z.n_dense] @ weights])
        grams = np.zeros((len(ratios), self.fixed + 1, self.fixed + 1))
        for term in range(len(ratios)):
            own = sums[z.term_of == term]
            grams[term] = own.T @ own
        log_slopes = -grams[:, -1, -1] / squares

        residual = squares / df
        covariance = residual * inverse[z.n_dense :, z.n_dense :]
        return _Point(
            system.log_determinant + df * (1 + float(np.log(2 * np.pi * residual))),
            system.log_determinant_gradient() + df * log_slopes,
            self.start + solution[z.n_dense :],
            residual,
            covariance,
            residual * grams[:, :-1, :-1] + log_slopes[:, None, None] * covariance,
        )
