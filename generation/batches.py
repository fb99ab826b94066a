"""Batches of poems, written together so that the guards hold between them."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from generation.corpus import CorpusSpec
from generation.methods.request import Taken
from generation.model.learnt import Model
from generation.poems import Poem
from generation.series import Series, with_poems
from generation.settings import SEARCHED, SettingError, Settings
from generation.workers import MAX_WORKERS, Workers
from generation.writing import Order, prepare, write
from userfiles.errors import UserError

Progress = Callable[[int, int], None]

MAX_COUNT = 10_000
MAX_TOP = 100
_WORTH_WORKERS = 8  # searched poems; fewer are done before another process has started


@dataclass(frozen=True)
class Batch:
    name: str
    corpus: CorpusSpec
    settings: Settings
    count: int


@dataclass(frozen=True)
class Written:
    name: str
    poems: list[Poem]
    rejected_share: float  # of all draws


class BatchError(UserError):
    """A batch that cannot be written. `key` is the setting at fault, or `corpus`."""

    def __init__(self, batch: str, key: str, problem: str) -> None:
        super().__init__(batch, key, problem)
        self.batch, self.key, self.problem = batch, key, problem

    def __str__(self) -> str:
        return f"condition {self.batch!r}, `{self.key}`: {self.problem}"


def write_batches(
    batches: Sequence[Batch],
    *,
    seed: int,
    workers: int | None = None,
    progress: Progress | None = None,
) -> list[Written]:
    """Each batch has a seed of its own, made from this one and its name."""
    seeds = [batch_seed(seed, batch.name) for batch in batches]
    return _write(batches, seeds, workers, progress or (lambda done, total: None))


def write_poems(
    corpus: CorpusSpec,
    settings: Settings,
    count: int = 1,
    *,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
) -> list[Poem]:
    """Each from a sample of its own. A larger count only adds to the poems of a smaller."""
    batch = Batch(settings.method, corpus, settings, count)
    try:
        return _write([batch], [seed], workers, progress or (lambda done, total: None))[0].poems
    except BatchError as error:
        raise error.__cause__ or error from None


def top_poems(
    corpus: CorpusSpec, settings: Settings, top: int, count: int = 1, *, seed: int = 0
) -> list[Poem]:
    """The best poems of each of `count` searches, best first. One search gives near twins."""
    if settings.method not in SEARCHED:
        raise SettingError("top", f"only a search has runners-up: {', '.join(SEARCHED)}.")
    _check_count("top", top, MAX_TOP)
    _check_count("count", count, MAX_COUNT)
    model = Model(corpus)
    prepare(model, settings)
    orders = (Order(settings, seed, number, Taken(), top) for number in range(count))
    return [poem for order in orders for poem in write(model, order)]


def replace_poem(
    batch: Batch, struck: Mapping[str, Any], others: Sequence[Mapping[str, Any]], *, seed: int
) -> Poem:
    """A new poem, on the same keywords, in place of one that a researcher struck.

    The poems are given as their records; `others` are the study's, earlier struck ones included.
    """
    own_seed, method = batch_seed(seed, batch.name), batch.settings.method
    own = [struck, *(r for r in others if (r.get("seed"), r.get("method")) == (own_seed, method))]
    barring = (r for r in others if "human" in (method, r.get("method")))
    taken = Taken(barred_lines=frozenset(line for r in barring for line in r.get("passage", ())))
    taken = with_poems(taken, method, [(record["tokens"], record["passage"]) for record in own])
    unused = max(batch.count, *(record["draw"][0] + 1 for record in own))
    number = unused + (struck["draw"][0] - unused) % max(len(batch.settings.keywords), 1)
    with _blaming(batch):
        model = Model(batch.corpus)
        prepare(model, batch.settings)
        return write(model, Order(batch.settings, own_seed, number, taken))[0]


def batch_seed(seed: int, name: str) -> int:
    # 48 bits: a spreadsheet or a browser holds every digit of it.
    return int.from_bytes(hashlib.sha256(f"{seed} {name}".encode()).digest()[:6])


def _write(
    batches: Sequence[Batch], seeds: Sequence[int], workers: int | None, progress: Progress
) -> list[Written]:
    if workers is not None:
        _check_count("workers", workers, MAX_WORKERS)
    models: dict[CorpusSpec, Model] = {}
    for batch in batches:
        with _blaming(batch):
            _check_count("count", batch.count, MAX_COUNT)
            if batch.corpus not in models:
                models[batch.corpus] = Model(batch.corpus)
    total = sum(batch.count for batch in batches)
    series: dict[int, Series] = {}

    def report() -> None:
        progress(sum(one.written for one in series.values()), total)

    def finish(numbers: Sequence[int]) -> None:
        barred = frozenset(line for s in series.values() for p in s.poems for line in p.passage)
        for n in numbers:
            series[n] = Series(batches[n].settings, seeds[n], batches[n].count, barred)
        heavy = sum(batches[n].count for n in numbers) >= _WORTH_WORKERS and all(
            batches[n].settings.method in SEARCHED for n in numbers
        )
        while orders := [(n, order) for n in numbers for order in series[n].orders()]:
            tasks = [(models[batches[n].corpus], order) for n, order in orders]
            for (n, order), result in zip(orders, pool.run(write, tasks, heavy), strict=True):
                with _blaming(batches[n]):
                    series[n].receive(order, result)
                report()

    report()
    with Workers(list(models.values()), workers) as pool:
        tasks = [
            (model, [b for b in batches if b.corpus == spec]) for spec, model in models.items()
        ]
        unread = sum(not model.folder.is_dir() for model in models.values())
        for _ in pool.run(_prepare, tasks, heavy=unread > 1):
            report()
        methods = [batch.settings.method for batch in batches]
        # Human poems come first, since no other may be, or be modelled on, one of them.
        for number in (n for n, method in enumerate(methods) if method == "human"):
            finish([number])
        finish([n for n, method in enumerate(methods) if method not in (*SEARCHED, "human")])
        finish([n for n, method in enumerate(methods) if method in SEARCHED])
    return [_written(batch.name, series[n].poems) for n, batch in enumerate(batches)]


def _prepare(model: Model, batches: Sequence[Batch]) -> None:
    for batch in batches:
        with _blaming(batch):
            prepare(model, batch.settings)


def _written(name: str, poems: list[Poem]) -> Written:
    rejected = sum(poem.draw[1] for poem in poems)
    return Written(name, poems, rejected / (rejected + len(poems)))


def _check_count(key: str, count: int, most: int) -> None:
    if not 1 <= count <= most:
        raise SettingError(key, f"give a number from 1 to {most:,}, not {count:,}.")


@contextmanager
def _blaming(batch: Batch) -> Iterator[None]:
    try:
        yield
    except SettingError as error:
        raise BatchError(batch.name, error.key, error.problem) from error
    except UserError as error:
        raise BatchError(batch.name, "corpus", str(error)) from error
