"""How large a difference a design can find, and the cheapest design that finds a given one."""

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
    seconds_per_poem: float = 30
    other_minutes: float = 3  # consent, instructions and questions
    pay_per_hour: float = 12
    currency: str = "USD"


@dataclass(frozen=True)
class Variances:
    """In squared scale points."""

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
    comparisons: int  # in the family that Holm's correction covers
    power: float  # of the plan's weakest comparison
    smallest_difference: float  # that it finds with the target power
    target: float
    current: Size
    same_poems: Size | None  # the fewest participants that reach the target with these poems
    cheapest: Size | None  # with more poems too, if that costs less
    curves: tuple[PowerCurve, ...]
    sentences: tuple[str, ...]
