"""The result for one criterion: the linear mixed model, and all that is read off it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from analysis.inference.comparisons import (
    Weights,
    compare,
    difference,
    modelled_means,
    raw_means,
    shown_levels,
)
from analysis.inference.effects import Effects, fullest_effects
from analysis.inference.sample import Sample, count
from analysis.inference.terms import full_terms
from analysis.models.crossed import FitError
from analysis.models.linear import LinearFit, fit_linear
from analysis.plan import Plan, every_pair
from analysis.results import Comparison, CriterionResult, FTest, Mean, Variance
from analysis.wording import listed


def linear_result(name: str, sample: Sample, plan: Plan) -> CriterionResult:
    """Where no model can honestly be fitted, the plain means and a sentence."""
    factors = plan.factors or ("condition",)
    result = CriterionResult(
        name,
        primary=name == plan.primary,
        n=len(sample),
        n_participants=count(sample.participant),
        n_poems=count(sample.poem),
        means=tuple(mean for factor in factors for mean in raw_means(sample, factor, plan)),
    )
    if not np.ptp(sample.scores):
        note = f"Every score is {sample.scores[0]:g}, so there is nothing to compare."
        return replace(result, notes=(note,))
    try:
        return _with_model(result, sample, plan)
    except FitError as error:
        return replace(result, notes=(error.note,))


def f_tests(fit: LinearFit, effects: Effects, terms: Sequence[tuple[str, ...]]) -> list[FTest]:
    joints = [fit.estimates.test(effects.hypothesis(term)) for term in terms]
    return [
        FTest(":".join(term), *joint, p_across_criteria=joint.p)
        for term, joint in zip(terms, joints, strict=True)
    ]


def _with_model(result: CriterionResult, sample: Sample, plan: Plan) -> CriterionResult:
    effects, notes = fullest_effects(sample, plan.factors)
    terms = full_terms(sample, effects)
    fit = fit_linear(sample.scores, effects.matrix, terms.kept)

    weights = {
        factor: {level: effects.mean(factor, level) for level in shown_levels(sample, factor, plan)}
        for factor in effects.factors
    }
    cells: tuple[Mean, ...] = ()
    if "condition" not in weights:
        conditions = sample.labels["condition"]
        weights["condition"] = {
            name: effects.mean_of_rows(conditions.codes == conditions.names.index(name))
            for name in shown_levels(sample, "condition", plan)
        }
        raw = raw_means(sample, "condition", plan)
        cells = modelled_means(raw, fit, weights["condition"], plan.alpha)
    contrasts, unmade = _planned(fit, weights, plan)

    means: list[Mean] = []
    pairs: list[Comparison] = []
    unplanned = not plan.frozen or bool(plan.contrasts) or plan.reference is not None
    for factor in effects.factors:
        own = weights[factor]
        found = compare(fit, factor, every_pair(list(own)), own, plan, exploratory=unplanned)
        means += modelled_means(raw_means(sample, factor, plan), fit, own, plan.alpha, found)
        pairs += found

    total = sum(fit.variances.values())
    return replace(
        result,
        means=tuple(means),
        formula=f"score ~ {effects.formula}{terms.formula}",
        random=terms.names,
        dropped=terms.dropped,
        tests=tuple(f_tests(fit, effects, effects.tested)),
        pairs=tuple(pairs),
        contrasts=contrasts,
        cells=cells,
        variances=tuple(Variance(source, v, v / total) for source, v in fit.variances.items()),
        reml_criterion=fit.reml_criterion,
        notes=(*notes, *unmade, *_cautions(result, effects, fit)),
    )


def _planned(
    fit: LinearFit, weights: Mapping[str, Weights], plan: Plan
) -> tuple[tuple[Comparison, ...], list[str]]:
    """The plan names conditions, or else levels of one factor."""
    factor = max(["condition", *weights], key=lambda f: len(plan.named & weights[f].keys()))
    own = weights[factor]
    family, notes = [], []
    for contrast in plan.planned(list(own)):
        if absent := [name for name in contrast.a + contrast.b if name not in own]:
            notes.append(f"Planned comparisons with {listed(absent)} have no ratings to rest on.")
        elif np.abs(difference(contrast, own)).max() < 1e-9:
            sides = f"{listed(contrast.a)} from {listed(contrast.b)}"
            notes.append(f"The model does not tell {sides}, so they are not compared.")
        else:
            family.append(contrast)
    found = compare(fit, factor, family, own, plan, exploratory=not plan.frozen)
    return found, list(dict.fromkeys(notes))


def _cautions(result: CriterionResult, effects: Effects, fit: LinearFit) -> list[str]:
    notes = []
    if not effects.tested:
        notes.append("There is only one condition, so there is nothing to compare.")
    if result.n_participants == 1:
        notes.append("There is only one participant, so the results hold for that reader alone.")
    if zero := [source for source, variance in fit.variances.items() if not variance]:
        notes.append(
            f"The variance of {listed(zero)} is estimated as zero (a singular fit). That is "
            "common where a variance is small, and the tests stand."
        )
    return notes
