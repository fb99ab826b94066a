"""A cross-check that does not take the scale's steps to be equal: the cumulative-logit model."""

from itertools import pairwise

import numpy as np
from scipy.special import chdtrc

from analysis.inference.effects import Effects
from analysis.inference.sample import Sample
from analysis.inference.terms import crossed_terms
from analysis.models.crossed import FitError
from analysis.models.logit import UNBOUNDED_SE, fit_logit
from analysis.results import Coefficient, OrdinalTest

MAX_POINTS = 21


def ordinal_applies(sample: Sample) -> bool:
    points = np.unique(sample.scores)
    return len(points) <= MAX_POINTS and bool((points == points.round()).all())


def ordinal_test(sample: Sample, effects: Effects) -> OrdinalTest:
    points, categories = np.unique(sample.scores, return_inverse=True)
    reference = 0
    if effects.saturated:
        # Against a condition with only the top score, or the lowest, all others are infinite.
        means = np.bincount(effects.cell, sample.scores) / np.bincount(effects.cell)
        reference = int(np.argmax((means > points[0]) & (means < points[-1])))
    fixed = np.delete(effects.matrix, reference, axis=1)
    terms = crossed_terms(sample, effects.matrix).kept
    full = fit_logit(categories, fixed, terms)
    null = fit_logit(categories, fixed[:, :0], terms, errors=False)
    chi2 = 2 * (full.log_likelihood - null.log_likelihood)
    if chi2 < -0.01:
        raise FitError("the search for its parameters did not converge")

    names = [f"{low:g}|{high:g}" for low, high in pairwise(points)]
    names += [name for at, name in enumerate(effects.columns) if at != reference]
    values = [*full.thresholds, *full.coefficients]
    found = tuple(
        Coefficient(name, float(value), float(se))
        if se < UNBOUNDED_SE
        else Coefficient(name, None, None)
        for name, value, se in zip(names, values, np.sqrt(full.covariance.diagonal()), strict=True)
    )
    return OrdinalTest(
        full.log_likelihood,
        chi2=max(chi2, 0),
        df=fixed.shape[1],
        p=float(chdtrc(fixed.shape[1], max(chi2, 0))),
        reference=effects.columns[reference],
        coefficients=found[len(points) - 1 :],
        thresholds=found[: len(points) - 1],
        sd={name: variance**0.5 for name, variance in full.variances.items()},
    )
