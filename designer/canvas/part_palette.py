"""The palette's tiles for the project's parts, which show only once there are some."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox, QWidget

from ...core.errors import quoted
from ...core.network import Network
from ...core.network.members import UsePath
from ...core.network.parts.editing import template
from ...core.network.parts.uses import uses_by_part
from ..document.changes import Change
from ..document.session import Session
from ..widgets.basics import column, label, tip
from ..widgets.painting import draw_text, elided
from ..widgets.theme import TEXT_SIZE, theme
from .palette_tile import PaletteTile


@dataclass(frozen=True)
class PartChoice:
    part: Network
    linked: bool


class PartPalette(QWidget):
    def __init__(
        self,
        session: Session,
        carried: Callable[[QPointF | None], object],
        place: Callable[[PartChoice, QPointF | None], object],
    ) -> None:
        super().__init__()
        self._session, self._carried, self._place, self._width = session, carried, place, 0
        self.tiles: dict[str, PaletteTile] = {}
        self._latest: dict[str, tuple[Network, UsePath]] = {}
        """Where each part was last seen. So one whose last use is deleted can still be placed."""
        self.linked = QCheckBox("Linked")
        self.linked.setChecked(True)
        self.linked.setToolTip(tip("Editing a linked use edits all of them. Untick to place a free copy."))
        self._column = column(spacing=4)
        self.setLayout(
            column(label("Parts", "muted"), self._column, self.linked, spacing=6, margins=(0, 8, 0, 0))
        )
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
        place = partial(self._session.attempt, self._choose, name)
        tile = PaletteTile(self._session, partial(_paint_name, name), self._carried, place)
        tile.setAccessibleName(f"Place {name}")
        tile.setToolTip(tip(f"Drag another use of {quoted(name)} onto the canvas."))
        tile.setFixedSize(self._width, 30)
        self._column.addWidget(tile)
        return tile

    def _choose(self, name: str, at: QPointF | None) -> None:
        self._place(PartChoice(template(*self._latest[name]), self.linked.isChecked()), at)


def _paint_name(name: str, painter: QPainter, rect: QRectF) -> None:
    size = TEXT_SIZE - 1
    draw_text(painter, rect, elided(name, size, int(rect.width()) - 8), size, theme.colors.ink)
