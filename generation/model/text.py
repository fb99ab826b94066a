"""A corpus as one array of token numbers, with its sentences and lines marked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from generation.corpus import Corpus
from generation.languages import LINE_END, PUNCTUATION, SENTENCE_ENDS, token_stream
from generation.model.arrays import Flags, Floats, Ints

BOUNDARY, UNKNOWN = 0, 1  # One token both ends a sentence and starts the next.
_SPECIAL = ("<s>", "<unknown>")
_UNPUNCTUATED = 0.02  # sentence ends per line, below which stanzas stand in for sentences
RARE = 1 / 20_000  # A word is rare if it makes up no more of the corpus than this.


class Credit(NamedTuple):
    title: str
    author: str
    source: str

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.author, self.title])) or self.source


@dataclass(frozen=True, eq=False, repr=False)
class Text:
    language: str
    digest: str
    vocabulary: tuple[str, ...]
    tokens: Ints  # BOUNDARY comes first and after every sentence
    line_starts: Ints  # each line's place in `tokens`, and then their end
    entry_starts: Ints  # each entry's first line
    credits: tuple[Credit, ...]  # for each entry
    punctuated: bool

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.vocabulary)}

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.tokens, minlength=len(self.vocabulary))

    @cached_property
    def is_word(self) -> Flags:
        return ~self.among([*PUNCTUATION, *_SPECIAL])

    @cached_property
    def is_end(self) -> Flags:
        return self.among(SENTENCE_ENDS)

    @cached_property
    def is_rare(self) -> Flags:
        return self.counts <= max(1, RARE * self.counts[self.is_word].sum())

    @cached_property
    def sentence_starts(self) -> Ints:
        """The place of every BOUNDARY: sentence n lies between the nth and the next."""
        return np.flatnonzero(self.tokens == BOUNDARY)

    @cached_property
    def tokens_per_line(self) -> float:
        return float(np.count_nonzero(self.tokens) / (len(self.line_starts) - 1))

    def among(self, tokens: Iterable[str]) -> Flags:
        flags = np.zeros(len(self.vocabulary), bool)
        flags[[self.numbers[token] for token in tokens if token in self.numbers]] = True
        return flags

    def encode(self, tokens: Iterable[str]) -> Ints:
        return np.array([self.numbers.get(token, UNKNOWN) for token in tokens], np.int64)

    def decode(self, numbers: Ints) -> list[str]:
        return [self.vocabulary[number] for number in numbers.tolist() if number != BOUNDARY]

    def with_boundaries(self, tokens: Sequence[str], finished: bool) -> Ints:
        """As the model reads them. Only a finished poem has its last sentence closed."""
        numbers = [BOUNDARY]
        for token, number in zip(tokens, self.encode(tokens).tolist(), strict=True):
            numbers += [number, BOUNDARY] if token in SENTENCE_ENDS else [number]
        return np.array([*numbers, BOUNDARY] if finished and numbers[-1] else numbers)

    def line(self, number: int) -> list[str]:
        return self.decode(self.tokens[self.line_starts[number] : self.line_starts[number + 1]])

    def entry_of(self, lines: Ints) -> Ints:
        return self.entry_starts.searchsorted(lines, "right") - 1

    def credit(self, place: int) -> Credit:
        """For the entry that holds `tokens[place]`."""
        line = self.line_starts.searchsorted(place, "right") - 1
        return self.credits[int(self.entry_of(np.array(line)))]


def index_corpus(corpus: Corpus) -> Text:
    stream = token_stream(corpus.lines, corpus.language)
    vocabulary = (*_SPECIAL, *sorted(set(stream) - {LINE_END}))
    numbers = {token: number for number, token in enumerate(vocabulary)} | {LINE_END: -1}
    numbered = np.fromiter(map(numbers.__getitem__, stream), np.int32, len(stream))
    line_ends = np.flatnonzero(numbered < 0)
    tokens = numbered[numbered >= 0]
    line_starts = np.r_[0, line_ends - np.arange(len(line_ends))]

    stanza_sizes = [[len(stanza) for stanza in entry.stanzas] for entry in corpus.entries]
    entry_starts = np.cumsum([0, *map(sum, stanza_sizes)])
    ends = np.flatnonzero(np.isin(tokens, [numbers.get(mark, -1) for mark in SENTENCE_ENDS])) + 1
    punctuated = len(ends) >= _UNPUNCTUATED * len(line_ends)
    stops = entry_starts if punctuated else np.cumsum([0, *chain.from_iterable(stanza_sizes)])
    boundaries = np.union1d(ends, line_starts[stops])
    return Text(
        language=corpus.language,
        digest=corpus.digest,
        vocabulary=vocabulary,
        tokens=np.insert(tokens, boundaries, BOUNDARY),
        line_starts=line_starts + boundaries.searchsorted(line_starts, "right"),
        entry_starts=entry_starts[:-1],
        credits=tuple(Credit(entry.title, entry.author, entry.source) for entry in corpus.entries),
        punctuated=punctuated,
    )


def inverse_document_frequencies(text: Text) -> Floats:
    """log2 of the number of sentences over the number that hold the token."""
    size = len(text.vocabulary)
    pairs = np.sort(np.cumsum(text.tokens == BOUNDARY) * size + text.tokens)
    holders = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % size, minlength=size)
    return np.log2((len(text.sentence_starts) - 1) / np.maximum(holders, 1))
