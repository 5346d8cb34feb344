"""Which nodes and edges are selected, kept by identity so that it outlasts edits."""

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Ints, frozen, indices
from ...core.network.layers import fixed_edges
from ...core.network.parts.uses import nodes_in, use_at, whole_uses
from .changes import Change
from .document import Document
from .live import Memo


class Selection:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._memo = Memo()
        self._ids = self._keys = indices([])

    @property
    def nodes(self) -> Ints:
        """Indices into the document's network."""
        return self._places("nodes", self._document.network.structure.ids, self._ids)

    @property
    def edges(self) -> Ints:
        if not len(self._keys):
            return self._keys
        return self._places("edges", self._document.network.structure.edge_keys, self._keys)

    def _places(self, name: str, among: Ints, chosen: Ints) -> Ints:
        def find() -> Ints:
            # `np.isin` takes ten times as long on keys that are this far apart.
            known = np.append(np.sort(chosen), -1)
            return frozen(np.flatnonzero(known[np.searchsorted(known[:-1], among)] == among), np.intp)

        return self._memo(name, (among, chosen), find)

    @property
    def neurons(self) -> Ints:
        """Those that can be edited as neurons: not ports, and not the inside of a selected, closed part."""
        nodes, network = self.nodes, self._document.network
        editable = network.structure.is_neuron & ~network.structure.is_passing
        for path in whole_uses(network, nodes):
            editable[nodes_in(network, path)] &= use_at(network, path).open
        return nodes[editable[nodes]]

    @property
    def weighted_edges(self) -> Ints:
        """Those that an edit of weights or locks is about. Wires and poolings count only on their own."""
        edges = self.edges
        weighted = edges[~fixed_edges(self._document.network)[edges]] if len(edges) > 1 else edges
        return weighted if len(weighted) else edges

    def __bool__(self) -> bool:
        return bool(len(self.nodes) or len(self.edges))

    def set(self, nodes: ArrayLike = (), edges: ArrayLike = ()) -> None:
        structure = self._document.network.structure
        ids, keys = structure.ids[indices(nodes)], structure.edge_keys[indices(edges)]
        if not (np.array_equal(ids, self._ids) and np.array_equal(keys, self._keys)):
            self._ids, self._keys = ids, keys
            places = frozen(np.flatnonzero(np.bincount(indices(edges))), np.intp)
            self._memo("edges", (structure.edge_keys, keys), lambda: places)  # which saves a search
            self._document.announce(Change.SELECTION)

    def toggle(self, nodes: ArrayLike = (), edges: ArrayLike = ()) -> None:
        self.set(np.setxor1d(self.nodes, indices(nodes)), np.setxor1d(self.edges, indices(edges)))
