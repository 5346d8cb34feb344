"""The palette's tiles for the project's parts, which show only once there are some."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox, QWidget

from ...core.errors import quoted
from ...core.network import Network
from ...core.network.members import UsePath
from ...core.network.parts.editing import template
from ...core.network.parts.uses import uses_by_part
from ..document.changes import Change
from ..document.part_edits import place_part
from ..widgets.basics import column, label, tip
from ..widgets.painting import draw_text, elided
from ..widgets.theme import TEXT_SIZE, theme
from .palette import PaletteTile
from .view import Canvas


class PartPalette(QWidget):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas, self._session, self._width = canvas, canvas.session, 0
        self.tiles: dict[str, PaletteTile] = {}
        self._latest: dict[str, tuple[Network, UsePath]] = {}
        """Where each part was last seen. So one whose last use is deleted can still be placed."""
        self.linked = QCheckBox("Linked", checked=True)
        self.linked.setToolTip(tip("Editing a linked use edits all of them. Untick to place a free copy."))
        self._column = column(spacing=4)
        self.setLayout(column(label("Parts", "muted"), self._column, self.linked, spacing=6))
        self._session.document.changed.connect(self._follow)
        self.hide()

    def set_narrow(self, narrow: bool) -> None:
        self._width = 52 if narrow else 108
        self.linked.setText("Link" if narrow else "Linked")
        for tile in self.tiles.values():
            tile.setFixedSize(self._width, 30)

    def _follow(self, change: Change) -> None:
        network = self._session.network
        if not change & (Change.STRUCTURE | Change.WEIGHTS) or not (
            self._latest or network.structure.has_parts
        ):
            return
        # A part that is gone while its nodes are still there was renamed or ungrouped.
        kept = {
            name: (old, path)
            for name, (old, path) in self._latest.items()
            if not change & (Change.OPENED | Change.REPLACED)
            and network.structure.index_of.keys().isdisjoint(
                old.structure.ids[old.structure.part_uses[path]].tolist()
            )
        }
        self._latest = kept | {name: (network, uses[0]) for name, uses in uses_by_part(network).items()}
        if (names := sorted(self._latest)) != list(self.tiles):
            for tile in self.tiles.values():
                tile.hide()
                tile.deleteLater()
            self.tiles = {name: self._add_tile(name) for name in names}
            self.setVisible(bool(names))

    def _add_tile(self, name: str) -> PaletteTile:
        place = partial(self._session.attempt, self._place, name)
        tile = PaletteTile(
            self._session, partial(_paint_name, name), partial(self._canvas.show_ghost, "part"), place
        )
        tile.setAccessibleName(f"Place {name}")
        tile.setToolTip(tip(f"Drag another use of {quoted(name)} onto the canvas."))
        tile.setFixedSize(self._width, 30)
        self._column.addWidget(tile)
        return tile

    def _place(self, name: str, at: QPointF | None) -> None:
        """Place a part where it was dropped on the screen, or at a free place after a click."""
        canvas, spot = self._canvas, None
        if at is not None:
            if not QRectF(canvas.rect()).contains(point := canvas.mapFromGlobal(at)):
                return
            spot = canvas.spot(point)
        canvas.editor.close()
        canvas.setFocus(Qt.FocusReason.MouseFocusReason)
        if place_part(self._session, template(*self._latest[name]), spot, self.linked.isChecked()):
            canvas.reveal(self._session.selection.nodes)


def _paint_name(name: str, painter: QPainter, rect: QRectF) -> None:
    size = TEXT_SIZE - 1
    draw_text(painter, rect, elided(name, size, int(rect.width()) - 8), size, theme.colors.ink)
