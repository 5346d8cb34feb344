"""The shared weights and biases of exported PyTorch code, which are one vector of parameters."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..engine.parameters import parameters_of
from ..engine.plan import summed_biases
from ..network.sharing import label_of
from .matrix_layers import MatrixForm, MatrixLayer

SHARE = '''class Shared(nn.Module):
    """Adds shared parameters to a layer's own numbers, which are 0 in those places."""

    def __init__(self, shared, uses):
        super().__init__()
        cells, places, factors = zip(*uses)
        self.shared = shared
        self.register_buffer("cells", torch.tensor(cells))
        self.register_buffer("places", torch.tensor(places))
        self.register_buffer("factors", torch.tensor(factors, dtype=torch.float64))

    def forward(self, own):
        return own.flatten().index_add(0, self.cells, self.factors * self.shared[self.places]).view_as(own)


def share(layer, name, shared, uses):
    """Each use is a cell, counted row by row, a place in `shared`, and a factor."""
    nn.utils.parametrize.register_parametrization(layer, name, Shared(shared, uses))'''


class SharedParameters:
    """The shared numbers that training may change, without kernels: `nn.Conv2d` shares those itself."""

    def __init__(self, form: MatrixForm) -> None:
        self._network = network = form.network
        structure, edge_count = network.structure, len(network.weights)
        shared = (structure.uses_of > 1) & (parameters_of(network).index >= 0)
        in_matrices = np.zeros(structure.size, bool)
        for layer in form.layers:
            in_matrices[layer.nodes] = layer.sliding is None
        self._shared: Bools = shared & np.append(in_matrices[network.targets], in_matrices)
        owners, places = np.unique(structure.owners[self._shared], return_inverse=True)
        self._places = np.zeros(len(shared), np.intp)
        self._places[self._shared] = places
        self.values: Floats = network.entry_values()[owners]
        self.labels = [label_of(network, entry) for entry in owners.tolist()]
        # A neuron's bias is made of its own bias and of its edges from bias nodes.
        edges, neurons = np.flatnonzero(structure.is_bias_edge), np.flatnonzero(structure.has_own_bias)
        self._bias_terms = np.append(edges, edge_count + neurons)
        self._biased = np.append(network.targets[edges], neurons)
        self._factors = np.append(network.biases[network.sources[edges]], np.ones(len(neurons)))

    def weights_of(self, layer: MatrixLayer) -> tuple[Floats, Bools, list[list[float]]]:
        """Give a layer's own weights, which of them are free, and its uses of shared ones."""
        shared = (layer.edges >= 0) & self._shared[layer.edges]
        uses = self._uses(np.flatnonzero(shared), layer.edges[shared], np.ones(shared.sum()))
        return np.where(shared, 0.0, layer.weights), layer.free & ~shared, uses

    def biases_of(self, layer: MatrixLayer) -> tuple[Floats, Bools, list[list[float]]]:
        """Give a layer's own biases, which of them are free, and its uses of shared ones."""
        network, here = self._network, np.isin(self._biased, layer.nodes)
        shared = here & self._shared[self._bias_terms]
        if not shared.any():
            return np.asarray(layer.biases), layer.free_biases, []
        own = network.with_entry_values(np.where(self._shared, 0.0, network.entry_values()))
        free = self._biased[~shared & (parameters_of(network).index[self._bias_terms] >= 0)]
        cells = np.searchsorted(layer.nodes, self._biased[shared])
        uses = self._uses(cells, self._bias_terms[shared], self._factors[shared])
        return summed_biases(own)[0][layer.nodes], np.isin(layer.nodes, free), uses

    def _uses(self, cells: Ints, entries: Ints, factors: Floats) -> list[list[float]]:
        return list(
            map(list, zip(cells.tolist(), self._places[entries].tolist(), factors.tolist(), strict=True))
        )
