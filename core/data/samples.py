"""A data set as the arrays that one network reads, by the columns that its nodes are bound to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .. import limits
from ..arrays import Bools, Floats, Ints
from ..compute.answers import Reading, reading
from ..compute.plane import span
from ..errors import BadInput, listed, quoted
from ..network import Network, Node
from .column import Column, key
from .dataset import Dataset, Sides


@dataclass(frozen=True, eq=False)
class Samples:
    """The rows with no missing value in a used column, in the user's units."""

    inputs: Floats
    """Shape (rows, inputs)."""
    targets: Floats
    """Shape (rows, outputs). NaN throughout for an output that has no column."""
    rows: Ints
    """Each row's place in the data set."""
    test: Bools
    """Which rows are held out from training."""
    numbers: Bools
    """Per output, whether the user has said that its column holds numbers."""

    def __len__(self) -> int:
        return len(self.rows)

    def some_inputs(self, cells: int) -> Floats:
        """Evenly spaced rows, of about this many cells at most."""
        return self.inputs[:: self.inputs.size // cells + 1]

    @cached_property
    def spans(self) -> Floats:
        """Shape (inputs, 2): a range that shows each input."""
        return np.array([span(column) for column in self.some_inputs(500_000).T]).reshape(-1, 2)

    @cached_property
    def typical(self) -> Floats:
        """The inputs of a row near the middle of them all. A real row, so that its categories make sense."""
        rows = self.some_inputs(100_000)
        with np.errstate(all="ignore"):
            gaps = abs(rows - np.median(rows, axis=0))
            return rows[np.nan_to_num(gaps / gaps.mean(axis=0)).sum(axis=1).argmin()]

    def find(self, inputs: Floats) -> int | None:
        """The place of the first row with these inputs."""
        found = np.arange(len(self))
        for place, value in enumerate(inputs.tolist()):
            found = found[self.inputs[:, place][found] == value]
            if not len(found):
                break
        return int(found[0]) if len(found) else None

    def only(self, rows: Ints) -> "Samples":
        return Samples(self.inputs[rows], self.targets[rows], self.rows[rows], self.test[rows], self.numbers)

    @cached_property
    def _telling_targets(self) -> Floats:
        """Per output the least, the largest, and any one between them: all that a reading needs."""
        least, most = (extreme.reduce(self.targets, initial=np.nan) for extreme in (np.fmin, np.fmax))
        inner = (self.targets > least) & (self.targets < most)
        return np.array([least, most, np.fmin.reduce(self.targets, initial=np.nan, where=inner)])

    def reading(self, network: Network, loss: str | None = None) -> Reading:
        return reading(network, self._telling_targets, loss, self.numbers)


def column_of(node: Node, data: Dataset) -> Column | None:
    name = node.name if data.truth_table else node.column
    return None if name is None else data.by_name.get(name)


def off_level(node: Node) -> float:
    """The value that means no for this node."""
    return -1.0 if node.activation in ("sign", "tanh") else 0.0


def wiring(network: Network, data: Dataset) -> list[object]:
    """All that `samples` takes from the network. While this is equal, so are they."""
    nodes = (network.nodes[index] for side in (network.inputs, network.outputs) for index in side.tolist())
    return [(node.kind, column_of(node, data), node.category, node.other, off_level(node)) for node in nodes]


def matrix(network: Network, nodes: Ints, data: Dataset) -> Floats:
    """What the data holds for `nodes`, of shape (all rows, nodes), with NaN where it holds nothing."""
    limits.CELLS.check(len(data) * len(nodes))
    # Column by column in memory, as it is filled here and scanned for ranges: several times quicker.
    result = np.empty((len(data), len(nodes)), order="F")
    readers: dict[Column, list[tuple[int, Node]]] = {}
    for place, index in enumerate(nodes.tolist()):
        if column := column_of(network.nodes[index], data):
            readers.setdefault(column, []).append((place, network.nodes[index]))
        else:
            result[:, place] = np.nan
    for column, group in readers.items():
        if column.problem:
            raise BadInput(column.problem)
        categorical = [node for _, node in group if node.category is not None and not data.truth_table]
        known = _known(categorical, column, data) if categorical else {}
        for place, node in group:
            if node.category is not None and known:
                places = column.categories[1]
                on = np.isin(places, known[node.category])
                result[:, place] = np.where(np.isnan(places), np.nan, np.where(on, 1.0, off_level(node)))
            elif column.labels:
                row = int(np.isnan(column.values).argmin())
                raise BadInput(
                    f"Column {quoted(column.name)} holds text ({quoted(str(column.cell(row)))} in "
                    f"{data.place(row)}), and {quoted(node.name)} needs numbers."
                )
            else:
                result[:, place] = column.values
    return result


def _known(nodes: list[Node], column: Column, data: Dataset) -> dict[str, list[int]]:
    """Each category that `nodes` know → its places among the column's. Any other is an error."""
    known: dict[str, list[int]] = {
        label: [] for node in nodes for label in (node.category, node.other) if label is not None
    }
    by_key = {key(label): label for label in known}
    labels, places = column.categories
    for place, label in enumerate(labels):
        match = label if label in known else by_key.get(key(label))
        if match is not None:
            known[match].append(place)
        elif (found := places == place).any():
            raise BadInput(
                f"Column {quoted(column.name)}, {data.place(int(found.argmax()))}: the network does not "
                f"know {quoted(label)}. It knows {listed(known)}."
            )
    return known


def samples(network: Network, data: Dataset, test_share: float = 0.0, seed: int = 0) -> Samples:
    for index in network.inputs.tolist():
        if column_of(network.nodes[index], data) is None:
            raise BadInput(
                f"The input {quoted(network.nodes[index].name)} has no column in the data. "
                "Give it one, or delete it."
            )
    inputs, targets = matrix(network, network.inputs, data), matrix(network, network.outputs, data)
    columns = [column_of(network.nodes[index], data) for index in network.outputs.tolist()]
    bound = np.array([column is not None for column in columns], bool)
    rows = np.flatnonzero(~(np.isnan(inputs).any(axis=1) | np.isnan(targets[:, bound]).any(axis=1)))
    first = next((column for column in columns if column), None)
    test = held_out(data, rows, first, test_share, seed)
    numbers = np.array([column is not None and column.task == "numbers" for column in columns], bool)
    if len(rows) < len(data):
        inputs, targets = inputs.T.take(rows, axis=1).T, targets.T.take(rows, axis=1).T
    return Samples(inputs, targets, rows, test, numbers)


def held_out(data: Dataset, rows: Ints, target: Column | None, share: float, seed: int) -> Bools:
    """Which of `rows` are for testing: a seeded `share` of them, and of each class when there are classes."""
    if not share or not len(rows) or data.truth_table:
        return np.zeros(len(rows), bool)
    # Each row keeps its lot when others are added or deleted, so that editing does not reshuffle the split.
    numbers, sides = data.numbers[rows], data.sides
    # The lots have a stream of their own, or data drawn with the same seed would be split by its values.
    lots = np.random.default_rng([seed, 1]).random(data.numbers[-1] + 1)[numbers]
    seen = np.zeros(len(rows), bool)
    if sides and (sides.share, sides.seed) == (share, seed):
        seen = (numbers < sides.rows) & ~np.isin(numbers, sides.unseen)
    places = target.categories[1][rows] if target and target.holds_classes else np.zeros(len(rows))
    strata = places.astype(np.intp)
    counts, ranks = np.bincount(strata), places + np.where(seen, 0.75, lots / 2)
    # Rounding the running total keeps the whole share right. Every class keeps a training row.
    quotas = np.minimum(np.diff(np.round(np.cumsum(counts) * share), prepend=0), counts - 1)
    first_kept = np.sort(ranks)[np.cumsum(counts) - counts + quotas.astype(np.intp)]
    return (ranks < first_kept[strata]) & ~seen


def sides_of(data: Dataset, used: Samples, share: float, seed: int) -> Sides:
    """For edited data to remember, since keeping the share exact would hold out rows that were learnt."""
    unseen = np.delete(data.numbers, used.rows[~used.test])
    return Sides(share, seed, len(data) + len(data.erased), tuple(unseen.tolist()))
