"""A command as data, and what it is given to act on."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QMainWindow, QMenu

from ..canvas.view import Canvas
from ..document.document import Document
from ..document.selection import Selection
from ..document.session import Session
from ..workspace.areas import Workspace


@dataclass(frozen=True)
class CommandContext:
    """The parts of the window that a command acts on."""

    window: QMainWindow
    session: Session
    canvas: Canvas
    workspace: Workspace
    new_window: Callable[[], "CommandContext"]
    open_path: Callable[[Path], object]
    """Opens a project, a table, a picture or a model, whichever the file holds."""
    open_lesson: Callable[[Path], object]

    @property
    def document(self) -> Document:
        return self.session.document

    @property
    def selection(self) -> Selection:
        return self.session.selection


@dataclass(frozen=True)
class Stop:
    """What a command that starts something is called while that goes on."""

    going: Callable[[], bool]
    text: str
    short: str


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[[CommandContext], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[[CommandContext], object] | None = None
    checked: Callable[[CommandContext], bool] | None = None
    title: Callable[[CommandContext], str] | None = None
    """Its text, where that changes."""
    short: str = ""
    """Its text on the toolbar."""
    visible: Callable[[CommandContext], bool] | None = None
    stop: Stop | None = None
    on_canvas: bool = False
    """Its keys work only while the canvas has the focus, since other panels have a use for them."""


@dataclass(frozen=True)
class Submenu:
    text: str
    entries: "list[Entry] | Callable[[CommandContext, QMenu], object]"
    """Its entries, or a function that writes them each time that it opens."""


Entry = Command | Submenu | None
"""None is a separator."""


def has_network(context: CommandContext) -> bool:
    return bool(context.session.network.nodes)


def may_train(context: CommandContext) -> bool:
    return context.session.project.may_train


def can_train(context: CommandContext) -> bool:
    return may_train(context) and has_network(context)
