"""The heuristic: the best way to finish a poem if tokens could be used again and again.

That easier problem is solved exactly, backwards from the last stage. Where its answer leans on a
few phrases, a price on each token (a Lagrange multiplier) tightens the bound: a poem pays for the
tokens that it uses, and is credited with the price of all that it still has in stock. Any prices
give a true bound.
"""

import numpy as np

from generation.model.arrays import Floats, Ints
from generation.search.transitions import START, Transitions

_ROUNDS = 3
_ROUGH_ROUNDS = 10
_ROUGH_DEPTH = 2  # stages of look-ahead added in a round
_ROUGH_SHARE = 0.55  # The steps overshoot; at full price both the poems and the bounds are worse.
_STEP, _DECAY, _RELIEF = 0.22, 0.9, 0.2


class Heuristic:
    def __init__(self, transitions: Transitions, prices: Floats) -> None:
        self.transitions, self.prices = transitions, prices
        problem = transitions.problem
        self.credit = float((prices * transitions.stock).sum())
        self._rewards = problem.bonus[transitions.tokens] - prices
        end = transitions.close * problem.finished
        end[transitions.closing] = transitions.close[transitions.closing]
        # For each stage and state, the most that the rest of a poem can score.
        self.ahead = [end] * (len(problem.stages) + 1)

    @property
    def bound(self) -> float:
        return float(self.ahead[0][START]) + self.credit

    def outlook(self, stage: int, number: int, states: Ints) -> Floats:
        """For each state and each choice in a slot, the most that can be scored from here on."""
        transitions = self.transitions
        slot, arcs = transitions.problem.stages[stage][number], transitions.arcs[stage][number]
        scores = transitions.scores(states, arcs)
        scores += self.ahead[slot.target].take(arcs.destinations[transitions.last[states]])
        if slot.free:
            scores += self._rewards[arcs.choices]
        return scores

    def best_from(self, stage: int) -> Floats:
        """The most that can be scored from each state, given `ahead` for the later stages."""
        transitions = self.transitions
        best = np.full(len(transitions.last), -np.inf)
        singles = best[: transitions.size]
        slots = transitions.problem.stages[stage]
        ways = zip(slots, transitions.arcs[stage], transitions.entrances[stage], strict=True)
        for slot, arcs, way in ways:
            ahead = self.ahead[slot.target]
            if slot.free:
                ahead = ahead + self._rewards.take(transitions.last)
            np.maximum.at(singles, way.rows, (way.unseen + ahead[arcs.choices]).max(axis=1))
            np.maximum.at(best, way.sources, way.log_p + ahead.take(way.targets))
        # Backing off never beats a trigram that was seen, so it can be offered to every token.
        np.maximum(best, transitions.backoff + singles.take(transitions.last), out=best)
        best[transitions.closing] = transitions.close[transitions.closing] + best[START]
        return best

    def next_prices(self, step: float) -> Floats:
        """Dearer for tokens that the easier problem's best poem over-uses, cheaper for the rest."""
        excess = self._uses() - self.transitions.stock
        change = np.log1p(excess.clip(0)) - _RELIEF * np.sqrt(-excess.clip(None, 0))
        return (self.prices + step * change).clip(0)

    def _uses(self) -> Ints:
        transitions = self.transitions
        stages = transitions.problem.stages
        uses = np.zeros(transitions.size, int)
        stage, state = 0, START
        while stage < len(stages) and stages[stage]:
            slots = range(len(stages[stage]))
            outlooks = [self.outlook(stage, number, np.array([state]))[0] for number in slots]
            number = max(slots, key=lambda number: outlooks[number].max())
            slot, arcs = stages[stage][number], transitions.arcs[stage][number]
            column = outlooks[number].argmax()
            token = arcs.choices[column]
            uses[token] += slot.free
            ends = transitions.problem.is_end[transitions.tokens[token]]
            state = START if ends else arcs.destinations[transitions.last[state], column]
            stage = slot.target
        return uses


def solved(transitions: Transitions, prices: Floats | None = None) -> Heuristic:
    heuristic = Heuristic(transitions, np.zeros(transitions.size) if prices is None else prices)
    for stage in reversed(range(len(transitions.problem.stages))):
        heuristic.ahead[stage] = heuristic.best_from(stage)
    return heuristic


def tightened(heuristic: Heuristic) -> Heuristic:
    """The lowest bound found by adjusting the prices (a subgradient method)."""
    best = heuristic
    for number in range(_ROUNDS):
        prices = heuristic.next_prices(_STEP * _DECAY**number)
        if np.array_equal(prices, heuristic.prices):
            break
        heuristic = solved(heuristic.transitions, prices)
        best = min(best, heuristic, key=lambda candidate: candidate.bound)
    return best


def rough_prices(transitions: Transitions) -> Floats:
    """Where the stages are alike, one short look ahead serves for them all while prices settle."""
    heuristic = Heuristic(transitions, np.zeros(transitions.size))
    ahead = np.zeros(len(transitions.last))
    for number in range(_ROUGH_ROUNDS):
        for _ in range(_ROUGH_DEPTH):
            heuristic.ahead = [ahead] * len(heuristic.ahead)
            ahead = heuristic.best_from(1)
        heuristic = Heuristic(transitions, heuristic.next_prices(_STEP * _DECAY**number))
    return _ROUGH_SHARE * heuristic.prices
