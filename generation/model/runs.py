"""Runs of words: which ones a text shares with the corpus, or with other poems.

Runs count words only, in lower case, across the ends of lines and sentences.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from generation.model.arrays import Ints, Keys, spread
from generation.model.text import Text

_MULTIPLIER = 0x9E3779B97F4A7C15  # odd, so that no word's bits are ever shifted out


def word_keys(words: Iterable[str]) -> Keys:
    """A number for each word, the same in every corpus and process."""
    digests = b"".join(blake2b(word.encode(), digest_size=8).digest() for word in words)
    return np.frombuffer(digests, "<u8").astype(np.uint64)


def run_keys(keys: Keys, length: int) -> Keys:
    """A number for each run of so many words, along the last axis."""
    count = max(keys.shape[-1] - length + 1, 0)
    runs = keys[..., :count].copy()
    for offset in range(1, length):
        runs *= np.uint64(_MULTIPLIER)
        runs += keys[..., offset : offset + count]
    return runs


@dataclass(frozen=True, eq=False, repr=False)
class WordIndex:
    """The corpus's words without its marks, and where each pair of them stands."""

    size: int  # of the vocabulary
    words: Ints  # closed by -1, which matches nothing
    places: Ints  # each word's place among the corpus's tokens
    pairs: Ints  # sorted
    pair_starts: Ints  # each of those pairs' places among the words

    def matches(self, words: Ints) -> tuple[Ints, Ints]:
        """For each word, the longest run from it on that the corpus has, and that run's place.

        The place is among the corpus's tokens, and is the first if there are several.
        """
        lengths, found = np.zeros(len(words), int), np.zeros(len(words), int)
        singles = self.pairs.searchsorted(words * self.size)
        held = singles < self.pairs.searchsorted((words + 1) * self.size)
        lengths[held], found[held] = 1, self.pair_starts[singles[held]]

        pairs = words[:-1] * self.size + words[1:]
        starts, hits = spread(self.pairs.searchsorted(pairs), self.pairs.searchsorted(pairs + 1))
        there, closed, length = self.pair_starts[hits], np.append(words, -2), 2
        while len(starts):
            first = np.diff(starts, prepend=-1) > 0
            lengths[starts[first]], found[starts[first]] = length, there[first]
            going = self.words[there + length] == closed[starts + length]
            starts, there, length = starts[going], there[going], length + 1
        return lengths, self.places[found]


def index_words(text: Text) -> WordIndex:
    places = np.flatnonzero(text.is_word[text.tokens]).astype(np.int32)
    words = text.tokens[places]
    pairs = words.astype(np.int64) * len(text.vocabulary) + np.append(words[1:], 0)
    order = np.argsort(pairs, kind="stable").astype(np.int32)
    return WordIndex(len(text.vocabulary), np.r_[words, np.int32(-1)], places, pairs[order], order)
