"""A Markov chain on raw counts. It knows nothing of text.

Drawing a token in proportion to its count is the same as jumping to a random place where the
context occurs and reading on. So the chain is only the places, grouped by their contexts.
"""

from dataclasses import dataclass

import numpy as np

from generation.model.arrays import Ints


@dataclass(frozen=True, eq=False, repr=False)
class Chain:
    tokens: Ints  # a ring: the first follows the last
    followers: Ints  # the place after each place, grouped by the context that ends there
    group_starts: Ints  # by place
    group_sizes: Ints  # by place

    def walk(self, places: Ints, steps: int, rng: np.random.Generator) -> Ints:
        """A row for each starting place: the tokens that follow it."""
        visited = np.empty((steps, len(places)), self.followers.dtype)
        for step, chances in enumerate(rng.random((steps, len(places)))):
            jumps = (chances * self.group_sizes.take(places)).astype(np.int32)
            places = visited[step] = self.followers.take(self.group_starts.take(places) + jumps)
        return self.tokens.take(visited.T)


def fit_chain(tokens: Ints, order: int, boundary: int | None = None) -> Chain:
    """A context is the last `order - 1` tokens, and never reaches back past a boundary."""
    size = int(tokens.max()) + 2
    contexts, reaching = tokens.astype(np.int64), tokens != boundary
    for back in range(1, order - 1):
        if back > 1:
            contexts = np.unique(contexts, return_inverse=True)[1]  # Keeps the numbers small.
        earlier = np.roll(tokens, back)
        contexts = contexts * size + np.where(reaching, earlier + 1, 0)
        reaching &= earlier != boundary
    grouped = np.argsort(contexts, kind="stable").astype(np.int32)
    starts = np.flatnonzero(np.diff(contexts[grouped], prepend=-1))
    sizes = np.diff(starts, append=len(tokens))
    group_starts, group_sizes = np.empty((2, len(tokens)), np.int32)
    group_starts[grouped], group_sizes[grouped] = starts.repeat(sizes), sizes.repeat(sizes)
    return Chain(tokens, (grouped + 1) % len(tokens), group_starts, group_sizes)
