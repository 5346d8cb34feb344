"""Everything that Neurodraft knows and computes, without Qt."""

from importlib import import_module
from typing import TYPE_CHECKING

from .engine.undefined import checked_evaluate as evaluate
from .errors import BadInput, NeurodraftError, Unsuccessful
from .formats.project_file import load, save
from .network import Network, Node
from .project import Project

if TYPE_CHECKING:
    from .notebook.display import show
    from .notebook.jobs import build, predict, score, solve, sweep, train

__all__ = [
    "BadInput",
    "Network",
    "NeurodraftError",
    "Node",
    "Project",
    "Unsuccessful",
    "build",
    "evaluate",
    "load",
    "predict",
    "save",
    "score",
    "show",
    "solve",
    "sweep",
    "train",
]


def __getattr__(name: str) -> object:
    """Import the notebook's functions at their first use, so that commands start sooner."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".notebook.display" if name == "show" else ".notebook.jobs", __name__), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
