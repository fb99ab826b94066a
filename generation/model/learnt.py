"""A corpus's model: each part is learnt when first asked for, and then kept in the cache."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from generation.corpus import Corpus, CorpusSpec, load_corpus
from generation.languages import base_language
from generation.model.arrays import Floats, Keys
from generation.model.cache import corpus_folder, stored
from generation.model.chain import Chain, fit_chain
from generation.model.habits import Capitals, learn_breaks, learn_capitals
from generation.model.ngrams import NgramModel, fit_ngrams
from generation.model.passages import Passages, index_passages
from generation.model.runs import WordIndex, index_words, run_keys, word_keys
from generation.model.tags import tag_words
from generation.model.text import BOUNDARY, Text, index_corpus, inverse_document_frequencies

T = TypeVar("T")


class Model:
    def __init__(self, spec: CorpusSpec, folder: Path | None = None) -> None:
        self.spec = spec
        self.folder = folder or corpus_folder(spec.fingerprint())
        self._parts: dict[str, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.spec, self.folder)  # Another process reads the parts from the cache.

    @property
    def is_english(self) -> bool:
        return base_language(self.spec.language) == "en"

    @cached_property
    def corpus(self) -> Corpus:
        return self.part("corpus", lambda: load_corpus(self.spec))

    @cached_property
    def text(self) -> Text:
        return self.part("text", lambda: index_corpus(self.corpus))

    @property
    def capitals(self) -> Capitals:
        return self.part("capitals", lambda: learn_capitals(self.corpus.lines, self.text))

    @property
    def breaks(self) -> Floats:
        return self.part("breaks", lambda: learn_breaks(self.text))

    @property
    def idf(self) -> Floats:
        return self.part("idf", lambda: inverse_document_frequencies(self.text))

    @property
    def tags(self) -> NDArray[np.str_]:
        """By token number. English only."""
        return self.part(
            "tags", lambda: np.array(tag_words(self.text.vocabulary, self.capitals.names))
        )

    @property
    def word_keys(self) -> Keys:
        return self.part("word-keys", lambda: word_keys(self.text.vocabulary))

    @property
    def word_index(self) -> WordIndex:
        return self.part("word-index", lambda: index_words(self.text))

    def ngrams(self, order: int) -> NgramModel:
        text = self.text
        return self.part(
            f"ngrams-{order}", lambda: fit_ngrams(text.tokens, len(text.vocabulary), order)
        )

    def chain(self, order: int) -> Chain:
        # As a ring, the text needs only one of the boundaries at its two ends.
        return self.part(
            f"chain-{order}", lambda: fit_chain(self.text.tokens[:-1], order, BOUNDARY)
        )

    def word_chain(self, order: int) -> Chain:
        return self.part(
            f"word-chain-{order}", lambda: fit_chain(self.word_index.words[:-1], order)
        )

    def runs(self, length: int) -> Keys:
        """Every run of so many words in the corpus, sorted."""
        return self.part(
            f"runs-{length}",
            lambda: np.sort(run_keys(self.word_keys[self.word_index.words[:-1]], length)),
        )

    def passages(self, shortest: int, longest: int) -> Passages:
        return self.part(
            f"passages-{shortest}-{longest}",
            lambda: index_passages(self.corpus, self.text, shortest, longest),
        )

    def part(self, name: str, build: Callable[[], T]) -> T:
        if name not in self._parts:
            self._parts[name] = stored(self.folder / f"{name}.pickle", build)
        return self._parts[name]
