"""A batch's poems in order, each clear of those before it.

Poems are written side by side, a wave at a time, so one may turn out to repeat an earlier poem
that it could not yet see. It is then written again. Waves have a fixed size, and a poem heeds only
those before it, so the result is the same on any number of cores and for any count.
"""

from collections.abc import Iterable

import numpy as np

from generation.methods.request import Taken, shared_runs
from generation.model.arrays import ABSENT, Keys, find
from generation.poems import Poem
from generation.settings import SEARCHED, TEMPLATED, SettingError, Settings
from generation.writing import Order

_TEMPLATE_WAVE = 16
_FREE_WAVE = 4  # Without a template poems clash so often that a wider wave is mostly wasted.


class Series:
    def __init__(self, settings: Settings, seed: int, count: int, barred: frozenset[str]) -> None:
        self.settings, self.seed, self.count = settings, seed, count
        self.poems: list[Poem] = []  # settled
        self._taken = Taken(barred_lines=barred)
        self._drafts: dict[int, tuple[Poem, Taken]] = {}  # each with what it knew to be taken

    @property
    def is_done(self) -> bool:
        return len(self.poems) == self.count

    @property
    def written(self) -> int:
        return len(self.poems) + len(self._drafts)

    def orders(self) -> list[Order]:
        """Settles the drafts that can be, and asks for the missing and the clashing ones."""
        method = self.settings.method
        wave = _TEMPLATE_WAVE if method in TEMPLATED else _FREE_WAVE if method in SEARCHED else 1
        orders, taken = [], self._taken
        for number in range(len(self.poems), min(len(self.poems) + wave, self.count)):
            poem, known = self._drafts.get(number, (None, taken))
            if poem is None or _clashes(poem, taken, known):
                orders.append(Order(self.settings, self.seed, number, taken))
                continue
            taken = with_poems(taken, method, [(poem.tokens, poem.passage)])
            if not orders:
                self.poems.append(poem)
                self._taken = taken
                del self._drafts[number]
        return orders if orders or self.is_done else self.orders()

    def receive(self, order: Order, result: list[Poem] | SettingError) -> None:
        if isinstance(result, SettingError):
            raise result
        self._drafts[order.number] = result[0], order.taken


def with_poems(
    taken: Taken, method: str, poems: Iterable[tuple[Iterable[str], Iterable[str]]]
) -> Taken:
    """With more poems of one batch, each as its tokens and its passage's lines."""
    runs: list[Keys] = [taken.runs]
    lines: set[str] = set()
    for tokens, passage in poems:
        runs.append(shared_runs(tokens, method))
        lines.update(passage)
    if method == "human":
        return Taken(barred_lines=taken.barred_lines | lines)
    merged = np.sort(np.concatenate(runs), kind="stable")  # Quick on what is nearly sorted.
    return Taken(
        merged, taken.barred_lines, taken.worn_lines | lines if lines else taken.worn_lines
    )


def _clashes(poem: Poem, taken: Taken, known: Taken) -> bool:
    # A template that was drawn though known to be worn was the last resort.
    worn = known.worn_lines.isdisjoint(poem.passage) and not taken.worn_lines.isdisjoint(
        poem.passage
    )
    return worn or bool((find(taken.runs, shared_runs(poem.tokens, poem.method)) != ABSENT).any())
