"""The confusion matrix, for the training, validation and test rows."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from ...core.arrays import Ints
from ...core.training.measures import Confusion
from ...core.training.row_choice import ConfusionCell, RowChoice
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..widgets.basics import Choice, column, empty_note, named, row
from ..widgets.fields import ARROW_STEPS, ENTER_KEYS
from ..widgets.painting import draw_text, elided, set_style, text_width, write
from ..widgets.theme import blend, pen, theme
from .live_measures import LiveMeasures

_SIZE, _HEAD, _GAP, _MARGIN = 12, 36, 16, 10
_LOWEST, _HIGHEST, _WIDEST = 14, 34, 76
_FEW_CLASSES = 4


class _Matrices(QWidget):
    picked = Signal(str, int, int)
    """With the name of a part, the true class and the predicted one."""

    def __init__(self) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setToolTip("Click a count to see its rows")
        self.chosen: tuple[str | None, int, int] | None = None
        self._current = 0, 0
        """The keyboard's row, and its column counted through all the parts."""
        self.labels: list[str] = []
        self.parts: list[tuple[str, Ints]] = []
        self._side = 0

    def show_counts(self, found: dict[str, Confusion]) -> None:
        self.labels = found["training"].labels
        self.parts = [(title, confusion.counts) for title, confusion in found.items()]
        if len(self.labels) > _FEW_CLASSES:  # only the first is in sight, and the test rows tell most
            self.parts.reverse()
        self._side = min(round(max(text_width(name, _SIZE) for name in (*self.labels, "True"))), 90) + 10
        largest = found["training"].counts.sum(axis=1).max()
        size, cell = len(self.labels), text_width(f"{largest:,}", _SIZE, True) + 4
        self.setMinimumSize(
            round(self._side + len(self.parts) * (size * max(cell, 24) + _GAP) + _MARGIN),
            _HEAD + size * _LOWEST + 4,
        )
        self.setAccessibleDescription(
            " ".join(
                f"{title.capitalize()}: {counts.trace():,} of {counts.sum():,} right."
                for title, counts in self.parts
            )
        )
        self.update()

    def _cell_size(self) -> tuple[float, float]:
        size = len(self.labels)
        width = min(((self.width() - self._side - _MARGIN) / len(self.parts) - _GAP) / size, _WIDEST)
        return width, min((self.height() - _HEAD - 4) / size, _HIGHEST)

    def cell_rect(self, row: int, column: int) -> QRectF:
        """Place a cell, whose `column` is counted through all the parts."""
        width, height = self._cell_size()
        left = _MARGIN + self._side + column * width + column // len(self.labels) * _GAP
        return QRectF(left, _HEAD + row * height, width - 2, height - 2)

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        if not self.parts:
            return None
        (width, height), size = self._cell_size(), len(self.labels)
        part, across = divmod(point.x() - _MARGIN - self._side, size * width + _GAP)
        row, column = int((point.y() - _HEAD) // height), int(across // width)
        inside = 0 <= part < len(self.parts) and 0 <= row < size and column < size
        return (row, int(part) * size + column) if inside else None

    def _pick(self, row: int, column: int) -> None:
        self._current = row, column
        part, predicted = divmod(column, len(self.labels))
        self.picked.emit(self.parts[part][0], row, predicted)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        shapes = Qt.CursorShape
        self.setCursor(shapes.PointingHandCursor if self._cell_at(event.position()) else shapes.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (cell := self._cell_at(event.position())):
            self._pick(*cell)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if not self.parts or event.key() not in (*ARROW_STEPS, *ENTER_KEYS):
            super().keyPressEvent(event)
            return
        size, (down, right) = len(self.labels), ARROW_STEPS.get(Qt.Key(event.key()), (0, 0))
        self._current = (
            (self._current[0] + down) % size,
            (self._current[1] + right) % (size * len(self.parts)),
        )
        self.update()
        if event.key() in ENTER_KEYS:
            self._pick(*self._current)

    def paintEvent(self, event: QPaintEvent, /) -> None:
        if not self.parts:
            return
        colors, size, exposed = theme.colors, len(self.labels), QRectF(event.rect())
        width, height = self._cell_size()
        rows = [r for r in range(size) if exposed.top() - height <= _HEAD + r * height <= exposed.bottom()]
        with QPainter(self) as painter:
            middle = _MARGIN + self._side / 2 - 3
            write(painter, middle, _HEAD - 10, "True", _SIZE, colors.muted)
            for r in rows:
                name = elided(self.labels[r], _SIZE, self._side - 8)
                write(painter, middle, _HEAD + (r + 0.5) * height, name, _SIZE)
            for place, (title, counts) in enumerate(self.parts):
                left, totals = _MARGIN + self._side + place * (size * width + _GAP), counts.sum(axis=1)
                heading = elided(f"{title.capitalize()}: predicted", _SIZE, round(size * width + _GAP))
                write(painter, left + size * width / 2, 12, heading, _SIZE, colors.muted)
                for c in range(size):
                    x = left + c * width
                    if not exposed.left() - width <= x <= exposed.right():
                        continue
                    name = elided(self.labels[c], _SIZE, round(width) - 3)
                    write(painter, x + width / 2, _HEAD - 10, name, _SIZE)
                    for r in rows:
                        cell = QRectF(x, _HEAD + r * height, width - 2, height - 2)
                        _paint_cell(painter, cell, int(counts[r, c]), int(totals[r]), r == c)
                        chosen = self.chosen == (title, r, c)
                        if chosen or (self.hasFocus() and self._current == (r, place * size + c)):
                            set_style(painter, pen(colors.accent, 2 if chosen else 1))
                            painter.drawRect(cell)


def _paint_cell(painter: QPainter, cell: QRectF, count: int, total: int, right: bool) -> None:
    colors = theme.colors
    wash = colors.positive_wash if right else colors.negative_wash
    painter.fillRect(
        cell, QColor(blend(colors.chrome, wash, 0.35 + 0.65 * count / total) if count else colors.chrome)
    )
    draw_text(painter, cell, f"{count:,}", _SIZE, colors.ink if count else colors.muted, bold=right)


class ConfusionView(View):
    watches = Change.VALUES | Change.HISTORY | Change.LOOK

    def __init__(self, session: Session, measures: LiveMeasures) -> None:
        super().__init__(session)
        self._measures, self.matrices = measures, named(_Matrices(), "Confusion matrix")
        self.note = empty_note("With classes as targets, this counts which are taken for which.")
        self._scroll = named(QScrollArea(widgetResizable=True), "Confusion matrix, scrolling")
        self._scroll.setWidget(self.matrices)
        self._scroll.setMinimumSize(100, 40)
        self._target = Choice("Output", [], lambda _: self.invalidate())
        self._target.setFixedWidth(110)
        side = column(self._target, None, margins=(0, 6, 0, 0))
        self.setLayout(row(self._scroll, self.note, side, spacing=0))
        measures.changed.connect(self.invalidate)
        session.row_filter.changed.connect(self.invalidate)
        self.matrices.picked.connect(self._show_rows)

    def _show_rows(self, part: str, true: int, predicted: int) -> None:
        cell = ConfusionCell(self._target.currentData() or 0, true, predicted)
        self.session.row_filter.show(RowChoice(part=part, cell=cell))

    def refresh(self, change: Change) -> None:
        parts = self._measures.parts
        targets = [confusion.name for confusion in parts["training"].confusions] if parts else []
        self._target.set_options(enumerate(targets))
        self._target.setVisible(len(targets) > 1)
        self.note.setVisible(not targets)
        self._scroll.setVisible(bool(targets))
        if targets:
            place = self._target.currentData() or 0
            _, part, cell = self.session.row_filter.chosen
            self.matrices.chosen = (
                (part, cell.true, cell.predicted) if cell and cell.target == place else None
            )
            self.matrices.show_counts({title: part.confusions[place] for title, part in parts.items()})
