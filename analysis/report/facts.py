"""What a report may know about a study beyond its numbers. All of it is fit to publish."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class CriterionFacts:
    name: str
    question: str = ""  # exactly as participants saw it
    definition: str = ""
    labels: tuple[str, ...] = ()  # one for each point, from the lowest; "" where it has none
    lowest: int = 1


@dataclass(frozen=True)
class ConditionFacts:
    name: str
    description: str = ""  # a phrase: "A* search over a trigram model, with keywords"
    selection: str = ""  # a phrase for how its poems were chosen: "drawn at random, by seed"
    built_in: bool = False  # written by one of our generators
    rejected_share: float | None = None  # of the generator's draws, thrown away by its guards
    struck_poems: int = 0  # by the researcher, before the study opened


@dataclass(frozen=True)
class ParticipantCounts:
    target: int | None = None
    started: int | None = None
    finished: int | None = None
    excluded: int | None = None
    screened_out: int | None = None
    withdrawn: int | None = None


@dataclass(frozen=True)
class ExclusionRule:
    name: str
    description: str = ""  # a phrase: "failed two or more attention checks"
    participants: int = 0  # whom it left out; one person may count under several rules


@dataclass(frozen=True)
class Overrule:
    participant: str  # their exported id
    included: bool  # the researcher's decision
    reason: str


@dataclass(frozen=True)
class StudyFacts:
    title: str = ""
    plan_hash: str = ""
    simulated: bool = False
    interim: bool = False
    criteria: tuple[CriterionFacts, ...] = ()
    conditions: tuple[ConditionFacts, ...] = ()
    materials: str = ""  # sentences on the corpora and the generators
    languages: tuple[str, ...] = ()  # of the poems, as codes
    participants: ParticipantCounts = ParticipantCounts()
    poems_per_participant: int | None = None
    exclusions: tuple[ExclusionRule, ...] = ()  # every rule of the plan, also those that hit nobody
    overrules: tuple[Overrule, ...] = ()
    raised_targets: tuple[tuple[int, int], ...] = ()  # (from, to)
    blind: bool = False  # shown by our own pages: one at a time, unlabelled, in a balanced order
    recruiting: str = ""  # completes "recruited through ...": "Prolific", "an open link"
    pay: str = ""  # "£2.25 for about 15 minutes"
    instructions: str = ""
    practice_poems: int | None = None
    attention_checks: int | None = None
    traits: tuple[str, ...] = ()  # what participants were asked about themselves
    power: str = ""  # a sentence: the method, the difference and the power
    datasheet: Mapping[str, str] = field(default_factory=dict)  # answers, by DATASHEET_KEYS
    columns: Mapping[str, str] = field(default_factory=dict)  # meanings, for the codebook
    reading_notes: tuple[str, ...] = ()  # what was left out of a table from elsewhere
