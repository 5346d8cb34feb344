"""The palette: a tile for each kind of node, and for each part."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGridLayout, QWidget

from ...core.network import Kind
from ..document.session import Session
from ..widgets.basics import column, label, tip
from ..widgets.painting import around, write
from ..widgets.shapes import draw_shape
from ..widgets.theme import TEXT_SIZE, pen, theme
from .palette_tile import PaletteTile
from .part_palette import PartChoice, PartPalette

_ABOUT: dict[Kind, str] = {
    "input": "Takes a value from the table or the data. Key: I",
    "hidden": "A neuron between the inputs and the outputs. Key: H",
    "bias": "A constant, usually 1, that shifts the neurons it feeds. Key: B",
    "output": "A neuron whose value is an answer. Key: O",
}


class Palette(QWidget):
    carried = Signal(str, object)
    """A kind, and where on the screen it is being dragged, or None once it no longer is."""
    dropped = Signal(object, QPointF)
    picked = Signal(object)
    """These two come with a kind of node, or with a `PartChoice`."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.tiles = {kind: self._tile(kind) for kind in _ABOUT}
        self._title = label(role="muted")
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self.parts = PartPalette(session, partial(self.carried.emit, "part"), self._place)
        self.setLayout(column(self._title, self._grid, self.parts, spacing=6))

    def set_narrow(self, narrow: bool) -> None:
        """Put the tiles in one column, or in two."""
        self._title.setText("Add" if narrow else "Drag to add")
        self.parts.set_narrow(narrow)
        for place, tile in enumerate(self.tiles.values()):
            self._grid.addWidget(tile, *divmod(place, 1 if narrow else 2))

    def _place(self, what: Kind | PartChoice, at: QPointF | None) -> None:
        if at is None:
            self.picked.emit(what)
        else:
            self.dropped.emit(what, at)

    def _tile(self, kind: Kind) -> PaletteTile:
        place = partial(self._place, kind)
        tile = PaletteTile(self.session, partial(_paint_kind, kind), partial(self.carried.emit, kind), place)
        tile.setAccessibleName(f"Add {kind} node")
        tile.setToolTip(tip(_ABOUT[kind]))
        tile.setFixedSize(52, 60)
        return tile


def _paint_kind(kind: Kind, painter: QPainter, rect: QRectF) -> None:
    middle, side = rect.center().x(), 24 if kind in ("input", "hidden") else 28
    painter.setPen(pen(theme.colors.ink, 1.4))
    draw_shape(painter, kind, around(middle, 21, side, side), ring=3)
    write(painter, middle, rect.height() - 13, kind.title(), TEXT_SIZE - 1)
