"""What stands beside a criterion's result: agreement, two other tests, and where they disagree."""

from dataclasses import replace

import numpy as np

from analysis.inference.agreement import agreement
from analysis.inference.effects import Effects, fullest_effects
from analysis.inference.ordinal import ordinal_applies, ordinal_test
from analysis.inference.permutation import permutation_test
from analysis.inference.sample import Sample
from analysis.models.crossed import FitError
from analysis.plan import Plan
from analysis.results import CriterionResult, OrdinalTest
from analysis.wording import listed


def cross_checked(
    result: CriterionResult, sample: Sample, plan: Plan, *, averaged: bool = False
) -> CriterionResult:
    """`averaged` scores are means over criteria, and so not points of a scale."""
    if not np.ptp(sample.scores):
        return result
    agreed, notes = agreement(sample)
    if not result.tests:
        return replace(result, agreement=agreed, notes=(*result.notes, *notes))

    effects, _ = fullest_effects(sample, plan.factors)
    permutations = []
    for test in result.tests[: len(effects.factors)]:
        if permuted := permutation_test(sample, effects, test.factor, plan.seed):
            permutations.append(permuted)
            name = f"permutation test of {test.factor}"
            notes += _disagreement(name, permuted.p, test.p, plan.alpha)
        else:
            notes.append(
                f"There is no permutation test of {test.factor}: its levels do not share "
                "participants or prompts, so their poems cannot change places."
            )
    ordinal = None
    if not averaged:
        ordinal, remarks = _ordinal(result, sample, effects, plan.alpha)
        notes += remarks
    return replace(
        result,
        agreement=agreed,
        permutations=tuple(permutations),
        ordinal=ordinal,
        notes=(*result.notes, *notes),
    )


def _ordinal(
    result: CriterionResult, sample: Sample, effects: Effects, alpha: float
) -> tuple[OrdinalTest | None, list[str]]:
    if not ordinal_applies(sample):
        return None, ["There is no ordinal model: it needs whole scores on a short scale."]
    try:
        ordinal = ordinal_test(sample, effects)
    except FitError as error:
        return None, [f"The ordinal model could not be fitted: {error}."]
    # It tests all the factors at once, so it is set against the linear model's strongest finding.
    strongest = min(test.p for test in result.tests)
    notes = _disagreement("ordinal model", ordinal.p, strongest, alpha)
    if infinite := [c.name for c in ordinal.coefficients if c.estimate is None]:
        notes.append(
            f"The ordinal model has no finite coefficient for {listed(infinite)}: the scores do "
            f"not overlap with those of {ordinal.reference}. Its test is still given."
        )
    return ordinal, notes


def _disagreement(check: str, p: float, linear_p: float, alpha: float) -> list[str]:
    if (p < alpha) == (linear_p < alpha):
        return []
    if p < alpha:
        return [
            f"The {check} finds a difference (p = {p:.2g}) where the linear model does not "
            f"(p = {linear_p:.2g}). The linear model is the result; the check makes no allowance "
            "for participants who differ in which condition they like."
        ]
    return [
        f"The {check} (p = {p:.2g}) does not confirm the difference that the linear model finds "
        f"(p = {linear_p:.2g}). Treat that finding with caution."
    ]
