"""A design as the power calculation sees it, and what the calculation finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from analysis.plan import Plan


@dataclass(frozen=True)
class PowerDesign:
    poems: Mapping[str, int]  # how many each condition has
    participants: int
    poems_per_participant: int
    plan: Plan = field(default_factory=Plan)
    scale_range: float = 4  # the primary criterion's top score minus its lowest
    levels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # condition -> factor
    prompts: int = 0  # shared by the conditions; a participant meets each once
    seconds_per_poem: float = 25
    other_minutes: float = 1.5  # consent, instructions, questions and the other trials
    pay_per_hour: float = 9
    currency: str = "GBP"


@dataclass(frozen=True)
class Variances:
    """In squared scale points. The participants' own cancels out, since each rates all kinds."""

    poem: float
    participant_condition: float
    residual: float
    prompt_condition: float = 0
    source: str = "the values given"


@dataclass(frozen=True)
class Size:
    participants: int
    poems_per_condition: int  # the fewest that a condition has
    poems_per_participant: int
    power: float
    minutes_each: float
    minutes: float  # of all participants together
    pay: float


@dataclass(frozen=True)
class PowerCurve:
    poems_per_condition: int
    participants: tuple[int, ...]
    power: tuple[float, ...]


@dataclass(frozen=True)
class PowerResult:
    design: PowerDesign
    variances: Variances
    difference: float
    comparisons: int  # in the largest family that Holm's correction covers
    smallest_difference: float  # that the weakest comparison finds with the target power
    target: float
    current: Size
    same_poems: Size | None  # the fewest participants that reach the target with these poems
    cheapest: Size | None  # with more poems too, if that costs less
    curves: tuple[PowerCurve, ...]

    @property
    def power(self) -> float:
        return self.current.power
