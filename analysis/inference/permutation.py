"""A cross-check that assumes no distribution: shuffle the poems' means between the conditions."""

import numpy as np
from numpy.random import Generator

from analysis.inference.effects import Effects
from analysis.inference.sample import Sample, combined, count
from analysis.inference.terms import shares_prompts
from analysis.models.crossed import Codes, Floats
from analysis.results import PermutationTest

PERMUTATIONS = 9999
_VALUES_AT_ONCE = 1_000_000


def permutation_test(
    sample: Sample, effects: Effects, factor: str, seed: int
) -> PermutationTest | None:
    """None where poems cannot change places without taking a prompt or their raters along."""
    labels = sample.labels[factor].codes
    people = count(sample.participant)
    if people == count(combined(sample.participant, labels)) < len(sample):
        return None
    within = {f: sample.labels[f].codes for f in effects.factors if f != factor}
    if shares_prompts(sample):
        # Poems without a shared prompt may change places with each other.
        alone = np.bincount(sample.of_poems(sample.prompt))[sample.prompt] == 1
        within["prompt"] = np.where(alone, 0, sample.prompt + 1)
    stratum = sample.of_poems(combined(np.zeros_like(labels), *within.values()))
    level = sample.of_poems(labels)
    if count(combined(stratum, level)) == count(stratum):
        return None
    means = np.bincount(sample.poem, sample.scores) / np.bincount(sample.poem)
    p = _share_as_extreme(means, level, stratum, np.random.default_rng(seed))
    return PermutationTest(factor, p, PERMUTATIONS, tuple(within))


def _share_as_extreme(values: Floats, level: Codes, stratum: Codes, rng: Generator) -> float:
    """The statistic is the sum of squares between levels, once the strata's means are taken out."""
    sizes = np.bincount(stratum)
    values = values - (np.bincount(stratum, values) / sizes)[stratum]
    # Strata of one size lie together, so that one call shuffles them all.
    order = np.lexsort((stratum, sizes[stratum]))
    values, level = values[order], level[order]
    marks = np.eye(count(level))[level] / np.sqrt(np.bincount(level))
    observed = np.square(values @ marks).sum()
    lengths, poems = np.unique(sizes[stratum], return_counts=True)
    parts = np.split(values, poems.cumsum()[:-1])
    extreme, step = 1, max(1, _VALUES_AT_ONCE // len(values))
    for done in range(0, PERMUTATIONS, step):
        draws = min(step, PERMUTATIONS - done)
        shuffled = [
            rng.permuted(np.tile(part.reshape(-1, length), (draws, 1)), axis=1).reshape(draws, -1)
            for part, length in zip(parts, lengths, strict=True)
        ]
        squares = np.square(np.hstack(shuffled) @ marks).sum(axis=1)
        extreme += int((squares >= observed * (1 - 1e-9) - 1e-20).sum())
    return extreme / (PERMUTATIONS + 1)
