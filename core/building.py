"""A new project whose network fits a data set, and giving a project other data."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from . import limits
from .activations import ACTIVATIONS
from .arrays import Ints
from .data.adoption import adopt
from .data.binding import bind
from .data.column import Column, key
from .data.dataset import Dataset
from .data.roles import choose
from .data.samples import held_out, sides_of
from .data.scaling import fitted, refitted
from .data.summary import label_counts, require_rows, summarize
from .errors import BadInput, quoted, unknown
from .network import Network, Node
from .network.edits import Namer
from .network.layers import layered
from .network.layout import tidy
from .network.node import new_id
from .network.starts import is_untrained
from .project import Project
from .settings import Settings

USUAL_TEST_SHARE = 0.2
FEWEST_ROWS_TO_SPLIT = 50
_PICTURE_WAVES, _PICTURE_RATE = 5.0, 0.002


def default_test_share(data: Dataset) -> float:
    """What the window holds out. A truth table and a picture are to be learnt whole."""
    if data.truth_table or data.picture or _is_whole_truth_table(data):
        return 0.0
    return USUAL_TEST_SHARE if _has_rows_to_split(data) else 0.0


def _has_rows_to_split(data: Dataset) -> bool:
    missing = np.zeros(len(data), bool)
    for column in data.having("input") + data.having("target"):
        missing |= np.isnan(column.values)
    return int((~missing).sum()) >= FEWEST_ROWS_TO_SPLIT


def _is_whole_truth_table(data: Dataset) -> bool:
    """Every pattern of two-valued inputs exactly once, as in a generated gate or a file."""
    inputs = data.having("input")
    if len(data) != 2 ** len(inputs) or any(len(column.categories[0]) != 2 for column in inputs):
        return False
    patterns = sum(column.categories[1] * 2**place for place, column in enumerate(inputs))
    return len(np.unique(patterns)) == len(data)


def default_hidden(data: Dataset, inputs: int, outputs: int) -> list[int]:
    """Sizes that learn: two layers for shapes in a few dimensions, and one where inputs are many."""
    if data.picture:
        return [32, 32]
    if inputs <= 3 and len(data) >= FEWEST_ROWS_TO_SPLIT:
        return [max(12, min(outputs, 32))] * 2
    wanted = min(max(8, 2 * outputs, round(2 * math.sqrt(inputs * outputs)), min(2 * inputs, 16)), 64)
    return [4 if inputs <= 2 and len(data) <= 4 and outputs == 1 else wanted]


def project_for_data(
    data: Dataset,
    hidden: Sequence[int] | None = None,
    activation: str | None = None,
    seed: int = 0,
    test_share: float | None = None,
) -> Project:
    """A fully connected network, with `data` inside. `seed` draws the weights and the split.

    Without an `activation`, hidden neurons have sine for a picture and tanh otherwise.
    """
    activation = activation or ("sine" if data.picture else "tanh")
    check_choices(activation, seed)
    if test_share is not None and not 0 <= test_share < 1:
        raise BadInput(f"The test share must be at least 0 and below 1, not {test_share:g}. Try 0.2.")
    data = replace(choose(data), sides=None)  # a new network has learnt no row
    summary = summarize(data)
    require_rows(data, summary)
    if not summary.inputs:
        raise BadInput("No column is left to be an input. The data needs one besides its targets.")
    rows, targets = summary.rows, data.having("target")
    training = rows[~held_out(data, rows, targets[0], test_share or 0, seed)]

    inputs = [node for column in data.having("input") for node in _inputs(column, training, data)]
    # The network has only one softmax group, so several targets with classes get sigmoids.
    rivals = sum(column.holds_classes and len(column.categories[0]) > 2 for column in targets)
    outputs = [node for column in targets for node in _outputs(column, training, data, rivals < 2)]
    limits.CELLS.check(len(data) * max(len(inputs), len(outputs)))
    hidden = default_hidden(data, len(inputs), len(outputs)) if hidden is None else hidden
    plain = layered([len(inputs), *hidden, len(outputs)], activation, "linear", seed)

    namer, middle = Namer(), plain.nodes[len(inputs) : -len(outputs)]
    inputs, outputs, middle = (
        [node.but(name=namer.like(node.name)) for node in part] for part in (inputs, outputs, middle)
    )
    network = tidy(plain.with_nodes([*inputs, *middle, *outputs]))
    split = Settings(test_share=test_share, split_seed=None if test_share is None else seed)
    if data.picture and activation == "sine":
        return Project(_with_fine_waves(network, seed), data, split.but(rate=_PICTURE_RATE, epochs=300))
    return Project(network, data, split)


def _with_fine_waves(network: Network, seed: int) -> Network:
    """Small weights can only blur a picture, so the first layer starts as waves of many lengths."""
    rng, first = np.random.default_rng(seed), np.isin(network.sources, network.inputs)
    first &= np.isin(network.targets, network.structure.hidden)
    weights, biases, waves = network.weights.copy(), network.biases.copy(), np.unique(network.targets[first])
    weights[first] = rng.uniform(-_PICTURE_WAVES, _PICTURE_WAVES, first.sum())
    biases[waves] = rng.uniform(-np.pi, np.pi, len(waves))
    return network.with_parameters(weights, biases)


def check_choices(activation: str, seed: int, output_activation: str = "linear") -> None:
    """Raise `BadInput` for a choice that no new network can have."""
    for name in (activation, output_activation):
        if name not in ACTIVATIONS:
            raise BadInput(unknown("activation", name, ACTIVATIONS))
    if activation == "softmax":
        raise BadInput("Hidden neurons cannot have softmax, which is for outputs only. Try tanh or relu.")
    if not 0 <= seed < 2**63:
        raise BadInput(f"The seed must be a whole number from 0 to {2**63 - 1:,}.")


def _name(column: Column, data: Dataset) -> str:
    """Columns without a header give their nodes the usual names."""
    if data.named:
        return column.name
    alike = data.having(column.role)
    stem = "x" if column.role == "input" else "y"
    return "y" if stem == "y" and len(alike) == 1 else f"{stem}{alike.index(column) + 1}"


def _labels(column: Column, advice: str) -> list[str]:
    """All that the column holds, even in skipped rows: the network must know each to read the file again."""
    labels = list(label_counts(column, np.flatnonzero(~np.isnan(column.values))))
    if len(labels) > limits.NODES.most - 2:
        raise BadInput(
            f"Column {quoted(column.name)} has {len(labels):,} different values, which need a node each, "
            f"and the limit is {limits.NODES.most:,} nodes. {advice}"
        )
    return labels


def _inputs(column: Column, training: Ints, data: Dataset) -> list[Node]:
    name = _name(column, data)
    if column.labels is None:
        return [Node(name, "input", column=column.name, scaling=fitted(column.values[training], True))]
    labels = _labels(column, "Ignore it.")
    return [Node(f"{name}={label}", "input", column=column.name, category=label) for label in labels]


def _outputs(column: Column, training: Ints, data: Dataset, softmax: bool) -> list[Node]:
    node = Node(_name(column, data), "output", bias=0.0, column=column.name)
    if data.truth_table:
        return [node.but(activation="tanh" if np.nanmin(column.values) < 0 else "sigmoid")]
    if not column.holds_classes:
        return [node.but(scaling=fitted(column.values[training], False))]
    labels = _labels(column, "Read it as numbers, or choose another target.")
    if len(labels) < 2:
        raise BadInput(
            f"Column {quoted(column.name)} has only one class, {quoted(labels[0])}, so there is nothing "
            "to tell apart. Add rows of another class, or choose another target."
        )
    if len(labels) == 2:
        return [node.but(activation="sigmoid", category=labels[1], other=labels[0])]
    bare = column.labels is not None and len(data.having("target")) == 1
    activation = "softmax" if softmax else "sigmoid"
    return [
        node.but(
            name=label if bare else f"{node.name}={label}", activation=activation, category=label, id=new_id()
        )
        for label in labels
    ]


def attach(project: Project, data: Dataset, targets: bool = True) -> Project:
    """The project with `data` bound to its network. Weights and scaling stay as they are.

    Raises `BadInput` when they do not fit. A drawing that lacks inputs or outputs takes any data.
    Without `targets`, the data needs only inputs.
    """
    network = project.network
    if not len(network.inputs) or not len(network.outputs):
        data = choose(data)
        return project.but(network=adopt(_unbound(network), data), data=data)
    network, data = bind(network, data, outputs=targets)
    attached = project.but(network=_with_classes_of(network, data), data=data)
    attached.samples()
    return attached


def with_edited_data(project: Project, data: Dataset) -> Project:
    """After an edit of the project's own rows, which may have added a class. They are no truth table."""
    network, before = project.network, project.data
    assert before is not None
    unsplit = project.training.test_share is None and not _has_rows_to_split(before)
    share = default_test_share(data) if unsplit else project.training.test_share
    if share and not (unsplit and is_untrained(network)):
        with suppress(BadInput):
            sides = sides_of(before, project.samples(), share, project.training.split_seed or 0)
            data = replace(data, sides=sides)
    edited = project.but(network=adopt(network, data), data=data)
    # Deleting rows can turn a test row into a training row, to keep the share right.
    split_changed = bool(project.training.test_share) and len(data) < len(before)
    if unsplit and share:
        edited, split_changed = with_test_share(edited, share), True
    # Scaling with no offset, such as that of a sheet for painting, was chosen and not fitted.
    return with_refitted_scaling(edited) if split_changed and network.structure.offsets.any() else edited


