"""The window: it creates the parts and places them."""

from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from .bars import Bars
from .canvas.palette import Palette
from .canvas.view import Canvas
from .commands.command import Desk
from .document.changes import Change
from .document.preferences import Preferences
from .document.session import Session
from .files.commands import may_drop
from .menus import WATCHERS
from .opening import open_path
from .training.verdict import Verdict
from .widgets.theme import theme
from .workspace.areas import Workspace
from .workspace.banner import Banner
from .workspace.status_bar import Status

TABS = {
    "below": {
        "Table": "data.table.panel:Table",
        "Training": "training.panel:Training",
        "Working": "analysis.working.panel:Working",
        "Problems": "analysis.problems_panel:Problems",
    },
    "plots": {
        "Regions": "plots.regions:Regions",
        "Hidden space": "plots.hidden_space:HiddenSpace",
        "Weights": "plots.matrices:Matrices",
        "Picture": "plots.picture:Picture",
    },
    "side": {"Inspector": "inspector.panel:Inspector"},
    "guide": {"Lesson": "teaching.lesson_panel:Lesson", "Exercise": "teaching.exercise_panel:Exercise"},
}
"""Area → title → the `View` on that tab, which is imported when it is first shown."""

ON_DEMAND = {"Picture", "Lesson", "Exercise"}
"""Tabs that are hidden until something turns to them."""

SIZE = 1400, 880


class Window(QMainWindow):
    all: list["Window"] = []  # noqa: RUF012
    """Those that are open. Python would otherwise free a window that nothing else refers to."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        session = self.session = Session(preferences, self)
        self.canvas, self.node_palette = Canvas(session), Palette(session)
        self.workspace = Workspace(self.node_palette, self.canvas)
        for area, tabs in TABS.items():
            for title, path in tabs.items():
                getattr(self.workspace, area).add(
                    title, partial(self._make_page, path), title not in ON_DEMAND
                )
        self.banner = Banner(session, self.canvas)
        self.status, self.verdict = Status(session), Verdict(session)
        self.desk = Desk(self, session, self.canvas, self.workspace, self._another, self.open_path)
        self.bars = Bars(self.desk, self.verdict)
        self.setCentralWidget(self.workspace)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(self.status, 1)

        self.node_palette.carried.connect(self.canvas.show_ghost)
        self.node_palette.dropped.connect(self.canvas.drop_node)
        self.node_palette.picked.connect(self.canvas.add)
        self.banner.covering.connect(self.canvas.cover)
        session.document.changed.connect(self._show_title)
        theme.changed.connect(self._restyle)

        room = self.screen().availableGeometry()
        self.resize(min(SIZE[0], room.width()), min(SIZE[1], room.height() - 30))
        self.restoreGeometry(QByteArray(preferences.get("geometry", bytes, b"")))
        if layout := self.layout():
            layout.activate()  # so that the panels share out the height that they really have
        self.workspace.restore(preferences)
        self.canvas.setFocus()
        self._show_title()
        for attach in WATCHERS:
            attach(self.desk)
        Window.all.append(self)

    def finish(self) -> None:
        """Draw now what is usually drawn bit by bit, for a picture."""
        self.grab()
        self.canvas.edge_layer.finish()
        self.workspace.plots.pages["Regions"].finish()  # pyright: ignore[reportAttributeAccessIssue]
        self.session.jobs.finish()

    def open_path(self, path: Path) -> None:
        open_path(self.desk, path)

    def _make_page(self, path: str) -> QWidget:
        return resolve_name(f"{__package__}.{path}")(self.session)

    def _another(self) -> Desk:
        window = Window(self.session.preferences)
        window.move(self.x() + 40, self.y() + 40)
        window.show()
        return window.desk

    def _show_title(self) -> None:
        document = self.session.document
        title = f"{document.name}{' •' * document.modified} — Neurodraft".replace("[*]", "[*][*]")
        if title != self.windowTitle():
            self.setWindowTitle(title)

    def _restyle(self) -> None:
        self.session.document.announce(Change.LOOK)

    def dragEnterEvent(self, event: QDragEnterEvent, /) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent, /) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        # Later, since the other program waits on this event.
        QTimer.singleShot(0, self, partial(self.open_path, path))

    def closeEvent(self, event: QCloseEvent, /) -> None:
        if self not in Window.all:
            return
        if self.session.jobs.waiting:  # an edit or a save is half done
            event.ignore()
            QTimer.singleShot(50, self, self.close)
            return
        self.session.cancel_gesture()
        if not may_drop(self.desk):
            event.ignore()
            return
        preferences = self.session.preferences
        preferences.set("geometry", bytes(self.saveGeometry().data()))
        preferences.set("last", str(self.session.document.path or ""))
        self.workspace.remember(preferences)
        self.session.close()
        Window.all.remove(self)
