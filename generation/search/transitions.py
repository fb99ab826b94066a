"""The n-gram model cut down to one search's tokens, as states and the arcs between them.

Tokens are renumbered from 0, which stays the sentence boundary. A state is the last two tokens if
the corpus has that pair, and otherwise only the last, since the model then backs off to it.
"""

from typing import NamedTuple

import numpy as np

from generation.model.arrays import ABSENT, Flags, Floats, Ints, spread
from generation.model.text import BOUNDARY
from generation.search.problem import Problem

START = BOUNDARY  # the state before a sentence
PAIR_ORDER = 3  # Up to this order a state holds the whole context, and scores are exact.


class Arcs(NamedTuple):
    """The ways into one slot. Matrices have a row for each token, and a column for each choice."""

    choices: Ints
    bigram: Floats
    unseen: Floats  # `bigram` where the corpus lacks the pair, and -inf where it has it
    destinations: Ints
    # The bigrams and trigrams that the corpus has, sorted by their source.
    sources: Ints
    columns: Ints
    log_p: Floats
    targets: Ints


class Entrance(NamedTuple):
    """The arcs into a slot from only those states that a poem can be in when it gets there."""

    rows: Ints  # the tokens that can stand before it
    unseen: Floats
    sources: Ints
    log_p: Floats
    targets: Ints


class Transitions:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        model = problem.ngrams
        unigrams, bigrams = model.levels[:2]
        slots = {id(slot.tokens): slot.tokens for stage in problem.stages for slot in stage}
        self.tokens = tokens = np.unique(np.concatenate([[BOUNDARY], *slots.values()]))
        self.size = size = len(tokens)
        self.stock = problem.stock[tokens]
        self._local = np.full(model.size, ABSENT)
        self._local[tokens[1:]] = np.arange(1, size)

        firsts, pairs, seconds = self._extensions(1, tokens)
        pair_states = size + np.arange(len(pairs))
        self.last = np.r_[np.arange(size), seconds]  # each state's last token
        self.closing = np.flatnonzero(problem.is_end[tokens][self.last])
        self.backoff = np.zeros(len(self.last))
        self._destinations = np.tile(np.arange(size, dtype=np.int32), (size, 1))
        self._destinations[firsts, seconds] = pair_states
        self._bigram = unigrams.log_backoff[tokens, None] + unigrams.log_p[tokens]
        for before, after in problem.clashes:
            self._bigram[np.ix_(before[tokens], after[tokens])] = -np.inf
        self._bigram[firsts, seconds] = bigrams.log_p[pairs]
        seen: list[tuple[Ints, Floats, Ints]] = [(firsts, bigrams.log_p[pairs], pair_states)]

        if model.order > 2:
            self.backoff[size:] = bigrams.log_backoff[pairs]
            contexts, triples, thirds = self._extensions(2, pairs)
            targets = self._destinations[seconds[contexts], thirds]
            seen.append((size + contexts, self._ceilings(triples), targets))
        self._sources, self._log_p, self._targets = map(np.concatenate, zip(*seen, strict=True))
        self._entered = self.last[self._targets]

        # log p of the sentence's end after each state. A longer context could only be bounded by 0.
        self.close = np.zeros(len(self.last))
        if model.order <= PAIR_ORDER:
            needed = self.closing if self._always_ends_with_mark() else np.arange(len(self.last))
            before = np.r_[np.full(size, ABSENT), tokens[firsts]][needed]
            rows = np.c_[before, tokens[self.last[needed]], np.full(len(needed), BOUNDARY)]
            self.close[needed] = model.log_p(rows)[:, -1]
        arcs = {key: self._arcs_into(self._local[choices]) for key, choices in slots.items()}
        self.arcs = [[arcs[id(slot.tokens)] for slot in stage] for stage in problem.stages]
        self.entrances = self._entrances()

    def scores(self, states: Ints, arcs: Arcs) -> Floats:
        """log p of each choice after each state; above trigrams, a ceiling on it."""
        scores = arcs.bigram[self.last[states]] + self.backoff[states, None]
        if len(states) == 1:  # As below, but twice as quick, and A* asks for one at a time.
            run = slice(*arcs.sources.searchsorted((states[0], states[0] + 1)))
            scores[0, arcs.columns[run]] = arcs.log_p[run]
            return scores
        rows, seen = spread(
            arcs.sources.searchsorted(states), arcs.sources.searchsorted(states + 1)
        )
        scores[rows, arcs.columns[seen]] = arcs.log_p[seen]
        return scores

    def _entrances(self) -> list[list[Entrance]]:
        """After a fixed word there are few, which halves the heuristic's work on a template."""
        stages = self.problem.stages
        before = np.zeros((len(stages) + 1, self.size), bool)
        before[:, START] = True
        for slots, ways in zip(stages, self.arcs, strict=True):
            for slot, arcs in zip(slots, ways, strict=True):
                before[slot.target, arcs.choices] = True
        made: dict[tuple[bytes, int], Entrance] = {}

        def entrance(possible: Flags, arcs: Arcs) -> Entrance:
            if (key := (possible.tobytes(), id(arcs))) not in made:
                rows = np.flatnonzero(possible)
                kept = np.flatnonzero(possible.take(self.last.take(arcs.sources)))
                seen = arcs.sources[kept], arcs.log_p[kept], arcs.targets[kept]
                made[key] = Entrance(rows, arcs.unseen[rows], *seen)
            return made[key]

        return [[entrance(before[at], arcs) for arcs in ways] for at, ways in enumerate(self.arcs)]

    def _always_ends_with_mark(self) -> bool:
        stages, is_end = self.problem.stages, self.problem.is_end
        slots = (slot for stage in stages for slot in stage if slot.target == len(stages))
        return all(is_end[slot.tokens].all() for slot in slots)

    def _extensions(self, length: int, contexts: Ints) -> tuple[Ints, Ints, Ints]:
        owners, grams, tokens = self.problem.ngrams.extensions(length, contexts)
        tokens = self._local[tokens]
        kept = np.flatnonzero(tokens != ABSENT)
        return owners[kept], grams[kept], tokens[kept]

    def _ceilings(self, grams: Ints, length: int = 3) -> Floats:
        """The most that each n-gram's last token can score, whatever stands before it."""
        levels = self.problem.ngrams.levels
        ceilings = levels[length - 1].log_p[grams]
        if length < len(levels):
            longer = self._extensions(length, grams)[1]
            suffixes = grams.searchsorted(levels[length].suffixes[longer])
            np.maximum.at(ceilings, suffixes, self._ceilings(longer, length + 1))
        return ceilings

    def _arcs_into(self, choices: Ints) -> Arcs:
        column = np.full(self.size, ABSENT)
        column[choices] = np.arange(len(choices))
        seen = np.flatnonzero((column != ABSENT)[self._entered])
        bigram, destinations = self._bigram.take(choices, 1), self._destinations.take(choices, 1)
        return Arcs(
            choices=choices,
            bigram=bigram,
            unseen=np.where(destinations < self.size, bigram, -np.inf),
            destinations=destinations,
            sources=self._sources[seen],
            columns=column[self._entered[seen]],
            log_p=self._log_p[seen],
            targets=self._targets[seen].astype(np.intp),
        )
