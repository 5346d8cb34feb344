"""A new project whose network fits a data set, and giving a project other data."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from msgspec.structs import asdict

from . import limits
from .data.adoption import adopt
from .data.binding import bind
from .data.column import key
from .data.column_nodes import check_size, input_nodes, output_nodes
from .data.dataset import Dataset
from .data.learnt import RowMatcher
from .data.pixels.columns import shape_of
from .data.roles import choose, is_for_encoder
from .data.samples import Samples
from .data.scaling import fitted, refitted, with_refitted_fills
from .data.sequence_networks import is_sequence, recurrent_network
from .data.smallest_networks import hard_task, smallest_hidden
from .data.split import MIN_ROWS_TO_SPLIT, chosen_test_share, default_test_share, has_rows_to_split
from .data.summary import require_rows, summarize
from .errors import BadInput, unknown
from .features import with_features
from .formulas.activations import ACTIVATIONS
from .logits import with_loss_for_logits
from .network import Network
from .network.edits import Namer, change_nodes
from .network.layer_specs import LayerSpec
from .network.layers import check_sizes, layered
from .network.layout import tidy
from .network.map_layers import hidden_specs, map_layers, ordinary_neurons
from .network.pictures import check_picture, picture_shape
from .project import Project
from .settings import Settings

_PICTURE_WAVES, _PICTURE_RATE = 5.0, 0.002


def default_hidden(data: Dataset, inputs: int, outputs: int) -> list[int]:
    """Choose layer sizes: two layers for shapes in a few dimensions, and one where inputs are many."""
    if data.image_size:
        return [32, 32]
    if is_for_encoder(data):
        # Two neurons can be plotted. A table gets as many as it takes to count its inputs in binary.
        return [32, 2, 32] if shape_of(data) else [max(math.ceil(math.log2(inputs)), 1)]
    if shape_of(data):
        return [min(32 if inputs <= 256 else 64, max(limits.EDGES.most // (inputs + outputs), 1))]
    if hard := hard_task(data):
        return list(hard.sizes)
    if data.recipe and (sizes := smallest_hidden(data.recipe)) is not None:
        return sizes
    if inputs <= 3 and len(data) >= MIN_ROWS_TO_SPLIT:
        return [max(12, min(outputs, 32))] * 2
    # Many rows can teach more neurons without overfitting: 16 below 6,000 rows, and 64 from 16,000.
    smallest = (
        max(len(data) // 2_000 * 8, 16) if len(data) >= MIN_ROWS_TO_SPLIT else min(max(2 * inputs, 8), 16)
    )
    wanted = min(max(smallest, 2 * outputs, round(2 * math.sqrt(inputs * outputs))), 64)
    return [4 if inputs <= 2 and len(data) <= 4 and outputs == 1 else wanted]


def activation_for_data(data: Dataset) -> str:
    """Choose sine to paint one picture, ReLU for a picture in each row, and tanh unless the task is hard."""
    if data.image_size:
        return "sine"
    if is_for_encoder(data):
        return "tanh"
    return "relu" if shape_of(data) else _hard_activation(data) or "tanh"


def _hard_activation(data: Dataset | None) -> str | None:
    return hard.activation if data and (hard := hard_task(data)) else None


def project_for_data(
    data: Dataset,
    hidden: Sequence[LayerSpec] | None = None,
    activation: str | None = None,
    seed: int = 0,
    test_share: float | None = None,
    recurrent: bool = False,
) -> Project:
    """Build a network of layers, with `data` inside. `seed` draws the weights and the split.

    A `recurrent` one is unrolled over the steps that the columns are named after.
    """
    linear_code = activation is None and is_for_encoder(data)
    check_choices(activation or "tanh", seed)
    if test_share is not None and not 0 <= test_share < 1:
        raise BadInput(f"The test share must be at least 0 and below 1, not {test_share:g}. Try 0.2.")
    data = choose(data)
    summary = summarize(data)
    require_rows(data, summary)
    if not summary.inputs:
        raise BadInput("No column is left to be an input. The data needs one besides its targets.")
    activation = activation or activation_for_data(data)
    split = Settings(test_share=test_share, split_seed=None if test_share is None else seed)
    if recurrent:
        return Project(recurrent_network(data, hidden, activation, seed, test_share or 0), data, split)
    # The network has only one softmax group, so several targets with classes get sigmoids.
    rivals = sum(column.holds_classes and len(column.categories[0]) > 2 for column in data.having("target"))
    ins = {column: input_nodes(column, data) for column in data.having("input")}
    outs = {column: output_nodes(column, data, rivals < 2) for column in data.having("target")}
    inputs, outputs = ([node for nodes in side.values() for node in nodes] for side in (ins, outs))
    hidden = default_hidden(data, len(inputs), len(outputs)) if hidden is None else hidden
    dense = [layer for layer in hidden if isinstance(layer, int)]
    if picture := shape_of(data) if dense != list(hidden) else None:
        check_picture(picture, len(inputs))
    widths = {column: len(nodes) for column, nodes in (ins | outs).items()}
    check_size([len(inputs), *(dense if dense == list(hidden) else [1]), len(outputs)], widths, len(data))
    plain = layered([picture or len(inputs), *hidden, len(outputs)], activation, "linear", seed)

    namer, middle = Namer(), plain.nodes[len(inputs) : -len(outputs)]
    inputs, outputs, middle = (
        [node.but(name=namer.like(node.name)) for node in part] for part in (inputs, outputs, middle)
    )
    network = tidy(plain.with_nodes([*inputs, *middle, *outputs]))
    network = fitted(network, data, Project(network, data, split).samples())
    if linear_code and len(network.structure.layers[1:-1]) > 2:
        # The layers around it do the bending. A code that cannot saturate keeps the rows further apart.
        code = network.structure.layers[network.structure.narrowest_layer]
        network = change_nodes(network, code, activation="linear")
    if data.image_size and activation == "sine":
        return Project(_with_fine_waves(network, seed), data, split.but(rate=_PICTURE_RATE, epochs=300))
    return Project(network, data, split)


def _with_fine_waves(network: Network, seed: int) -> Network:
    """Start the first layer as waves of many lengths, because small weights can only blur a picture."""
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


def attach(project: Project, data: Dataset, targets: bool = True) -> Project:
    """Bind `data` to the project's network. Weights and scaling stay as they are.

    Raises `BadInput` when they do not fit. A drawing that lacks inputs or outputs takes any data.
    Without `targets`, the data needs only inputs.
    """
    network = project.network
    if not len(network.inputs) or not len(network.outputs):
        data = choose(data)
        return project.with_table(adopt(_unbound(network), data), data)
    network, data = bind(network, data, outputs=targets)
    attached = project.with_table(_with_classes_of(network, data), data)
    attached.samples()
    return with_loss_for_logits(attached)


def with_other_data(project: Project, data: Dataset) -> Project:
    """Bind a table to the network just as it is. A column that is left out again keeps its reason."""
    network, data = bind(project.network, data)
    reasons = {column.name: column.reason for column in project.data.columns} if project.data else {}
    ignored = (replace(c, reason=c.reason or reasons.get(c.name)) for c in data.having("ignored"))
    return with_loss_for_logits(project.with_table(network, data.with_columns(ignored)))


def with_edited_data(project: Project, data: Dataset) -> Project:
    """Take an edit of the project's own rows, which may have added a class. They are no truth table."""
    network, before = project.network, project.data
    assert before is not None
    edited = project.but(network=adopt(network, data), data=data)
    if project.learnt:
        old_rows = np.searchsorted(before.row_ids, data.row_ids)
        old_rows[old_rows == len(before)] = -1
        with suppress(BadInput):
            learnt = RowMatcher(edited.network, data).after_edit(
                project.learnt, RowMatcher(network, before), old_rows
            )
            edited = edited.but(learnt=learnt)
    # Deleting rows can turn a test row into a training row, to keep the share right.
    split_changed = bool(project.training.test_share) and len(data) < len(before)
    unsplit = project.training.test_share is None and not has_rows_to_split(before)
    if unsplit and (share := default_test_share(data)):
        edited, split_changed = with_test_share(edited, share), True
    # Scaling with no offset, such as that of a sheet for painting, was chosen and not fitted.
    return with_refitted_scaling(edited) if split_changed and network.structure.offsets.any() else edited


