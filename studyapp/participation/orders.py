"""The order in which successive participants meet the conditions, which are numbered from 0."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from math import gcd
from random import Random

Pair = tuple[int, int]  # the condition shown first, then the other


def condition_orders(conditions: int, length: int, rng: Random) -> Iterator[list[int]]:
    """Orders without end, in groups of `conditions` that put each once at every position.

    An order is a run of blocks that each hold every condition once. A block is a row of a
    Williams square (1949, Aust. J. Sci. Res. A 2, 149), mirrored in every other group, so that
    within blocks each condition also follows each other equally often.
    """
    blocks, rest = divmod(length, conditions)
    first_row = [(at + 1) // 2 if at % 2 else -(at // 2) for at in range(conditions)]
    lap = conditions // gcd(rest, conditions)
    while True:
        *labels, last = (rng.sample(range(conditions), conditions) for _ in range(blocks + 1))
        for row in (first_row, first_row[::-1]):
            for person in range(conditions):
                order = [label[(person + at) % conditions] for label in labels for at in row]
                # Each takes up the short last block where the one before left off.
                start = person * rest + person // lap
                yield order + [last[(start + at) % conditions] for at in range(rest)]


def pair_cycle(conditions: int) -> list[Pair]:
    """Every pair, as the rounds of a tournament; then every pair again with its sides swapped."""
    turning = conditions - 1 + conditions % 2
    pairs: list[Pair] = []
    for pivot in range(turning):
        if turning < conditions:
            pairs.append((pivot, turning) if pivot % 2 else (turning, pivot))
        for gap in range(1, turning // 2 + 1):
            a, b = (pivot + gap) % turning, (pivot - gap) % turning
            pairs.append((a, b) if gap % 2 else (b, a))
    return pairs + [(b, a) for a, b in pairs]


def pair_orders(pairs: Sequence[Pair], length: int, rng: Random) -> Iterator[list[Pair]]:
    """Each participant takes the next `length` pairs of the cycle, shuffled."""
    turns = cycle(pairs)
    while True:
        yield rng.sample(list(islice(turns, length)), length)
