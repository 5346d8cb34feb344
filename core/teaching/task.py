"""What a teacher's file asks for, and matching any network's inputs and outputs to it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ..arrays import Ints
from ..data.binding import bind
from ..data.column import Column, key
from ..data.dataset import Dataset
from ..data.pixels.columns import pixels_of, shape_of
from ..data.roles import as_both, as_target, choose
from ..data.samples import Samples, node_matrix
from ..errors import BadInput, listed, quoted
from ..exercise import Exercise, Terminal
from ..limits import NODES
from ..network import Network, Node, Scaling
from ..project import Project
from ..text import counted


class Task:
    """An exercise with the data that it marks by: the teacher's columns, and the rows that can be used."""

    def __init__(self, exercise: Exercise, data: Dataset | None) -> None:
        exercise.check()
        if data is None:
            raise BadInput("There is no data to mark by. Type targets into the table, or open a data file.")
        self.exercise, self.truth_table = exercise, data.truth_table
        columns = _columns(exercise, data)
        filled = {end.column for end in exercise.inputs if end.fill is not None}
        gaps = np.array([np.isnan(column.values) for column in columns])
        no_input = gaps[[column.serves_as("input") for column in columns]].all(axis=0)
        self.rows: Ints = np.flatnonzero(
            ~(gaps[[c.name not in filled for c in columns]].any(axis=0) | no_input)
        )
        """Each marked row's place in the project's data."""
        if not len(self.rows):
            raise BadInput("Every row of the data has a missing value, so there is nothing to mark by.")
        self.data = Dataset(tuple(columns), data.source, data.named, data.lines, image_size=data.image_size)
        for column in self.data.having("target"):
            if column.problem:
                raise BadInput(column.problem)
            two_valued = column.task != "numbers" and len(column.categories[0]) <= 2
            if exercise.share is not None and not (two_valued or column.holds_classes):
                raise BadInput(
                    f"The target {quoted(column.name)} holds numbers, so no row is simply right or wrong. "
                    "Set a limit on the loss instead."
                )

    def on_rows(self, private: Dataset) -> "Task":
        """Make the same task on other rows, such as those that a teacher keeps private.

        Columns go by name. A file in which none matches must have the task's columns, in their order.
        Pictures of the same size go by their pixels' places, and their one label may have any name.
        """
        own, by_key = self.data.columns, {key(column.name): column for column in private.columns}
        found = [private.by_name.get(column.name) or by_key.get(key(column.name)) for column in own]
        if (shape := shape_of(self.data)) and shape == shape_of(private):
            places = {column.pixel: column for column in pixels_of(private)}
            found = [places.get(column.pixel, match) for column, match in zip(own, found, strict=True)]
            ours, theirs = ([c for c in data.columns if c.role == "target"] for data in (self.data, private))
            if len(ours) == len(theirs) == 1:
                found[own.index(ours[0])] = found[own.index(ours[0])] or theirs[0]
        if not any(found) and len(private.columns) == len(own):
            found = private.columns
        columns = []
        for column, match in zip(own, found, strict=True):
            if match is None:
                raise BadInput(
                    f"The task needs the column {quoted(column.name)}, and these rows have "
                    f"{listed(private.by_name)}."
                )
            # A few rows may not show for themselves whether they hold classes.
            task = (
                ("classes" if column.holds_classes else column.task) if column.serves_as("target") else None
            )
            columns.append(replace(match, name=column.name, role=column.role, task=task, pixel=column.pixel))
        moved = Task(self.exercise, Dataset(tuple(columns), private.source, self.data.named, private.lines))
        if self.exercise.outputs:
            moved.fit(self._bare_network())  # a cell that no network can read would fail the whole class
        return moved

    def _bare_network(self) -> Network:
        """Make a network of the teacher's inputs and outputs alone."""
        inputs, outputs, columns = self.exercise.inputs, self.exercise.outputs, self.data.by_name
        nodes = [Node(end.name, "input", dated=columns[end.column].dated) for end in inputs]
        return Network.of(nodes + [Node(end.name, "output") for end in outputs])

    @cached_property
    def output_count(self) -> int:
        """How many outputs the task calls for."""
        targets = self.data.having("target")
        classes = [len(column.categories[0]) if column.holds_classes else 1 for column in targets]
        return len(self.exercise.outputs) or sum(count if count > 2 else 1 for count in classes)

    def scaling(self, node: Node) -> Scaling | None:
        """Return the teacher's scaling for the column that a fitted node reads."""
        return self._scalings.get((node.column, node.category))

    @cached_property
    def _scalings(self) -> dict[tuple[str | None, str | None], Scaling | None]:
        return {(e.column, e.category): e.scaling for e in self.exercise.inputs + self.exercise.outputs}

    def fit(self, network: Network) -> tuple[Network, Samples]:
        """Bind the network to the task's columns, whatever it read before, or raise `BadInput`."""
        nodes = list(network.nodes)
        for side, known, terminals in (
            (network.inputs.tolist(), self._input_names, self.exercise.inputs),
            (network.outputs.tolist(), self._output_names, self.exercise.outputs),
        ):
            for index, end in zip(side, _match(network.names(side), known, terminals), strict=True):
                fields = {name: getattr(end, name, None) for name in ("column", "category", "other", "fill")}
                # Without scaling for now: `bind` takes it as a sign that the target holds numbers.
                nodes[index] = nodes[index].but(**fields, rare=end.rare if end else (), scaling=None)
        try:
            bound, _ = bind(network.with_nodes(nodes), self.data, lenient=True)
        except BadInput:
            self._refuse_unusable(nodes)
            raise self._misfit(network) from None
        read = {bound.nodes[index].column for index in bound.outputs.tolist()}
        # A loss is a sum over outputs, so it is comparable only between networks with the same ones.
        recast = self.exercise.most_loss is not None and len(network.outputs) != self.output_count
        if recast or read != {column.name for column in self.data.having("target")}:
            raise self._misfit(network)
        pairs = zip(bound.nodes, network.nodes, strict=True)
        if any(node.scaling for node in network.nodes):
            bound = bound.with_nodes(new.but(scaling=old.scaling) for new, old in pairs)
        # Every network is marked on the same rows. A gap that it cannot fill makes that row wrong.
        inputs, targets = (
            node_matrix(bound, side, self.data)[self.rows] for side in (bound.inputs, bound.outputs)
        )
        numbers = [
            self.data.by_name[str(bound.nodes[node].column)].task == "numbers" for node in bound.outputs
        ]
        no_test = np.zeros(len(self.rows), bool)
        return bound, Samples(
            bound.structure.filled(inputs), targets, self.rows, no_test, no_test, np.array(numbers)
        )

    @cached_property
    def _input_names(self) -> dict[str, Terminal]:
        return _names(self.data.having("input"), self.exercise.inputs)

    @cached_property
    def _output_names(self) -> dict[str, Terminal]:
        return _names(self.data.having("target"), self.exercise.outputs)

    def _refuse_unusable(self, nodes: list[Node]) -> None:
        """Refuse a column that cannot be read. It explains a failure better than a count of nodes."""
        wanted = {node.column for node in nodes if node.kind == "input"}
        for column in self.data.having("input"):
            if column.problem and (column.name in wanted or None in wanted):
                raise BadInput(f"The task's data is at fault. {column.problem}")

    def _misfit(self, network: Network) -> BadInput:
        columns = self.data.having("input")
        inputs = len(self.exercise.inputs) or sum(len(column.labels or "1") for column in columns)
        return BadInput(
            f"The network has {counted(len(network.inputs), 'input')} and "
            f"{counted(len(network.outputs), 'output')}. The task needs {counted(inputs, 'input')} "
            f"(for {listed((column.name for column in columns), 6)}) and "
            f"{counted(self.output_count, 'output')} "
            f"(for {listed((column.name for column in self.data.having('target')), 6)})."
        )


