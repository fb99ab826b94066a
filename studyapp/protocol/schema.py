"""The protocol as a whole: its design, its plan, and the rules that span sections."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import BeforeValidator, Field, model_validator

from analysis.plan import OVERALL
from analysis.report.datasheet_keys import DATASHEET_KEYS
from studyapp.protocol.conditions import MAX_POEMS_PER_CONDITION, ConditionSpec, CorpusSection
from studyapp.protocol.flow import (
    Consent,
    CriterionSpec,
    Debrief,
    Instructions,
    Question,
    Recruiting,
    Trials,
)
from studyapp.protocol.problems import BadKey, Key
from studyapp.protocol.section import Line, Name, Paths, Section, Text, refuse_repeats
from userfiles.errors import suggest

MAX_PARTICIPANTS = 50_000
MAX_TRIALS = 500
DEFAULT_CRITERIA = ("readability", "content", "emotion")
# Factors and questions become columns beside these.
RESERVED_COLUMNS = frozenset(
    {"participant", "poem", "condition", "criterion", "score", "position", "seconds", "excluded"}
    | {"prompt", "read_before", "text", "translation", "comment", "status"}
    | {"plan", "simulated", "interim", "exploratory"}
    | {"exclusion", "overruled", "failed_checks", "consent_version", "trials", "median_seconds"}
    | {"minutes", "recruiting_id", "completion_code", "joined_at", "finished_at", "answered_at"}
    | {"is_human", "judged_human", "chosen"}
)


class Design(Section):
    participants: int = Field(
        default=60, ge=1, le=MAX_PARTICIPANTS, description="How many people should finish."
    )
    poems_per_condition: int = Field(
        default=20, ge=1, le=MAX_POEMS_PER_CONDITION, description="How many each method writes."
    )
    poems_per_participant: int | None = Field(
        default=None,
        ge=0,
        le=MAX_TRIALS,
        description="How many each person rates. By default about 28, equally from each condition.",
    )
    judgements_per_participant: int = Field(
        default=0, ge=0, le=MAX_TRIALS, description='How many "human or machine?" trials follow.'
    )
    choices_per_participant: int = Field(
        default=0, ge=0, le=MAX_TRIALS, description="How many choices between two poems follow."
    )
    idle_minutes: int = Field(
        default=30, ge=1, le=100_000, description="After this long, an idle place is offered again."
    )
    seconds_per_poem: float = Field(
        default=25, gt=0, le=3600, description="For the estimate of length and cost."
    )


class Exclusions(Section):
    failed_checks: int = Field(
        default=1, ge=0, description="Exclude after this many failed attention checks. 0: never."
    )
    min_seconds: float = Field(
        default=0, ge=0, description="Exclude if the median time on a poem is below this. 0: never."
    )
    same_answer: bool = Field(default=False, description="Exclude who gives one score throughout.")
    unfinished: bool = Field(default=True, description="Exclude who does not finish.")


def _pair_as_table(value: object) -> object:
    if isinstance(value, list) and len(value) == 2:
        return {"a": value[0], "b": value[1]}
    return value


class ContrastSpec(Section):
    a: Paths = Field(min_length=1, description="A condition, or several to average.")
    b: Paths = Field(min_length=1, description="What it is set against.")
    name: Line = Field(default="", description="The contrast's name in tables.")


class AnalysisSection(Section):
    primary: Name = Field(default=OVERALL, description="The criterion that decides the study.")
    alpha: float = Field(default=0.05, gt=0, lt=0.5, description="The level of the tests.")
    reference: Name | None = Field(
        default=None, description="Plan to compare each other condition with this one."
    )
    contrasts: list[Annotated[ContrastSpec, BeforeValidator(_pair_as_table)]] = Field(
        default=[], max_length=200, description="Planned comparisons. With none, all pairs."
    )
    equivalence_margin: float | None = Field(
        default=None, gt=0, description="A difference too small to matter, in scale points."
    )
    group_by: Paths = Field(default=[], description="Questions whose answers split the results.")


class Protocol(Section):
    title: Line = Field(min_length=1, max_length=200, description="Participants never see it.")
    name: Line = Field(
        default="",
        pattern=r"^([a-z0-9][a-z0-9_-]{0,59})?$",
        description="The study's name in commands. By default, made from the title.",
    )
    seed: int = Field(default=1, ge=0, lt=2**53, description="Fixes the poems and the schedule.")
    language: Literal["en", "es", "hi", "uk"] = Field(
        default="en", description="The language of the participants' pages."
    )
    normalise: bool = Field(default=False, description="Give every poem the same typography.")
    corpus: CorpusSection = CorpusSection()
    design: Design = Design()
    criteria: list[CriterionSpec] = Field(
        default=[CriterionSpec(name=name) for name in DEFAULT_CRITERIA], min_length=1, max_length=20
    )
    conditions: list[ConditionSpec] = Field(min_length=1, max_length=100)
    consent: Consent = Consent()
    questions: list[Question] = Field(default=[], max_length=50)
    instructions: Instructions = Instructions()
    trials: Trials = Trials()
    debrief: Debrief = Debrief()
    recruiting: Recruiting = Recruiting()
    exclusions: Exclusions = Exclusions()
    analysis: AnalysisSection = AnalysisSection()
    datasheet: dict[Name, Text] = Field(
        default={}, description="Your answers for the Human Evaluation Datasheet."
    )

    @property
    def factors(self) -> tuple[str, ...]:
        # Sorted, because PostgreSQL does not keep the order of a JSON object's keys.
        return tuple(sorted(self.conditions[0].factors))

    def condition(self, name: str) -> ConditionSpec:
        return next(condition for condition in self.conditions if condition.name == name)

    def corpus_of(self, condition: ConditionSpec) -> CorpusSection:
        own = condition.corpus.model_dump(exclude_unset=True) if condition.corpus else {}
        return self.corpus.model_copy(update=own)

    def paths(self) -> dict[str, Key]:
        """Every path that it names, with the first key that names it."""
        named: list[tuple[Key, list[str]]] = [(("corpus", "paths"), self.corpus.paths)]
        for at, condition in enumerate(self.conditions):
            named.append((("conditions", at, "poems"), condition.poems))
            if condition.corpus:
                named.append((("conditions", at, "corpus", "paths"), condition.corpus.paths))
        return {path: key for key, paths in reversed(named) for path in paths}

    def poem_paths(self) -> set[str]:
        return {path for condition in self.conditions for path in condition.poems}

    def as_written(self) -> dict[str, Any]:
        """Only the keys that were given, ready for TOML or JSON."""
        return self.model_dump(mode="json", exclude_unset=True, exclude_none=True)

    def in_full(self) -> dict[str, Any]:
        """With today's defaults spelled out, so that a later release cannot change the study."""
        table = self.model_dump(mode="json", exclude_none=True)
        table["conditions"] = self.as_written()["conditions"]
        return table

    def to_toml(self) -> str:
        return tomli_w.dumps(self.as_written(), multiline_strings=True)

    @model_validator(mode="after")
    def _check(self) -> Self:
        refuse_repeats("conditions", (condition.name for condition in self.conditions), "name")
        refuse_repeats("criteria", (criterion.name for criterion in self.criteria), "name")
        refuse_repeats("questions", (question.name for question in self.questions), "name")
        for at, criterion in enumerate(self.criteria):
            if criterion.name.casefold() == OVERALL and len(self.criteria) > 1:
                problem = "results use this name for the mean of the criteria. Rename it."
                raise BadKey(("criteria", at, "name"), problem)
        for key in sorted(self.datasheet.keys() - DATASHEET_KEYS.keys()):
            raise BadKey(("datasheet", key), f"unknown key. {suggest(key, DATASHEET_KEYS)}")
        self._check_factors()
        self._check_trials()
        self._check_plan()
        return self

    def _check_factors(self) -> None:
        cells: dict[tuple[str, ...], str] = {}
        for at, condition in enumerate(self.conditions):
            key: Key = ("conditions", at, "factors")
            if set(condition.factors) != set(self.factors):
                raise BadKey(key, "every condition needs a level of the same factors as the first.")
            cell = tuple(condition.factors[factor] for factor in self.factors)
            if cell and cells.setdefault(cell, condition.name) != condition.name:
                raise BadKey(key, f"these are the levels of {cells[cell]!r} too. Change one.")
        columns: list[tuple[Key, str]] = [(("conditions", 0, "factors"), f) for f in self.factors]
        columns += [(("questions", at, "name"), q.name) for at, q in enumerate(self.questions)]
        taken = set(RESERVED_COLUMNS)
        for key, column in columns:
            if column.casefold() in taken:
                raise BadKey(key, f"the exports have a column {column!r} already. Rename it.")
            taken.add(column.casefold())

    def _check_trials(self) -> None:
        design = self.design
        others = design.judgements_per_participant + design.choices_per_participant
        if design.poems_per_participant == 0 and not others:
            raise BadKey(("design", "poems_per_participant"), "nobody would see a poem. Raise it.")
        if design.choices_per_participant and len(self.conditions) < 2:
            raise BadKey(("design", "choices_per_participant"), "add a second condition.")

    def _check_plan(self) -> None:
        plan, conditions = self.analysis, [condition.name for condition in self.conditions]
        criteria = [criterion.name for criterion in self.criteria]
        _refuse_unknown(("analysis", "primary"), [plan.primary], [*criteria, OVERALL])
        if plan.primary not in criteria and len({c.scale for c in self.criteria}) > 1:
            raise BadKey(
                ("analysis", "primary"),
                "the scales differ in length, so their mean says little. Name one criterion.",
            )
        _refuse_unknown(("analysis", "reference"), filter(None, [plan.reference]), conditions)
        for at, contrast in enumerate(plan.contrasts):
            _refuse_unknown(("analysis", "contrasts", at), contrast.a + contrast.b, conditions)
            if set(contrast.a) & set(contrast.b):
                raise BadKey(("analysis", "contrasts", at), "a condition is on both sides.")
        grouping = [question.name for question in self.questions if question.options]
        if plan.group_by and not grouping:
            raise BadKey(("analysis", "group_by"), "first add [[questions]] with `options`.")
        _refuse_unknown(("analysis", "group_by"), plan.group_by, grouping)


def _refuse_unknown(key: Key, names: Iterable[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise BadKey(key, f"the protocol has no {name!r}. {suggest(name, known)}")
