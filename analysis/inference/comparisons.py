"""Means and differences, read off a fitted linear model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from analysis.inference.letters import letters
from analysis.inference.sample import Sample
from analysis.models.crossed import Floats
from analysis.models.linear import LinearFit
from analysis.models.wald import Estimate, holm
from analysis.plan import Contrast, Plan
from analysis.results import Comparison, Equivalence, Mean

Weights = Mapping[str, Floats]  # for each level, the mix of coefficients that is its mean


def in_order(names: Sequence[str], preferred: Sequence[str]) -> list[str]:
    return [n for n in dict.fromkeys(preferred) if n in names] + sorted({*names} - {*preferred})


def shown_levels(sample: Sample, factor: str, plan: Plan) -> list[str]:
    """A factor's levels follow the plan's order of the conditions that have them."""
    conditions, levels = sample.labels["condition"], sample.labels[factor]
    preferred = [
        levels.names[levels.codes[conditions.codes == conditions.names.index(name)].min()]
        for name in plan.conditions
        if name in conditions.names
    ]
    return in_order(levels.names, preferred)


def raw_means(sample: Sample, factor: str, plan: Plan) -> tuple[Mean, ...]:
    labels, means = sample.labels[factor], []
    for level in shown_levels(sample, factor, plan):
        rows = labels.codes == labels.names.index(level)
        scores, poems = sample.scores[rows], len(np.unique(sample.poem[rows]))
        sd = float(scores.std(ddof=1)) if len(scores) > 1 else None
        means.append(Mean(factor, level, len(scores), poems, float(scores.mean()), sd))
    return tuple(means)


def modelled_means(
    means: Sequence[Mean],
    fit: LinearFit,
    weights: Weights,
    alpha: float,
    pairs: Sequence[Comparison] = (),
) -> tuple[Mean, ...]:
    found = {level: fit.estimates.estimate(weights[level]) for level in weights}
    differing = [(pair.a, pair.b) for pair in pairs if pair.p_holm < alpha]
    marks = letters({level: e.value for level, e in found.items()}, differing) if pairs else {}
    modelled = []
    for mean in means:
        estimate = found[mean.condition]
        low, high = estimate.interval(alpha)
        mean = replace(mean, estimate=estimate.value, se=estimate.se, df=estimate.df)
        mean = replace(mean, ci_low=low, ci_high=high, letters=marks.get(mean.condition, ""))
        modelled.append(mean)
    return tuple(modelled)


def difference(contrast: Contrast, weights: Weights) -> Floats:
    a, b = ([weights[name] for name in side] for side in (contrast.a, contrast.b))
    return sum(a) / len(a) - sum(b) / len(b)  # type: ignore[return-value]


def compare(
    fit: LinearFit,
    factor: str,
    family: Sequence[Contrast],
    weights: Weights,
    plan: Plan,
    *,
    exploratory: bool,
) -> tuple[Comparison, ...]:
    """One family of comparisons, corrected together."""
    found = [fit.estimates.estimate(difference(contrast, weights)) for contrast in family]
    p_values = [estimate.p for estimate in found]
    spread = sum(fit.variances.values()) ** 0.5
    return tuple(
        Comparison(
            factor,
            ", ".join(contrast.a),
            ", ".join(contrast.b),
            estimate.value,
            estimate.se,
            estimate.df,
            estimate.t,
            *estimate.interval(plan.alpha),
            p=p,
            p_holm=p_holm,
            effect_size=estimate.value / spread,
            equivalence=equivalence,
            name=contrast.name,
            exploratory=exploratory,
        )
        for contrast, estimate, p, p_holm, equivalence in zip(
            family, found, p_values, holm(p_values), _equivalences(found, plan), strict=True
        )
    )


def _equivalences(found: Sequence[Estimate], plan: Plan) -> Sequence[Equivalence | None]:
    if (margin := plan.equivalence_margin) is None:
        return [None] * len(found)
    p_values = [estimate.p_within(margin) for estimate in found]
    return [
        Equivalence(margin, *estimate.interval(2 * plan.alpha), p, p_holm, p_holm < plan.alpha)
        for estimate, p, p_holm in zip(found, p_values, holm(p_values), strict=True)
    ]
