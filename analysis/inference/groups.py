"""Do people who answered a background question differently rate the conditions differently?"""

from dataclasses import replace

import pandas as pd

from analysis.inference.comparisons import modelled_means, raw_means
from analysis.inference.criterion import f_tests
from analysis.inference.effects import Effects
from analysis.inference.sample import Sample, combined, count, sample_of
from analysis.inference.terms import full_terms
from analysis.models.crossed import FitError
from analysis.models.linear import fit_linear
from analysis.plan import Plan
from analysis.results import Group, Grouping
from analysis.wording import counted

SMALLEST_GROUP = 5  # results are published, and a smaller group's would point at its members
_MOST_POEMS_BY_GROUPS = 2000  # beyond it, one more crossed term makes a fit take minutes


def grouping(question: str, criterion: str, ratings: pd.DataFrame, plan: Plan) -> Grouping:
    if question not in ratings:
        note = f"The table does not hold the answers to {question}, so it cannot be split by them."
        return Grouping(question, criterion, (), notes=(note,))
    sizes = ratings.groupby(question, observed=True)["participant"].nunique()
    sizes = sizes[(sizes >= SMALLEST_GROUP) & (sizes.index != "")]
    kept = ratings[ratings[question].isin(sizes.index)]
    notes: tuple[str, ...] = ()
    if left_out := ratings["participant"].nunique() - kept["participant"].nunique():
        notes = (
            f"Left out: {counted(left_out, 'participant')} who gave no answer, or one that fewer "
            f"than {SMALLEST_GROUP} people gave.",
        )
    groups = tuple(
        Group(answer, int(sizes[answer]), raw_means(sample_of(rows), "condition", plan))
        for answer in sorted(sizes.index)
        for rows in [kept[kept[question] == answer]]
    )
    result = Grouping(question, criterion, groups, notes=notes)
    if len(groups) < 2:
        return replace(result, notes=(*notes, "There are not two groups to compare."))
    try:
        return _with_model(result, sample_of(kept, [question]), plan)
    except FitError as error:
        return replace(result, notes=(*notes, error.note))


def _with_model(result: Grouping, sample: Sample, plan: Plan) -> Grouping:
    question, notes = result.question, result.notes
    effects = Effects(sample, [question, "condition"], interactions=True)
    if not effects.estimable:
        raise FitError("some group has not rated every condition")
    terms = full_terms(sample, effects, tastes=["condition"])
    by_group = combined(sample.poem, sample.labels[question].codes)
    if count(by_group) <= _MOST_POEMS_BY_GROUPS:
        terms.offer(f"poem:{question}", by_group)
    else:
        notes += ("With so many poems, groups are taken to agree on which are a condition's best.",)
    fit = fit_linear(sample.scores, effects.matrix, terms.kept)

    cells, conditions = effects.grid.reshape(*effects.shape, -1), effects.levels["condition"]
    groups = tuple(
        replace(
            group,
            means=modelled_means(
                group.means, fit, dict(zip(conditions, rows, strict=True)), plan.alpha
            ),
        )
        for group, rows in zip(result.groups, cells, strict=True)
    )
    tests = f_tests(fit, effects, [term for term in effects.tested if question in term])
    return replace(result, groups=groups, tests=tuple(tests), notes=notes)
