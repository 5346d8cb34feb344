"""The immutable network, and the pure functions that edit it."""

from .labels import Labels
from .model import Network
from .node import Kind, Node, Scaling

__all__ = ["Kind", "Labels", "Network", "Node", "Scaling"]
