"""Partial poems, many to an array, and how they grow by a token."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from generation.model.arrays import ABSENT, Flags, Floats, Ints, Keys, find
from generation.model.runs import run_keys
from generation.model.text import BOUNDARY
from generation.search.heuristic import Heuristic
from generation.search.transitions import PAIR_ORDER, START


class Partials(NamedTuple):
    """Every field has a row for each partial poem."""

    score: Floats  # g
    promise: Floats  # g + h: no way of finishing it scores more
    credit: Floats  # the price of its stock
    state: Ints
    stock: Ints
    placed: Ints  # its token at each stage; 0 where it has none
    words: Keys  # its last few
    runs: Keys  # those that it must not repeat, each at the stage where it ended
    context: Ints  # its last few tokens, as the whole model numbers them

    def pick(self, rows: Ints | Flags) -> "Partials":
        return Partials._make(column[rows] for column in self)


def joined(groups: Sequence[Partials]) -> Partials:
    return (
        groups[0]
        if len(groups) == 1
        else Partials._make(map(np.concatenate, zip(*groups, strict=True)))
    )


def empty_poem(heuristic: Heuristic) -> Partials:
    problem = heuristic.transitions.problem
    longest_run = max([problem.no_repeat or 1, *(rule.length for rule in problem.forbidden)])
    return Partials(
        score=np.zeros(1),
        promise=np.array([heuristic.bound]),
        credit=np.array([heuristic.credit]),
        state=np.array([START]),
        stock=heuristic.transitions.stock[None].astype(np.int16),
        placed=np.zeros((1, len(problem.stages)), np.int16),
        words=np.zeros((1, longest_run), np.uint64),
        runs=np.zeros((1, len(problem.stages) if problem.no_repeat else 0), np.uint64),
        context=np.full((1, problem.ngrams.order - 1), BOUNDARY),
    )


def promises(heuristic: Heuristic, partials: Partials, stage: int, number: int) -> Floats:
    """g + h for each partial poem with each choice of a slot; -inf where the token is used up."""
    transitions = heuristic.transitions
    if len(partials.state) == 1:
        values = heuristic.outlook(stage, number, partials.state)
    else:  # Many share a state.
        states, rows = np.unique(partials.state, return_inverse=True)
        values = heuristic.outlook(stage, number, states)[rows]
    values += (partials.score + partials.credit)[:, None]
    if transitions.problem.stages[stage][number].free:
        values[partials.stock.take(transitions.arcs[stage][number].choices, 1) == 0] = -np.inf
    return values


def grown(
    heuristic: Heuristic, parents: Partials, stage: int, number: int, columns: Ints, values: Floats
) -> Partials:
    """Each parent with one more token, given its `promises`; those that the guards allow.

    The parents' arrays are taken over.
    """
    transitions = heuristic.transitions
    problem = transitions.problem
    slot, arcs = problem.stages[stage][number], transitions.arcs[stage][number]
    choices = arcs.choices[columns]
    tokens = transitions.tokens[choices]
    ends, last = problem.is_end[tokens], slot.target == len(problem.stages)
    state = np.where(ends, START, arcs.destinations[transitions.last[parents.state], columns])

    _, _, credit, _, stock, placed, words, runs, context = parents
    placed[:, stage] = choices
    if slot.free:
        stock[np.arange(len(choices)), choices] -= 1
        credit = credit - heuristic.prices[choices]
    hope = 0 if last else credit + heuristic.ahead[slot.target][state]
    if problem.ngrams.order <= PAIR_ORDER:
        score = values - (credit if last else hope)
    else:  # The promises were only ceilings.
        rows = np.c_[context, tokens, np.full(len(tokens), BOUNDARY)]
        own, closing = problem.ngrams.log_p(rows)[:, -2:].T
        score = parents.score + own + closing * (ends | (last and problem.finished))
        score += problem.bonus[tokens] * slot.free
        context = np.where(ends[:, None], rows[:, 2:], rows[:, 1:-1])

    is_word = problem.is_word[tokens]
    words[is_word, :-1] = words[is_word, 1:]
    words[is_word, -1] = problem.word_keys[tokens[is_word]]
    allowed = np.ones(len(tokens), bool)
    for length, barred in problem.forbidden:
        allowed &= find(barred, run_keys(words[:, -length:], length)[:, 0]) == ABSENT
    if problem.no_repeat:
        newest = run_keys(words[:, -problem.no_repeat :], problem.no_repeat)
        allowed &= ~(is_word & (runs[:, :stage] == newest).any(axis=1))
        runs[:, stage] = newest[:, 0]
    children = Partials(score, score + hope, credit, state, stock, placed, words, runs, context)
    return children if allowed.all() else children.pick(allowed)
