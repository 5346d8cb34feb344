"""A command as data, and what it is given to act on."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QMainWindow, QMenu

from ..canvas.view import Canvas
from ..document.session import Session
from ..workspace.areas import Workspace


@dataclass(frozen=True)
class Desk:
    """The parts of one window."""

    window: QMainWindow
    session: Session
    canvas: Canvas
    workspace: Workspace
    new_window: Callable[[], "Desk"]
    open_path: Callable[[Path], object]
    """Opens a project, a table, a picture or a model, whichever the file holds."""


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[[Desk], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[[Desk], object] | None = None
    checked: Callable[[Desk], bool] | None = None
    title: Callable[[Desk], str] | None = None
    """Its text, where that changes."""
    short: str = ""
    """Its text on the toolbar."""
    on_canvas: bool = False
    """Its keys work only while the canvas has the focus, since other panels have a use for them."""


@dataclass(frozen=True)
class Submenu:
    text: str
    entries: "list[Entry] | Callable[[Desk, QMenu], object]"
    """Its entries, or a function that writes them each time that it opens."""


Entry = Command | Submenu | None
"""None is a separator."""


def has_network(desk: Desk) -> bool:
    return bool(desk.session.network.nodes)
