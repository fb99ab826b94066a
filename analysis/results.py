"""What an analysis finds. A number that cannot be had is None, and a note says why."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from analysis.plan import OVERALL, Plan, own_overall


@dataclass(frozen=True)
class Mean:
    factor: str
    condition: str  # a level of the factor
    n: int
    n_poems: int
    mean: float  # of the raw scores
    sd: float | None
    estimate: float | None = None  # from the model
    se: float | None = None
    df: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    letters: str = ""  # levels that share a letter were not shown to differ


@dataclass(frozen=True)
class FTest:
    factor: str  # "condition", a factor, or an interaction such as "model:temperature"
    F: float
    df1: int
    df2: float
    p: float
    p_across_criteria: float  # Holm over the secondary criteria; the primary one keeps its p


@dataclass(frozen=True)
class Equivalence:
    """Two one-sided tests that a difference lies within the margin."""

    margin: float
    ci_low: float  # covers 1 - 2 alpha
    ci_high: float
    p: float
    p_holm: float
    equivalent: bool


@dataclass(frozen=True)
class Comparison:
    factor: str
    a: str  # a group of conditions is written "idf, pos, topic"
    b: str
    estimate: float  # a minus b
    se: float
    df: float
    t: float
    ci_low: float  # not corrected
    ci_high: float
    p: float
    p_holm: float  # within its list and factor
    effect_size: float  # the estimate over the square root of all the model's variances
    equivalence: Equivalence | None = None
    name: str = ""  # of a named contrast
    exploratory: bool = False


@dataclass(frozen=True)
class PermutationTest:
    factor: str
    p: float
    permutations: int
    within: tuple[str, ...]  # poems were exchanged only within these, such as "prompt"


@dataclass(frozen=True)
class Coefficient:
    name: str
    estimate: float | None  # None: infinite, as for a condition with only the top score
    se: float | None


@dataclass(frozen=True)
class OrdinalTest:
    """The cumulative-logit mixed model, against the same model with no conditions."""

    log_likelihood: float
    chi2: float
    df: int
    p: float
    reference: str
    coefficients: tuple[Coefficient, ...]  # log odds of a higher score than the reference's
    thresholds: tuple[Coefficient, ...]  # named "1|2"
    sd: dict[str, float]


@dataclass(frozen=True)
class Agreement:
    alpha_ordinal: float
    alpha_interval: float
    ratings_per_poem: float  # harmonic mean
    icc_agreement: float | None = None  # of one rating
    icc_consistency: float | None = None
    reliability: float | None = None  # of a poem's mean


@dataclass(frozen=True)
class Variance:
    source: str  # a random term, or "residual"
    variance: float
    share: float


@dataclass(frozen=True)
class CriterionResult:
    criterion: str
    primary: bool
    n: int
    n_participants: int
    n_poems: int
    means: tuple[Mean, ...]
    formula: str = ""  # in lme4's notation; empty where no model could be fitted
    random: tuple[str, ...] = ()
    dropped: dict[str, str] = field(default_factory=dict)  # random term -> why it was left out
    tests: tuple[FTest, ...] = ()
    pairs: tuple[Comparison, ...] = ()  # every pair of each factor's levels
    contrasts: tuple[Comparison, ...] = ()  # those that the plan names, if any
    cells: tuple[Mean, ...] = ()  # in a factorial design, the conditions' own means
    variances: tuple[Variance, ...] = ()
    reml_criterion: float | None = None
    permutations: tuple[PermutationTest, ...] = ()
    ordinal: OrdinalTest | None = None
    agreement: Agreement | None = None
    notes: tuple[str, ...] = ()

    @property
    def comparisons(self) -> tuple[Comparison, ...]:
        """Those that the findings rest on."""
        return self.contrasts or self.pairs


@dataclass(frozen=True)
class Share:
    """A share of answers, tested against one half in both directions."""

    observed: float
    estimate: float | None = None  # from the model, over new participants and poems
    ci_low: float | None = None
    ci_high: float | None = None
    p: float | None = None
    p_holm: float | None = None


@dataclass(frozen=True)
class JudgedCondition:
    condition: str
    is_human: bool
    n: int
    judged_human: Share
    accuracy: Share
    log_odds: float | None = None  # of being judged human
    se: float | None = None


@dataclass(frozen=True)
class OddsComparison:
    a: str
    b: str
    estimate: float  # log odds, a minus b
    se: float
    ci_low: float
    ci_high: float
    p: float
    p_holm: float
    chance: float | None = None  # for choices: that a poem of a is chosen over one of b


@dataclass(frozen=True)
class JudgementResult:
    """The answers to "human or machine?"."""

    n: int
    n_participants: int
    conditions: tuple[JudgedCondition, ...]
    accuracy: Share | None = None  # human and machine poems weigh the same; None without both
    test: FTest | None = None  # do conditions differ in how often they are judged human?
    pairs: tuple[OddsComparison, ...] = ()
    sd: dict[str, float] = field(default_factory=dict)  # of each random term
    log_likelihood: float | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Strength:
    condition: str
    n: int  # choices against another condition
    wins: int
    estimate: float | None = None  # Bradley-Terry log strength; they sum to zero
    se: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    letters: str = ""


@dataclass(frozen=True)
class ChoiceResult:
    """Choices between two poems."""

    n: int
    n_participants: int
    strengths: tuple[Strength, ...]
    first_chosen: Share  # the side effect
    test: FTest | None = None
    pairs: tuple[OddsComparison, ...] = ()
    sd: dict[str, float] = field(default_factory=dict)
    log_likelihood: float | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sensitivity:
    """The linear models again, on other ratings."""

    name: Literal["everyone", "unread"]
    criteria: dict[str, CriterionResult]  # without cross-checks or agreement
    holds: bool  # no test or comparison changed its verdict
    changes: tuple[str, ...]  # a phrase for each that did
    sentence: str


@dataclass(frozen=True)
class Group:
    answer: str
    n_participants: int
    means: tuple[Mean, ...]


@dataclass(frozen=True)
class Grouping:
    """The primary criterion by the participants' answer to a background question."""

    question: str
    criterion: str
    groups: tuple[Group, ...]
    tests: tuple[FTest, ...] = ()  # factors QUESTION and "QUESTION:condition"
    notes: tuple[str, ...] = ()
    exploratory: bool = True


@dataclass(frozen=True)
class Analysis:
    signature: str
    plan: Plan
    primary: str | None  # a key of `criteria`; None where there are no ratings
    conditions: tuple[str, ...]
    criteria: dict[str, CriterionResult]  # the primary one first
    n_participants: int  # included
    n_excluded_participants: int
    n_excluded_ratings: int
    exploratory: bool  # all of it, since no plan was frozen
    interim: bool
    simulated: bool
    judgements: JudgementResult | None = None
    choices: ChoiceResult | None = None
    sensitivity: tuple[Sensitivity, ...] = ()
    groups: tuple[Grouping, ...] = ()
    notes: tuple[str, ...] = ()  # about the whole; each part has its own too

    def to_dict(self) -> dict[str, Any]:
        data = asdict(self)
        if own := own_overall(list(self.criteria)):
            data["criteria"][OVERALL] = data["criteria"][own]
        return data

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False, allow_nan=False)

    @staticmethod
    def from_json(text: str) -> "Analysis":
        from pydantic import TypeAdapter

        data = json.loads(text)
        data["criteria"] = {result["criterion"]: result for result in data["criteria"].values()}
        return TypeAdapter(Analysis).validate_python(data)
