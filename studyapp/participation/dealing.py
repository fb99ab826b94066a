"""Deal poems to each participant's slots, so that all are read equally often and none twice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple


class Candidate(NamedTuple):
    id: int
    condition: str
    prompt: str = ""


class Slot(NamedTuple):
    kind: str
    conditions: tuple[int, ...]  # two for a choice


class CannotDeal(Exception):
    """Some participant would have to meet a prompt twice."""


Pools = Sequence[Sequence[Candidate]]  # the poems of each condition
Hands = Iterator[list[list[str | int]]]  # for each participant and slot: the kind, then the ids


def shared_prompts(candidates: Iterable[Candidate]) -> int:
    """The number of prompts, or 0 if no two conditions wrote to the same one."""
    cells = {(poem.prompt, poem.condition) for poem in candidates if poem.prompt}
    prompts = {prompt for prompt, _ in cells}
    return len(prompts) if len(cells) > len(prompts) else 0


def deal_in_turn(participants: Iterable[list[Slot]], pools: Pools, rng: Random) -> Hands:
    """From a shuffled deck for each kind and condition, which is used up before it is renewed."""
    decks: defaultdict[tuple[str, int], list[int]] = defaultdict(list)

    def draw(kind: str, condition: int, seen: set[int]) -> int:
        deck, pool = decks[kind, condition], pools[condition]
        at = len(deck) - 1
        while at < 0 or deck[at] in seen:
            if at < 0:
                deck[:0] = [poem.id for poem in rng.sample(pool, len(pool))]
                at = len(pool)
            at -= 1
        seen.add(deck[at])
        return deck.pop(at)

    for slots in participants:
        seen: set[int] = set()
        yield [[kind, *(draw(kind, c, seen) for c in conditions)] for kind, conditions in slots]


def deal_by_prompt(participants: Iterable[list[Slot]], pools: Pools, rng: Random) -> Hands:
    """Give each slot a prompt of its own, by the matching whose poems have been read least.

    Where every condition wrote to every prompt, this builds Latin squares. Unlike a fixed square,
    it also copes with a missing poem, or with several to one prompt.
    """
    # Slow to import, and most studies have no prompts.
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    columns: dict[str | int, int] = {}
    cells: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for condition, pool in enumerate(pools):
        for poem in rng.sample(pool, len(pool)):
            column = columns.setdefault(poem.prompt or poem.id, len(columns))
            cells[condition, column].append(poem.id)
    unread = np.full((len(pools), len(columns)), np.inf)
    for cell, ids in cells.items():
        unread[cell] = -len(ids) / 1e3  # A cell with more poems has more to get through.
    laps = defaultdict[str, np.ndarray](unread.copy)  # how often a cell's poems were all read
    met = defaultdict[str, np.ndarray](lambda: np.zeros(len(columns)))
    draws = Counter[tuple[str, int, int]]()
    noise = np.random.default_rng(rng.getrandbits(64))

    def draw(kind: str, condition: int, column: int) -> int:
        ids = cells[condition, column]
        turn = draws[kind, condition, column]
        draws[kind, condition, column] += 1
        lap, done = divmod(turn + 1, len(ids))
        laps[kind][condition, column] = lap - (len(ids) - done) / 1e3
        met[kind][column] += 1
        return ids[turn % len(ids)]

    for slots in participants:
        if len(slots) > len(columns):
            raise CannotDeal
        # Among equals, prompts that have been met least go first, or they would pile up.
        behind = {kind: (met[kind] - met[kind].min()) / 1e6 for kind, _ in dict.fromkeys(slots)}
        costs = np.array([sum(laps[kind][c] for c in cs) + behind[kind] for kind, cs in slots])
        try:
            _, chosen = linear_sum_assignment(costs + noise.random(costs.shape) / 1e9)
        except ValueError as error:
            raise CannotDeal from error
        yield [
            [kind, *(draw(kind, condition, column) for condition in conditions)]
            for (kind, conditions), column in zip(slots, chosen.tolist(), strict=True)
        ]
