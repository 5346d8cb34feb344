"""The project as each combination of a sweep has it, and taking a run back into the project."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Ints
from ..data.dataset import Dataset
from ..data.samples import wiring
from ..engine.parameters import parameters_of, with_vector
from ..errors import BadInput, unknown
from ..experiment import WEIGHT_NUMBER, Experiment, Sweep, SweepRun
from ..network import Network, Node, edits
from ..network.layer_edits import layer_activation
from ..network.layer_specs import LayerSpec
from ..network.layers import Sizes, check_sizes
from ..network.layout import tidy
from ..network.map_layers import as_picture, map_layers, ordinary_neurons
from ..network.pictures import PictureShape
from ..network.recurrence.layers import with_recurrent_layers
from ..network.recurrence.steps import steps_of
from ..network.stack import Stack
from ..project import Project
from ..settings import Settings
from .variables import SETTING_TYPES, key_of, value_of

Choices = dict[str, Any]
"""The value of each varied thing in one combination."""

_checksums: WeakKeyDictionary[Dataset, int] = WeakKeyDictionary()


def choices_of(sweep: Sweep, combination: Sequence[str]) -> Choices:
    pairs = zip(sweep.varied, combination, strict=True)
    return {key_of(each.name): value_of(each.name, text) for each, text in pairs}


def varied_settings(settings: Settings, choices: Choices) -> Settings:
    return settings.but(**{key: value for key, value in choices.items() if key in SETTING_TYPES})


def varied_network(network: Network, choices: Choices) -> Network:
    return _varied_network(network, choices.get("hidden"), choices.get("activation"))


@lru_cache(maxsize=32)
def _varied_network(
    network: Network, hidden: tuple[LayerSpec, ...] | None, activation: str | None
) -> Network:
    """Remember the last few, because runs that share one network object can train side by side."""
    if hidden is not None:
        network = with_hidden_layers(network, hidden)
    if activation is None:
        return network
    table = network.structure.activation_table
    activation = activation if activation in table else activation.lower()
    if activation not in table:
        raise BadInput(unknown("activation", activation, table))
    if hidden is None and not len(network.structure.hidden_neurons):
        raise BadInput("There is no hidden neuron whose activation could vary. Add a hidden layer first.")
    return edits.change_nodes(network, ordinary_neurons(network), activation=activation)


def layer_sizes(network: Network, hidden: Sequence[LayerSpec]) -> Sizes:
    """List the sizes that `with_hidden_layers` would give, from the inputs to the outputs."""
    return [PictureShape(*_first_layer(network, hidden).shape), *hidden, len(network.outputs)]


def _first_layer(network: Network, hidden: Sequence[LayerSpec]) -> Ints:
    """Find the picture, or else the inputs and features that are in use. With no edges, they all count."""
    if hidden and not isinstance(hidden[0], int):
        return as_picture(network.structure, 0)
    nodes = np.union1d(network.inputs, network.structure.features)
    used = np.intersect1d(nodes, network.sources)
    return (used if len(used) and 1 not in map_layers(network) else nodes).reshape(1, 1, -1)


def with_hidden_layers(network: Network, hidden: Sequence[LayerSpec]) -> Network:
    """Put these layers in place of all hidden neurons and edges. All get biases, except for a pooling."""
    check_sizes(layer_sizes(network, hidden))
    activation, structure = layer_activation(network), network.structure
    if steps_of(network):
        return with_recurrent_layers(network, hidden, activation)
    neurons = ordinary_neurons(network).tolist()
    alike = (network.nodes[n] for n in neurons if structure.activations[n] == activation)
    like = next(alike, Node("", "hidden", activation)).but(bias=0.0)
    given = np.sort(structure.input_layer)
    outputs = [
        n.but(bias=0.0, bias_locked=False, bias_shared=None, member=None)
        for n in network.nodes_at(network.outputs)
    ]
    stack = Stack(Network.of(network.nodes_at(given), own_activations=network.own_activations), outputs)
    layer = np.searchsorted(given, _first_layer(network, hidden))
    for spec in hidden:
        layer = stack.add_layer(layer, spec, like)
    stack.join(layer, stack.add(outputs), len(outputs))
    return tidy(stack.network(0))


def data_checksum(data: Dataset) -> int:
    if data not in _checksums:
        checksum = 0
        for column in data.having("input") + data.having("target"):
            checksum = zlib.crc32(repr((column.name, column.role, column.labels)).encode(), checksum)
            # A gap has many bit patterns, and a save keeps none of them.
            checksum = zlib.crc32(
                np.nan_to_num(column.values, nan=np.pi).astype(WEIGHT_NUMBER).data, checksum
            )
        _checksums[data] = checksum
    return _checksums[data]


def fits(experiment: Experiment, project: Project) -> bool:
    """Tell whether the project still has the experiment's data, and reads it in the same way."""
    data = project.data
    if data is None or data_checksum(data) != experiment.data_checksum:
        return False
    return wiring(experiment.network, data) == wiring(project.network, data)


def _choices(experiment: Experiment, run: SweepRun) -> Choices:
    return choices_of(experiment.sweep, experiment.sweep.combinations[run.combination])


def network_of(experiment: Experiment, run: SweepRun) -> Network:
    """Rebuild the network that a run ended with. Raises `BadInput` for a run that diverged."""
    if run.diverged:
        raise BadInput("This run diverged, so it left no network. Try a lower rate.")
    network = varied_network(experiment.network, _choices(experiment, run))
    vector = np.frombuffer(run.weights, WEIGHT_NUMBER)
    if len(vector) != len(parameters_of(network).entries):
        raise BadInput("This run's saved weights do not fit its network. Run the experiment again.")
    return with_vector(network, vector)


def open_run(project: Project, experiment: Experiment, run: SweepRun) -> Project:
    """Give the project a run's network, settings and seed."""
    if not fits(experiment, project):
        raise BadInput("This run learnt other data than the project has now. Run the experiment again.")
    settings = varied_settings(experiment.training, _choices(experiment, run)).but(seed=run.seed)
    return project.but(network=network_of(experiment, run), training=settings, learnt=experiment.learnt)