def with_refitted_scaling(project: Project) -> Project:
    """For when the split has changed. The network computes what it did."""
    with suppress(BadInput):
        return project.but(network=refitted(project.network, project.samples()))
    return project


def with_test_share(project: Project, share: float | None) -> Project:
    """None is no split for now, and the usual one if rows are added until there are enough."""
    seed = None if share is None else project.training.split_seed or 0
    return project.but(training=project.training.but(test_share=share, split_seed=seed))


def with_new_network(project: Project, data: Dataset, hidden: Sequence[int] | None = None) -> Project:
    """The project with `data` and a network for it. Its split stays, and its other settings start afresh."""
    saved = project.training
    fresh = project_for_data(data, hidden, seed=saved.split_seed or 0, test_share=saved.test_share)
    return project.but(network=fresh.network, data=fresh.data, training=fresh.training)


def _unbound(network: Network) -> Network:
    return network.with_nodes(node.but(column=None, category=None, other=None) for node in network.nodes)


def _with_classes_of(network: Network, data: Dataset) -> Network:
    """Outputs take other data's classes in order when they are as many, such as ±1 in place of 0 and 1."""
    nodes = list(network.nodes)
    for column in data.having("target"):
        places = [i for i in network.outputs.tolist() if nodes[i].column == column.name and nodes[i].category]
        known = {key(label) for i in places for label in (nodes[i].category, nodes[i].other) if label}
        if not places or not column.holds_classes:
            continue
        labels = column.categories[0]
        if len(labels) != len(known) or known == set(map(key, labels)):
            continue
        if len(places) == 1 and len(labels) == 2:
            nodes[places[0]] = nodes[places[0]].but(category=labels[1], other=labels[0])
        elif len(places) == len(labels):
            for index, label in zip(places, labels, strict=True):
                old = nodes[index]
                renamed = old.name == old.category and all(node.name != label for node in nodes)
                nodes[index] = old.but(category=label, name=label if renamed else old.name)
    return network.with_nodes(nodes)