def with_refitted_scaling(project: Project, before: Samples | None = None) -> Project:
    """Fit the scaling to a changed split. The network computes what it did.

    Given the samples `before` the change, a network that has learnt nothing refits its fills too.
    """
    with suppress(BadInput):
        network, data, used = project.network, project.data, project.samples()
        assert data is not None
        if before and not project.learnt:
            network = with_refitted_fills(network, data, before, used)
        return project.but(network=refitted(network, data, used))
    return project


def with_test_share(project: Project, share: float | None) -> Project:
    """Set the test share. None is no split for now, and the usual one once there are enough rows."""
    seed = None if share is None else project.training.split_seed or 0
    return project.with_settings(test_share=share, split_seed=seed)


def with_new_network(project: Project, data: Dataset, hidden: Sequence[LayerSpec] | None = None) -> Project:
    """Build a new network for `data`. The user's settings, activation, features and convolutions stay."""
    old, saved, data = project.network, project.training, choose(data)
    share = chosen_test_share(data, saved.test_share)
    used = {old.structure.activations[index] for index in ordinary_neurons(old).tolist()}
    shared = old.structure.activation_table[used.pop()] if len(used) == 1 else None
    same_kind = bool(picture_shape(old)) == bool(shape_of(data))
    same_kind &= bool(project.data and is_for_encoder(project.data)) == is_for_encoder(data)
    same_kind &= _hard_activation(project.data) == _hard_activation(data)
    activation = shared.name if shared and not shared.is_flat and same_kind else None
    if hidden is None and map_layers(old) and (picture := shape_of(data)):
        with suppress(BadInput):  # the new pictures may be too small for them, or too large
            check_sizes([picture, *hidden_specs(old), len(old.outputs)])
            check_picture(picture, len(data.having("input")))
            hidden = hidden_specs(old)
    is_own = activation is not None and activation not in ACTIVATIONS
    fresh = project_for_data(
        data, hidden, "tanh" if is_own else activation, saved.split_seed or 0, share, is_sequence(data)
    )
    for name, formula in zip(old.names(old.structure.features), old.structure.formulas, strict=True):
        with suppress(BadInput):  # the new inputs may not be the ones that it reads
            fresh = with_features(fresh, [formula], [name])
    network = replace(fresh.network, own_activations=old.own_activations)
    if is_own:
        network = change_nodes(network, ordinary_neurons(network), activation=activation)
    if _output_activations(fresh.network) != _output_activations(old):  # the loss may not fit other outputs
        saved = saved.but(loss=None, optimizer=None if saved.optimizer == "perceptron" else saved.optimizer)
    chosen = {
        name: value for name, value in asdict(saved.but(split_copies=None)).items() if value is not None
    }
    return project.but(network=network, data=fresh.data, training=fresh.training.but(**chosen), learnt=())


def _output_activations(network: Network) -> set[str]:
    return {network.structure.activations[index] for index in network.outputs.tolist()}


def _unbound(network: Network) -> Network:
    return network.with_nodes(
        node.but(column=None, category=None, other=None, rare=()) for node in network.nodes
    )


def _with_classes_of(network: Network, data: Dataset) -> Network:
    """Give the outputs another table's classes when they are as many, such as ±1 in place of 0 and 1."""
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
