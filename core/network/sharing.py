"""Sharing one weight among edges, or one bias among neurons, and parting them again."""

from numpy.typing import ArrayLike

from ..arrays import indices
from .labels import Labels
from .model import Network


def label_edges(network: Network, edges: ArrayLike, labels: Labels) -> Network:
    """Give `edges` a label or None each. All edges of a label take the weight and the lock of the first."""
    shared = network.shared.replaced(indices(edges), labels)
    return network.rebuilt(
        network.nodes, network.sources, network.targets, network.weights, network.locked, shared
    )
