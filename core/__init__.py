"""Everything that Neurodraft knows and computes, without Qt."""

from .engine.undefined import checked_evaluate as evaluate
from .errors import BadInput, NeurodraftError, Unsuccessful
from .formats.project_file import load, save
from .network import Network, Node
from .project import Project

__all__ = [
    "BadInput",
    "Network",
    "NeurodraftError",
    "Node",
    "Project",
    "Unsuccessful",
    "evaluate",
    "load",
    "save",
]
