"""A command as data, and what it is given to act on."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QMainWindow, QMenu

from ..canvas.view import Canvas
from ..state.session import Session
from ..workspace import Workspace


@dataclass(frozen=True)
class Desk:
    """The parts of one window."""

    window: QMainWindow
    session: Session
    canvas: Canvas
    workspace: Workspace
    new_window: Callable[[], "Desk"]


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
