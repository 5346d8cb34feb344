"""Which outputs compete as the classes of one answer."""

import numpy as np

from ..arrays import Ints
from .model import Network


def class_groups(network: Network, loss: str | None = None) -> list[Ints]:
    """Find the outputs that compete, by place: the classes of one column, or else the softmax group."""
    groups: dict[tuple[str, str | None], list[int]] = {}
    for place, index in enumerate(network.outputs.tolist()):
        node = network.nodes[index]
        if node.category is not None:
            groups.setdefault(("column", node.column), []).append(place)
        elif node.activation == "softmax" or loss == "multiclass_hinge":
            groups.setdefault(("rivals", None), []).append(place)
    return [np.array(places) for places in groups.values() if len(places) > 1]
