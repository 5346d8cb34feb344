"""The loss of each output, and its derivative, in NumPy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, slices, touched_empty
from ..formulas.losses import LOSSES, SOFTMAX_ENTROPY
from ..network import Network
from ..network.classes import class_groups
from .evaluation import Trace

_CELLS_AT_ONCE = 100_000
_SPARSE_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows to learn from, with the loss that judges the answers."""

    network: Network
    """Any network with the wiring and scaling of those that will learn."""
    inputs: Floats
    """Shape (rows, inputs), in the user's units."""
    targets: Floats
    """Shape (rows, outputs), as the loss reads them. An output without targets has NaN."""
    loss: str

    @cached_property
    def has_targets(self) -> Bools:
        return np.count_nonzero(~np.isnan(self.targets[:1]), axis=0) > 0

    @cached_property
    def table(self) -> Floats:
        """Each row's targets and then its inputs, as numbers inside the network."""
        structure = self.network.structure
        outputs = self.targets.shape[1]
        table = touched_empty(len(self.inputs), outputs + len(structure.input_layer))
        table[:, :outputs] = np.where(self.has_targets, self.targets, 0.0)
        # A few rows at a time stay in the processor's cache, and need no second copy of a large table.
        for rows in slices(len(table), max(_CELLS_AT_ONCE // (table.shape[1] + 1), 200)):
            with np.errstate(all="ignore"):
                table[rows, outputs:] = structure.input_values(structure.with_features(self.inputs[rows])).T
        return table

    @cached_property
    def is_sparse(self) -> bool:
        """Whether so many inputs are 0 inside the network that skipping them pays."""
        some = self.table[:: len(self.table) // 200 + 1, self.targets.shape[1] :]
        return bool(np.count_nonzero(some) < _SPARSE_SHARE * some.size)


def output_losses(network: Network, traced: Trace, targets: Floats, loss: str) -> Floats:
    """Work out each output's loss, of shape (rows, outputs). An output without targets has 0."""
    y, s = traced.values[:, network.outputs], traced.sums[:, network.outputs]
    t, soft = np.where(np.isnan(targets), 0.0, targets), _in_softmax(network, loss)
    with np.errstate(all="ignore"):
        losses = LOSSES[loss].value(y, t, s, _true_values(network, y, t, loss))
        if soft.any():
            shifted = s[:, soft] - s[:, soft].max(axis=1, keepdims=True)
            shifted -= np.log(np.exp(shifted).sum(axis=1, keepdims=True))
            losses[:, soft] = SOFTMAX_ENTROPY.value(y[:, soft], t[:, soft], shifted, 0.0)
    return np.where(np.isnan(targets), 0.0, losses)


def output_derivatives(network: Network, traced: Trace, targets: Floats, loss: str) -> Floats:
    """Differentiate the loss by each output's value, or for cross-entropy by its sum: (rows, outputs)."""
    y, t = traced.values[:, network.outputs], np.where(np.isnan(targets), 0.0, targets)
    found = np.where(np.isnan(targets), 0.0, LOSSES[loss].derivative(y, t, _true_values(network, y, t, loss)))
    if loss == "multiclass_hinge":
        for group in class_groups(network, loss):
            found[:, group] -= t[:, group] * found[:, group].sum(axis=1, keepdims=True)
    if (soft := _in_softmax(network, loss)).any():
        total = t[:, soft].sum(axis=1, keepdims=True)
        found[:, soft] = SOFTMAX_ENTROPY.derivative(y[:, soft], t[:, soft], total)
    return found


def _in_softmax(network: Network, loss: str) -> Bools:
    """Mark the outputs that take the softmax form of cross-entropy."""
    return np.isin(network.outputs, network.structure.softmax) & (loss == "cross_entropy")


def _true_values(network: Network, y: Floats, t: Floats, loss: str) -> Floats:
    """Give each output the value of its group's true class. Only the multiclass hinge reads it."""
    found = np.zeros_like(y)
    if loss == "multiclass_hinge":
        for group in class_groups(network, loss):
            found[:, group] = (t[:, group] * y[:, group]).sum(axis=1, keepdims=True)
    return found
