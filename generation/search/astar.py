"""A* under a memory bound.

Plain A* runs first, since with a template it proves its answer in a few steps. If it outgrows the
bound, the search starts again and keeps only the most promising partial poems at each stage. The
best promise that it had to drop then says how far its answer could be from the optimum. With no
template, plain A* would always outgrow it, and is skipped.
"""

import heapq
from itertools import count

import numpy as np

from generation.model.arrays import Floats, Ints
from generation.search.heuristic import Heuristic, rough_prices, solved, tightened
from generation.search.partials import Partials, empty_poem, grown, joined, promises
from generation.search.problem import Found, Problem
from generation.search.transitions import Transitions

_EXPANSIONS_PER_STAGE = 2  # Past this, growing many partial poems at once is quicker.
_ROUNDING = 1e-9


def search(problem: Problem, memory_bound: int, top: int = 1) -> list[Found]:
    """The best poems, best first; none if the slots cannot be filled."""
    transitions, width = Transitions(problem), max(memory_bound, top)
    if problem.is_uniform:
        return beam(solved(transitions, rough_prices(transitions)), top, width)
    heuristic = solved(transitions)
    proved = best_first(heuristic, top, _EXPANSIONS_PER_STAGE * len(problem.stages))
    if proved is not None:
        return proved
    heuristic = tightened(heuristic)
    found = beam(heuristic, top, max(width // 10, top))  # A narrow beam is often enough.
    if len(found) == top and not found[-1].gap:
        return found
    return beam(heuristic, top, width)


def best_first(heuristic: Heuristic, top: int, expansions: int) -> list[Found] | None:
    """None if so many expansions do not settle it. A successor is made only when its turn comes."""
    stages = heuristic.transitions.problem.stages
    frontier: list[tuple[float, int, Partials, int, tuple[int, Floats] | None]] = []
    arrival = count(0, -1)  # Among equals the newest goes first, as it is nearest to the goal.

    def offer(
        promise: float, poem: Partials, stage: int, pending: tuple[int, Floats] | None
    ) -> None:
        if promise > -np.inf:
            heapq.heappush(frontier, (-round(promise, 9), next(arrival), poem, stage, pending))

    offer(heuristic.bound, empty_poem(heuristic), 0, None)
    found: list[Found] = []
    while frontier and len(found) < top:
        _, _, poem, stage, pending = heapq.heappop(frontier)
        if pending is not None:
            if (expansions := expansions - 1) < 0:
                return None
            number, values = pending
            column = values.argmax(axis=0, keepdims=True)
            child = grown(
                heuristic, poem.pick(np.zeros(1, int)), stage, number, column, values[column]
            )
            values[column] = -np.inf
            offer(float(values.max()), poem, stage, pending)
            for promise in child.promise.tolist():
                offer(promise, child, stages[stage][number].target, None)
        elif stage == len(stages):
            found.append(_found(heuristic, poem, 0, -np.inf))
        else:
            for number in range(len(stages[stage])):
                values = promises(heuristic, poem, stage, number)[0]
                offer(float(values.max()), poem, stage, (number, values))
    return found


def beam(heuristic: Heuristic, top: int, width: int) -> list[Found]:
    stages = heuristic.transitions.problem.stages
    waiting: dict[int, list[Partials]] = {0: [empty_poem(heuristic)]}
    dropped = -np.inf  # the best promise among the partial poems that were let go
    for stage, slots in enumerate(stages):
        if stage not in waiting:
            continue
        partials = joined(waiting.pop(stage))
        if len(partials.promise) > width:
            kept, cut = _highest(partials.promise, width)
            partials, dropped = partials.pick(kept), max(dropped, cut)
        for number, slot in enumerate(slots):
            values = promises(heuristic, partials, stage, number)
            kept, cut = _highest(values.ravel(), width + width // 4 + 8)  # Guards refuse a few.
            rows, columns = np.divmod(kept, values.shape[1])
            children = grown(
                heuristic, partials.pick(rows), stage, number, columns, values[rows, columns]
            )
            waiting.setdefault(slot.target, []).append(children)
            dropped = max(dropped, cut)
    poems = joined(waiting[len(stages)])
    ranked = np.argsort(-poems.score, kind="stable")[:top]
    return [_found(heuristic, poems, row, dropped) for row in ranked]


def _highest(values: Floats, wanted: int) -> tuple[Ints, float]:
    """The places of the highest finite values, earliest first among equals, and the next value."""
    # The cut within a part of the values is no higher than within them all, and is found sooner.
    part = values[: max(len(values) // 4, 8 * wanted)]
    floor = np.partition(part, -wanted - 1)[-wanted - 1] if len(part) > wanted else -np.inf
    places = np.flatnonzero(values >= floor if floor > -np.inf else values > floor)
    ranked = places[np.argsort(-values[places], kind="stable")]
    return ranked[:wanted], float(values[ranked[wanted]]) if len(ranked) > wanted else -np.inf


def _found(heuristic: Heuristic, poems: Partials, row: int, dropped: float) -> Found:
    stages = np.flatnonzero(poems.placed[row])
    score = float(poems.score[row])
    gap = dropped - score if dropped > score + _ROUNDING else 0.0
    return Found(heuristic.transitions.tokens[poems.placed[row, stages]], stages, score, gap)
