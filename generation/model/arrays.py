"""Array types, and the two look-ups that sorted tables need."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Keys = NDArray[np.uint64]

ABSENT = -1


def find(table: NDArray[Any], keys: NDArray[Any]) -> Ints:
    """Each key's place in a sorted table, or ABSENT."""
    if not len(table):
        return np.full(keys.shape, ABSENT)
    places = np.minimum(table.searchsorted(keys), len(table) - 1)
    return np.where(table[places] == keys, places, ABSENT)


def spread(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every index of several ranges, as two arrays: the range's number, and the index."""
    sizes = stops - starts
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) + (stops - sizes.cumsum())[owners]
