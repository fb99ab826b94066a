"""Fitting, sampling and search, each beside its peer on the same tokens, on one core."""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain, count, pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TypeVar

import markovify
import numpy as np
from nltk.lm import KneserNeyInterpolated
from nltk.lm.preprocessing import padded_everygram_pipeline

from benchmarks.commands import measure
from benchmarks.literal_search import literal_search
from benchmarks.reading import CORPORA, write_copies
from benchmarks.sites import new_site, verdict
from generation.corpus import CorpusSpec
from generation.methods.astar import draw_plan
from generation.methods.request import Request, Taken
from generation.methods.searching import pose
from generation.methods.words import pool
from generation.model.chain import fit_chain
from generation.model.learnt import Model
from generation.model.ngrams import fit_ngrams
from generation.model.text import BOUNDARY
from generation.search.astar import search
from generation.settings import ASTAR, TEMPLATED, Settings

SEARCHES, PROOFS = 40, 200  # for each method
KEYWORDS = (("love", "tears"), ("sea", "waves"), ("night", "stars"), ("war", "sword"))
T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def compare(what: str, ours: float, theirs: float, peer: str, target: float) -> None:
    ratio = theirs / ours
    print(
        f"{what}: {ours:.3f} s, {peer} {theirs:.2f} s, {ratio:.1f} times as fast "
        f"(target: {target}) {verdict(ratio >= target)}",
        flush=True,
    )


def fitting(model: Model) -> None:
    """Both sides start from sentences of strings, so ours pays for numbering them."""
    text = model.text
    sentences = [text.decode(text.tokens[a:b]) for a, b in pairwise(text.sentence_starts)]

    def numbered() -> np.ndarray:
        numbers = defaultdict[str, int](count().__next__)
        tokens = chain.from_iterable([*sentence, ""] for sentence in [[], *sentences])
        return np.fromiter(map(numbers.__getitem__, tokens), np.int32)

    print(f"{sum(map(len, sentences)):,} tokens")
    ours = timed(lambda: fit_ngrams(numbered(), len(text.vocabulary), 3))[1]
    theirs = timed(lambda: KneserNeyInterpolated(3).fit(*padded_everygram_pipeline(3, sentences)))
    compare("trigram model", ours, theirs[1], "nltk.lm", 15)

    own, ours = timed(lambda: fit_chain(numbered()[:-1], 3, BOUNDARY))
    peer, seconds = timed(lambda: markovify.Chain(sentences, 2).compile(inplace=True))
    compare("Markov fitting", ours, seconds, "markovify", 2)

    # A poem's walks go 48 at a time, so these do too.
    rng, starts = np.random.default_rng(1), np.zeros(48, int)

    def walks() -> int:
        rows = (row for _ in range(250) for row in own.walk(starts, 50, rng))
        return sum(len(text.decode(row)) for row in rows)

    tokens, ours = timed(walks)
    made, seconds = timed(lambda: sum(len(peer.walk()) for _ in range(20_000)))
    compare(
        "Markov sampling, a million tokens",
        ours / tokens * 1e6,
        seconds / made * 1e6,
        "markovify",
        2,
    )


def searching(model: Model, method: str) -> None:
    """The same problems for both, with the guards off since the literal search has none."""
    keywords = KEYWORDS if method in ("topic", "hybrid") else ()
    length = None if method in TEMPLATED else 30
    settings = Settings(method, keywords, length, max_copied_words=0)
    ours, theirs, worse, gaps = 0.0, 0.0, 0, []
    for number in range(PROOFS if method in TEMPLATED else SEARCHES):
        request = Request(model, settings, number, np.random.default_rng([7, number]), Taken())
        while (plan := draw_plan(request, pool(model, request.keywords))) is None:
            pass
        problem = replace(pose(plan, request), no_repeat=None)
        found, seconds = timed(partial(search, problem, settings.search_width))
        gaps += [poem.gap for poem in found]
        if number < SEARCHES:
            score, literal_seconds = timed(partial(literal_search, problem))
            ours, theirs = ours + seconds, theirs + literal_seconds
            worse += score > max((poem.score for poem in found), default=-np.inf) + 1e-6
    target = 20 if method in TEMPLATED else 6
    compare(f"{method}, a poem", ours / SEARCHES, theirs / SEARCHES, "literal", target)
    print(
        f"  a worse score in {worse} of {SEARCHES} {verdict(not worse)}; proved optimal: "
        f"{gaps.count(0)} of {len(gaps)}; median gap {median(gaps):.1f} nats"
    )


def commands(books: Path) -> None:
    with new_site() as site, TemporaryDirectory() as large:
        write_copies(books, Path(large))
        hybrid = ("--method", "hybrid", "--keywords", "love,tears")
        costs = [measure(partial(site.run, "generate", at, *hybrid)) for at in (books, large)]
        ratio = costs[1].seconds / costs[0].seconds
        print(f"first generate: {costs[0]}; ten times the corpus: {costs[1]}")
        met = ratio <= 12 and costs[1].megabytes < 2000
        print(f"  {ratio:.1f} times (target: 12, and 2 GB) {verdict(met)}")
        for method in (hybrid, *(("--method", m) for m in ("unconstrained", "markov", "verse"))):
            cost = [measure(partial(site.run, "generate", books, *method)) for _ in range(2)][1]
            print(f"cached {method[1]}: {cost} (target: 1.5 s) {verdict(cost.seconds <= 1.5)}")
        cost = measure(partial(site.run, "generate", "--help"))
        print(f"--help: {cost} (target: 0.3 s) {verdict(cost.seconds <= 0.3)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", nargs="?", type=Path, default=CORPORA / "en")
    books = parser.parse_args().books.resolve()
    with TemporaryDirectory() as cache:
        model = Model(CorpusSpec((books,)), Path(cache))
        fitting(model)
        for method in ASTAR:
            searching(model, method)
    commands(books)


if __name__ == "__main__":
    main()
