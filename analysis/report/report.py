"""An analysis together with the data and the facts behind it."""

from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from analysis.inference.criteria import by_criterion, criterion_names
from analysis.report.facts import CriterionFacts, StudyFacts
from analysis.report.marks import Marks
from analysis.results import Analysis, CriterionResult

MOST_POINTS = 11


@dataclass(frozen=True, eq=False)
class Report:
    analysis: Analysis
    ratings: pd.DataFrame
    poems: pd.DataFrame | None = None  # poem, condition, text and any other columns
    facts: StudyFacts = field(default_factory=StudyFacts)
    judgements: pd.DataFrame | None = None
    choices: pd.DataFrame | None = None
    private: bool = False  # whether the data files may hold each person's background answers

    @property
    def title(self) -> str:
        return self.facts.title or "Ratings of poems"

    @property
    def marks(self) -> Marks:
        return Marks(
            self.facts.plan_hash,
            self.analysis.simulated or self.facts.simulated,
            self.analysis.interim or self.facts.interim,
            self.analysis.exploratory,
        )

    @property
    def primary(self) -> CriterionResult | None:
        return self.analysis.criteria.get(self.analysis.primary or "")

    @cached_property
    def scores(self) -> dict[str, pd.DataFrame]:
        """The included ratings of each criterion, a derived `overall` among them."""
        ratings, plan = self.ratings, self.analysis.plan
        if "excluded" in ratings:
            ratings = ratings[~ratings["excluded"].astype(bool)]
        names = ["participant", "poem", "condition", *plan.factors]
        ratings = ratings.dropna(subset="score").astype(dict.fromkeys([*names, "criterion"], str))
        # Conditions may number their poems alike.
        keyed = ratings.assign(
            label=ratings["poem"], poem=ratings.groupby(["condition", "poem"]).ngroup()
        )
        frames = by_criterion(keyed, criterion_names(keyed, plan), plan)
        return {name: frame.assign(poem=frame["label"]) for name, frame in frames.items()}

    @cached_property
    def asked(self) -> tuple[str, ...]:
        """The criteria that participants answered, so not a derived `overall`."""
        given = set(map(str, self.ratings["criterion"].unique()))
        order = dict.fromkeys([*self.analysis.plan.criteria, *self.analysis.criteria])
        return tuple(name for name in order if name in given and name in self.analysis.criteria)

    def criterion(self, name: str) -> CriterionFacts:
        known = (facts for facts in self.facts.criteria if facts.name == name)
        return next(known, CriterionFacts(name))

    def scale(self, criterion: str) -> tuple[float, float]:
        """The lowest score and the highest: as stated, or else as far as the answers go."""
        if criterion not in self.asked:
            lows, highs = zip(*map(self.scale, self.asked), strict=True)
            return min(lows), max(highs)
        facts, scores = self.criterion(criterion), self.scores[criterion]["score"]
        stated = [facts.lowest, facts.lowest + len(facts.labels) - 1] if facts.labels else []
        ends = [float(scores.min()) // 1, -(-float(scores.max()) // 1), *stated]
        return min(ends), max(ends)


def stamp(report: Report) -> str:
    """The marks and the plan's hash, as one line for the top of a file."""
    return report.marks.line()
