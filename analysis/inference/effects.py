"""The fixed effects: their model matrix, and the weights of each mean and hypothesis."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations, product
from math import prod

import numpy as np

from analysis.inference.sample import Sample, count
from analysis.models.crossed import FitError, Floats
from analysis.wording import listed

MAX_CELLS = 200


class Effects:
    """A cell is one level of each factor. `grid` has the model matrix's row for every cell."""

    def __init__(self, sample: Sample, factors: Sequence[str], *, interactions: bool) -> None:
        self.factors = tuple(factors)
        self.levels = {factor: sample.labels[factor].names for factor in factors}
        self.shape = tuple(len(levels) for levels in self.levels.values())
        if prod(self.shape) > MAX_CELLS:
            raise FitError(f"there are over {MAX_CELLS} conditions or combinations of levels")
        self.cell = np.ravel_multi_index([sample.labels[f].codes for f in factors], self.shape)
        self.saturated = interactions or len(factors) == 1
        if self.saturated:
            self.grid = np.eye(prod(self.shape))
            self.columns = [", ".join(cell) for cell in product(*self.levels.values())]
        else:
            places = np.indices(self.shape).reshape(len(factors), -1)
            dummies = [np.eye(size)[at, 1:] for size, at in zip(self.shape, places, strict=True)]
            self.grid = np.column_stack([np.ones(prod(self.shape)), *dummies])
            self.columns = [", ".join(levels[0] for levels in self.levels.values())]
            self.columns += [f"{f}: {level}" for f in factors for level in self.levels[f][1:]]
        self.matrix = self.grid[self.cell]

    @property
    def estimable(self) -> bool:
        return bool(np.linalg.matrix_rank(self.grid[np.unique(self.cell)]) == len(self.columns))

    @property
    def tested(self) -> list[tuple[str, ...]]:
        """Each factor, then each interaction. A factor with one level has nothing to test."""
        varying = [factor for factor in self.factors if len(self.levels[factor]) > 1]
        highest = len(varying) if self.saturated else 1
        return [term for size in range(highest) for term in combinations(varying, size + 1)]

    @property
    def formula(self) -> str:
        varying = [quoted(term[0]) for term in self.tested if len(term) == 1]
        return (" * " if self.saturated else " + ").join(varying) or "1"

    def mean(self, factor: str, level: str) -> Floats:
        """Every level of the other factors counts equally, however many ratings it has."""
        cells = self.grid.reshape(*self.shape, -1)
        chosen = cells.take(self.levels[factor].index(level), axis=self.factors.index(factor))
        return chosen.reshape(-1, len(self.columns)).mean(axis=0)

    def mean_of_rows(self, rows: np.ndarray) -> Floats:
        return self.grid[np.unique(self.cell[rows])].mean(axis=0)

    def hypothesis(self, term: tuple[str, ...]) -> Floats:
        """Type III, in the rows that lmerTest uses, since they set the degrees of freedom."""
        if len(self.factors) == 1:
            coding = np.eye(len(self.grid))
            coding[:, 0] = 1
            upper = np.linalg.cholesky(coding.T * np.bincount(self.cell) @ coding).T
            return (upper / upper.diagonal()[:, None])[1:] @ np.linalg.inv(coding)
        parts = [
            np.eye(size)[1:] - np.eye(size)[0] if factor in term else np.full((1, size), 1 / size)
            for factor, size in zip(self.factors, self.shape, strict=True)
        ]
        return reduce(np.kron, parts) @ self.grid


def fullest_effects(sample: Sample, factors: Sequence[str]) -> tuple[Effects, list[str]]:
    """As much of the factorial model as the poems support, with notes on what is left out."""
    varying = [factor for factor in factors if len(sample.labels[factor].names) > 1]
    notes = [
        f"The factor {factor} has one level only, so it is left out."
        for factor in factors
        if varying and factor not in varying
    ]
    full = Effects(sample, varying or ["condition"], interactions=True)
    if full.estimable and (len(varying) < 2 or count(sample.poem) > len(full.columns)):
        return full, notes
    main = Effects(sample, varying, interactions=False)
    if not main.estimable:
        notes.append(
            f"The factors {listed(varying)} change together, so their effects cannot be told "
            "apart. The conditions are compared instead."
        )
        return Effects(sample, ["condition"], interactions=False), notes
    reason = "Each cell has one poem" if full.estimable else "Some cells have no ratings"
    return main, [*notes, f"{reason}, so only main effects are fitted, and no interaction."]


def quoted(column: str) -> str:
    """As a formula in R spells it."""
    return column if column.isidentifier() else f"`{column}`"
