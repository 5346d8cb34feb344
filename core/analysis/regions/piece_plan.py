"""Which neurons shape a network's exact pieces, in what order, and why a network may have none.

The engine's plan computes numbers, and keeps one for every node. Here each node has a formula on each of
many pieces, so this plan leaves out the nodes that are not needed, and lets go of the rest early.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...arrays import Bools, Ints, grouped, indices
from ...network.structure import Structure


@dataclass(frozen=True)
class PieceLevel:
    """The neurons of one depth. The nodes whose formulas are still needed are said to be held."""

    nodes: Ints
    edges: Ints
    rows: Ints
    """Per edge, its target's place in `nodes`."""
    columns: Ints
    """Per edge, its source's place among the nodes held before this level."""
    products: list[tuple[int, Ints]]
    """Each product neuron's place in `nodes`, and the places in `edges` of its factors."""
    maxima: list[tuple[int, Ints]]
    """The same for each neuron that takes its largest term."""
    bends: list[int]
    """Places of the neurons whose lines cut the plane."""
    runs: list[tuple[str, Ints]]
    """Each activation, and the places of the neurons that have it."""
    kept: Ints
    """Which of the held nodes, followed by `nodes`, are held afterwards."""


@dataclass(frozen=True)
class PiecePlan:
    given: Ints
    """The inputs and bias nodes that are held at first."""
    levels: list[PieceLevel]
    places: Ints
    """Where the wanted nodes are among those held at the end."""
    curved: int | None = None
    """The first node that is not linear on each piece, if any."""


def _needs(
    structure: Structure, edges_by_depth: list[Ints], wanted: tuple[int, ...], sums: bool
) -> tuple[Bools, Ints, Bools]:
    """Find for each node whether it is needed, the last depth that reads it, and whether its sum will do."""
    sources, targets = structure.sources, structure.targets
    needed, last_read = np.zeros(structure.size, bool), np.zeros(structure.size, np.intp)
    needed[list(wanted)] = True
    for depth in range(len(edges_by_depth), 0, -1):
        group = structure.softmax
        if last_read[group].any() or (needed[group].any() and not sums):
            needed[group] = True
        read = sources[edges_by_depth[depth - 1][needed[targets[edges_by_depth[depth - 1]]]]]
        needed[read] = True
        last_read[read] = np.maximum(last_read[read], depth)
    bare = (last_read == 0) & sums
    bare[structure.softmax] = bare[structure.softmax].all()
    last_read[list(wanted)] = len(edges_by_depth) + 1
    return needed, last_read, bare


@lru_cache(maxsize=16)
def piece_plan(structure: Structure, wanted: tuple[int, ...], axes: tuple[int, ...], sums: bool) -> PiecePlan:
    """Plan the pieces of `wanted` while the nodes `axes` vary. With `sums`, skip the last activations."""
    sources, targets, depths = structure.sources, structure.targets, structure.depths
    by_depth = grouped(np.arange(len(targets)), depths[targets])
    edges_by_depth = [by_depth.get(depth, indices([])) for depth in range(1, depths.max(initial=0) + 1)]

    needed, last_read, bare = _needs(structure, edges_by_depth, wanted, sums)

    held = given = np.flatnonzero(needed & ~structure.is_neuron)
    varies: Bools = np.zeros(structure.size, bool)
    varies[list(axes)] = True
    read, features = structure.feature_links
    if len(curved := features[varies[read] & needed[features]]):
        return PiecePlan(given, [], given, curved=int(curved[0]))
    place, levels = np.zeros(structure.size, np.intp), []
    for depth, edges in enumerate(edges_by_depth, 1):
        nodes = np.flatnonzero(needed & (depths == depth))
        if not len(nodes):
            continue
        edges = edges[needed[targets[edges]]]
        place[held] = np.arange(len(held))
        rows = np.searchsorted(nodes, targets[edges])
        varying = np.bincount(rows, varies[sources[edges]], len(nodes)).tolist()
        products, maxima, bends, runs = [], [], [], {}
        for row, node in enumerate(nodes.tolist()):
            activation = structure.activation_table["linear" if bare[node] else structure.activations[node]]
            if not structure.is_sum[node] and len(terms := np.flatnonzero(rows == row)):
                (products if structure.is_product[node] else maxima).append((row, terms))
            # Any function of constants is a constant, and a product may have one factor that is not.
            if varying[row] > (activation.piecewise_linear and (1 if structure.is_product[node] else np.inf)):
                return PiecePlan(given, [], given, curved=node)
            straight = activation.name == "leaky_relu" and structure.slopes[node] == 1
            if varying[row] and activation.name != "linear" and not straight:
                bends.append(row)
            varies[node] = varying[row] and not activation.jumps
            runs.setdefault(activation.name, []).append(row)
        held = np.concatenate([held, nodes])
        kept = np.flatnonzero(last_read[held] > depth)
        by_name = [(name, np.array(run)) for name, run in runs.items()]
        columns = place[sources[edges]]
        levels.append(PieceLevel(nodes, edges, rows, columns, products, maxima, bends, by_name, kept))
        held = held[kept]
    place[held] = np.arange(len(held))
    return PiecePlan(given, levels, place[list(wanted)])
