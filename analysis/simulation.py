"""Made-up studies whose truth is known: for demonstrations, and to check the tests' error rates.

An answer is a hidden liking cut into categories. The liking adds up the condition's level, normal
effects of the participant and the poem, and standard logistic noise.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit

from analysis.models.crossed import Floats
from analysis.models.logit import mean_chance


@dataclass(frozen=True)
class Spread:
    """Standard deviations of the hidden liking, in log odds."""

    participant: float = 0.8
    poem: float = 0.6
    participant_condition: float = 0.35  # in a factorial design, for each factor
    prompt: float = 0.5
    prompt_condition: float = 0.35


USUAL_SPREAD = Spread()


def balanced_trials(
    poems: Mapping[str, int],
    participants: int,
    poems_per_participant: int,
    rng: Generator,
    *,
    prompts: int = 0,
) -> pd.DataFrame:
    """Who sees what: every condition equally often, and each of its poems in turn.

    With `prompts`, a condition's poems answer them in turn, and nobody meets one twice.
    """
    names, counts = np.array(list(poems)), np.array(list(poems.values()))
    if poems_per_participant > (prompts or counts.min() * len(names)):
        raise ValueError("there are too few poems or prompts for so many trials each")
    participant, position = np.divmod(
        np.arange(participants * poems_per_participant), poems_per_participant
    )
    condition = (participant + position) % len(names)
    trials = pd.DataFrame({"participant": participant + 1, "position": position + 1})
    if prompts:
        prompt = (participant // len(names) * poems_per_participant + position) % prompts
        turn = trials.groupby([condition, prompt]).cumcount().to_numpy()
        poem = prompt + prompts * (turn % np.maximum(counts[condition] // prompts, 1))
        trials["prompt"] = [f"prompt {number + 1}" for number in prompt]
    else:
        poem = np.empty_like(condition)
        for index, count in enumerate(counts):
            mine = condition == index
            poem[mine] = _deal(count, np.bincount(participant[mine]), rng)
    trials["condition"] = names[condition]
    trials["poem"] = (counts.cumsum() - counts)[condition] + poem + 1
    return trials


def simulate_ratings(
    trials: pd.DataFrame,
    means: Mapping[str, float],
    criteria: Sequence[str],
    scale: Sequence[int],
    rng: Generator,
    *,
    spread: Spread = USUAL_SPREAD,
    factors: Sequence[str] = (),
) -> pd.DataFrame:
    """A row for each trial and criterion. `means` are the conditions' true mean scores.

    `scale` is every point, or just the lowest and the highest.
    """
    low, high = min(scale), max(scale)
    cuts = np.linspace(-3.2, 3.2, 2 * (high - low) + 1)[1::2]
    terms = _terms(trials, spread, factors)
    grid = np.linspace(-12, 12, 961)
    sd = sum(sd**2 for sd, _ in terms) ** 0.5
    expected = low + mean_chance(grid[:, None] - cuts, sd).sum(axis=1)
    level = np.interp(trials["condition"].map(means).to_numpy(float), expected, grid)
    frames = []
    for criterion in criteria:
        liking = level + _draw(terms, rng) + rng.logistic(size=len(trials))
        frames.append(trials.assign(criterion=criterion, score=low + np.searchsorted(cuts, liking)))
    return pd.concat(frames, ignore_index=True)


def simulate_judgements(
    trials: pd.DataFrame,
    log_odds: Mapping[str, float],
    human: Sequence[str],
    rng: Generator,
    *,
    spread: Spread = USUAL_SPREAD,
) -> pd.DataFrame:
    """`log_odds` are each condition's, of being judged human."""
    liking = trials["condition"].map(log_odds).to_numpy(float) + _draw(_terms(trials, spread), rng)
    return trials.assign(
        is_human=trials["condition"].isin(human),
        judged_human=rng.random(len(trials)) < expit(liking),
    )


def simulate_choices(
    trials: pd.DataFrame,
    strengths: Mapping[str, float],
    rng: Generator,
    *,
    spread: Spread = USUAL_SPREAD,
    side: float = 0,
) -> pd.DataFrame:
    """Pairs each participant's trials at random. `side` is the first poem's edge in log odds."""
    order = np.lexsort((rng.random(len(trials)), pd.factorize(trials["participant"])[0]))
    trials = trials.iloc[order].reset_index(drop=True)
    liking = trials["condition"].map(strengths).to_numpy(float) + _draw(_terms(trials, spread), rng)
    shown = trials[["participant", "poem", "condition"]].assign(liking=liking)
    shown["pair"], is_second = np.divmod(shown.groupby("participant").cumcount().to_numpy(), 2)
    pairs = shown[is_second == 0].merge(
        shown[is_second == 1], on=["participant", "pair"], suffixes=("_a", "_b")
    )
    first = rng.random(len(pairs)) < expit(side + pairs.pop("liking_a") - pairs.pop("liking_b"))
    pairs["chosen"] = np.where(first, "a", "b")
    return pairs[pairs["condition_a"] != pairs["condition_b"]].drop(columns="pair")


def _deal(count: int, hands: np.ndarray, rng: Generator) -> np.ndarray:
    """Each hand takes the poems that have been dealt least, breaking ties at random."""
    dealt, taken = np.zeros(count), []
    for size in hands:
        taken.append(np.argsort(dealt + rng.random(count))[:size])
        dealt[taken[-1]] += 1
    return np.concatenate(taken)


def _terms(
    trials: pd.DataFrame, spread: Spread, factors: Sequence[str] = ()
) -> list[tuple[float, np.ndarray]]:
    terms = [(spread.participant, ["participant"]), (spread.poem, ["condition", "poem"])]
    terms += [(spread.participant_condition, ["participant", f]) for f in factors or ["condition"]]
    if "prompt" in trials:
        terms += [(spread.prompt, ["prompt"]), (spread.prompt_condition, ["prompt", "condition"])]
    return [(sd, trials.groupby(keys, dropna=False).ngroup().to_numpy()) for sd, keys in terms]


def _draw(terms: list[tuple[float, np.ndarray]], rng: Generator) -> Floats:
    return np.sum([rng.normal(0, sd, codes.max() + 1)[codes] for sd, codes in terms], axis=0)
