"""Neurons that do nothing, or learn nothing: twins, dead ReLUs and saturated neurons."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...engine.evaluation import evaluate
from ...engine.parameters import learners
from ...network import Network, edits
from ...network.map_layers import with_whole_maps
from ...network.sharing import unshared_twins, with_all_fellows
from ...project import Edit, on_network
from ...text import counted
from ...training.targets import scaled_targets
from .bounds import highest_sums
from .case import REACH, Case, Problem
from .pruning import removable, without_constants

_TILE_WORK = 100_000_000
_SWITCHED_OFF = 0.5
_LEARNT_WELL = 0.05
_FLAT = 0.98
"""Beyond this share of the way to either end, a sigmoid or tanh has under 4% of its steepest slope."""


def twins(case: Case) -> Iterator[Problem]:
    network, structure = case.network, case.structure
    # Equal weights from the same sources give equal sums, whatever number each source is given.
    lots = np.random.default_rng(0).uniform(1, 2, structure.size)
    marks = np.bincount(network.targets, network.weights * lots[network.sources], structure.size)
    alike: dict[tuple[object, ...], list[int]] = {}
    for index in np.intersect1d(
        structure.hidden_neurons, np.intersect1d(network.sources, network.targets)
    ).tolist():
        node = network.nodes[index]
        key = f"{marks[index]:.12g}", node.activation, node.slope, node.combine, node.bias or 0
        alike.setdefault(key, []).append(index)
    if found := unshared_twins(network, alike.values()):
        why = (
            "Each of {} has the same weights as another, so the two compute the same value. "
            "If they also feed on by equal weights, training can never tell them apart."
        )
        nodes = np.sort(found)
        fixes = {"Nudge them apart": on_network(partial(_nudged, nodes=nodes))}
        yield case.problem(
            "twins", "Twin neurons", why, nodes, fixes if learners(network)[nodes].any() else {}
        )


def _nudged(network: Network, nodes: Ints) -> Network:
    structure, rng = network.structure, np.random.default_rng(0)
    edges = np.flatnonzero(np.isin(network.targets, nodes) & ~network.locked)
    nodes = nodes[structure.has_own_bias[nodes] & ~structure.bias_locked[nodes]]
    sizes = 0.5 / np.sqrt(np.bincount(network.targets)[network.targets[edges]])
    network = edits.set_weights(
        network, edges, network.weights[edges] + sizes * rng.uniform(-1, 1, len(edges))
    )
    return edits.set_biases(network, nodes, network.biases[nodes] + rng.uniform(-0.1, 0.1, len(nodes)))


def dead(case: Case) -> Iterator[Problem]:
    network = case.network
    relus = case.structure.is_neuron & case.structure.uses("relu") & case.marking(network.targets)
    # One that shares its weights with a living neuron can still be woken.
    off = with_all_fellows(network, relus & (case.traced.values == 0).all(axis=0))
    if not off.any():
        return
    proved = _never_on(case, off)
    stuck = "A ReLU that is off has no slope, so training cannot wake it."
    if len(nodes := np.flatnonzero(proved)):
        why = "No input at all can take the sum of {} above 0. " + stuck
        yield _dead(case, "Dead ReLUs", why, nodes, "Removing changes no output.")
    if case.data and case.has_targets.any() and case.settings.l2 and case.shortfall < _LEARNT_WELL:
        return  # L2 switches off the neurons that are not needed
    nodes = np.flatnonzero(off & ~proved)
    if not case.data:
        yield from _dead_without_data(case, nodes, stuck)
    elif len(nodes := _off_throughout(case, nodes, case.data.inputs)):
        why = f"The value of {{}} is 0 on all {counted(len(case.data), 'row')} of the data. " + stuck
        yield _dead(case, "ReLUs dead on this data", why, nodes, "Removing changes no output on those rows.")


def _dead_without_data(case: Case, suspects: Ints, stuck: str) -> Iterator[Problem]:
    """Prove by bounds that neurons are dead. Made-up rows miss one that is on only near a corner."""
    if not len(suspects):
        return
    inputs, structure = case.network.inputs, case.structure
    bounded = highest_sums(case.network, REACH, case.progress)[suspects] <= 0
    within = f"from −{REACH} to {REACH}" + " after scaling" * structure.scales_inputs
    if len(nodes := suspects[bounded]):
        why = f"While every input is {within}, the sum of {{}} cannot rise above 0. " + stuck
        promise = "Removing changes no output for such inputs. If yours go further, open your data first."
        yield _dead(case, "ReLUs dead for usual inputs", why, nodes, promise)
    corners = np.random.default_rng(0).choice([-REACH, REACH], case.rows.inputs.shape)
    corners = structure.offsets[inputs] + structure.scales[inputs] * corners
    if len(nodes := _off_throughout(case, suspects[~bounded], corners)):
        why = (
            f"The value of {{}} was 0 on {2 * len(corners):,} made-up rows with inputs {within}, "
            "which proves nothing about other rows. Open your data to be sure."
        )
        yield _dead(case, "ReLUs that look dead", why, nodes, "Removing may change outputs.", "Remove anyway")


def _dead(case: Case, title: str, why: str, nodes: Ints, promise: str, remove: str = "Remove") -> Problem:
    fixes: dict[str, Edit] = {}
    if len(spare := removable(case.network, nodes)):
        fixes[remove] = on_network(partial(without_constants, nodes=spare, values=np.zeros(len(spare))))
        why += " " + promise
    layers = with_whole_maps(case.network, nodes)
    fixes["Use leaky ReLU"] = on_network(partial(edits.change_nodes, nodes=layers, activation="leaky_relu"))
    return case.problem("dead", title, why, nodes, fixes)


def _never_on(case: Case, suspects: Bools) -> Bools:
    """Mark the suspects whose bias and every term are at most 0, by the signs alone."""
    network, structure = case.network, case.structure
    weights, sources, constant = network.weights, network.sources, structure.is_bias_edge
    terms = np.where(constant, weights * network.biases[sources], 0)
    biases = network.biases + np.bincount(network.targets, terms, structure.size)
    lowest = np.array([each.proven_range[0] for each in structure.functions])
    unsigned = (lowest >= 0) & structure.is_neuron
    raising = np.flatnonzero(~constant & (weights != 0) & ~((weights < 0) & unsigned[sources]))
    proved = suspects & structure.is_sum & (biases <= 0)
    while (doubted := proved & case.marking(network.targets[raising[~proved[sources[raising]]]])).any():
        case.progress(0)
        proved &= ~doubted
    return proved


def _off_throughout(case: Case, nodes: Ints, inputs: Floats) -> Ints:
    """Keep the nodes that are off on every row. One that is off on a sample may serve a rare row."""
    tile = min(max(_TILE_WORK // len(case.network.weights), 1), 20_000)
    for start in range(0, len(inputs), tile):
        case.progress(0)
        if len(nodes):
            values = evaluate(case.network, inputs[start : start + tile], nodes)
            nodes = nodes[(values == case.structure.offsets[nodes]).all(axis=0)]  # an output may be scaled
    return nodes


def saturated(case: Case) -> Iterator[Problem]:
    if not case.learning or case.shortfall < _LEARNT_WELL:  # such a network is often very sure
        return
    network, values = case.network, case.traced.values
    lean = np.where(case.structure.uses("sigmoid"), 2 * values - 1, values)
    flat = (abs(lean) > _FLAT).mean(axis=0) >= 0.9
    flat &= case.structure.uses("sigmoid", "tanh") & learners(network)
    if case.settings.l2:
        # L2 switches off the neurons that are not needed, and leaves their biases where they were.
        flat &= ~case.is_hidden | (case.traced.sums.std(axis=0) > _SWITCHED_OFF)
    # A sure output is stuck only if it is also wrong. Cross-entropy cancels the flat slope.
    wrong = (abs(values[:, network.outputs] - scaled_targets(network, case.rows)) > 0.5).mean(axis=0) > 0.1
    flat[network.outputs] &= wrong & (case.settings.loss != "cross_entropy")
    if len(nodes := np.flatnonzero(with_all_fellows(network, flat))):
        why = (
            "On nearly every row the sum of {} is so far from 0 that the activation is flat there. "
            "Almost no gradient gets through, so learning crawls."
        )
        fix = on_network(
            partial(_shrunk, nodes=nodes, sizes=np.median(abs(case.traced.sums[:, nodes]), axis=0))
        )
        yield case.problem("saturated", "Saturated neurons", why, nodes, {"Shrink their weights": fix})


def _shrunk(network: Network, nodes: Ints, sizes: Floats) -> Network:
    """Shrink the weights until a usual sum is about 1 in size. Each neuron's line stays where it is."""
    divisors = np.ones(len(network.nodes))
    divisors[nodes] = sizes
    return network.with_parameters(
        network.weights / np.where(network.locked, 1, divisors[network.targets]),
        network.biases / np.where(network.structure.bias_locked, 1, divisors),
    )
