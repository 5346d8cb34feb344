"""Adding and removing features: nodes that a formula works out from the inputs."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from . import limits
from .arrays import Ints
from .data.samples import Samples
from .data.scaling import standardizing
from .errors import BadInput
from .formulas.parsing import written_name
from .formulas.printing import as_text
from .formulas.typed import Formula
from .network import Network, Node, Scaling, edits
from .network.feature_names import name_for
from .network.layout import ROW, free_spot, keep_tidy
from .network.map_layers import map_layers
from .project import Project

USUAL_FEATURES = {
    "square_x": "{x}^2",
    "square_y": "{y}^2",
    "product": "{x} * {y}",
    "sine_x": "sin({x})",
    "sine_y": "sin({y})",
    "radius": "sqrt({x}^2 + {y}^2)",
    "angle": "atan2({y}, {x})",
}
"""The features that have a tick, as formulas in the two inputs of the plot."""
_NAMED_BY_KEY = ("radius", "angle")
_NEW_WEIGHT = 0.1
_LARGE_VALUE = 50
_MAX_POWERS = limits.Limit(500, "powers")


@lru_cache(64)
def usual_feature(key: str, inputs: tuple[str, ...]) -> tuple[str, Formula] | None:
    """Return the name and formula of one of `USUAL_FEATURES`, or None when it needs more `inputs`."""
    names = dict(zip("xy", map(written_name, inputs), strict=False))
    with suppress(KeyError, BadInput):  # very long names make a formula too long
        formula = Formula.parse(USUAL_FEATURES[key].format_map(names), inputs)
        return key if key in _NAMED_BY_KEY else name_for(formula), formula
    return None


def find_features(network: Network, formulas: Iterable[Formula]) -> Ints:
    """Find the features that have one of `formulas`, however it was typed."""
    structure, wanted = network.structure, {as_text(formula.tree) for formula in formulas}
    return structure.features[[as_text(formula.tree) in wanted for formula in structure.formulas]]


def with_features(project: Project, formulas: Sequence[Formula], names: Sequence[str] = ()) -> Project:
    """Add each of `formulas` that the network lacks, wired like the inputs. The other weights stay.

    Raises `BadInput` when one has no finite value in a row of the data.
    """
    network, namer = project.network, edits.Namer(project.network.nodes)
    inputs = network.names(network.inputs)
    known, added = {as_text(formula.tree) for formula in network.structure.formulas}, []
    samples, taken = _samples(project), network.positions
    spot = (
        taken[network.structure.input_layer].max(axis=0, initial=-np.inf) if len(network.inputs) else (0, 0)
    )
    for formula, name in zip(formulas, names or map(name_for, formulas), strict=True):
        Formula.parse(formula.text, inputs)  # refuses a variable that is no input
        if (text := as_text(formula.tree)) not in known:
            known.add(text)
            spot = free_spot(taken, np.add(spot, (0, ROW)))
            node = Node(namer.like(name), "feature", position=spot, formula=formula.text)
            added.append(node.but(scaling=_scaling(network, formula, samples)))
    if not added:
        return project
    grown = network.with_nodes([*network.nodes, *added])
    grown = _joined(grown, np.arange(len(network.nodes), len(grown.nodes)))
    return project.with_network(keep_tidy(network, grown))


def without_features(project: Project, features: Ints) -> Project:
    """Remove `features`, and close the gap in a drawing that was tidy."""
    if not len(features):
        return project
    smaller = edits.remove(project.network, features)
    return project.with_network(keep_tidy(project.network, smaller))


def with_formula(project: Project, feature: int, formula: Formula) -> Project:
    """Give a feature another formula and its scaling. A name that only spelt the old formula follows."""
    network, node = project.network, project.network.nodes[feature]
    old = network.structure.formulas[network.structure.features.tolist().index(feature)]
    # The data must be readable even if the old formula fails on it.
    samples = _samples(project.with_network(edits.remove(network, network.structure.features)))
    name = node.name
    if name in (name_for(old), *_NAMED_BY_KEY):
        name = edits.Namer(other for other in network.nodes if other is not node).like(name_for(formula))
    fields = {"name": name, "formula": formula.text, "scaling": _scaling(network, formula, samples)}
    return project.with_network(edits.change_nodes(network, [feature], **fields))


def with_input_used(project: Project, node: int, used: bool) -> Project:
    """Wire an input like the rest of its layer, or take its edges away. Features still read it."""
    network = project.network
    bare = edits.remove(network, edges=network.sources == node)
    return project.with_network(_joined(bare, np.array([node])) if used else bare)


def powers(network: Network, degree: int) -> list[Formula]:
    """List the products of 2 to `degree` inputs, such as x1², x1·x2 and x2². Categories take no part."""
    names = _number_inputs(network)
    _MAX_POWERS.check(math.comb(len(names) + degree, degree) - len(names) - 1)
    texts = [
        " * ".join(written_name(name) + f"^{times}" * (times > 1) for name, times in Counter(factors).items())
        for size in range(2, degree + 1)
        for factors in combinations_with_replacement(names, size)
    ]
    return [Formula.parse(text, names) for text in texts]


def degree_of(network: Network) -> int:
    """Find the highest degree up to which the network has every power. It is 1 when there is none."""
    degree = 1
    with suppress(BadInput):
        while (wanted := powers(network, degree + 1)) and len(find_features(network, wanted)) >= len(wanted):
            degree += 1
    return degree


def with_degree(project: Project, degree: int) -> Project:
    """Give the network all powers up to `degree`, and take away the whole degrees above it."""
    network = project.network
    if not _number_inputs(network):
        raise BadInput("Powers need an input that holds numbers.")
    wanted = powers(network, degree)
    higher = powers(network, degree_of(network))[len(wanted) :]
    return with_features(without_features(project, find_features(network, higher)), wanted)


def _number_inputs(network: Network) -> list[str]:
    return [node.name for node in network.nodes if node.kind == "input" and node.category is None]


def _samples(project: Project) -> Samples | None:
    with suppress(BadInput):
        return project.samples() or None
    return None


def _scaling(network: Network, formula: Formula, samples: Samples | None) -> Scaling | None:
    """Fit a scaling to the training rows, where the inputs have one or the feature would be large."""
    if samples is None:
        return None
    columns = dict(zip(network.names(network.inputs), samples.inputs.T, strict=True))
    values = formula.checked(columns, samples.rows + 1)[~samples.test]
    needed = network.structure.scales_inputs or abs(values).max() > _LARGE_VALUE
    return standardizing(values) if needed else None


def _joined(network: Network, nodes: Ints) -> Network:
    """Join `nodes` to each summing neuron that reads the input layer, with small random weights."""
    structure = network.structure
    readers = np.unique(network.targets[np.isin(network.sources, structure.input_layer)])
    readers = readers if len(readers) else structure.layers[1]
    in_map = np.zeros(structure.size, bool)
    for layer in map_layers(network).values():
        in_map[layer.maps] = True
    if in_map[readers].any():  # a kernel has no weight for them, so they go to what reads the maps
        readers = np.union1d(readers, network.targets[in_map[network.sources]])
    readers = readers[structure.is_sum[readers] & ~in_map[readers]]
    limits.EDGES.check(len(nodes) * len(readers))
    sources, targets = np.tile(nodes, len(readers)), np.repeat(readers, len(nodes))
    weights = np.random.default_rng(len(network.weights)).uniform(-_NEW_WEIGHT, _NEW_WEIGHT, len(sources))
    # Threshold neurons and ports are mostly set by hand, and a weight of 0 leaves their answers as they were.
    by_hand = np.array([each.jumps for each in structure.functions]) | structure.is_passing
    return edits.connect(network, sources, targets, np.where(by_hand[targets], 0.0, weights))
