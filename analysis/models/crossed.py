"""The linear algebra of crossed random effects, shared by the linear and the logit models.

Both need (Z'WZ + G^-1)^-1, where Z marks each row's levels and G holds the terms' variances.
The terms nested in one grouping (participants, say) make small independent blocks, which are
inverted together. Only the Schur complement of the remaining terms is factored as a whole.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
Matrix = Any  # an array, or a sparse one where most of it would be zero

MAX_DENSE_LEVELS = 6000  # a matrix of this side takes 290 MB, and a fit holds several
_ZERO = 1e-20  # stands for a variance of zero where a formula divides by it


class FitError(Exception):
    """Its message completes the sentence "The model could not be fitted: ..."."""

    @property
    def note(self) -> str:
        return f"The model could not be fitted: {self}."


@dataclass(frozen=True)
class Term:
    """A random intercept. With two columns of codes, a row gets the first minus the second."""

    name: str
    codes: Codes  # rows x (1 or 2), numbered from 0 with no gaps

    @property
    def size(self) -> int:
        return int(self.codes.max()) + 1


@dataclass(frozen=True)
class Products:
    """Z'WZ in three parts. `between` and `dense` may end with columns that are not random."""

    blocks: Floats
    between: Matrix
    dense: Floats


class Crossed:
    """Z, as columns for the blocks (padded to one width) followed by the dense columns."""

    def __init__(self, terms: Sequence[Term], rows: int) -> None:
        self.terms, self.rows = terms, rows
        groupings = [term.codes[:, 0] for term in terms if term.codes.shape[1] == 1]
        layouts = [_Layout(terms, groups) for groups in groupings or [np.zeros(rows, np.intp)]]
        layout = min(layouts, key=lambda layout: layout.cost)
        self.groups, self.width = layout.groups, len(layout.slot_term)
        self.slot_term, self.dense_term = layout.slot_term, layout.dense_term
        self.n_block, self.n_dense = self.groups * self.width, len(self.dense_term)
        if max(self.n_dense, self.width) > MAX_DENSE_LEVELS:
            raise FitError(
                f"the limit is {MAX_DENSE_LEVELS:,} participants or {MAX_DENSE_LEVELS:,} poems, "
                "and the table is over both"
            )
        self.term_of = np.concatenate([np.tile(self.slot_term, self.groups), self.dense_term])
        self._block, self._block_signs = _stack(layout.block_columns, rows)
        self._dense, self._dense_signs = _stack(layout.dense_columns, rows)
        self._columns = np.hstack([self._block, self._dense + self.n_block])
        self._signs = np.concatenate([self._block_signs, self._dense_signs])
        entries = self._block.size * self._dense.shape[1]
        self._sparse = self.n_block * self.n_dense > max(100_000, 40 * entries)

    def times(self, effects: Floats) -> Floats:
        return effects[self._columns] @ self._signs

    def transposed_times(self, values: Floats) -> Floats:
        return _add_up(self._columns, values[:, None] * self._signs, len(self.term_of))

    def by_term(self, values: Floats) -> Floats:
        return _add_up(self.term_of, values, len(self.terms))

    def products(self, weights: Floats) -> Products:
        within, across, dense = self._pairs
        width, m = self.width, self.n_dense
        weights = weights[:, None]
        blocks = _add_up(within[0], weights * within[1], self.n_block * width)
        if self._sparse:
            places = np.divmod(across[0].ravel(), m)
            between = sparse.csr_array(((weights * across[1]).ravel(), places), (self.n_block, m))
        else:
            between = _add_up(across[0], weights * across[1], self.n_block * m)
            between = between.reshape(self.n_block, m)
        return Products(
            blocks.reshape(self.groups, width, width),
            between,
            _add_up(dense[0], weights * dense[1], m * m).reshape(m, m),
        )

    def products_with(self, columns: Floats) -> Products:
        """The unweighted cross-products of Z followed by `columns`."""
        own = self.products(np.ones(self.rows))
        sums = np.column_stack([self.transposed_times(column) for column in columns.T])
        top, bottom = sums[: self.n_block], sums[self.n_block :]
        between = (
            sparse.hstack([own.between, top], format="csr")
            if self._sparse
            else np.hstack([own.between, top])
        )
        dense = np.block([[own.dense, bottom], [bottom.T, columns.T @ columns]])
        return Products(own.blocks, between, dense)

    def leverages(self, system: "System") -> Floats:
        """The diagonal of Z (Z'WZ + G^-1)^-1 Z'."""
        spread = system.solved_between @ system.inverse
        left, right = (_blocked(part, self) for part in (spread, system.solved_between))
        blocks = system.block_inverse + left @ right.transpose(0, 2, 1)
        within, across, dense = self._pairs
        return (
            blocks.ravel()[within[0]] @ within[1]
            - 2 * spread.ravel()[across[0]] @ across[1]
            + system.inverse.ravel()[dense[0]] @ dense[1]
        )

    @cached_property
    def _pairs(self) -> list[tuple[Codes, Floats]]:
        """For each part of Z'WZ, the flat places that a row adds to, and with which signs."""
        block, dense = (self._block, self._block_signs), (self._dense, self._dense_signs)
        slots = (self._block % max(self.width, 1), self._block_signs)
        parts = [
            (block, slots, self.width),
            (block, dense, self.n_dense),
            (dense, dense, self.n_dense),
        ]
        return [
            (
                (a[:, :, None] * stride + b[:, None, :]).reshape(self.rows, -1),
                np.outer(a_signs, b_signs).ravel(),
            )
            for (a, a_signs), (b, b_signs), stride in parts
        ]


