"""Asking “Can one straight line do this?” of a project or a data set, and giving a neuron the line."""

import numpy as np

from ... import limits
from ...arrays import Ints
from ...data.dataset import Dataset, key
from ...engine.plan import summed_biases
from ...errors import BadInput, Progress, listed, no_progress, quoted, unknown
from ...network import Network, edits
from ...project import Project
from ...text import counted
from .line_edits import free_bias, with_bias
from .separability import Separation, separate


def separate_output(project: Project, place: int = 0, progress: Progress = no_progress) -> Separation:
    """Separate the rows on which the output at `place` should be on from the rest. Test rows count too."""
    network = project.network
    if not len(network.outputs):
        raise BadInput("The network has no output yet, so there are no classes to separate.")
    rows = project.samples()
    rule, targets = rows.reading(network), rows.targets[:, place]
    name = quoted(network.names(network.outputs)[place])
    if np.isnan(targets).all():
        raise BadInput(f"{name} has no targets yet. Type them into the table, or give it a column.")
    if not rule.yes_or_no[place]:
        raise BadInput(f"The targets of {name} are not two classes, so there is nothing to separate.")
    return separate(rows.inputs, targets == rule.high[place], progress)


def separate_data(
    data: Dataset, label: str | None = None, progress: Progress = no_progress
) -> tuple[Separation, list[str], Ints]:
    """Separate the two classes of the target, or the class `label` from the rest.

    Also returns the inputs' names, with one for each value of a text column, and the rows that were used.
    """
    inputs, targets = data.having("input"), data.having("target")
    if len(targets) != 1 or not inputs:
        raise BadInput("Separating takes one target column and at least one input. Choose with --target.")
    (target,), missing = targets, np.zeros(len(data), bool)
    for column in (*inputs, target):
        if column.problem:
            raise BadInput(column.problem)
        missing |= np.isnan(column.values)
    rows = np.flatnonzero(~missing)
    labels, places = target.categories
    present = {labels[place]: place for place in np.unique(places[rows]).astype(int).tolist()}
    if target.task == "numbers" or (len(present) > 2 and not target.holds_classes):
        raise BadInput(f"{quoted(target.name)} holds numbers, not two classes. Choose another --target.")
    if label is None and len(present) != 2:
        advice = " Name one with --class to set it against the rest." * (len(present) > 2)
        raise BadInput(
            f"A line separates two classes, and {quoted(target.name)} has "
            f"{counted(len(present), 'class', 'classes')}: {listed(present)}.{advice}"
        )
    by_key = {key(name): place for name, place in present.items()}
    high = max(present.values()) if label is None else present.get(label, by_key.get(key(label)))
    if high is None:
        raise BadInput(unknown("class", label or "", present))

    names = []
    for column in inputs:
        names += [f"{column.name}={text}" for text in column.labels or ()] or [column.name]
    limits.NODES.check(len(names))
    limits.CELLS.check(len(names) * len(rows))
    blocks = [
        column.values[rows, None] == np.arange(len(column.labels)) if column.labels else column.values[rows]
        for column in inputs
    ]
    return separate(np.column_stack(blocks), places[rows] == high, progress), names, rows


def apply_line(network: Network, neuron: int, separation: Separation) -> Network:
    """Make the sum of `neuron` the separating one. It gains the edges and the bias that it lacks.

    Edges from other neurons are set to 0. A lock that stands in the way is `BadInput`.
    """
    structure, node = network.structure, network.nodes[neuron]
    if separation.weights is None:
        raise BadInput("No straight line separates these classes, so there are no weights to apply.")
    if not node.is_neuron or node.combine != "sum" or len(separation.weights) != len(network.inputs):
        raise BadInput(
            f"{quoted(node.name)} cannot take this line: it must be a neuron that sums the inputs."
        )
    wanted = np.zeros(structure.size)
    wanted[network.inputs] = separation.weights * structure.scales[network.inputs]
    bias = separation.bias + float(separation.weights @ structure.offsets[network.inputs])

    incoming = structure.incoming(neuron)
    edges = incoming[~structure.is_bias_edge[incoming]]
    clash = edges[network.locked[edges] & (network.weights[edges] != wanted[network.sources[edges]])]
    if len(clash):
        names = listed(network.names(network.sources[clash]))
        raise BadInput(f"The weights from {names} to {quoted(node.name)} are locked. Unlock them first.")
    network = edits.set_weights(network, edges, wanted[network.sources[edges]])
    if len(clash := edges[network.weights[edges] != wanted[network.sources[edges]]]):
        label = quoted(network.shared[clash[0]] or "")
        raise BadInput(f"This line needs two values for the shared weight {label}. Stop sharing it first.")

    if free := free_bias(network, neuron):
        edge, _, factor = free
        network = with_bias(network, neuron, edge, 0.0)  # or the old number would round the new one
        network = with_bias(network, neuron, edge, (bias - summed_biases(network)[0].item(neuron)) / factor)
    elif lacking := bias - summed_biases(network)[0].item(neuron):
        if node.bias_locked:
            raise BadInput(f"The bias of {quoted(node.name)} is locked. Unlock it first.")
        network = edits.change_nodes(network, [neuron], bias=lacking)
    absent = np.setdiff1d(np.flatnonzero(wanted), network.sources[edges])
    return edits.connect(network, absent, np.full(len(absent), neuron), wanted[absent])
