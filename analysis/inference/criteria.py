"""Split ratings by criterion, add their mean, and correct the secondary tests for their number."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from analysis.inference.comparisons import in_order
from analysis.models.wald import holm
from analysis.plan import OVERALL, Plan, own_overall
from analysis.results import CriterionResult, FTest


def criterion_names(ratings: pd.DataFrame, plan: Plan) -> list[str]:
    """Those that the table has, in the order to show them in."""
    return in_order(list(ratings["criterion"].unique()), plan.criteria)


def by_criterion(
    ratings: pd.DataFrame, names: Sequence[str], plan: Plan
) -> dict[str, pd.DataFrame]:
    """The primary criterion comes first. One with no ratings is left out."""
    frames = {name: ratings[ratings["criterion"] == name] for name in names}
    if len(ratings) and not own_overall(names):
        frames[OVERALL] = _overall(ratings, names)
    order = sorted(frames, key=lambda name: name != plan.primary)
    return {name: frames[name] for name in order if len(frames[name])}


def corrected(results: Mapping[str, CriterionResult]) -> dict[str, CriterionResult]:
    """Holm's correction of each factor's test, over the secondary criteria."""
    families: dict[str, dict[str, float]] = defaultdict(dict)
    for name, result in results.items():
        for test in () if result.primary else result.tests:
            families[test.factor][name] = test.p
    adjusted = {
        (name, factor): p
        for factor, family in families.items()
        for name, p in zip(family, holm(list(family.values())), strict=True)
    }

    def tests(name: str) -> tuple[FTest, ...]:
        return tuple(
            replace(test, p_across_criteria=adjusted.get((name, test.factor), test.p))
            for test in results[name].tests
        )

    return {name: replace(result, tests=tests(name)) for name, result in results.items()}


def _overall(ratings: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """A participant's mean for a poem, where they gave every criterion."""
    ratings = ratings[ratings["criterion"].isin(names)].sort_values("criterion")
    trials = ratings.groupby(["participant", "poem"], observed=True)["score"]
    means = ratings.assign(score=trials.transform("mean").round(12))  # so that equal means tie
    return means[(trials.transform("size") == len(names)) & (means["criterion"] == names[0])]
