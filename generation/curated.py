"""The curated method: a Markov stream, and the rules by which a person cuts a poem from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from generation.corpus import CorpusSpec
from generation.languages import words as words_of
from generation.measures import find_copied_runs
from generation.methods.markov import seed_places
from generation.methods.words import known_words
from generation.model.learnt import Model
from generation.poems import CopiedRun
from generation.settings import OPTIONS, SettingError, Settings
from generation.writing import random_generator, signature

STREAM_WORDS = 500
MAX_STREAM_WORDS = 100_000


@dataclass(frozen=True)
class Stream:
    text: str  # words in lower case, with one space between them
    quotations: tuple[CopiedRun, ...]  # runs of more than `max_copied_words` from the corpus
    seed: int
    signature: str


@dataclass(frozen=True)
class Breach:
    line: int  # from 1
    rule: Literal["excerpt", "order", "quotation"]
    message: str

    @property
    def is_warning(self) -> bool:
        """A quotation is to be avoided, but does not disqualify a poem."""
        return self.rule == "quotation"


def make_stream(
    corpus: CorpusSpec,
    settings: Settings | None = None,
    *,
    seed: int = 0,
    words: int = STREAM_WORDS,
) -> Stream:
    """Of the settings, `order`, `seed_words` and `max_copied_words` count."""
    if not 1 <= words <= MAX_STREAM_WORDS:
        raise SettingError("words", f"give a number from 1 to {MAX_STREAM_WORDS:,}, not {words:,}.")
    settings = settings or Settings("markov")
    model, rng = Model(corpus), random_generator(seed)
    chain = model.word_chain(settings.order)
    opening = np.zeros(0, int)
    if settings.seed_words:
        opening = known_words(model.text, settings.seed_words, "seed_words")
        start = rng.choice(seed_places(chain.tokens, model.text, settings), 1)
    else:
        start = rng.integers(len(chain.tokens), size=1)
    text = " ".join(model.text.decode(np.r_[opening, chain.walk(start, words, rng)[0]][:words]))
    limit = settings.max_copied_words
    quotations = find_copied_runs(text, model, limit + 1) if limit else []
    signed = f"{signature(model, settings, seed)}|stream:{words}"
    return Stream(text, tuple(quotations), seed, signed)


def check_curated(
    poem: str,
    stream: str,
    language: str = "en",
    *,
    corpus: CorpusSpec | None = None,
    max_copied_words: int = OPTIONS["max_copied_words"].default,  # type: ignore[assignment]
) -> list[Breach]:
    """The lines that break a rule.

    Each line is an unbroken excerpt of the stream, and follows the line before it there. Text may
    be skipped between lines, and punctuation and capitals are free. Given the corpus, a line that
    quotes it draws a warning.
    """
    model = Model(corpus) if corpus else None
    language = corpus.language if corpus else language
    flow = _spaced(_bare_words(stream, language))
    breaches, reached = [], 0
    for number, line in enumerate(poem.splitlines(), 1):
        if not (words := _bare_words(line, language)):
            continue
        excerpt = _spaced(words)
        if (start := flow.find(excerpt, reached)) >= 0:
            reached = start + len(excerpt) - 1
        elif excerpt in flow:
            problem = "stands in the stream before the end of an earlier line. Keep its order."
            breaches.append(Breach(number, "order", f"Line {number} {problem}"))
        else:
            problem = f"is not an unbroken excerpt of the stream: {_break(words, flow)}"
            breaches.append(Breach(number, "excerpt", f"Line {number} {problem}"))
        if model and max_copied_words:
            for run in find_copied_runs(line, model, max_copied_words + 1)[:1]:
                problem = f"quotes {run.words} words running from {run.source}."
                breaches.append(Breach(number, "quotation", f"Line {number} {problem}"))
    if not reached and not breaches:
        return [Breach(1, "excerpt", "Line 1 has no words. Cut some lines from the stream.")]
    return breaches


def _bare_words(text: str, language: str) -> list[str]:
    """Apostrophes and hyphens are punctuation too, so "sea-bird's" may be "sea birds"."""
    return " ".join(words_of(text, language)).replace("'", "").replace("-", " ").split()


def _spaced(words: Sequence[str]) -> str:
    return f" {' '.join(words)} "


def _break(words: Sequence[str], flow: str) -> str:
    held = next(size for size in range(len(words)) if _spaced(words[: size + 1]) not in flow)
    if _spaced(words[held : held + 1]) not in flow:
        return f"it has no {words[held]!r}."
    return f"{words[held]!r} never follows {' '.join(words[:held])!r} there."
