"""The A* paper's search as it is written there, to measure ours against.

Its heuristic gives each token the best score that it has in any context, and sums the best of the
tokens that are left. (The paper writes min for both, which would not be admissible.) Candidates
are taken by g + h, and pruned by g + h + alpha x length. It is given the same vectorised tables of
the model as our search has, so the comparison is between the searches alone.
"""

import heapq

import numpy as np

from generation.search.problem import Problem
from generation.search.transitions import START, Transitions

ALPHA = 3.0
MEMORY = 1_000  # candidates left after a pruning, which comes when there are twice as many

Candidate = tuple[float, tuple[int, ...], float, int]  # -(g + h), tokens, g, state


def literal_search(problem: Problem) -> float:
    """The score of the first whole poem taken from the queue; -inf if none is."""
    transitions = Transitions(problem)
    slots = [stage[0] for stage in problem.stages]
    arcs = [stage[0] for stage in transitions.arcs]
    ceilings = np.full(transitions.size, -np.inf)
    for into in {id(into): into for into in arcs}.values():
        np.maximum.at(ceilings, into.choices, into.bigram.max(axis=0))
        np.maximum.at(ceilings, into.choices[into.columns], into.log_p)
    stock = problem.stock[transitions.tokens] * np.isfinite(ceilings)
    ranked = np.argsort(-ceilings)
    fixed = [
        0.0 if slot.free else ceilings[into.choices].max()
        for slot, into in zip(slots, arcs, strict=True)
    ]
    is_end = problem.is_end[transitions.tokens]

    queue: list[Candidate] = [(0.0, (), 0.0, START)]
    floor = -np.inf  # What the last pruning would have dropped need not be queued.
    while queue:
        _, tokens, g, state = heapq.heappop(queue)
        done = len(tokens)
        if done == len(slots):
            return g
        used = np.array(
            [token for token, slot in zip(tokens, slots, strict=False) if slot.free], int
        )
        left = stock - np.bincount(used, minlength=len(stock))
        choices = arcs[done].choices
        states = arcs[done].destinations[transitions.last[state]]
        closes = is_end[choices] | (done + 1 == len(slots) and problem.finished)
        scores = g + transitions.scores(np.array([state]), arcs[done])[0]
        scores += transitions.close[states] * closes

        to_fill = sum(slot.free for slot in slots[done + 1 :])
        best = ceilings[ranked].repeat(left[ranked])[: to_fill + 1]
        hopes = np.full(len(choices), sum(fixed[done + 1 :]) + best[:to_fill].sum())
        if slots[done].free:  # Taking one of the best tokens lets the next best in.
            hopes -= np.maximum(ceilings[choices] - best[-1], 0)
            hopes[left[choices] == 0] = -np.inf
        promises = scores + hopes
        worthwhile = promises > (floor - ALPHA * (done + 1) if len(queue) >= MEMORY else -np.inf)
        states = np.where(is_end[choices], START, states)
        columns = (values[worthwhile].tolist() for values in (promises, choices, scores, states))
        for promise, token, score, following in zip(*columns, strict=True):
            heapq.heappush(queue, (-promise, (*tokens, token), score, following))
        if len(queue) > 2 * MEMORY:
            queue = heapq.nlargest(MEMORY, queue, key=_worth)
            floor = _worth(queue[-1])
            heapq.heapify(queue)
    return -np.inf


def _worth(candidate: Candidate) -> float:
    return ALPHA * len(candidate[1]) - candidate[0]
