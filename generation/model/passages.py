"""The passages that are shown as human poems, and lend their shapes and templates to the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from hashlib import blake2b
from itertools import accumulate

import numpy as np

from generation.corpus import Corpus
from generation.languages import is_word
from generation.model.arrays import Floats, Ints
from generation.model.runs import run_keys, word_keys
from generation.model.text import BOUNDARY, Text

_FULL_SHARE = 20  # An author with fewer passages is drawn less, lest the same ones recur.


@dataclass(frozen=True, eq=False, repr=False)
class Passages:
    first_lines: Ints
    line_counts: Ints
    lengths: Ints  # in tokens
    authors: Ints  # numbered; a file stands in where the author is not known

    def __len__(self) -> int:
        return len(self.first_lines)

    def __getitem__(self, chosen: np.ndarray) -> "Passages":
        return Passages(*(getattr(self, column.name)[chosen] for column in fields(self)))

    @cached_property
    def _cumulative_weights(self) -> Floats:
        counts = np.bincount(self.authors)[self.authors]
        return np.cumsum(1 / np.maximum(counts, _FULL_SHARE))

    def draw(self, rng: np.random.Generator) -> int:
        """Evenly by author, so that one long book does not speak for the whole corpus."""
        weights = self._cumulative_weights
        return int(weights.searchsorted(rng.random() * weights[-1]))

    def lines(self, number: int, text: Text) -> list[list[str]]:
        first = self.first_lines[number]
        return [text.line(line) for line in range(first, first + self.line_counts[number])]


def index_passages(corpus: Corpus, text: Text, shortest: int, longest: int) -> Passages:
    """Of passages with the same words, only the first."""
    found = corpus.passages(shortest, longest)
    stanza_starts = [
        list(accumulate(map(len, entry.stanzas), initial=int(start)))
        for entry, start in zip(corpus.entries, text.entry_starts, strict=True)
    ]
    firsts = np.array([stanza_starts[p.entry][p.stanza] + p.start for p in found], int)
    counts = np.array([len(passage.lines) for passage in found], int)
    starts, stops = text.line_starts[firsts], text.line_starts[firsts + counts]
    tokens_before = np.r_[0, np.cumsum(text.tokens != BOUNDARY)]
    authors = np.unique([p.author or p.source for p in found], return_inverse=True)[1]
    passages = Passages(firsts, counts, tokens_before[stops] - tokens_before[starts], authors)

    # A sum over its pairs of words stands for a passage's text.
    is_words = text.is_word[text.tokens]
    words_before = np.r_[0, np.cumsum(is_words)]
    keys = word_keys(text.vocabulary)[text.tokens[is_words]]
    pairs = run_keys(np.append(keys, np.uint64(0)), 2) * keys
    sums = np.append(np.uint64(0), np.cumsum(pairs))
    identities = sums[words_before[stops] - 1] - sums[words_before[starts]]
    distinct = np.sort(np.unique(identities, return_index=True)[1])
    empty_before = np.r_[0, np.cumsum(np.diff(words_before[text.line_starts]) == 0)]
    return passages[distinct[(empty_before[firsts + counts] == empty_before[firsts])[distinct]]]


def line_digests(lines: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """The same for a line that another book reprints with other punctuation."""
    texts = (" ".join(filter(is_word, line)).replace("'d", "ed") for line in lines)
    return tuple(blake2b(text.encode(), digest_size=6).hexdigest() for text in texts)
