"""Answers as plain arrays, in an order that depends on their content alone.

Participants, poems and prompts are numbered by what was said of them, never by name or row. So a
shuffled or renamed table gives the same results to the last digit, random permutations included.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.models.crossed import Codes, Floats

Hashes = NDArray[np.uint64]


class Labels(NamedTuple):
    names: tuple[str, ...]  # those that occur, sorted
    codes: Codes


@dataclass(frozen=True)
class Sample:
    scores: Floats
    participant: Codes
    poem: Codes
    prompt: Codes  # a poem with none has one of its own
    labels: dict[str, Labels]  # "condition", and each factor
    digest: bytes  # of its content

    def __len__(self) -> int:
        return len(self.scores)

    def of_poems(self, codes: Codes) -> Codes:
        """One entry for each poem, from a column that is constant within poems."""
        each = np.empty(count(self.poem), np.intp)
        each[self.poem] = codes
        return each


def sample_of(frame: pd.DataFrame, factors: Sequence[str] = (), score: str = "score") -> Sample:
    labels = {name: labels_of(frame[name]) for name in dict.fromkeys(["condition", *factors])}
    scores = frame[score].to_numpy(float)
    poem = pd.factorize(frame["poem"])[0]
    (participant, poem, prompt), order, digest = renumbered(
        [scores, *(label.codes for label in labels.values())],
        [pd.factorize(frame["participant"])[0], poem, prompt_codes(frame, poem)],
    )
    return Sample(
        scores[order],
        participant[order],
        poem[order],
        prompt[order],
        {name: Labels(label.names, label.codes[order]) for name, label in labels.items()},
        digest + repr([label.names for label in labels.values()]).encode(),
    )


def labels_of(column: pd.Series) -> Labels:
    codes, values = pd.factorize(column)
    names, places = np.unique(np.array(values, dtype=object), return_inverse=True)
    return Labels(tuple(names), places[codes])


def prompt_codes(frame: pd.DataFrame, poem: Codes) -> Codes:
    """Of the same shape as `poem`. A poem with no prompt gets one of its own."""
    prompts = pd.factorize(frame["prompt"])[0]
    return combined(np.where(frame["prompt"] == "", -1 - poem.T, prompts).T)


def count(codes: Codes) -> int:
    return int(codes.max()) + 1


def combined(first: Codes, *others: Codes) -> Codes:
    """A code for each combination that occurs, with no gaps."""
    for codes in others:
        first = first * count(codes) + codes
    return np.unique(first, return_inverse=True)[1].reshape(first.shape)


def renumbered(
    content: Sequence[NDArray], ids: Sequence[Codes]
) -> tuple[list[Codes], Codes, bytes]:
    """New codes for each of `ids` (a column, or two that share codes), a row order and a digest.

    This is colour refinement: an id is known by its rows, and a row by its content and its ids.
    """
    rows = np.zeros(len(content[0]), np.uint64)
    for column in content:
        rows = _mixed(rows + pd.util.hash_array(column))
    tables = [codes.reshape(len(rows), -1) for codes in ids]
    for _ in range(4):
        marks = [np.zeros(count(table), np.uint64) for table in tables]
        for mark, table in zip(marks, tables, strict=True):
            for side, column in enumerate(table.T):
                np.add.at(mark, column, _mixed(rows + np.uint64(side)))
        for mark, table in zip(marks, tables, strict=True):
            for column in table.T:
                rows = _mixed(rows + _mixed(mark[column]))
    ranks = [np.argsort(np.argsort(mark, kind="stable")) for mark in marks]
    numbers = [rank[codes] for rank, codes in zip(ranks, ids, strict=True)]
    return numbers, np.argsort(rows), str(rows.sum()).encode()


def _mixed(hashes: Hashes) -> Hashes:
    return pd.util.hash_array(hashes + np.uint64(1))
