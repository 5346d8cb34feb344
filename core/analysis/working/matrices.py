"""A network's weights as one matrix for each layer, and its forward pass in vectors."""

import re

import numpy as np

from ...arrays import Floats, Ints
from ...engine.evaluation import Trace
from ...errors import BadInput
from ...network import Network, edits
from ...network.sharing import require_one_value
from ...text import counted, parse_number, short

OWN_BIAS = -1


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

    A row is a neuron. The columns are the layer before, then the sources of edges that skip layers, then
    bias nodes, then the neurons' own biases. Only the filled cells are listed, since most may be empty.
    """

    def __init__(self, network: Network, number: int) -> None:
        structure = self.structure = network.structure
        self.number = number
        before, self.neurons = structure.layers[number - 1 : number + 1]
        self.into = np.flatnonzero(np.isin(network.targets, self.neurons))
        others = np.setdiff1d(np.flatnonzero(np.bincount(network.sources[self.into])), before)
        constants, skipping = others[structure.is_bias[others]], others[~structure.is_bias[others]]
        skipping = skipping[np.argsort(-structure.layer_numbers[skipping], kind="stable")]
        self.sources = np.concatenate([before, skipping])
        self._biased = np.flatnonzero(structure.has_own_bias[self.neurons])
        own = len(self._biased) > 0 or not len(constants)
        self.columns = np.concatenate([self.sources, constants, np.full(int(own), OWN_BIAS)])
        """The node that each column reads, or `OWN_BIAS`."""
        self.shape = len(self.neurons), len(self.columns)
        row_of, column_of = np.zeros((2, structure.size), np.intp)
        for places, nodes in ((row_of, self.neurons), (column_of, self.columns[self.columns != OWN_BIAS])):
            places[nodes] = np.arange(len(nodes))
        self._rows = np.append(row_of[network.targets[self.into]], self._biased)
        last = np.full(len(self._biased), self.shape[1] - 1)
        self._columns = np.append(column_of[network.sources[self.into]], last)
        cells = (self._rows * self.shape[1] + self._columns)[: len(self.into)]
        order = np.argsort(cells, kind="stable")
        # One more entry stands for every cell past the last edge.
        self._cells, self._edges = (
            np.append(cells[order], np.iinfo(np.intp).max),
            np.append(self.into[order], -1),
        )

    def headings(self, network: Network) -> tuple[list[str], list[str]]:
        """Name the rows and the columns. A neuron that does not add its terms is marked."""
        rows = [n.name + f" ({n.combine})" * (n.combine != "sum") for n in network.nodes_at(self.neurons)]
        return rows, ["bias" if n == OWN_BIAS else network.nodes[n].name for n in self.columns.tolist()]

    def _edges_at(self, rows: Ints | int, columns: Ints | int) -> Ints:
        """Find each cell's edge, or −1."""
        cells = rows * self.shape[1] + columns
        places = self._cells.searchsorted(cells)
        return np.where(self._cells[places] == cells, self._edges[places], -1)

    def edge_at(self, row: int, column: int) -> int | None:
        return edge if (edge := int(self._edges_at(row, column))) >= 0 else None

    def cells_of(self, edges: Ints) -> Ints:
        """Find the row and the column of those `edges` that lead into this layer, in shape (found, 2)."""
        places = self.into.searchsorted(edges)
        places = places[np.append(self.into, -1)[places] == edges]
        return np.column_stack([self._rows[places], self._columns[places]])

    def number_at(self, network: Network, row: int, column: int) -> tuple[float | None, bool]:
        """Give a cell's weight or bias, or None when it has none, and say whether it is locked."""
        if self.columns[column] == OWN_BIAS:
            node = network.nodes[self.neurons[row]]
            return node.bias, node.bias_locked
        edge = self.edge_at(row, column)
        return (None, False) if edge is None else (float(network.weights[edge]), bool(network.locked[edge]))

    def numbers(self, network: Network) -> Floats:
        """List the numbers of the filled cells: the weights of `into`, and then the own biases."""
        return np.append(network.weights[self.into], network.biases[self.neurons[self._biased]])

    def shrunk(self, numbers: Floats, rows: range, columns: range, shape: tuple[int, int]) -> Floats:
        """Shrink a block of the matrix to `shape`. Of the cells that fall together, the strongest is kept."""
        down, across = np.full(self.shape[0], -1), np.full(self.shape[1], -1)
        for places, shown, size in ((down, rows, shape[0]), (across, columns, shape[1])):
            places[shown.start : shown.stop] = np.arange(len(shown)) * size // len(shown)
        # Cells out of view fall into one more row and column, which are then cut off.
        width = shape[1] + 1
        places = (down % (shape[0] + 1) * width)[self._rows] + (across % width)[self._columns]
        highest, lowest = np.zeros((2, (shape[0] + 1) * width))
        np.maximum.at(highest, places, numbers)
        np.minimum.at(lowest, places, numbers)
        return np.where(highest >= -lowest, highest, lowest).reshape(-1, width)[:-1, :-1]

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
        values, edges = block[rows, columns], self._edges_at(row + rows, column + columns)
        neurons, sources = self.neurons[row + rows], self.columns[column + columns]
        own = sources == OWN_BIAS
        if network.structure.has_sharing:
            entries = np.where(own, len(network.weights) + neurons, edges)
            require_one_value(network, entries[entries >= 0], values[entries >= 0])
        network = edits.set_weights(network, edges[edges >= 0], values[edges >= 0])
        if own.any():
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
        read = dict.fromkeys(structure.layer_numbers[self.sources].tolist())
        before, after = ", ".join(map(self._symbol, read)), self._symbol(self.number)
        before = f"[{before}]" if len(read) > 1 else before
        activations = {structure.activations[neuron] for neuron in self.neurons.tolist()}
        function = activations.pop() if len(activations) == 1 else "f"
        scaled = ", after scaling" * any(network.nodes[node].scaling for node in self.sources.tolist())
        sums = _vector(traced.sums[self.neurons])
        middle = [
            f"W {before} + b = {_vector(weighted.astype(float), 3)} + {_vector(biases, 3)}",
            f"s = W {before} + b = {sums}",
        ]
        if others := sorted({node.combine for node in network.nodes_at(self.neurons)} - {"sum"}):
            middle = [
                f"A marked row takes the {' or '.join(others)} of its terms, and adds b.",
                f"s = {sums}",
            ]
        return [
            f"{before} = {_vector(traced.values[self.sources])}{scaled}",
            *middle,
            f"{after} = {function}(s) = {_vector(traced.values[self.neurons])}",
        ]

    def _symbol(self, number: int) -> str:
        """Name the vector of a layer's values."""
        if number == len(self.structure.layers) - 1:
            return "y"
        return f"a{number}".translate(_LOWERED) if number else "x"


_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _vector(values: Floats, limit: int = 4) -> str:
    shown = values if len(values) <= limit else values[: limit - 1]
    return f"({', '.join([*map(short, shown.tolist()), *['…'] * (len(values) > limit)])})"
