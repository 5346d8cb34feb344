"""Looking through ports, to the nodes whose values they pass on."""

import numpy as np

from ...arrays import Bools, Ints
from ..model import Network
from .uses import wires


def port_origins(network: Network) -> tuple[Ints, Bools]:
    """Find the node that each gets its value from, and mark the ports that have one wire or no edge at all.

    Any other node is its own origin, and so is a port with no edge, whose value is 0.
    """
    structure, origins = network.structure, np.arange(len(network.nodes))
    if not structure.has_parts:
        return origins, structure.is_passing
    wired, counts = wires(network), np.bincount(network.targets, minlength=structure.size)
    plain = structure.is_passing & (counts <= 1)
    plain[network.targets[~wired]] = False
    edges = plain[network.targets]
    origins[network.targets[edges]] = network.sources[edges]
    while (origins[origins] != origins).any():
        origins = origins[origins]
    return origins, plain
