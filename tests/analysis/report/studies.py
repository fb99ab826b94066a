"""Simulated studies for the report's tests."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.plan import Contrast, Plan
from analysis.reading import Dataset
from analysis.report.facts import (
    ConditionFacts,
    CriterionFacts,
    ExclusionRule,
    Overrule,
    ParticipantCounts,
    StudyFacts,
)
from analysis.simulation import (
    balanced_trials,
    simulate_choices,
    simulate_judgements,
    simulate_ratings,
)

PLAN_HASH = "5d41402abc4b2a76b9719d911017c5925d41402abc4b2a76b9719d911017c592"
AWKWARD = ("=1+1", "a_b & 50%", "<b>", "$x$ {y} #1 ~^\\", "[NA] *|\"'", "Леся कविता")
LABELS = ("Not at all", "Slightly", "Somewhat", "Mostly", "Fully")
VERSE = (
    "The tide goes out and leaves the stones\n  to count the hours alone;\n\n"
    "a gull comes down, and all at once the whole grey afternoon is its own."
)


def rated(means, criteria=("content", "emotion"), participants=24, poems=6, each=2, **options):
    rng = np.random.default_rng(5)
    trials = balanced_trials(
        dict.fromkeys(means, poems), participants, each * len(means), rng, **options
    )
    trials["participant"] = trials["participant"].map("p{:03}".format)
    trials["poem"] = trials["poem"].map("poem{:03}".format)
    return trials, simulate_ratings(trials, means, criteria, (1, 5), rng)


def poems_of(trials, text=VERSE):
    return trials[["poem", "condition"]].drop_duplicates().assign(text=text)


def full_study(names=("unconstrained", "idf", "hybrid", "human"), criteria=("content", "emotion")):
    """With every kind of trial and check, a frozen plan, and every mark but `exploratory`."""
    rng = np.random.default_rng(6)
    means = dict(zip(names, np.linspace(2.1, 3.9, len(names)), strict=True))
    trials, ratings = rated(means, criteria)
    odds = {name: mean - 3 for name, mean in means.items()}
    judgements = simulate_judgements(trials, odds, names[-1:], rng)
    choices = simulate_choices(trials, odds, rng)
    for frame in (ratings, judgements, choices):
        frame["excluded"] = frame["participant"].isin(["p003", "p004"])
    ratings["read_before"] = ratings["poem"].eq("poem020") & (ratings["participant"] < "p012")
    ratings["reads"] = np.where(ratings["participant"] < "p013", "weekly", "seldom")
    ratings["seconds"] = 12.5
    plan = Plan(
        reference=names[0],
        contrasts=(Contrast(names[-1:], names[1:-1], "people against the rest"),),
        equivalence_margin=0.5,
        group_by=("reads",),
        conditions=names,
        criteria=criteria,
        frozen=True,
        interim=True,
        simulated=True,
        seed=3,
    )
    facts = StudyFacts(
        title=f"From {names[0]} to {names[-1]}",
        plan_hash=PLAN_HASH,
        criteria=tuple(
            CriterionFacts(c, f"Has it {c}?", "As you feel it.", LABELS) for c in criteria
        ),
        conditions=(
            ConditionFacts(names[0], "a search", "drawn at random, by seed", True, 0.25, 2),
            *(ConditionFacts(name) for name in names[1:]),
        ),
        languages=("en",),
        participants=ParticipantCounts(24, 27, 24, 2, 1, 0),
        exclusions=(
            ExclusionRule("failed_checks", "failed an attention check", 2),
            ExclusionRule("unfinished", "did not finish", 0),
        ),
        overrules=(Overrule("p009", True, ""),),
        raised_targets=((20, 24),),
        blind=True,
        recruiting="Prolific",
        practice_poems=1,
        attention_checks=2,
        traits=("reads",),
        datasheet={"ethics": "Not needed for simulated ratings."},
    )
    return Dataset(ratings, plan, facts, poems_of(trials), judgements, choices)


def awkward_study():
    """Its conditions, criteria and poems have names that mean something to some program."""
    study = full_study(AWKWARD, criteria=AWKWARD[:3:2])
    poems = sorted(study.poems["poem"])
    names = {
        poem: f"{AWKWARD[at % 3]}{' ' * (at > 2)}{at if at > 2 else ''}"
        for at, poem in enumerate(poems)
    }
    frames = {
        kind: getattr(study, kind).replace(names) for kind in ("ratings", "judgements", "choices")
    }
    text = "=1+1\n<script>alert(1)</script>"
    return replace(study, poems=study.poems.replace(names).assign(text=text), **frames)


def factorial_study():
    levels = [(model, heat) for model in ("small", "large") for heat in ("0.2", "0.7", "1.2")]
    means = {f"{model}-{heat}": 2.4 + (model == "large") * float(heat) for model, heat in levels}
    _, ratings = rated(means, ("content",), poems=12, prompts=12)
    ratings[["model", "sampling heat"]] = ratings["condition"].str.split("-", expand=True)
    plan = Plan(factors=("model", "sampling heat"), conditions=tuple(means))
    return Dataset(ratings, plan, StudyFacts())


def plain_study(ratings: pd.DataFrame):
    return Dataset(ratings, Plan(), StudyFacts())
