"""What an analysis is asked to test, decided before the ratings are seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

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
        return self.planned(conditions) or tuple(_pair(*p) for p in combinations(conditions, 2))


def _pair(a: str, b: str) -> Contrast:
    return Contrast((a,), (b,))
