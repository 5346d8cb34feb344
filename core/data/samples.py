"""A data set as the arrays that one network reads, by the columns that its nodes are bound to."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from .. import limits
from ..answers import AnswerRule, reading
from ..arrays import Bools, Floats, Ints, frozen, shared_matrix
from ..errors import BadInput, listed, quoted
from ..geometry.plane import span
from ..network import Network, Node
from ..text import counted, exact, parse_number
from .column import Column, key
from .dataset import Dataset
from .fine_detail import has_fine_detail, rows_to_look_at
from .fingerprints import Fingerprints, fingerprints
from .reading.cells import with_type
from .split import held_out

_last_prints: WeakKeyDictionary[Dataset, tuple[object, Fingerprints]] = WeakKeyDictionary()

FEW_VALUES = 10


@dataclass(frozen=True, eq=False)
class Samples:
    """The rows that the network can learn from, with their gaps filled, in the user's units."""

    inputs: Floats
    """Shape (rows, inputs)."""
    targets: Floats
    """Shape (rows, outputs). NaN throughout for an output that has no column."""
    rows: Ints
    """Each row's place in the data set."""
    test: Bools
    """Which rows are held out from training."""
    validation: Bools
    """Which rows are set aside from the training rows, to choose settings and the best epoch by."""
    numbers: Bools
    """Per output, whether the user has said that its column holds numbers."""
    learnt_note: str = ""
    """Why fewer rows are held out than the test share asks for, when that is so."""

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def training(self) -> Bools:
        """Which rows the network learns from."""
        return ~(self.test | self.validation)

    @property
    def has_targets(self) -> Bools:
        """Per output, whether the data gives it targets. One without adds nothing to the loss."""
        return np.count_nonzero(~np.isnan(self.targets[:1]), axis=0) > 0

    @property
    def parts(self) -> dict[str, Bools]:
        """The rows of each part, by its name. A part may have none."""
        return {"training": self.training, "validation": self.validation, "test": self.test}

    def part_of(self, place: int) -> str:
        return next(name for name, rows in self.parts.items() if rows[place])

    def some_inputs(self, cells: int) -> Floats:
        """Take evenly spaced rows, of about this many cells at most."""
        return self.inputs[:: self.inputs.size // cells + 1]

    @cached_property
    def spans(self) -> Floats:
        """Shape (inputs, 2): a range that shows each input."""
        rows = self.some_inputs(500_000)
        spans = np.array([span(column) for column in rows.T]).reshape(-1, 2)
        if len(spans) > 2:  # the plot then spreads out the points of a few whole values, which needs room
            low, high = rows.min(axis=0), rows.max(axis=0)
            few = (low < high) & (high < low + FEW_VALUES) & (rows == rows.round()).all(axis=0)
            spans[few] = np.column_stack([low - 0.5, high + 0.5])[few]
        return spans

    @cached_property
    def limits(self) -> Floats:
        """Shape (inputs, 2): the lowest and the highest value of each input."""
        return np.column_stack([self.inputs.min(axis=0), self.inputs.max(axis=0)])

    @property
    def target_limits(self) -> Floats:
        """Shape (outputs, 2): the lowest and the highest target of each output."""
        return self.telling_targets[:2].T

    @cached_property
    def typical(self) -> Floats:
        """The inputs of a row near the middle of them all. A real row, so that its categories make sense."""
        rows = self.some_inputs(100_000)
        with np.errstate(all="ignore"):
            gaps = abs(rows - np.median(rows, axis=0))
            return rows[np.nan_to_num(gaps / gaps.mean(axis=0)).sum(axis=1).argmin()]

    @cached_property
    def fine_detail(self) -> bool:
        """Whether the training rows hold a pattern that changes many times across a few inputs."""
        rows = rows_to_look_at(np.flatnonzero(self.training))
        return has_fine_detail(self.inputs[rows], self.targets[rows][:, self.has_targets])

    def find(self, inputs: Floats) -> int | None:
        """Find the place of the first row with these inputs."""
        found = np.arange(len(self))
        # Unusual values go first: a picture's background is the same in nearly every row.
        for place in np.argsort(-abs(inputs - np.median(inputs))).tolist() if len(inputs) else ():
            found = found[self.inputs[:, place][found] == inputs[place]]
            if not len(found):
                break
        return int(found[0]) if len(found) else None

    def only(self, rows: Ints | slice) -> "Samples":
        test, validation = self.test[rows], self.validation[rows]
        inputs = (
            self.inputs.T.take(np.arange(len(self))[rows], axis=1).T
            if self.inputs.flags.f_contiguous
            else self.inputs[rows]
        )
        return Samples(inputs, self.targets[rows], self.rows[rows], test, validation, self.numbers)

    @cached_property
    def telling_targets(self) -> Floats:
        """Per output the least, the largest, and any one between them: all that a reading needs."""
        least, most = (extreme.reduce(self.targets, initial=np.nan) for extreme in (np.fmin, np.fmax))
        inner = (self.targets > least) & (self.targets < most)
        return np.array([least, most, np.fmin.reduce(self.targets, initial=np.nan, where=inner)])

    def reading(self, network: Network, loss: str | None = None) -> AnswerRule:
        return reading(network, self.telling_targets, loss, self.numbers)


def column_of(node: Node, data: Dataset) -> Column | None:
    name = node.name if data.truth_table else node.column
    return None if name is None else data.by_name.get(name)


def off_level(node: Node) -> float:
    """Return the value that means no for this node."""
    return -1.0 if node.activation in ("sign", "tanh") else 0.0


def wiring(network: Network, data: Dataset) -> list[object]:
    """List all that `samples` takes from the network. While the list is equal, so are the samples."""
    nodes = (network.nodes[index] for side in (network.inputs, network.outputs) for index in side.tolist())
    return [(n.kind, column_of(n, data), n.category, n.other, n.rare, n.fill, off_level(n)) for n in nodes]


def node_matrix(network: Network, nodes: Ints, data: Dataset) -> Floats:
    """Read the data's values for `nodes`, in shape (all rows, nodes). A gap is NaN."""
    limits.CELLS.check(len(data) * len(nodes))
    chosen = network.nodes_at(nodes)
    plain = [c.values for n in chosen if n.category is None and (c := column_of(n, data)) and not c.labels]
    if len(plain) == len(chosen) and (shared := shared_matrix(plain)) is not None:
        return shared
    # Column by column in memory, as it is filled here and scanned for ranges: several times quicker.
    result = np.empty((len(data), len(nodes)), order="F")
    result[:, [column_of(node, data) is None for node in chosen]] = np.nan
    for place, values in node_values(chosen, data):
        result[:, place] = values
    return result


def by_column(nodes: list[Node], data: Dataset) -> dict[Column, dict[int, Node]]:
    """Group nodes by the column that they read. Each keeps its place in `nodes`."""
    groups: dict[Column, dict[int, Node]] = {}
    for place, node in enumerate(nodes):
        if column := column_of(node, data):
            groups.setdefault(column, {})[place] = node
    return groups


def node_values(nodes: list[Node], data: Dataset) -> Iterator[tuple[int, Floats]]:
    """Yield the place of each node that has a column, with its value in every row. A gap is NaN."""
    for column, group in by_column(nodes, data).items():
        if column.problem:
            raise BadInput(column.problem)
        switches = {
            at: node for at, node in group.items() if node.category is not None and not data.truth_table
        }
        if switches:
            yield from _switch_values(switches, column, data)
        for place in group.keys() - switches.keys():
            # Categories such as 0 and 1 are numbers too.
            numbers = with_type(column, "number") if column.labels else column
            if numbers.problem:
                raise BadInput(f"The node {quoted(group[place].name)} needs numbers. {numbers.problem}")
            yield place, numbers.values


def input_prints(inputs: list[Node], data: Dataset) -> Fingerprints:
    """Compute each row's fingerprint through these inputs. A data set remembers its last ones."""
    reads = [
        (node.name if data.truth_table else node.column, node.category, node.other, node.rare)
        for node in inputs
    ]
    known = _last_prints.get(data)
    if not known or known[0] != reads:
        known = _last_prints[data] = (
            reads,
            frozen(fingerprints(node_values(inputs, data), len(data)), np.uint64),
        )
    return known[1]


def _switch_values(nodes: dict[int, Node], column: Column, data: Dataset) -> Iterator[tuple[int, Floats]]:
    """Turn categories into on and off. An unknown one is a gap for an input, and an error for an output."""
    labels, places = column.categories
    known = known_categories(list(nodes.values()), column)
    codes = np.nan_to_num(places, nan=len(labels)).astype(np.intp)
    all_off = np.full(len(labels) + 1, np.nan)
    all_off[list(known)] = 0
    is_output = next(iter(nodes.values())).kind == "output"
    if is_output and (strange := np.isnan(all_off[codes]) & ~np.isnan(places)).any():
        row = int(strange.argmax())
        classes = (label for node in nodes.values() for label in categories_of(node))
        raise BadInput(
            f"Column {quoted(column.name)}, {data.place(row)}: the network does not "
            f"know {quoted(labels[codes[row]])}. It knows {listed(classes)}."
        )
    places_of: dict[str | None, list[int]] = {}
    for place, label in known.items():
        places_of.setdefault(label, []).append(place)
    for place, node in nodes.items():
        levels = all_off + off_level(node)
        levels[[at for label in (node.category, *node.rare) for at in places_of.get(label, ())]] = 1
        yield place, levels[codes]


def categories_of(node: Node) -> list[str]:
    """List the values of its column that a node knows, whether it is on or off for them."""
    return [label for label in (node.category, node.other, *node.rare) if label is not None]


def known_categories(nodes: list[Node], column: Column) -> dict[int, str]:
    """Map the place of each of the column's categories to the nodes' name for it. Unknown ones are absent."""
    names = [label for node in nodes for label in categories_of(node)]
    spellings = {key(name): name for name in names}
    if column.labels is None:  # in a column that was read as numbers, the code `01` has become 1
        for name in names:
            with suppress(BadInput):
                spellings.setdefault(exact(parse_number(name)), name)
    exactly = set(names)
    return {
        place: label if label in exactly else spellings[key(label)]
        for place, label in enumerate(column.categories[0])
        if key(label) in spellings
    }


def samples(
    network: Network,
    data: Dataset,
    test_share: float = 0.0,
    seed: int = 0,
    learnt: Bools | None = None,
    split_copies: bool = False,
    validation_share: float = 0.0,
) -> Samples:
    """Read the data, fill its gaps and split it. `learnt` marks the data's rows that must not be held out.

    A row is skipped when it lacks a target, every input, or an input that has no fill.
    """
    for node in network.nodes_at(network.inputs):
        if column_of(node, data) is None:
            name = quoted(node.name)
            raise BadInput(f"The input {name} has no column in the data. Give it one, or delete it.")
    inputs, targets = node_matrix(network, network.inputs, data), node_matrix(network, network.outputs, data)
    columns = [column_of(node, data) for node in network.nodes_at(network.outputs)]
    # The least value of an input with a gap is NaN. Most inputs have none, and need no closer look.
    with_gaps, fills = np.isnan(inputs.min(axis=0, initial=0)), network.structure.fills
    gaps = np.isnan(inputs[:, with_gaps])
    skipped = np.isnan(targets[:, [column is not None for column in columns]]).any(axis=1)
    skipped |= gaps[:, np.isnan(fills[with_gaps])].any(axis=1) | (gaps.sum(axis=1) == max(len(fills), 1))
    rows = np.flatnonzero(~skipped)

    test, validation, note = np.zeros(len(rows), bool), np.zeros(len(rows), bool), ""
    target = next(filter(None, columns), None)
    drawn = np.isin(data.row_ids[rows], data.drawn)
    if test_share and len(rows) and not data.truth_table:
        prints = None if split_copies else input_prints(network.nodes_at(network.inputs), data)[rows]
        barred = test if learnt is None else learnt[rows]
        test = held_out(data, rows, target, test_share, seed, barred | drawn, prints)
        if barred.any() and test.sum() < int(0.9 * test_share * len(rows)):
            note = _learnt_note(int(test.sum()))
    if validation_share and len(rest := rows[~test]) and not data.truth_table:
        prints = input_prints(network.nodes_at(network.inputs), data)[rest]
        validation[~test] = held_out(data, rest, target, validation_share, seed, drawn[~test], prints)
    if gaps.any():
        inputs = np.asfortranarray(np.where(np.isnan(inputs), fills, inputs))
    if len(rows) < len(data):
        inputs, targets = inputs.T.take(rows, axis=1).T, targets.T.take(rows, axis=1).T
    numbers = np.array([column is not None and column.task == "numbers" for column in columns], bool)
    return Samples(inputs, targets, rows, test, validation, numbers, note)


def _learnt_note(test_rows: int) -> str:
    start = f"The test has only {counted(test_rows, 'row')}" if test_rows else "There is no test score"
    return (
        f"{start}, because the network has already learnt the {'other ' * bool(test_rows)}rows. "
        "Start from fresh weights to hold out the whole share."
    )
