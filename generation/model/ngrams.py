"""An n-gram model with interpolated modified Kneser-Ney smoothing, held in sorted arrays.

The formulas are Chen and Goodman's (1998). No n-gram reaches across a sentence boundary, and one
that starts a sentence keeps its raw count, since nothing can come before it.
"""

from dataclasses import dataclass

import numpy as np

from generation.model.arrays import ABSENT, Floats, Ints, find, spread
from generation.model.text import BOUNDARY

_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)  # where a corpus is too small to estimate them


@dataclass(frozen=True, eq=False)
class Level:
    """The n-grams of one length. An n-gram's number is its place in these arrays."""

    keys: Ints  # sorted: its context's number x the vocabulary's size + its last token
    suffixes: Ints  # its number one level down, without its first token
    log_p: Floats  # of its last token, after the others
    log_backoff: Floats  # as a context: the weight that it gives to the shorter context


@dataclass(frozen=True, eq=False, repr=False)
class NgramModel:
    levels: tuple[Level, ...]  # unigrams first, numbered as their tokens are

    @property
    def order(self) -> int:
        return len(self.levels)

    @property
    def size(self) -> int:
        return len(self.levels[0].keys)

    def log_p(self, tokens: Ints) -> Floats:
        """Of each token but the first, after those before it. Each row is a text of its own."""
        tokens = tokens.astype(np.int64)
        scores = self.levels[0].log_p[tokens]
        grams = tokens
        for length, (lower, level) in enumerate(zip(self.levels, self.levels[1:], strict=False), 1):
            contexts = grams[..., :-1]
            grams = find(level.keys, contexts * self.size + tokens[..., length:])
            tail = scores[..., length:]
            tail[contexts != ABSENT] += lower.log_backoff[contexts[contexts != ABSENT]]
            tail[grams != ABSENT] = level.log_p[grams[grams != ABSENT]]
        return scores[..., 1:]

    def extensions(self, length: int, contexts: Ints) -> tuple[Ints, Ints, Ints]:
        """The n-grams that extend these contexts: the context's index, the n-gram, its token."""
        keys = self.levels[length].keys
        firsts = contexts.astype(np.int64) * self.size
        owners, grams = spread(keys.searchsorted(firsts), keys.searchsorted(firsts + self.size))
        return owners, grams, keys[grams] - firsts[owners]


def fit_ngrams(tokens: Ints, size: int, order: int) -> NgramModel:
    """`tokens` are numbers below `size`, with BOUNDARY before and after every sentence."""
    keys, suffixes, counts = _count(tokens, size, order)
    probabilities = np.full(1, 1 / size)
    log_ps, log_backoffs = [], []
    for level_keys, level_suffixes, level_counts in zip(keys, suffixes, counts, strict=True):
        contexts = level_keys // size
        discounts = _discounts(level_counts)[np.minimum(level_counts, 3)]
        totals = np.bincount(contexts, level_counts, len(probabilities))
        spare = np.bincount(contexts, discounts, len(probabilities))
        backoffs = np.divide(spare, totals, out=np.ones(len(totals)), where=totals > 0)
        own = (level_counts - discounts) / totals[contexts]
        probabilities = own + backoffs[contexts] * probabilities[level_suffixes]
        log_ps.append(np.log(probabilities))
        log_backoffs.append(np.log(backoffs))
    log_backoffs = [*log_backoffs[1:], np.zeros(0)]
    return NgramModel(tuple(map(Level, keys, suffixes, log_ps, log_backoffs)))


def _count(tokens: Ints, size: int, order: int) -> tuple[list[Ints], list[Ints], list[Ints]]:
    """Below the top level, an n-gram counts once for each token that it has been seen after."""
    keys: list[Ints] = [np.arange(size)]
    suffixes: list[Ints] = [np.zeros(size, np.int32)]
    counts: list[Ints] = [np.zeros(size, np.int64)]
    starts_sentence = np.zeros(size, bool)
    gram_at, places = tokens.astype(np.int64), np.arange(len(tokens) - 1)
    for length in range(2, order + 1):
        last = tokens[places + length - 1]
        unique, grams, raw = np.unique(
            gram_at[places] * size + last, return_inverse=True, return_counts=True
        )
        example = np.empty(len(unique), np.int64)
        example[grams] = places
        suffix = gram_at[example + 1].astype(np.int32)
        continuations = np.bincount(suffix, minlength=len(keys[-1]))
        counts[-1] = np.where(starts_sentence, counts[-1], continuations)
        keys.append(unique)
        suffixes.append(suffix)
        counts.append(raw)
        starts_sentence = tokens[example] == BOUNDARY
        gram_at[places] = grams
        places = places[last != BOUNDARY]
    return keys, suffixes, counts


def _discounts(counts: Ints) -> Floats:
    """What is taken from a count of 0, 1, 2, and 3 or more."""
    seen = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if seen.all():
        times = np.arange(1, 4)
        estimates = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:-1]
        if (estimates > 0).all():
            return np.r_[0, estimates]
    return np.r_[0, _FALLBACK_DISCOUNTS]
