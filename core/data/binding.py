"""Matching a network's inputs and outputs to the columns of a data set."""

from ..network import Network
from .dataset import Dataset


def adopt(network: Network, data: Dataset) -> Network:
    """Bind each input and output that has no column to the next one that no node reads."""
    return network