def task_of(project: Project) -> Task:
    """Make the task that a project carries. Nothing that a student can edit goes into it."""
    return Task(project.exercise or Exercise(), project.data)


def _columns(exercise: Exercise, data: Dataset) -> list[Column]:
    """List the task's input columns, and then its targets. A column that is both comes once."""
    terminals = exercise.inputs + exercise.outputs
    if data.truth_table and len(terminals) == len(data.columns):
        # A truth table takes the names of the student's nodes.
        pairs = zip(data.columns, terminals, strict=True)
        data = Dataset(tuple(replace(column, name=end.column) for column, end in pairs))
    if lost := [end.column for end in terminals if end.column not in data.by_name]:
        raise BadInput(f"The exercise needs the column {quoted(lost[0])}, which its data lacks.")
    if not exercise.outputs:
        data = choose(data)
    inputs, targets = (
        [data.by_name[name] for name in dict.fromkeys(end.column for end in side)]
        for side in (exercise.inputs, exercise.outputs)
    )
    targets = targets or data.having("target")
    inputs = inputs or [column for column in data.having("input") if column not in targets]
    if not inputs:
        raise BadInput("The data has no column of inputs beside its targets.")
    both = set(inputs) & set(targets)
    return [as_both(column) if column in both else replace(column, role="input") for column in inputs] + [
        as_target(column) for column in targets if column not in both
    ]


def _names(columns: list[Column], terminals: tuple[Terminal, ...]) -> dict[str, Terminal]:
    """Collect each name by which a node may ask for a column, or for one category of it."""
    names: dict[str, Terminal] = {}
    for column in columns:
        target = column.role == "target"
        if (column.labels or (target and column.holds_classes)) and len(column.categories[0]) < NODES.most:
            for label in column.categories[0]:
                end = names[key(f"{column.name}={label}")] = Terminal("", column.name, label)
                if target and column.labels and len(columns) == 1:
                    names[key(label)] = end
    names |= {key(column.name): Terminal("", column.name) for column in columns}
    for end in terminals:
        if end.category is None or end.other is not None:
            names[key(end.column)] = end
    # The exact names too, for those that differ only in case.
    return names | {form(end.name): end for form in (key, str) for end in terminals}


def _match(
    names: list[str], known: dict[str, Terminal], terminals: tuple[Terminal, ...]
) -> list[Terminal] | list[None]:
    """Match nodes by name when all match, and otherwise by position. None leaves the position to `bind`."""
    found = [known.get(name) or known[key(name)] for name in names if key(name) in known]
    shares: dict[str, set[str | None]] = {}
    for end in found:
        shares.setdefault(end.column, set()).add(None if end.other else end.category)
    # A column is read whole by one node, or by one node for each of several categories.
    sound = all((len(share) == 1) == (None in share) for share in shares.values())
    if sound and sum(map(len, shares.values())) == len(found) == len(names):
        return found
    return list(terminals) if len(terminals) == len(names) else [None] * len(names)
