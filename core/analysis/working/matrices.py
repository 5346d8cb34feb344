"""A layered network's weights as one matrix for each layer, and its forward pass in vectors."""

import re

import numpy as np

from ...arrays import Floats
from ...engine.evaluation import Trace
from ...errors import BadInput, quoted
from ...network import Network, edits
from ...text import counted, parse_number, short

OWN_BIAS = -1


def why_no_matrices(network: Network) -> str | None:
    structure = network.structure
    if not len(network.inputs) or not len(network.outputs):
        return "Add inputs and outputs, and each layer's weights will show here as a matrix."
    if structure.is_layered:
        return None
    if not structure.is_sum.all():
        node = network.nodes[int(structure.is_sum.argmin())]
        does = "multiplies its terms" if node.combine == "product" else "takes the largest of its terms"
        return f"{quoted(node.name)} {does}, and a matrix can only add them. Make it sum to see the matrices."
    layer = structure.layer_numbers
    edge = int(((layer[network.targets] - layer[network.sources] != 1) & ~structure.is_bias_edge).argmax())
    source, target = map(quoted, network.names([network.sources[edge], network.targets[edge]]))
    return (
        f"The edge from {source} to {target} does not run from one layer to the next, so the weights do not "
        "form one matrix for each layer. Select a neuron to see its weights in the inspector."
    )


def read_block(text: str) -> Floats:
    """Read numbers as a spreadsheet, NumPy or Python writes a matrix. An empty cell is NaN."""
    lines = re.sub(r"\],?\s*\[", "\n", text).replace("[", "").replace("]", "").strip("\r\n").splitlines()
    # A comma with no space after it is a decimal mark, as in every number field.
    rows = [line.split("\t") if "\t" in text else re.split(r"\s*;\s*|,?\s+", line.strip()) for line in lines]
    block = np.full((len(rows), max(map(len, rows), default=0)), np.nan)
    for numbers, cells in zip(block, rows, strict=True):
        numbers[: len(cells)] = [parse_number(cell) if cell.strip() else np.nan for cell in cells]
    return block


class Layer:
    """Where each cell of one layer's matrix is in the network. It holds for as long as the structure does.

    A row is a neuron. The columns are the layer before, then bias nodes, then the neurons' own biases.
    """

    def __init__(self, network: Network, number: int) -> None:
        structure = network.structure
        self.number, self.is_last = number, number == len(structure.layers) - 1
        self.sources, self.neurons = structure.layers[number - 1 : number + 1]
        into = np.flatnonzero(np.isin(network.targets, self.neurons))
        constants = np.unique(network.sources[into[structure.is_bias_edge[into]]])
        own = structure.has_own_bias[self.neurons].any() or not len(constants)
        self.columns = np.concatenate([self.sources, constants, np.full(int(own), OWN_BIAS)])
        """The node that each column reads, or `OWN_BIAS`."""
        places = np.zeros(structure.size, np.intp)
        for nodes in (self.neurons, self.columns[self.columns != OWN_BIAS]):
            places[nodes] = np.arange(len(nodes))
        self.edges = np.full((len(self.neurons), len(self.columns)), -1, np.int32)
        """Per cell, its edge, or −1."""
        self.edges[places[network.targets[into]], places[network.sources[into]]] = into
        self.into, self.structure = into, structure

    def number_at(self, network: Network, row: int, column: int) -> tuple[float | None, bool]:
        """Give a cell's weight or bias, or None when it has none, and say whether it is locked."""
        if self.columns[column] == OWN_BIAS:
            node = network.nodes[self.neurons[row]]
            return node.bias, node.bias_locked
        edge = self.edges[row, column]
        return (float(network.weights[edge]), bool(network.locked[edge])) if edge >= 0 else (None, False)

    def with_numbers(self, network: Network, row: int, column: int, block: Floats) -> Network:
        """Set a block of cells from its top left. NaN leaves a cell alone. An empty cell gains its number."""
        room = len(self.neurons) - row, len(self.columns) - column
        if block.shape[0] > room[0] or block.shape[1] > room[1]:
            raise BadInput(
                f"The block has {counted(block.shape[0], 'row')} and {counted(block.shape[1], 'column')}, "
                f"and from this cell there is room for {room[0]:,} by {room[1]:,}. "
                "A row is a neuron, and a column is a source."
            )
        rows, columns = np.nonzero(~np.isnan(block))
        values, edges = block[rows, columns], self.edges[row + rows, column + columns]
        neurons, sources = self.neurons[row + rows], self.columns[column + columns]
        network = edits.set_weights(network, edges[edges >= 0], values[edges >= 0])
        if (own := sources == OWN_BIAS).any():
            network = edits.set_biases(edits.give_biases(network, neurons[own]), neurons[own], values[own])
        new = (edges < 0) & ~own
        return edits.connect(network, sources[new], neurons[new], values[new]) if new.any() else network

    def forward(self, network: Network, traced: Trace) -> list[str]:
        """Write the layer's part of the forward pass in four lines, from one row's sums and values."""
        structure, edges = network.structure, self.into
        with np.errstate(all="ignore"):
            terms = network.weights[edges] * traced.values[network.sources[edges]]
            weighted, constant = (
                np.bincount(network.targets[edges], np.where(part, terms, 0), structure.size)[self.neurons]
                for part in (~structure.is_bias_edge[edges], structure.is_bias_edge[edges])
            )
            biases = constant + network.biases[self.neurons]
        before, after = "x" if self.number == 1 else f"a{self.number - 1}", f"a{self.number}"
        before, after = (name.translate(_LOWERED) for name in (before, "y" if self.is_last else after))
        activations = {structure.activations[neuron] for neuron in self.neurons.tolist()}
        function = activations.pop() if len(activations) == 1 else "f"
        scaled = ", after scaling" * any(network.nodes[node].scaling for node in self.sources.tolist())
        return [
            f"{before} = {_vector(traced.values[self.sources])}{scaled}",
            f"W {before} + b = {_vector(weighted.astype(float), 3)} + {_vector(biases, 3)}",
            f"s = W {before} + b = {_vector(traced.sums[self.neurons])}",
            f"{after} = {function}(s) = {_vector(traced.values[self.neurons])}",
        ]


_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _vector(values: Floats, limit: int = 4) -> str:
    shown = values if len(values) <= limit else values[: limit - 1]
    return f"({', '.join([*map(short, shown.tolist()), *['…'] * (len(values) > limit)])})"
