"""The immutable network, and the pure functions that edit it."""

from .model import Network
from .node import Kind, Node, Scaling

__all__ = ["Kind", "Network", "Node", "Scaling"]