class System:
    """The mixed-model equations, factored at one set of variances.

    The first `fixed` columns after the random ones are fixed effects, which bear no penalty.
    """

    def __init__(self, z: Crossed, products: Products, variances: Floats, fixed: int = 0) -> None:
        self._z, self._products = z, products
        self.variances = np.maximum(variances, _ZERO)
        slots = self.variances[z.slot_term]
        shifted = products.blocks * slots + np.eye(z.width)
        self._shrink = np.linalg.inv(shifted)
        self.block_inverse = slots[:, None] * self._shrink
        self.solved_between = _blocks_times(self.block_inverse, products.between)
        self.schur = products.dense - _array(products.between.T @ self.solved_between)

        self.size = z.n_dense + fixed
        self._scale = np.concatenate([np.sqrt(self.variances[z.dense_term]), np.ones(fixed)])
        scaled = self.schur[: self.size, : self.size] * self._scale
        scaled *= self._scale[:, None]
        scaled[np.diag_indices(z.n_dense)] += 1
        self._factor, failed = lapack.dpotrf(scaled.T, lower=True, overwrite_a=True)
        if failed:
            raise FitError("its equations have no single solution")
        self.log_determinant = float(
            np.linalg.slogdet(shifted)[1].sum() + 2 * np.log(self._factor.diagonal()).sum()
        )

    @cached_property
    def inverse(self) -> Floats:
        """The dense columns' part of the whole inverse."""
        if not self.size:
            return self._factor
        lower = lapack.dpotri(self._factor, lower=True)[0]
        inverse = lower + lower.T
        inverse[np.diag_indices(self.size)] /= 2
        inverse *= self._scale
        inverse *= self._scale[:, None]
        return np.ascontiguousarray(inverse)

    @cached_property
    def shrunk_between(self) -> Matrix:
        """The blocks' cross-products with the dense columns, less what the blocks explain."""
        slots = np.tile(self.variances[self._z.slot_term], self._z.groups)
        if sparse.issparse(self.solved_between):
            return sparse.diags_array(1 / slots) @ self.solved_between
        return self.solved_between / slots[:, None]

    def solve(self, right: Floats) -> Floats:
        z = self._z
        top = right[: z.n_block]
        bottom = right[z.n_block :] - top @ self.solved_between
        if self.size:
            bottom = self._scale * lapack.dpotrs(self._factor, self._scale * bottom, lower=True)[0]
        own = (self.block_inverse @ top.reshape(z.groups, z.width, 1)).ravel()
        return np.concatenate([own - self.solved_between @ bottom, bottom])

    def log_determinant_gradient(self) -> Floats:
        z, size = self._z, self.size
        dense = np.einsum("ij,ij->i", self.inverse, self.schur[:size, :size])[: z.n_dense]
        own = np.einsum("gij,gji->gi", self._shrink, self._products.blocks).ravel()
        gradient = z.by_term(np.concatenate([own, dense / self.variances[z.dense_term]]))
        for term in np.unique(z.slot_term):
            rows = self.shrunk_between[np.flatnonzero(z.term_of[: z.n_block] == term)][:, :size]
            gradient[term] -= np.vdot(self.inverse, _array(rows.T @ rows))
        return gradient


