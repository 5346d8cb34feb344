"""The parameters: the numbers that training may change, and the edges and biases that point to them."""

from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..network import Network
from ..network.labels import pooled
from ..network.sharing import shared_biases, shared_edges
from ..network.structure import Structure


class Parameters:
    """An entry is a weight or a bias. Entries are counted through the edges, and then through the nodes."""

    def __init__(self, network: Network) -> None:
        owners, free = network.structure.owners, np.append(~network.locked, free_biases(network))
        leads = free & (owners == np.arange(len(owners)))
        self.index: Ints = np.where(free[owners], leads.cumsum()[owners] - 1, -1)
        """Per entry, its parameter, or −1 when training leaves it alone."""
        self.entries: Ints = np.flatnonzero(leads)
        """Per parameter, the entry that owns it."""
        self.followers: Ints = np.flatnonzero((self.index >= 0) & ~leads)
        """The entries that share the parameter of another."""
        is_weight = np.pad(~network.structure.is_bias[network.sources], (0, len(network.nodes)))
        self.is_weight: Bools = pooled(is_weight, owners, np.logical_and)
        """Per entry, whether L1 and L2 apply. They spare biases, and edges from bias nodes."""
        self.penalized: Bools = self.is_weight[self.entries]
        """The same per parameter."""


_known: WeakKeyDictionary[Structure, Parameters] = WeakKeyDictionary()


def parameters_of(network: Network) -> Parameters:
    """Find the parameters, once for each wiring."""
    if network.structure not in _known:
        _known[network.structure] = Parameters(network)
    return _known[network.structure]


def free_biases(network: Network) -> Bools:
    """Tell for each node whether it has an unlocked bias of its own."""
    return network.structure.has_own_bias & ~network.structure.bias_locked


def adjustable(network: Network) -> tuple[Bools, Bools]:
    """Mark the edges and the nodes whose weight or own bias can change alone: it is not locked or shared."""
    return ~network.locked & ~shared_edges(network), free_biases(network) & ~shared_biases(network)


def learners(network: Network) -> Bools:
    """Tell for each node whether it has an unlocked bias or an unlocked edge into it."""
    found = free_biases(network)
    found[network.targets[~network.locked]] = True
    return found


def to_vector(network: Network) -> Floats:
    """Pack the parameters into one vector: weights in the order of the edges, then biases by node."""
    return network.entry_values()[parameters_of(network).entries]


def with_vector(network: Network, vector: Floats) -> Network:
    """Unpack a vector like that of `to_vector` into a copy of the network."""
    parameters = parameters_of(network)
    # Index −1 reads the number that is appended here, and the entry then gets its own value back.
    numbers = np.append(vector, 0.0).take(parameters.index)
    np.copyto(numbers, network.entry_values(), where=parameters.index < 0)
    numbers.flags.writeable = False  # so that the network need not copy it
    return network.with_entry_values(numbers)
