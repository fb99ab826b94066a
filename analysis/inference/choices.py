"""Choices between two poems: a Bradley-Terry model with random participants and poems.

The log odds that the first poem is chosen are its side's edge, plus its strength, less the other's.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.inference.comparisons import in_order
from analysis.inference.letters import letters
from analysis.inference.odds import degrees_of_freedom, fit_odds, odds_pairs, omnibus, share
from analysis.inference.sample import Labels, combined, count, labels_of, prompt_codes, renumbered
from analysis.inference.terms import ONE_POEM_EACH
from analysis.models.crossed import Codes, FitError, Term
from analysis.plan import Plan
from analysis.results import ChoiceResult, Share, Strength


@dataclass(frozen=True)
class Choices:
    """Like a `Sample`, but poems, prompts and conditions have a column for each side."""

    first_chosen: np.ndarray
    participant: Codes
    poem: Codes
    prompt: Codes
    condition: Labels
    digest: bytes


def choices_of(frame: pd.DataFrame) -> Choices:
    def sides(name: str) -> Labels:
        both = pd.concat([frame[f"{name}_{side}"].astype(object) for side in "ab"])
        names, codes = labels_of(both)
        return Labels(names, codes.reshape(2, -1).T)

    names, condition = sides("condition")
    first = frame["first_chosen"].to_numpy(bool)
    poem = combined(sides("poem").codes, condition, pd.factorize(frame["prompt"])[0][:, None])
    prompt = prompt_codes(frame, poem)
    (participant, poem, prompt), order, digest = renumbered(
        [first, *condition.T], [pd.factorize(frame["participant"])[0], poem, prompt]
    )
    return Choices(
        first[order],
        participant[order],
        poem[order],
        prompt[order],
        Labels(names, condition[order]),
        digest + repr(names).encode(),
    )


def choice_result(frame: pd.DataFrame, plan: Plan) -> ChoiceResult:
    choices = choices_of(frame)
    names, sides = choices.condition
    contested = sides[:, 0] != sides[:, 1]
    winners = np.where(choices.first_chosen, *sides.T)[contested]
    met, won = (np.bincount(c.ravel(), minlength=len(names)) for c in (sides[contested], winners))
    result = ChoiceResult(
        len(frame),
        count(choices.participant),
        tuple(
            Strength(name, int(met[names.index(name)]), int(won[names.index(name)]))
            for name in in_order(names, plan.conditions)
        ),
        Share(float(choices.first_chosen.mean())),
    )
    marks = np.eye(len(names))
    fixed = (marks[sides[:, 0]] - marks[sides[:, 1]])[:, 1:]
    if obstacle := _obstacle(choices, fixed):
        return replace(result, notes=(obstacle,))
    try:
        return _with_model(result, choices, fixed, plan)
    except FitError as error:
        return replace(result, notes=(error.note,))


def _obstacle(choices: Choices, fixed: np.ndarray) -> str:
    conditions = len(choices.condition.names)
    if conditions == 1:
        return "There is only one condition, so there is nothing to compare."
    if count(choices.poem) == conditions:
        return ONE_POEM_EACH
    if np.linalg.matrix_rank(fixed) < conditions - 1:
        return "Some conditions never met, directly or through others, so they cannot be ranked."
    if np.linalg.matrix_rank(np.column_stack([np.ones(len(fixed)), fixed])) < conditions:
        return (
            "The conditions never changed sides, so a liking for one cannot be told from a liking "
            "for its side, and no p value is given."
        )
    if choices.first_chosen.all() or not choices.first_chosen.any():
        return "The same side was chosen every time, so the choices say nothing of the poems."
    return ""


def _terms(choices: Choices) -> list[Term]:
    """Those whose levels come up in more than one choice. Alone, "participant" is a side bias."""
    participant, condition = choices.participant[:, None], choices.condition.codes
    terms = [Term("poem", choices.poem)]
    if count(participant) > 1:
        tastes = Term("participant:condition", combined(condition, participant))
        terms += [Term("participant", participant), tastes]
    cells = combined(condition, choices.prompt)
    if len(choices.condition.names) < count(cells) < count(choices.poem):
        terms.append(Term("prompt:condition", cells))
    return [term for term in terms if term.size < term.codes.size]


def _with_model(
    result: ChoiceResult, choices: Choices, fixed: np.ndarray, plan: Plan
) -> ChoiceResult:
    names = choices.condition.names
    # The first coefficient is the side's edge; the others are strengths less the first one's.
    side, *others = np.eye(len(names))
    centred = np.array([0 * side, *others])
    centred -= centred.mean(axis=0)
    df = degrees_of_freedom(result.n_participants, count(choices.poem), len(names))
    terms = _terms(choices)
    fit = fit_odds(choices.first_chosen, fixed, terms, df, np.vstack([side, centred]))

    weights = {s.condition: centred[names.index(s.condition)] for s in result.strengths}
    sd = sum(term.codes.shape[1] * fit.sd[term.name] ** 2 for term in terms) ** 0.5
    pairs = odds_pairs(fit, weights, plan, sd)
    found = {name: fit.estimates.estimate(row) for name, row in weights.items()}
    marks = letters(
        {name: estimate.value for name, estimate in found.items()},
        [(pair.a, pair.b) for pair in pairs if pair.p_holm < plan.alpha],
    )
    return replace(
        result,
        strengths=tuple(
            Strength(name, plain.n, plain.wins, e.value, e.se, *e.interval(plan.alpha), marks[name])
            for plain, (name, e) in zip(result.strengths, found.items(), strict=True)
        ),
        first_chosen=share(
            result.first_chosen.observed, fit.estimates.estimate(side), sd, plan.alpha
        ),
        test=omnibus(fit, weights),
        pairs=pairs,
        sd=fit.sd,
        log_likelihood=fit.log_likelihood,
        notes=fit.notes,
    )
