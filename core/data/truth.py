"""Truth tables: their rows, the named gates, and typed targets as a data set."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..arrays import Bools, Floats, Ints
from ..errors import BadInput
from ..network import Network
from .column import Column
from .dataset import Dataset

GATES: dict[str, Callable[[Ints, int], Bools]] = {
    "AND": lambda on, count: on == count,
    "OR": lambda on, count: on > 0,
    "XOR": lambda on, count: on % 2 == 1,
    "NAND": lambda on, count: on < count,
    "NOR": lambda on, count: on == 0,
    "XNOR": lambda on, count: on % 2 == 0,
    "Majority": lambda on, count: 2 * on > count,
}
"""Name → whether it fires, given how many of how many inputs are on. NOT is NOR of one input."""


def truth_rows(count: int, signed: bool = False) -> Floats:
    """List every case, counting in binary with the last input fastest. Off is 0, or −1 when `signed`."""
    limits.TRUTH_TABLE_INPUTS.check(count)
    bits = (np.arange(2**count)[:, None] >> np.arange(count)[::-1]) & 1
    return 2.0 * bits - 1 if signed else 1.0 * bits


def gate_targets(gate: str, count: int, signed: bool = False) -> Floats:
    fires = GATES[gate](truth_rows(count).sum(axis=1).astype(np.intp), count)
    return np.where(fires, 1.0, -1.0 if signed else 0.0)


def check_size(network: Network) -> None:
    """Raise `BadInput` when the network's truth table would be past a limit."""
    limits.TRUTH_TABLE_INPUTS.check(len(network.inputs))
    limits.CELLS.check(2 ** len(network.inputs) * (len(network.inputs) + len(network.outputs)))


def truth_targets(network: Network, data: Dataset | None) -> Floats:
    """Return the typed targets, of shape (2ⁿ, outputs), with NaN where there is none."""
    check_size(network)
    targets = np.full((2 ** len(network.inputs), len(network.outputs)), np.nan)
    for place, name in enumerate(network.names(network.outputs)):
        if data and data.truth_table and name in data.by_name:
            targets[:, place] = data.by_name[name].values
    return targets


def truth_table(network: Network, targets: ArrayLike, signed: bool = False) -> Dataset | None:
    """Make the data set for `targets` of shape (2ⁿ, outputs), or None when they are all NaN."""
    rows = truth_rows(len(network.inputs), signed)
    targets, shape = np.asarray(targets, float), (len(rows), len(network.outputs))
    if targets.size and targets.shape != shape and (targets.ndim > 1 or targets.size != shape[0] * shape[1]):
        raise BadInput(f"This truth table needs {shape[0] * shape[1]:,} targets, in the shape {shape}.")
    if np.isinf(targets).any():
        raise BadInput("A target must be a finite number, or NaN for none.")
    targets = targets.reshape(shape)
    if np.isnan(targets).all():
        return None
    columns = [Column(name, rows[:, place]) for place, name in enumerate(network.names(network.inputs))]
    for name, values in zip(network.names(network.outputs), targets.T, strict=True):
        if not np.isnan(values).all():
            columns.append(Column(name, values, role="target"))
    return Dataset(tuple(columns), "Truth table", truth_table=True)


def follow(data: Dataset, old: Network, new: Network, signed: bool) -> Dataset | None:
    """Carry the truth table of `old` over to `new` by the identity of their nodes.

    Targets do not depend on an added input, and keep the rows in which a removed one was off.
    """

    def ends(network: Network) -> list[list[tuple[int, str]]]:
        sides = network.inputs, network.outputs
        return [[(node.id, node.name) for node in network.nodes_at(side)] for side in sides]

    if ends(old) == ends(new):
        return data
    if len(new.inputs) > limits.TRUTH_TABLE_INPUTS.most:
        raise BadInput(
            f"A truth table has at most {limits.TRUTH_TABLE_INPUTS.most} inputs. "
            "Clear its targets before adding more."
        )
    check_size(new)
    old_inputs, old_outputs = (old.structure.ids[side].tolist() for side in (old.inputs, old.outputs))
    worth = {node: 2**place for place, node in enumerate(reversed(old_inputs))}
    old_rows = truth_rows(len(new.inputs)) @ [worth.get(node, 0) for node in new.structure.ids[new.inputs]]
    kept = dict(zip(old_outputs, truth_targets(old, data)[old_rows.astype(int)].T, strict=True))
    blank = np.full(len(old_rows), np.nan)
    return truth_table(
        new, np.transpose([kept.get(node, blank) for node in new.structure.ids[new.outputs]]), signed
    )


def fits(data: Dataset, network: Network, signed: bool) -> bool:
    """Say whether `data` is laid out as the truth table of `network`."""
    inputs, count = data.having("input"), len(network.inputs)
    return (
        count <= limits.TRUTH_TABLE_INPUTS.most
        and len(data) == 2**count
        and all(column.labels is None for column in data.columns)
        and [column.name for column in inputs] == network.names(network.inputs)
        and all((c.values == row).all() for c, row in zip(inputs, truth_rows(count, signed).T, strict=True))
    )
