"""What an analysis is asked to test, decided before the ratings are seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import inf

from userfiles.errors import UserError

OVERALL = "overall"


@dataclass(frozen=True)
class Contrast:
    """The mean of the conditions in `a` minus the mean of those in `b`."""

    a: tuple[str, ...]
    b: tuple[str, ...]
    name: str = ""


@dataclass(frozen=True)
class Plan:
    primary: str = OVERALL  # the other criteria are secondary, and corrected across criteria
    factors: tuple[str, ...] = ()  # columns of a factorial design; none: `condition` alone
    alpha: float = 0.05  # intervals cover 1 - alpha
    reference: str | None = None  # every other condition is compared with this one
    contrasts: tuple[Contrast | tuple[str, str], ...] = ()
    equivalence_margin: float | None = None  # in scale points
    group_by: tuple[str, ...] = ()  # columns that hold a participant's background answers
    conditions: tuple[str, ...] = ()  # the order to show them in; the rest follow, sorted
    criteria: tuple[str, ...] = ()  # likewise
    frozen: bool = False  # fixed before the ratings came; if not, every result is exploratory
    interim: bool = False  # the study is still open
    simulated: bool = False
    seed: int = 0  # of the permutation test

    def __post_init__(self) -> None:
        if not 0 < self.alpha < 0.5:
            raise UserError(
                f"alpha is {self.alpha:g}. Give a level between 0 and 0.5, such as 0.05."
            )
        if self.equivalence_margin is not None and not 0 < self.equivalence_margin < inf:
            raise UserError("the equivalence margin must be a number of scale points above 0.")
        for contrast in self.planned(()):
            if not contrast.a or not contrast.b or {*contrast.a} & {*contrast.b}:
                sides = f"{', '.join(contrast.a)} against {', '.join(contrast.b)}"
                raise UserError(f"the contrast of {sides} needs different conditions on each side.")

    @property
    def named(self) -> set[str]:
        """The conditions that the planned comparisons name."""
        names = {name for contrast in self.planned(()) for name in contrast.a + contrast.b}
        return names if self.reference is None else names | {self.reference}

    def planned(self, conditions: Sequence[str]) -> tuple[Contrast, ...]:
        """The comparisons that the plan names, each once. None named means every pair."""
        listed = [c if isinstance(c, Contrast) else _pair(*c) for c in self.contrasts]
        if self.reference is not None:
            others = [name for name in conditions if name != self.reference]
            listed = [_pair(name, self.reference) for name in others] + listed
        distinct: dict[frozenset[frozenset[str]], Contrast] = {}
        for contrast in listed:
            distinct.setdefault(frozenset(map(frozenset, (contrast.a, contrast.b))), contrast)
        return tuple(distinct.values())

    def family(self, conditions: Sequence[str]) -> tuple[Contrast, ...]:
        """The comparisons of conditions over which Holm's correction is made."""
        return self.planned(conditions) or every_pair(conditions)


def every_pair(conditions: Sequence[str]) -> tuple[Contrast, ...]:
    return tuple(_pair(*pair) for pair in combinations(conditions, 2))


def _pair(a: str, b: str) -> Contrast:
    return Contrast((a,), (b,))


def own_overall(names: Sequence[str]) -> str | None:
    """The criterion that stands for the whole, where no mean over criteria is needed."""
    if OVERALL in names:
        return OVERALL
    return next((name for name in names if name.casefold() == OVERALL or len(names) == 1), None)
