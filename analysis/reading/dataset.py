"""Everything that an analysis and its report are made from."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

import analysis
from analysis.plan import Plan
from analysis.report.facts import StudyFacts
from analysis.report.report import Report
from userfiles.errors import UserError, suggest

_CODE = re.compile(
    r"(?i:[a-z]{0,2}|participant|rater|annotator|judge|worker|response)[ _-]?\d{1,4}"
)


@dataclass(frozen=True, eq=False)
class Dataset:
    ratings: pd.DataFrame
    plan: Plan
    facts: StudyFacts
    poems: pd.DataFrame | None = None
    judgements: pd.DataFrame | None = None
    choices: pd.DataFrame | None = None

    @classmethod
    def of(cls, report: Report) -> Self:
        plan = report.analysis.plan
        return cls(
            report.ratings, plan, report.facts, report.poems, report.judgements, report.choices
        )

    def replanned(self, **changes: Any) -> Self:
        """With these fields of the plan, where given. A plan that changes is no longer frozen."""
        given = {name: value for name, value in changes.items() if value not in (None, ())}
        if set(given.get("factors", ())) == set(self.plan.factors):
            given.pop("factors", None)
        plan = replace(self.plan, **given)
        return self if plan == self.plan else replace(self, plan=replace(plan, frozen=False))

    def withholding(self, conditions: list[str]) -> Self:
        """Without the texts of these conditions' poems."""
        if self.poems is None or not conditions:
            return self
        known = list(self.poems["condition"].unique())
        for name in set(conditions) - set(known):
            raise UserError(f"--withhold: there is no condition {name!r}. {suggest(name, known)}")
        poems = self.poems.copy()
        # A title, a translation or a copied run would quote the poem too.
        quoting = poems.columns.difference(["poem", "condition", *self.plan.factors])
        poems.loc[poems["condition"].isin(conditions), quoting] = ""
        return replace(self, poems=poems)

    def pseudonymised(self) -> Self:
        """Names, addresses and panel ids become numbers. A study's ids and plain codes stay."""
        names = sorted(self.ratings["participant"].unique())
        if self.facts.plan_hash or all(_CODE.fullmatch(name) for name in names):
            return self
        width = len(str(len(names)))
        numbers = {name: f"p{at:0{width}}" for at, name in enumerate(names, 1)}
        return replace(
            self, ratings=self.ratings.assign(participant=self.ratings["participant"].map(numbers))
        )

    def report(self) -> Report:
        """Fits the models."""
        found = analysis.analyze(
            self.ratings, self.plan, judgements=self.judgements, choices=self.choices
        )
        return Report(found, self.ratings, self.poems, self.facts, self.judgements, self.choices)
