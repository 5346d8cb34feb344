"""A node's many edges, laid out as a picture."""

import math

import numpy as np

from ...arrays import Ints
from ...geometry.kernels import side_by_side
from ...network import Network

MANY_EDGES = 20


def edge_picture(network: Network, edges: Ints, ends: Ints) -> Ints | None:
    """Lay `edges` out in shape (height, width), with −1 in the gaps. Returns None if a list would do.

    `ends` has each edge's node. Edges of pixels take their pixels' places, with the channels side by side,
    and any others are left out. Without pixels, many edges fill a square row by row.
    """
    pixels = [node.pixel for node in network.nodes_at(ends)]
    placed = [pixel for pixel in pixels if pixel]
    if len(placed) > 1 and len(set(placed)) == len(placed) and len(pixels) - len(placed) <= MANY_EDGES:
        places = (np.array(placed) - np.min(placed, axis=0)).T
        picture = np.full(places.max(axis=1) + 1, -1)
        picture[tuple(places)] = edges[[pixel is not None for pixel in pixels]]
        return side_by_side(picture)
    if len(edges) <= MANY_EDGES:
        return None
    width = math.ceil(math.sqrt(len(edges)))
    return np.append(edges, np.full(-len(edges) % width, -1)).reshape(-1, width)
