"""The heuristic: the best way to finish a poem if tokens could be used again and again.

That easier problem is solved exactly, backwards from the last stage. Where its answer leans on a
few phrases, a price on each token (a Lagrange multiplier) tightens the bound: a poem pays for the
tokens that it uses, and is credited with the price of all that it still has in stock.
"""

import numpy as np

from generation.model.arrays import Floats, Ints
from generation.search.transitions import START, Transitions

_STEP = 0.6
_STEP_DECAY = 0.9


class Heuristic:
    def __init__(self, transitions: Transitions, prices: Floats | None = None) -> None:
        self.transitions = transitions
        problem = transitions.problem
        self.stock = problem.stock[transitions.tokens]
        self.prices = np.zeros(transitions.size) if prices is None else prices
        self._rewards = problem.bonus[transitions.tokens] - self.prices
        # For each stage and state, the most that the rest of a poem can score.
        self.ahead = np.full((len(problem.stages) + 1, len(transitions.last)), -np.inf)
        self.ahead[-1] = transitions.close if problem.finished else 0
        self.ahead[-1, transitions.closing] = transitions.close[transitions.closing]
        for stage in reversed(range(len(problem.stages))):
            self._solve(stage)
        self.bound = float(self.ahead[0, START] + (self.prices * self.stock).sum())

    def outlook(self, stage: int, number: int, states: Ints) -> Floats:
        """For each state and each choice in a slot, the most that can be scored from here on."""
        transitions = self.transitions
        slot, arcs = transitions.problem.stages[stage][number], transitions.arcs[stage][number]
        scores = transitions.scores(states, arcs)
        scores += self.ahead[slot.target].take(arcs.destinations[transitions.last[states]])
        if slot.free:
            scores += self._rewards[arcs.choices]
        return scores

    def uses(self) -> Ints:
        """How often the easier problem's best poem draws each token from the sample."""
        transitions = self.transitions
        stages = transitions.problem.stages
        uses = np.zeros(transitions.size, int)
        stage, state = 0, START
        while stage < len(stages):
            slots = range(len(stages[stage]))
            outlooks = [self.outlook(stage, number, np.array([state]))[0] for number in slots]
            number = int(np.argmax([outlook.max() for outlook in outlooks]))
            slot, arcs = stages[stage][number], transitions.arcs[stage][number]
            column = outlooks[number].argmax()
            token = arcs.choices[column]
            uses[token] += slot.free
            ends = transitions.problem.is_end[transitions.tokens[token]]
            state = START if ends else arcs.destinations[transitions.last[state], column]
            stage = slot.target
        return uses

    def _solve(self, stage: int) -> None:
        transitions, best = self.transitions, self.ahead[stage]
        singles, pairs = best[: transitions.size], best[transitions.size :]
        for slot, arcs in zip(
            transitions.problem.stages[stage], transitions.arcs[stage], strict=True
        ):
            ahead = self.ahead[slot.target]
            rewards = self._rewards[arcs.choices] * slot.free
            np.maximum(singles, (arcs.unseen + (ahead[arcs.choices] + rewards)).max(1), out=singles)
            seen = arcs.log_p + ahead.take(arcs.targets) + rewards.take(arcs.columns)
            np.maximum.at(best, arcs.sources, seen)
        # Backing off never beats a trigram that was seen, so it can be offered to every token.
        backed_off = transitions.backoff + singles.take(transitions.last)
        np.maximum(pairs, backed_off[transitions.size :], out=pairs)
        best[transitions.closing] = transitions.close[transitions.closing] + best[START]


def priced(heuristic: Heuristic, rounds: int) -> Heuristic:
    """The tightest bound found by raising the prices of over-used tokens (a subgradient method)."""
    best = heuristic
    for number in range(rounds):
        excess = heuristic.uses() - heuristic.stock
        step = np.where(
            excess > 0, np.log1p(excess.clip(0)), -0.15 * np.sqrt(-excess.clip(None, 0))
        )
        prices = (heuristic.prices + _STEP * _STEP_DECAY**number * step).clip(0)
        if np.array_equal(prices, heuristic.prices):
            break
        heuristic = Heuristic(heuristic.transitions, prices)
        best = min(best, heuristic, key=lambda candidate: candidate.bound)
    return best