class VarianceScale:
    """Coordinates in which a likelihood is about equally curved in every variance.

    A term's estimate has a standard error near sqrt(2 / levels) x (variance + noise), where the
    noise is that of one level's mean. Zero stays a bound, with a true gradient there.
    """

    def __init__(self, z: Crossed, row_noise: float, largest: float) -> None:
        levels = np.array([term.size for term in z.terms], dtype=float)
        self._noise = row_noise * levels / z.rows
        self._stretch = np.sqrt(levels / 2)
        self.bounds = [(0.0, top) for top in self.point(np.full(len(levels), largest))]

    def point(self, variances: Floats) -> Floats:
        return self._stretch * np.log1p(variances / self._noise)

    def variances(self, point: Floats) -> Floats:
        return self._noise * np.expm1(point / self._stretch)

    def slope(self, variances: Floats) -> Floats:
        """Of each variance along its coordinate."""
        return (variances + self._noise) / self._stretch


class _Layout:
    """Which terms become blocks if the rows are grouped so, and the columns that each gets."""

    def __init__(self, terms: Sequence[Term], groups: Codes) -> None:
        self.groups = int(groups.max()) + 1
        slot_term: list[int] = []
        dense_term: list[int] = []
        slots, self.dense_columns = [], []
        for index, term in enumerate(terms):
            owner = np.empty(term.size, np.intp)
            owner[term.codes] = groups[:, None]
            if (owner[term.codes] == groups[:, None]).all():
                order = np.argsort(owner, kind="stable")
                rank = np.empty_like(owner)
                rank[order] = np.arange(term.size) - np.searchsorted(owner[order], owner[order])
                slots.append(len(slot_term) + rank[term.codes])
                slot_term += [index] * (int(rank.max()) + 1)
            else:
                self.dense_columns.append(len(dense_term) + term.codes)
                dense_term += [index] * term.size
        self.slot_term = np.array(slot_term, np.intp)
        self.dense_term = np.array(dense_term, np.intp)
        self.block_columns = [groups[:, None] * len(slot_term) + slot for slot in slots]
        self.cost = len(dense_term) ** 3 + 10 * self.groups * len(slot_term) ** 3


def _stack(columns: list[Codes], rows: int) -> tuple[Codes, Floats]:
    signs = [sign for codes in columns for sign in (1.0, -1.0)[: codes.shape[1]]]
    return np.hstack([np.empty((rows, 0), np.intp), *columns]), np.array(signs)


def _add_up(places: Codes, values: Floats, size: int) -> Floats:
    return np.bincount(places.ravel(), values.ravel(), size).astype(float, copy=False)


def _array(matrix: Matrix) -> Floats:
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def _blocked(matrix: Matrix, z: Crossed) -> Floats:
    return _array(matrix).reshape(z.groups, z.width, z.n_dense)


def _blocks_times(blocks: Floats, matrix: Matrix) -> Matrix:
    groups, width, _ = blocks.shape
    if sparse.issparse(matrix):
        diagonal = sparse.bsr_array((blocks, np.arange(groups), np.arange(groups + 1)))
        return diagonal.tocsr() @ matrix
    return (blocks @ matrix.reshape(groups, width, matrix.shape[1])).reshape(matrix.shape)
