"""Tensors whose cells are weighted sums of nodes, which is all that linear operators ever make."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ... import limits
from ...arrays import Floats, Ints, indices
from ...formulas.tree import Expression
from .steps import OnnxStep

ONE = 0
"""The column of the constant 1, whose weight is the bias."""
COLUMNS = 8 * limits.NODES.most
"""Room for the neurons that an activation spelt out in steps leaves unused."""


@dataclass(frozen=True)
class Sums:
    """One sum to a row, and one node to a column."""

    weights: Any
    present: Any
    """Which terms exist. Kept apart, because a weight of 0 is still an edge."""

    # Makes `array * terms` ours to compute.
    __array_ufunc__ = None

    @staticmethod
    def of(nodes: ArrayLike, weights: ArrayLike = 1.0) -> "Sums":
        """Make sums of one term each."""
        nodes = indices(nodes)
        return Sums.listing(len(nodes), np.arange(len(nodes)), nodes, np.broadcast_to(weights, len(nodes)))

    @staticmethod
    def listing(count: int, rows: ArrayLike, nodes: ArrayLike, weights: ArrayLike) -> "Sums":
        places, weights = (indices(rows), indices(nodes)), np.asarray(weights, float)
        both = weights, np.ones(len(weights), bool)
        return Sums(*(sparse.csr_array((values, places), (count, COLUMNS)) for values in both))

    @staticmethod
    def constant(values: Floats) -> "Sums":
        return Sums.of(np.full(len(values), ONE), values)

    @staticmethod
    def stacked(parts: Sequence["Sums"]) -> "Sums":
        weights, present = [part.weights for part in parts], [part.present for part in parts]
        return Sums(sparse.vstack(weights, "csr"), sparse.vstack(present, "csr"))

    def __len__(self) -> int:
        return self.present.shape[0]

    def __getitem__(self, rows: ArrayLike) -> "Sums":
        rows = indices(rows)
        if (count := int(np.diff(self.present.indptr)[rows].sum())) > 4 * limits.EDGES.most:
            limits.EDGES.check(count)
        return Sums(self.weights[rows], self.present[rows])

    def __add__(self, other: Any) -> "Sums":
        if not isinstance(other, Sums):
            other = Sums.constant(np.broadcast_to(other, len(self)))
        return Sums(self.weights + other.weights, self.present + other.present)

    def __mul__(self, factors: Any) -> "Sums":
        weights = self.weights.copy()
        weights.data *= np.repeat(np.broadcast_to(factors, len(self)), np.diff(weights.indptr))
        return Sums(weights, self.present)

    def __neg__(self) -> "Sums":
        return self * -1.0

    def __sub__(self, other: Any) -> "Sums":
        return self + -1.0 * other

    def __rsub__(self, other: Any) -> "Sums":
        return -self + other

    __radd__, __rmul__ = __add__, __mul__

    def times(self, matrix: Floats) -> "Sums":
        """Multiply each run of k rows by a matrix of shape (k, m)."""
        runs = sparse.eye_array(len(self) // len(matrix))
        weights, ones = (sparse.kron(runs, part.T, "csr") for part in (matrix, np.ones_like(matrix)))
        return Sums(
            sparse.csr_array(weights @ self.weights), sparse.csr_array(ones @ self.present, dtype=bool)
        )

    def entries(self) -> tuple[Ints, Ints, Floats]:
        """List every term's row, node and weight, in order of row and then node."""
        self.weights.sort_indices()
        listed = self.present.sorted_indices().tocoo()
        weights = self.weights[listed.row, listed.col] if listed.nnz else np.empty(0)
        return indices(listed.row), indices(listed.col), weights

    def single_terms(self) -> tuple[Ints, Floats, Floats]:
        """Find each sum's only node (`ONE` for none, −1 for several), its weight, and the constant."""
        rows, nodes, weights = self.entries()
        real = nodes != ONE
        only, weight, constant = np.full(len(self), ONE), np.zeros(len(self)), np.zeros(len(self))
        only[rows[real]], weight[rows[real]] = nodes[real], weights[real]
        constant[rows[~real]] = weights[~real]
        only[np.bincount(rows[real], minlength=len(self)) > 1] = -1
        return only, weight, constant


class Curve(NamedTuple):
    """What a tensor is in every cell, as a function of the same cell `s` of an earlier tensor."""

    samples: Any
    formula: Expression | None


@dataclass(eq=False)
class Tensor:
    """A tensor that depends on the inputs, for one row of data."""

    shape: tuple[int, ...]
    content: Sums | OnnxStep
    """Its cells, or the step that no neuron computes."""
    layer: bool = False
    """It is a dense layer's sums, which are neurons even when no activation follows."""
    boolean: bool = False
    curves: dict["Tensor", Curve] = field(default_factory=dict)
    """Earlier tensors of which it is one function in every cell."""
    rescalings: list["Tensor"] = field(default_factory=list)
    """Later tensors that are a × this + b."""

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def terms(self) -> Sums:
        if isinstance(self.content, OnnxStep):
            raise self.content.refusal()
        return self.content

    @property
    def cells(self) -> Ints:
        return np.arange(self.size).reshape(self.shape)

    def arranged(self, cells: Ints) -> "Tensor":
        return Tensor(cells.shape, self.terms[cells], self.layer, self.boolean)


def flattened(operand: Any, shape: tuple[int, ...]) -> Any:
    """Broadcast an operand to `shape` and flatten it, as `Sums` or as an array of numbers."""
    if isinstance(operand, Tensor):
        return operand.terms[np.broadcast_to(operand.cells, shape)]
    return operand if operand is None else np.broadcast_to(operand, shape).astype(float).ravel()
