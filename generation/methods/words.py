"""The words that a researcher names, looked up in the corpus; and samples of its vocabulary."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

import numpy as np

from generation.languages import OPENING_MARKS, words
from generation.model.arrays import Flags, Ints, spread
from generation.model.learnt import Model
from generation.model.text import BOUNDARY, UNKNOWN, Text
from generation.settings import SettingError

MAX_SAMPLE = 10_000  # tokens. The search's tables grow as the square of the distinct ones.


def known_words(text: Text, given: Iterable[str], key: str) -> Ints:
    """Their numbers. One that the corpus lacks is an error in the setting `key`."""
    tokens = words(" ".join(given), text.language)
    if not tokens:
        raise SettingError(key, "give at least one word.")
    return known_tokens(text, tokens, key)


def known_tokens(text: Text, tokens: Sequence[str], key: str) -> Ints:
    numbers = text.encode(tokens)
    for token in (token for token, n in zip(tokens, numbers, strict=True) if n == UNKNOWN):
        near = get_close_matches(token, text.decode(np.flatnonzero(text.is_word)))
        remedy = f"The nearest are: {', '.join(near)}." if near else "Choose another."
        raise SettingError(key, f"{token!r} is not in the corpus. {remedy}")
    return numbers


def pool(model: Model, keywords: Sequence[str]) -> Ints:
    """How often each token stands in the corpus, or in its sentences that hold a keyword."""
    text = model.text
    counts = text.counts
    if keywords:
        starts = text.sentence_starts
        hits = np.flatnonzero(np.isin(text.tokens, known_words(text, keywords, "keywords")))
        sentences = np.unique(starts.searchsorted(hits))
        places = spread(starts[sentences - 1], starts[sentences])[1]
        counts = np.bincount(text.tokens[places], minlength=len(counts))
    return counts * model.part("usable", lambda: _usable(model))


def sample(counts: Ints, size: int, rng: np.random.Generator) -> Ints:
    """How often each token comes up in so many draws from the pool."""
    bounds = counts.cumsum()
    draws = bounds.searchsorted(rng.integers(bounds[-1], size=size), "right")
    return np.bincount(draws, minlength=len(counts))


def check_sample_size(size: int) -> None:
    if size > MAX_SAMPLE:
        raise SettingError(
            "sample_ratio",
            f"it asks for a sample of {size:,} tokens, and the limit is {MAX_SAMPLE:,}. "
            "Lower it, or write shorter poems.",
        )


def _usable(model: Model) -> Flags:
    """Not figures, or the letters left by a broken word. The typesetter supplies ¿ and ¡."""
    text = model.text
    debris = re.compile(r".*\d.*|[b-hj-np-z]|'s" if model.is_english else r".*\d.*")
    usable = ~text.among([*OPENING_MARKS, *filter(debris.fullmatch, text.vocabulary)])
    usable[[BOUNDARY, UNKNOWN]] = False
    return usable
