"""Answers to "human or machine?": a logistic mixed model of the answer "human"."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import logit

from analysis.inference.comparisons import Weights, shown_levels
from analysis.inference.effects import Effects
from analysis.inference.odds import (
    OddsFit,
    degrees_of_freedom,
    fit_odds,
    odds_pairs,
    omnibus,
    share,
)
from analysis.inference.sample import Sample, combined, count, sample_of
from analysis.inference.terms import full_terms
from analysis.models.crossed import FitError
from analysis.models.logit import mean_chance
from analysis.models.wald import holm
from analysis.plan import Plan
from analysis.results import JudgedCondition, JudgementResult, Share


def judgement_result(judgements: pd.DataFrame, plan: Plan) -> JudgementResult:
    sample = sample_of(judgements, score="judged_human")
    labels = sample.labels["condition"]
    human = set(judgements["condition"][judgements["is_human"]])
    conditions = []
    for name in shown_levels(sample, "condition", plan):
        answers = sample.scores[labels.codes == labels.names.index(name)]
        judged = Share(float(answers.mean()))
        conditions.append(
            JudgedCondition(
                name, name in human, len(answers), judged, _right(judged, name in human)
            )
        )
    result = JudgementResult(len(sample), count(sample.participant), tuple(conditions))
    if 0 < len(human) < len(conditions):
        observed = _balance(result) @ [condition.accuracy.observed for condition in conditions]
        result = replace(result, accuracy=Share(float(observed)))
    if not np.ptp(sample.scores):
        return replace(result, notes=("Every answer is the same, so there is nothing to test.",))
    try:
        return _with_model(result, sample, plan)
    except FitError as error:
        return replace(result, notes=(error.note,))


def _with_model(result: JudgementResult, sample: Sample, plan: Plan) -> JudgementResult:
    effects = Effects(sample, ["condition"], interactions=False)
    names = effects.levels["condition"]
    terms = full_terms(sample, effects)
    if result.accuracy:  # A good judge is good with every machine condition.
        human = [names.index(c.condition) for c in result.conditions if c.is_human]
        is_human = np.isin(effects.cell, human).astype(np.intp)
        terms.offer("participant:is_human", combined(sample.participant, is_human))
    coding = np.eye(len(names))
    coding[:, 0] = 1
    df = degrees_of_freedom(result.n_participants, count(sample.poem), len(names))
    fit = fit_odds(sample.scores, effects.matrix[:, 1:], terms.kept, df, coding)

    weights = {c.condition: coding[names.index(c.condition)] for c in result.conditions}
    sd = float(np.linalg.norm(list(fit.sd.values())))
    found = [fit.estimates.estimate(row) for row in weights.values()]
    conditions = []
    for plain, estimate, p_holm in zip(
        result.conditions, found, holm([estimate.p for estimate in found]), strict=True
    ):
        judged = replace(
            share(plain.judged_human.observed, estimate, sd, plan.alpha), p_holm=p_holm
        )
        plain = replace(plain, judged_human=judged, accuracy=_right(judged, plain.is_human))
        conditions.append(replace(plain, log_odds=estimate.value, se=estimate.se))
    return replace(
        result,
        conditions=tuple(conditions),
        accuracy=_accuracy(result, fit, weights, sd, plan.alpha),
        test=omnibus(fit, weights),
        pairs=odds_pairs(fit, weights, plan),
        sd=fit.sd,
        log_likelihood=fit.log_likelihood,
        notes=fit.notes,
    )


def _right(judged: Share, is_human: bool) -> Share:
    """The share of right answers, from the share of "human"."""
    if is_human:
        return judged
    ends = (judged.estimate, judged.ci_high, judged.ci_low)
    estimate, low, high = (None if end is None else 1 - end for end in ends)
    return Share(1 - judged.observed, estimate, low, high, judged.p, judged.p_holm)


def _balance(result: JudgementResult) -> np.ndarray:
    """Weights under which always answering "machine" is right half of the time."""
    human = np.array([condition.is_human for condition in result.conditions])
    return np.where(human, 0.5 / human.sum(), 0.5 / (~human).sum())


def _accuracy(
    result: JudgementResult, fit: OddsFit, weights: Weights, sd: float, alpha: float
) -> Share | None:
    """The conditions' accuracies together, with an interval by the delta method on its log odds."""
    if result.accuracy is None:
        return None
    towards = np.array(
        [weights[c.condition] * (1 if c.is_human else -1) for c in result.conditions]
    )
    right, balance, step = towards @ fit.estimates.coefficients, _balance(result), 1e-4
    accuracy = float(balance @ mean_chance(right, sd))
    slopes = (mean_chance(right + step, sd) - mean_chance(right - step, sd)) / (2 * step)
    error = fit.estimates.estimate(balance * slopes @ towards / (accuracy * (1 - accuracy)))
    return share(result.accuracy.observed, error._replace(value=float(logit(accuracy))), 0, alpha)
