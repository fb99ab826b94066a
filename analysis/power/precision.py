"""The standard error, degrees of freedom and level of each comparison that a design will make.

They come from the expected mean squares of the crossed model (Westfall, Kenny and Judd 2014),
which for a balanced schedule are what REML and Satterthwaite's method arrive at.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import nctdtr, ndtr, stdtrit

from analysis.models.crossed import Floats
from analysis.plan import Contrast, every_pair
from analysis.power.designs import PowerDesign, Variances
from userfiles.errors import UserError

_SURE = 30.0  # standard errors; past this, the noncentral t underflows and the answer is 1


@dataclass(frozen=True)
class Precision:
    """An entry for each comparison."""

    se: Floats
    df: Floats
    alpha: float
    family: Floats  # how many comparisons Holm's correction covers
    allies: Floats  # how many others of them differ too, if one side of this one stands out

    def power(self, difference: float) -> float:
        """Of the weakest comparison, to find the difference in its true direction."""
        # Each ally with a smaller p takes one off Holm's divisor. Sharing a side, their
        # statistics correlate with this one's by a half.
        ahead = ndtr((difference / self.se - self._critical(self.family)) / 3**0.5)
        critical = self._critical(self.family - self.allies * ahead)
        missed = nctdtr(self.df, np.minimum(difference / self.se, _SURE + critical), critical)
        return float(1 - np.nan_to_num(missed).max())

    def smallest_difference(self, power: float) -> float:
        far = float((self.se * (_SURE + self._critical(self.family))).max())
        return float(brentq(lambda difference: self.power(difference) - power, 0, 10 * far))

    def _critical(self, divisor: Floats) -> Floats:
        return stdtrit(self.df, 1 - self.alpha / divisor / 2)


class Comparisons:
    """The plan's comparisons, as weights on the conditions' means."""

    def __init__(self, design: PowerDesign) -> None:
        names, plan = list(design.poems), design.plan
        if len(names) < 2:
            raise UserError("power is for comparing conditions, and there is only one.")
        self._design = design
        self._groupings = {factor: _grouping(design, factor) for factor in plan.factors}
        families = [
            np.array([_weights(c.a, groups, names) - _weights(c.b, groups, names) for c in family])
            for groups, family in self._families(names)
            if family
        ]
        weights = np.vstack(families)
        self._squares = np.square(weights)
        self._tastes = np.array([self._taste(row, names) for row in weights])
        self._sizes = np.concatenate([np.full(len(rows), len(rows)) for rows in families])
        self._allies = np.concatenate([_allies(rows) for rows in families])
        self.largest_family = int(self._sizes.max())
        self._taste_df = min(
            (len(groups) - 1 for groups in self._groupings.values() if len(groups) > 1),
            default=len(names) - 1,
        )

    def precision(
        self, variances: Variances, participants: int, poems: Sequence[int], prompts: int
    ) -> Precision | None:
        """None where the analysis would have no test to give."""
        each = self._design.poems_per_participant / len(poems)
        ratings = participants * each  # of one condition
        rated = np.minimum(poems, max(ratings, 1))
        poem_df = rated.sum() - len(poems)
        if poem_df < 1 and len(self._groupings) > 1:  # Main effects only are fitted.
            poem_df = rated.sum() - 1 - sum(len(g) - 1 for g in self._groupings.values())
        if prompts:
            poem_df -= min(prompts, rated.min()) - 1
        if poem_df < 1 or participants < 2:
            return None

        noise = variances.residual * self._squares.sum(axis=1) / ratings
        by_poem = self._squares @ (variances.poem / rated) + noise
        if prompts and rated.min() > prompts:  # A cell's poems share their fit to its prompt.
            by_poem += variances.prompt_condition * self._squares.sum(axis=1) / prompts
            poem_df = max(1, (prompts - 1) * (len(poems) - 1))
        elif prompts:
            by_poem += self._squares @ (variances.prompt_condition / rated)
        # Who rates a condition once, or not at all, brings their taste to that one rating.
        readers = min(participants, ratings) if not self._groupings else participants
        by_taste = variances.participant_condition * self._tastes / readers + noise
        taste_df = (participants - 1) * self._taste_df
        # With few ratings a poem the strata overlap, and the residual borrows from the others.
        noise_df = max(ratings * len(poems) - rated.sum() - participants - taste_df, taste_df)

        variance = by_poem + by_taste - noise
        if each > 1 or self._groupings:
            spread = by_poem**2 / poem_df + by_taste**2 / taste_df + noise**2 / noise_df
        else:
            spread = variance**2 / poem_df
        df, alpha = np.maximum(variance**2 / spread, 1), self._design.plan.alpha
        return Precision(np.sqrt(variance), df, alpha, self._sizes, self._allies)

    def _families(
        self, names: list[str]
    ) -> Iterator[tuple[Mapping[str, Sequence[str]], Sequence[Contrast]]]:
        plan = self._design.plan
        alone = {name: [name] for name in names}
        if plan.named or not self._groupings:
            groups = max([alone, *self._groupings.values()], key=lambda g: len(plan.named & {*g}))
            if unknown := sorted(plan.named - groups.keys()):
                raise UserError(f"the plan compares {unknown[0]!r}, which the design lacks.")
            yield groups, plan.family(list(groups))
        else:
            yield from ((groups, every_pair(list(groups))) for groups in self._groupings.values())

    def _taste(self, weights: Floats, names: list[str]) -> float:
        """How many times a participant's taste for one level enters the comparison's variance."""
        groupings = self._groupings.values() or [{name: [name] for name in names}]
        return sum(
            sum(weights[names.index(name)] for name in members) ** 2
            for groups in groupings
            for members in groups.values()
        )


def _grouping(design: PowerDesign, factor: str) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in design.poems:
        groups[design.levels[name][factor]].append(name)
    return dict(groups)


def _weights(side: Sequence[str], groups: Mapping[str, Sequence[str]], names: list[str]) -> Floats:
    return np.mean([np.isin(names, groups[level]) / len(groups[level]) for level in side], axis=0)


def _allies(family: Floats) -> Floats:
    """With whichever side gives fewer."""
    moved = [(np.abs(family @ side.T) > 0.999).sum(axis=0) for side in (family > 0, family < 0)]
    return np.minimum(*moved) - 1
