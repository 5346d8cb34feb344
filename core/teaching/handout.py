"""Turning a project into an exercise, and keeping its data as it is while a student works on it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..data.dataset import Dataset
from ..data.samples import column_of
from ..errors import BadInput, quoted
from ..exercise import Exercise, Terminal
from ..formulas.activations import DEFAULT_SLOPE
from ..network import Network, edits
from ..network.activation_edits import without_unused_activations
from ..network.layout import tidy
from ..network.parts.ports import flattened
from ..network.starts import randomize
from ..project import Project
from ..training.defaults import default_loss
from .building_rules import feature_keys
from .task import task_of


def with_teachers_setup(project: Project, exercise: Exercise) -> Exercise:
    """Copy what marking needs of the teacher's network and settings into the exercise."""
    network, data = project.network, project.data

    def terminals(kind: str) -> Iterator[Terminal]:
        for node in network.nodes:
            if data and node.kind == kind and (column := column_of(node, data)):
                category, other = (None, None) if data.truth_table else (node.category, node.other)
                yield Terminal(node.name, column.name, category, other, node.scaling, node.rare, node.fill)

    loss = exercise.loss or project.training.loss
    if loss is None and exercise.most_loss is not None and data:
        loss = default_loss(network, project.samples())
    pairs = zip(network.nodes, network.structure.functions, strict=True)
    slopes = {node.slope for node, function in pairs if function.has_slope} - {DEFAULT_SLOPE}
    own = {each.name: each.text for each in network.own_activations}
    formulas = dict(exercise.formulas) | own
    return exercise.but(
        loss=loss,
        formulas=tuple(pair for pair in formulas.items() if pair[0] in (exercise.activations or ())),
        inputs=tuple(terminals("input")),
        outputs=tuple(terminals("output")),
        given_features=tuple(feature_keys(network)),
        slopes=tuple(sorted(slopes | set(exercise.slopes))),
    )


def exercise_of(project: Project) -> Exercise:
    """Return the exercise of a teacher's file. Complete it if it was typed by hand, or is missing."""
    exercise = project.exercise or Exercise()
    is_complete = exercise.outputs and set(exercise.activations or ()) <= set(exercise.activation_table)
    return exercise if is_complete else with_teachers_setup(project, exercise)


def _ends_only(network: Network, _exercise: Exercise) -> Network:
    bare = edits.extract(network, np.concatenate([network.structure.input_layer, network.outputs]))
    bare = edits.remove(bare, edges=np.arange(len(bare.weights)))
    return edits.change_nodes(
        bare, bare.outputs, bias=0.0, bias_locked=False, bias_shared=None, combine="sum"
    )


def _cleared(network: Network, exercise: Exercise) -> Network:
    """Clear the weights that are not locked. Clear the names too, since “OR” and “AND” are half an answer."""
    namer = edits.Namer(node for node in network.nodes if node.kind != "hidden")
    network = network.with_nodes(
        node.but(name=namer.for_kind("hidden")) if node.kind == "hidden" else node for node in network.nodes
    )
    # Training cannot leave a start of zeros.
    trains = exercise.training and not exercise.whole_weights and not network.structure.has_ties
    return randomize(network, 0, None if trains else "zero")


STARTS: dict[str, tuple[str, Callable[[Network, Exercise], Network]]] = {
    "ends": ("Only the inputs and outputs", _ends_only),
    "cleared": ("This network, with its weights cleared", _cleared),
    "same": ("This network as it is", lambda network, _: network),
}
"""Name → its title, and what it makes of the teacher's network."""


def hand_out(project: Project, exercise: Exercise, start: str = "ends") -> Project:
    """Make the file that students get, from one of `STARTS`. Raise `BadInput` if it cannot be marked."""
    network, data = project.network, project.data
    for node in network.nodes:
        if data and node.kind in ("input", "output") and column_of(node, data) is None:
            raise BadInput(f"The data has nothing for {quoted(node.name)}. Give it some, or delete the node.")
    exercise = with_teachers_setup(project, exercise).but(answer=False)
    # Notes and an experiment's runs may well explain the solution.
    notes, learnt = (project.notes, project.learnt) if start == "same" else ("", ())
    settings = project.training.but(loss=exercise.loss)
    if data and not data.truth_table:
        # A column that the task does not use may hold what students must not see, such as names.
        used = {end.column for end in exercise.inputs + exercise.outputs}
        data = replace(data, columns=tuple(column for column in data.columns if column.name in used))
    result = project.but(
        data=data, exercise=exercise, notes=notes, training=settings, learnt=learnt, experiment=None
    )
    if start != "same" and network.structure.has_parts:  # their names and ports are half an answer
        network = tidy(flattened(network))
    started = STARTS[start][1](network, exercise)
    if started.own_activations != network.own_activations:
        started = replace(started, own_activations=network.own_activations)
    # An own activation that the rules do not allow may be part of the solution.
    result = result.with_network(
        without_unused_activations(started, exercise.activations or network.structure.activation_table)
    )
    task_of(result)
    return result


def same_values(one: Dataset, other: Dataset) -> bool:
    """Tell whether their columns hold the same numbers, whatever they are called."""
    return len(one.columns) == len(other.columns) and all(
        np.array_equal(a.values, b.values, equal_nan=True)
        for a, b in zip(one.columns, other.columns, strict=True)
    )


def edit_refusal(old: Project, new: Project) -> str | None:
    """Say why an edit must not be made while an exercise is open. Returns None when it may."""
    if old.exercise is None or new.exercise != old.exercise or old.data is None:
        return None
    if new.data is old.data and new.signed == old.signed:
        return None
    way_out = "To change that, choose Learn → Leave the exercise."
    if old.data.truth_table:
        before, after = (
            [p.network.structure.ids[side].tolist() for side in (p.network.inputs, p.network.outputs)]
            for p in (old, new)
        )
        if before != after and (new.data is None or new.data.truth_table):
            return f"The exercise fixes which inputs and outputs there are, and their order. {way_out}"
        if new.data and new.data.truth_table and same_values(old.data, new.data):
            return None  # a node was renamed
    return f"The data belongs to the exercise, so it stays as it is. {way_out}"
