"""The whole analysis of one study."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from hashlib import sha256

import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.inference.choices import choice_result, choices_of
from analysis.inference.comparisons import in_order
from analysis.inference.criteria import by_criterion, corrected, criterion_names
from analysis.inference.criterion import linear_result
from analysis.inference.cross_checks import cross_checked
from analysis.inference.frames import checked_choices, checked_judgements, checked_ratings
from analysis.inference.groups import grouping
from analysis.inference.judgements import judgement_result
from analysis.inference.sample import sample_of
from analysis.inference.sensitivity import Findings, ceiling_notes, sensitivity
from analysis.plan import OVERALL, Plan, own_overall
from analysis.results import Analysis, Sensitivity
from analysis.wording import counted, listed
from userfiles.errors import UserError, suggest
from userfiles.version import VERSION


@dataclass(frozen=True)
class _Answers:
    ratings: pd.DataFrame
    judgements: pd.DataFrame
    choices: pd.DataFrame

    @property
    def frames(self) -> tuple[pd.DataFrame, ...]:
        return self.ratings, self.judgements, self.choices

    def __len__(self) -> int:
        return sum(map(len, self.frames))

    def without(self, flag: str) -> "_Answers":
        return _Answers(*(frame[~frame[flag]] for frame in self.frames))

    def distinct(self, *columns: str) -> set[str]:
        present = [frame[name] for frame in self.frames for name in columns if name in frame]
        return {value for column in present for value in column.unique()}


def analyze(
    ratings: pd.DataFrame,
    plan: Plan | None = None,
    *,
    judgements: pd.DataFrame | None = None,
    choices: pd.DataFrame | None = None,
) -> Analysis:
    """Compare the conditions. docs/statistics.md gives the frames' columns and the models.

    A frame or plan that makes no sense raises `UserError`. Ratings that are merely too few, or
    too alike, give a result whose notes say what could not be done.
    """
    plan = plan or Plan()
    given = checked_ratings(ratings, plan)
    everyone = _Answers(
        given[given["score"].notna()],
        checked_judgements(pd.DataFrame() if judgements is None else judgements),
        checked_choices(pd.DataFrame() if choices is None else choices),
    )
    _check_names(everyone, plan)
    # These matrices are too small to gain from threads, and lose much to them on a busy machine.
    with threadpool_limits(1, "blas"):
        analysis = _analyze(everyone, plan)
    if missing := len(given) - len(everyone.ratings):
        note = f"Left out: {counted(missing, 'rating')} with no score."
        analysis = replace(analysis, notes=(*analysis.notes, note))
    return analysis


def _analyze(everyone: _Answers, plan: Plan) -> Analysis:
    included = everyone.without("excluded")
    names = criterion_names(included.ratings, plan)
    frames = by_criterion(included.ratings, names, plan)
    wanted = own_overall(names) or OVERALL if plan.primary == OVERALL else plan.primary
    primary = wanted if wanted in frames else next(iter(frames), None)
    settled = replace(plan, primary=primary or wanted)

    main = _findings(included, names, settled, cross_checks=True)
    checks: list[Sensitivity | None] = []
    if len(everyone) > len(included):
        other = _findings(everyone, names, settled)
        checks.append(sensitivity("everyone", main, other, plan.alpha))
    if len(unread := included.without("read_before")) < len(included):
        checks.append(sensitivity("unread", main, _findings(unread, names, settled), plan.alpha))

    conditions = included.distinct("condition", "condition_a", "condition_b")
    people = len(included.distinct("participant"))
    return Analysis(
        _signature(included, frames, settled),
        plan,
        primary,
        tuple(in_order(list(conditions), plan.conditions)),
        dict(main.criteria),
        n_participants=people,
        n_excluded_participants=len(everyone.distinct("participant")) - people,
        n_excluded_ratings=len(everyone.ratings) - len(included.ratings),
        exploratory=not plan.frozen,
        interim=plan.interim,
        simulated=plan.simulated,
        judgements=main.judgements,
        choices=main.choices,
        sensitivity=tuple(filter(None, checks)),
        groups=tuple(grouping(q, primary, frames[primary], plan) for q in plan.group_by if primary),
        notes=tuple(_notes(everyone, included, conditions, plan, wanted, primary)),
    )


def _findings(
    answers: _Answers, names: Sequence[str], plan: Plan, *, cross_checks: bool = False
) -> Findings:
    results = {}
    for name, frame in by_criterion(answers.ratings, names, plan).items():
        sample = sample_of(frame, plan.factors)
        result = linear_result(name, sample, plan)
        if cross_checks:
            result = replace(result, notes=(*result.notes, *ceiling_notes(result, frame, plan)))
            result = cross_checked(result, sample, plan, averaged=name not in names)
        results[name] = result
    return Findings(
        corrected(results),
        judgement_result(answers.judgements, plan) if len(answers.judgements) else None,
        choice_result(answers.choices, plan) if len(answers.choices) else None,
    )


def _check_names(answers: _Answers, plan: Plan) -> None:
    """A name that neither the table nor the plan's own lists have is a slip, not missing data."""
    if not len(answers.ratings):
        return
    criteria = sorted({*answers.distinct("criterion"), *plan.criteria, OVERALL})
    conditions = sorted({*answers.distinct("condition", *plan.factors), *plan.conditions})
    asked = [("criterion", plan.primary, criteria)]
    asked += [("condition", name, conditions) for name in sorted(plan.named)]
    for kind, name, known in asked:
        if name not in known:
            raise UserError(f"the ratings have no {kind} {name!r}. {suggest(name, known)}")


def _notes(
    everyone: _Answers,
    included: _Answers,
    conditions: set[str],
    plan: Plan,
    wanted: str,
    primary: str | None,
) -> list[str]:
    if not len(included):
        if len(everyone):
            return ["Every rating so far is excluded, so there are too few ratings to analyse."]
        return ["There are no ratings yet, so there is nothing to analyse."]
    notes = []
    if absent := [name for name in plan.conditions if name not in conditions]:
        notes.append(f"There are no ratings of {listed(absent)}.")
    if primary not in (None, wanted):
        why = "nobody rated a poem on every criterion" if wanted == OVERALL else "it has no ratings"
        notes.append(f"{primary} takes the place of {wanted} as the primary criterion: {why}.")
    return notes


def _signature(answers: _Answers, frames: dict[str, pd.DataFrame], plan: Plan) -> str:
    """The same for any order of the rows, and any names of participants and poems."""
    data = sha256()
    samples = {name: sample_of(frames[name], plan.factors) for name in sorted(frames)}
    if len(answers.judgements):
        samples["\njudgements"] = sample_of(answers.judgements, score="judged_human")
    for name, sample in samples.items():
        data.update(name.encode() + sample.digest)
    if len(answers.choices):
        data.update(choices_of(answers.choices).digest)
    tested = replace(plan, contrasts=plan.planned(()), frozen=False, interim=False)
    settings = sha256(json.dumps(asdict(tested), sort_keys=True).encode())
    return (
        f"versejury {VERSION} | data {data.hexdigest()[:12]} | "
        f"settings {settings.hexdigest()[:12]} | seed {plan.seed}"
    )
