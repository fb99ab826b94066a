"""Do the findings hold on other ratings: with everyone included, or without familiar poems?"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from analysis.inference.criterion import linear_result
from analysis.inference.sample import sample_of
from analysis.plan import Plan
from analysis.results import (
    ChoiceResult,
    Comparison,
    CriterionResult,
    JudgementResult,
    Mean,
    OddsComparison,
    Sensitivity,
)
from analysis.wording import listed

_OPENINGS = {
    "everyone": "With the excluded participants included",
    "unread": "Without the poems that participants had read before",
}
_NAMED_CHANGES = 3
_NEAR_END = 0.1  # of the range of the scores
_LEAST_PILE = 5  # ratings


@dataclass(frozen=True)
class Findings:
    criteria: Mapping[str, CriterionResult]
    judgements: JudgementResult | None = None
    choices: ChoiceResult | None = None

    def verdicts(self, alpha: float) -> dict[str, str]:
        """For each claim that could be made, what these results say of it."""
        return dict(self._verdicts(alpha))

    def _verdicts(self, alpha: float) -> Iterator[tuple[str, str]]:
        for name, result in self.criteria.items():
            for test in result.tests:
                yield (
                    f"the test of {test.factor} on {name}",
                    _verdict(test.p_across_criteria, alpha),
                )
            for pair in result.comparisons:
                yield _pair_verdict(pair, f"on {name}", alpha)
                if pair.equivalence:
                    claim = f"the equivalence of {pair.a} and {pair.b} on {name}"
                    yield claim, _verdict(pair.equivalence.p_holm, alpha)
        for kind, answers in (("judgements", self.judgements), ("choices", self.choices)):
            if answers and answers.test:
                yield f"the test of the {kind}", _verdict(answers.test.p, alpha)
                yield from (_pair_verdict(pair, f"in the {kind}", alpha) for pair in answers.pairs)
        if self.judgements and (accuracy := self.judgements.accuracy) and accuracy.p is not None:
            yield "the accuracy of the judgements", _verdict(accuracy.p, alpha)


def sensitivity(
    name: Literal["everyone", "unread"], main: Findings, other: Findings, alpha: float
) -> Sensitivity | None:
    """None where the main analysis has no finding to check."""
    before, after = main.verdicts(alpha), other.verdicts(alpha)
    if not before:
        return None
    changes = tuple(
        f"{claim} {_change(verdict, after.get(claim))}"
        for claim, verdict in before.items()
        if after.get(claim) != verdict
    )
    outcome = "every test and comparison keeps its verdict"
    if changes:
        outcome = "; ".join(changes[:_NAMED_CHANGES])
        if more := changes[_NAMED_CHANGES:]:
            outcome += f"; and {len(more)} more of the {len(before)} verdicts changed"
    sentence = f"{_OPENINGS[name]}, {outcome}."
    return Sensitivity(name, dict(other.criteria), not changes, changes, sentence)


def ceiling_notes(result: CriterionResult, ratings: pd.DataFrame, plan: Plan) -> list[str]:
    """A condition at an end of the scale hardly varies, so the pooled variances are too small
    for the other conditions. Their differences are therefore tested again without it.
    """
    low, high = ratings["score"].min(), ratings["score"].max()
    means = result.cells or result.means

    def is_pinned(mean: Mean) -> bool:
        # The scale is not known, so an end shows by the answers that pile up at it.
        scores = ratings["score"][ratings[mean.factor] == mean.condition]
        end = min(low, high, key=lambda end: abs(end - mean.mean))
        piled = (scores == end).sum() >= max(_LEAST_PILE, len(scores) / 4)
        return bool(piled and abs(end - mean.mean) <= _NEAR_END * (high - low))

    pinned = [mean.condition for mean in filter(is_pinned, means)]
    if not result.tests or not pinned:
        return []
    note = (
        f"The scores of {listed(pinned)} lie at an end of the scale, where they can hardly vary. "
        "The model pools the conditions' variances, so other differences may look too certain."
    )
    if len(means) - len(pinned) < 2 or result.cells or len(plan.factors) > 1:
        return [note]
    rest = ratings[~ratings[means[0].factor].isin(pinned)]
    again = linear_result(result.criterion, sample_of(rest, plan.factors), plan)
    p_holm = {(pair.a, pair.b): pair.p_holm for pair in again.comparisons}
    lost = [
        f"{pair.a} against {pair.b}"
        for pair in result.comparisons
        if pair.p_holm < plan.alpha <= p_holm.get((pair.a, pair.b), 0)
    ]
    if lost:
        return [f"{note} Without those scores, these are not significant: {'; '.join(lost)}."]
    return [f"{note} Without those scores, none of them is lost."] if p_holm else [note]


def _verdict(p: float, alpha: float) -> str:
    return "significant" if p < alpha else ""


def _pair_verdict(pair: Comparison | OddsComparison, where: str, alpha: float) -> tuple[str, str]:
    direction = "higher" if pair.estimate > 0 else "lower"
    return f"{pair.a} against {pair.b} {where}", _verdict(pair.p_holm, alpha) and direction


def _change(before: str, after: str | None) -> str:
    if after is None:
        return "cannot be tested"
    if not after:
        return "is no longer significant"
    return "changes direction" if before else "becomes significant"
