"""The power of a design, and the search for the cheapest one that has enough."""

from bisect import bisect_left
from collections.abc import Callable
from math import ceil

import numpy as np

from analysis.power.designs import PowerCurve, PowerDesign, PowerResult, Size, Variances
from analysis.power.precision import Comparisons, Precision
from analysis.power.variances import usual_variances
from userfiles.errors import UserError

USUAL_DIFFERENCE = 1 / 8  # of the scale's range: half a point, from 1 to 5
FEWEST_PARTICIPANTS, MOST_PARTICIPANTS = 5, 50_000
MOST_POEMS = 5_000
RATINGS_PER_POEM = 3  # With fewer, agreement could hardly be measured.


def study_power(
    design: PowerDesign,
    difference: float | None = None,
    variances: Variances | None = None,
    *,
    target: float = 0.8,
) -> PowerResult:
    """The power of the plan's weakest comparison to find `difference`, in scale points."""
    if difference is None:
        difference = USUAL_DIFFERENCE * design.scale_range
    if not 0 < difference <= design.scale_range:
        raise UserError(
            f"the difference must be above 0 and at most {design.scale_range:g} scale points."
        )
    if not 0.5 <= target < 1:
        raise UserError("the target power must be from 0.5 to under 1, such as 0.8.")
    variances = variances or usual_variances(design.scale_range)
    sizes = _Sizes(design, variances, difference, target)
    precision = sizes.precision(design.participants, sizes.poems)
    if precision is None:
        raise UserError(
            "this design gives no test: it needs two participants or more, and two poems or more "
            "in each condition."
        )
    same_poems, cheapest = sizes.with_same_poems(), sizes.cheapest()
    if same_poems and not (cheapest and cheapest.participants < same_poems.participants):
        cheapest = same_poems
    return PowerResult(
        design,
        variances,
        difference,
        sizes.comparisons.largest_family,
        precision.smallest_difference(target),
        target,
        sizes.size(design.participants, sizes.poems),
        same_poems,
        cheapest,
        sizes.curves([size for size in (same_poems, cheapest) if size]),
    )


class _Sizes:
    """The design with other numbers of participants and poems. A session keeps its length."""

    def __init__(
        self, design: PowerDesign, variances: Variances, difference: float, target: float
    ) -> None:
        self.design, self.variances = design, variances
        self.difference, self.target = difference, target
        self.comparisons = Comparisons(design)
        self.poems = min(design.poems.values())

    def precision(self, participants: int, poems: int) -> Precision | None:
        counts = [max(poems, count) for count in self.design.poems.values()]
        prompts = round(self.design.prompts * poems / self.poems)  # More poems, more prompts.
        return self.comparisons.precision(self.variances, participants, counts, prompts)

    def power(self, participants: int, poems: int) -> float:
        precision = self.precision(participants, poems)
        return precision.power(self.difference) if precision else 0.0

    def size(self, participants: int, poems: int) -> Size:
        design = self.design
        each = design.other_minutes + design.poems_per_participant * design.seconds_per_poem / 60
        minutes = participants * each
        return Size(
            participants,
            poems,
            design.poems_per_participant,
            self.power(participants, poems),
            each,
            minutes,
            minutes / 60 * design.pay_per_hour,
        )

    def with_same_poems(self) -> Size | None:
        participants = self._fewest_participants(lambda _: self.poems)
        return self.size(participants, self.poems) if participants else None

    def cheapest(self) -> Size | None:
        """Only participants cost money, so: the fewest of them, then the fewest poems for those."""
        participants = self._fewest_participants(self._most_poems)
        if not participants:
            return None
        counts = range(self.poems, self._most_poems(participants) + 1)
        at = bisect_left(counts, self.target, key=lambda poems: self.power(participants, poems))
        return self.size(participants, counts[at])

    def curves(self, marked: list[Size]) -> tuple[PowerCurve, ...]:
        poems = self.poems
        widest = max([self.design.participants, *(size.participants for size in marked[-1:])])
        participants = np.unique(np.linspace(2, ceil(1.5 * widest) + 10, 60).round().astype(int))
        counts = {poems, *(size.poems_per_condition for size in marked)}
        counts |= {n for n in (2 * poems, 4 * poems) if all(abs(n / c - 1) > 0.3 for c in counts)}
        return tuple(
            PowerCurve(
                count,
                tuple(participants.tolist()),
                tuple(self.power(int(people), count) for people in participants),
            )
            for count in sorted(counts)
        )

    def _most_poems(self, participants: int) -> int:
        ratings = participants * self.design.poems_per_participant // len(self.design.poems)
        return max(self.poems, min(MOST_POEMS, ratings // RATINGS_PER_POEM))

    def _fewest_participants(self, poems_for: Callable[[int], int]) -> int | None:
        counts = range(FEWEST_PARTICIPANTS, MOST_PARTICIPANTS + 1)
        at = bisect_left(counts, self.target, key=lambda n: self.power(n, poems_for(n)))
        return counts[at] if at < len(counts) else None
