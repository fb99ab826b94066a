"""What can be said of any poem without a participant."""

import re
from collections.abc import Sequence

from generation.corpus import CorpusSpec
from generation.languages import SENTENCE_ENDS, is_word, tokenize, words
from generation.model.learnt import Model
from generation.poems import CopiedRun, Measures

MARKED_RUN = 4  # Shorter runs are the common stock of the language.
MEASURING_ORDER = 3  # the same for every method, so that the figures can be compared
_PIECE = re.compile(r"(?:[^\s—–―,;:.!?…।॥|-]|(?<!-)-(?!-))+")


def measure(text: str, corpus: CorpusSpec) -> Measures:
    return measure_all([text], corpus)[0]


def measure_all(texts: Sequence[str], corpus: CorpusSpec) -> list[Measures]:
    """Quicker than `measure` for each, since the model is loaded once."""
    model = Model(corpus)
    return [measure_tokens(tokenize(text, corpus.language), model) for text in texts]


def measure_tokens(tokens: Sequence[str], model: Model) -> Measures:
    poem_words = [token for token in tokens if is_word(token)]
    numbers = model.text.encode(poem_words)
    length, run, source = 0, "", ""
    if poem_words:
        lengths, places = model.word_index.matches(numbers)
        if length := int(lengths[start := int(lengths.argmax())]):
            run = " ".join(poem_words[start : start + length])
            source = str(model.text.credit(places[start]))
    finished = bool(tokens) and tokens[-1] in SENTENCE_ENDS
    log_p = model.ngrams(MEASURING_ORDER).log_p(model.text.with_boundaries(tokens, finished)).sum()
    return Measures(
        log_p_per_token=round(float(log_p) / max(len(tokens), 1), 6),
        longest_copied_run=length,
        copied_words=run,
        copied_from=source,
        rare_word_share=round(int(model.text.is_rare[numbers].sum()) / max(len(numbers), 1), 6),
        type_token_ratio=round(len(set(poem_words)) / max(len(numbers), 1), 6),
    )


def copied_runs(text: str, corpus: CorpusSpec, shortest: int = MARKED_RUN) -> list[CopiedRun]:
    """The stretches of the text that stand word for word in the corpus. They never overlap."""
    return find_copied_runs(text, Model(corpus), shortest)


def find_copied_runs(text: str, model: Model, shortest: int) -> list[CopiedRun]:
    """Where two runs overlap, the longer is marked whole, and the other as far as it is free."""
    spans = word_spans(text, model.spec.language)
    lengths, places = model.word_index.matches(model.text.encode(word for word, _, _ in spans))
    free = [True] * len(spans)
    runs = []
    for start in sorted(range(len(spans)), key=lambda start: -lengths[start]):
        if lengths[start] < shortest:
            break
        if own := [word for word in range(start, start + lengths[start]) if free[word]]:
            free[own[0] : own[-1] + 1] = [False] * len(own)
            source = str(model.text.credit(places[start]))
            runs.append(CopiedRun(spans[own[0]][1], spans[own[-1]][2], len(own), source))
    return sorted(runs, key=lambda run: run.start)


def word_spans(text: str, language: str) -> list[tuple[str, int, int]]:
    """Each word as a token, with where it starts and ends in the text."""
    pieces = _PIECE.finditer(text)
    return [(word, *piece.span()) for piece in pieces for word in words(piece[0], language)]
