"""The project as each combination of a sweep has it, and taking a run back into the project."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ..data.dataset import Dataset
from ..data.samples import wiring
from ..engine.parameters import parameters_of, with_vector
from ..errors import BadInput, unknown
from ..network import Network, Node, edits
from ..network.layer_edits import layer_activation
from ..network.layers import check_sizes
from ..network.layout import tidy
from ..project import Project
from ..settings import Settings
from ..sweep import WEIGHT_NUMBER, Experiment, Sweep, SweepRun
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
def _varied_network(network: Network, hidden: tuple[int, ...] | None, activation: str | None) -> Network:
    """Remember the last few, because runs that share one network object can train side by side."""
    if hidden is not None:
        network = with_hidden_layers(network, hidden)
    if activation is None:
        return network
    table = network.structure.activation_table
    activation = activation if activation in table else activation.lower()
    if activation not in table:
        raise BadInput(unknown("activation", activation, table))
    if hidden is None and not len(network.structure.hidden):
        raise BadInput("There is no hidden neuron whose activation could vary. Add a hidden layer first.")
    return edits.change_nodes(network, network.structure.hidden, activation=activation)


def layer_sizes(network: Network, hidden: Sequence[int]) -> list[int]:
    """List the sizes that `with_hidden_layers` would give, from the inputs to the outputs."""
    return [len(_first_layer(network)), *hidden, len(network.outputs)]


def _first_layer(network: Network) -> list[int]:
    """Find the inputs and features that are in use. In a drawing with no edges, they all count."""
    nodes = np.union1d(network.inputs, network.structure.features)
    return np.intersect1d(nodes, network.sources).tolist() or nodes.tolist()


def with_hidden_layers(network: Network, sizes: Sequence[int]) -> Network:
    """Put fully connected layers in place of all hidden neurons and edges. Every neuron gets a bias."""
    check_sizes(layer_sizes(network, sizes))
    activation, structure = layer_activation(network), network.structure
    alike = (network.nodes[n] for n in structure.hidden.tolist() if structure.activations[n] == activation)
    like = next(alike, Node("", "hidden"))
    given = [n for n, node in enumerate(network.nodes) if node.kind in ("input", "feature")]
    outputs = [
        network.nodes[n].but(bias=0.0, bias_locked=False, bias_shared=None) for n in network.outputs.tolist()
    ]
    nodes = [network.nodes[n] for n in given]
    namer = edits.Namer([*nodes, *outputs])
    for _ in range(sum(sizes)):
        nodes.append(
            Node(namer.for_kind("hidden"), "hidden", activation, like.combine, 0.0, slope=like.slope)
        )
    nodes += outputs
    neurons = np.split(np.arange(len(given), len(nodes)), np.cumsum(sizes, dtype=int))
    layers = [np.searchsorted(given, _first_layer(network)), *neurons]
    sources = np.concatenate([np.tile(before, len(after)) for before, after in pairwise(layers)])
    targets = np.concatenate([np.repeat(after, len(before)) for before, after in pairwise(layers)])
    return tidy(Network.of(nodes, sources, targets, own_activations=network.own_activations))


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
