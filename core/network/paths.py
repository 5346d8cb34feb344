"""Following a network's edges from some of its nodes."""

import numpy as np

from ..arrays import Bools, Ints, grouped
from .model import Network


def reached(network: Network, start: Ints, backwards: bool = False, passable: Bools | None = None) -> Bools:
    """Mark the nodes on paths from `start` or, `backwards`, to it. Paths use only `passable` nodes."""
    group, depths = network.structure.group, network.structure.depths[network.targets]
    passable = np.ones(len(group), bool) if passable is None else passable
    near, far = group[network.sources], group[network.targets]
    if backwards:
        near, far, depths = far, near, -depths
    found = np.zeros(len(group), bool)
    found[group[start]] = passable[start]
    inputs, features = network.structure.feature_links
    if not backwards:
        found[features[found[inputs]]] = True
    for edges in grouped(np.arange(len(depths)), depths).values():
        ends = far[edges[found[near[edges]]]]
        found[ends] = passable[ends]
    if backwards:
        found[inputs[found[features]]] = True
    return found[group]
