"""What the two kinds of yes-or-no answer share: a logistic mixed model, and tests read off it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.inference.comparisons import Weights, difference
from analysis.models.crossed import FitError, Floats, Term
from analysis.models.logit import UNBOUNDED_SE, fit_logit, mean_chance
from analysis.models.wald import Estimate, Estimates, holm
from analysis.plan import Plan, every_pair
from analysis.results import FTest, OddsComparison, Share

PRIOR_SD = 2.5
_STEADIED = (
    "Some answers all went one way, so their log odds have no finite estimate. A weak prior "
    f"(normal, SD {PRIOR_SD}) keeps them finite, and understates how extreme they are."
)


@dataclass(frozen=True)
class OddsFit:
    estimates: Estimates  # the intercept, then the fixed effects
    sd: dict[str, float]
    log_likelihood: float
    notes: tuple[str, ...]


def fit_odds(
    answers: np.ndarray, fixed: Floats, terms: Sequence[Term], df: float, bounded: Floats
) -> OddsFit:
    """`fixed` has no intercept. Each row of `bounded` mixes the coefficients into log odds that
    must be finite; if they are not, the model is fitted again with a weak prior on them.
    """
    categories = answers.astype(np.intp)
    signs = np.array([-1, *np.ones(fixed.shape[1])])  # The intercept is minus the threshold.
    notes: tuple[str, ...] = ()
    try:
        fit = fit_logit(categories, fixed, terms)
        finite = fit.covariance.diagonal().max() < UNBOUNDED_SE**2
    except FitError:
        finite = False
    if not finite:
        scaled = bounded * signs / PRIOR_SD
        fit, notes = fit_logit(categories, fixed, terms, prior=scaled.T @ scaled), (_STEADIED,)
    covariance = fit.covariance * signs * signs[:, None]
    return OddsFit(
        Estimates.with_df(signs * [*fit.thresholds, *fit.coefficients], covariance, df),
        {name: variance**0.5 for name, variance in fit.variances.items()},
        fit.log_likelihood,
        notes,
    )


def degrees_of_freedom(participants: int, poems: int, conditions: int) -> int:
    """The fewer of the two samples. With z tests, small studies find too many differences."""
    return max(1, min(poems - conditions, participants - 1 or poems))


def share(observed: float, log_odds: Estimate, sd: float, alpha: float) -> Share:
    ends = mean_chance(np.array([log_odds.value, *log_odds.interval(alpha)]), sd)
    estimate, low, high = ends.tolist()
    return Share(observed, estimate, low, high, log_odds.p)


def omnibus(fit: OddsFit, weights: Weights) -> FTest | None:
    first, *others = (weights[name] for name in sorted(weights))
    if not others:
        return None
    joint = fit.estimates.test(np.array(others) - first)
    return FTest("condition", *joint, p_across_criteria=joint.p)


def odds_pairs(
    fit: OddsFit, weights: Weights, plan: Plan, sd: float | None = None
) -> tuple[OddsComparison, ...]:
    """With `sd`, that of the random effects on one choice, each pair gets its chance too."""
    family = every_pair(list(weights))
    found = [fit.estimates.estimate(difference(contrast, weights)) for contrast in family]
    return tuple(
        OddsComparison(
            contrast.a[0],
            contrast.b[0],
            estimate.value,
            estimate.se,
            *estimate.interval(plan.alpha),
            p=estimate.p,
            p_holm=p_holm,
            chance=None if sd is None else float(mean_chance(np.array(estimate.value), sd)),
        )
        for contrast, estimate, p_holm in zip(
            family, found, holm([e.p for e in found]), strict=True
        )
    )
