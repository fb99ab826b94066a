"""How far participants agree about poems."""

import numpy as np

from analysis.inference.sample import Sample
from analysis.inference.terms import crossed_terms
from analysis.models.crossed import Codes, FitError, Floats
from analysis.models.linear import fit_linear
from analysis.results import Agreement


def agreement(sample: Sample) -> tuple[Agreement | None, list[str]]:
    counts = np.bincount(sample.poem)
    shared = counts[sample.poem] > 1
    scores, poem = sample.scores[shared], sample.poem[shared]
    if not shared.any():
        return None, ["No poem was rated by two participants, so agreement cannot be measured."]
    if not np.ptp(scores):
        return None, [
            "The poems with several ratings all got one score, so agreement is undefined."
        ]
    # Krippendorff's ordinal distance between two scores is the distance between their mid-ranks.
    _, value, ties = np.unique(scores, return_inverse=True, return_counts=True)
    ranks = (ties.cumsum() - ties / 2)[value]
    each = float(len(counts) / (1 / counts).sum())
    return Agreement(_alpha(ranks, poem), _alpha(scores, poem), each, *_icc(sample, each)), []


def _alpha(values: Floats, poem: Codes) -> float:
    """Krippendorff's interval alpha. Squared differences of pairs add up to sums of squares."""
    counts = np.bincount(poem)[poem]
    within = (values - np.bincount(poem, values)[poem] / counts) ** 2
    return float(1 - (within * counts / (counts - 1)).mean() / values.var(ddof=1))


def _icc(sample: Sample, ratings_per_poem: float) -> tuple[float, ...]:
    """Of one rating, absolute and consistent, and of a poem's mean (Shrout and Fleiss 1979)."""
    constant = np.ones((len(sample), 1))
    terms = crossed_terms(sample, constant)
    if terms.dropped:
        return ()
    try:
        poem, participant, residual = map(
            fit_linear(sample.scores, constant, terms.kept).variances.__getitem__,
            ("poem", "participant", "residual"),
        )
    except FitError:  # as when everybody agrees exactly, which alpha shows
        return ()
    noise = participant + residual
    return poem / (poem + noise), poem / (poem + residual), poem / (poem + noise / ratings_per_poem)
