"""The confusion matrix, for the training, validation and test rows."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from ...core.arrays import Ints
from ...core.training.measures import Confusion
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..widgets.basics import Choice, column, empty_note, named, row
from ..widgets.painting import draw_text, elided, text_width, write
from ..widgets.theme import blend, theme
from .live_measures import LiveMeasures

_SIZE, _HEAD, _GAP, _MARGIN = 12, 40, 16, 10
_LOWEST, _HIGHEST, _WIDEST = 16, 34, 76


class _Matrices(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.labels: list[str] = []
        self.parts: list[tuple[str, Ints]] = []
        self._side = 0

    def show_counts(self, found: dict[str, Confusion]) -> None:
        self.labels = found["training"].labels
        self.parts = [(title.capitalize(), confusion.counts) for title, confusion in found.items()]
        self._side = min(round(max(text_width(name, _SIZE) for name in (*self.labels, "True"))), 90) + 10
        size, cell = len(self.labels), text_width(f"{self.parts[0][1].sum():,}", _SIZE, True) + 4
        self.setMinimumSize(
            round(self._side + len(self.parts) * (size * max(cell, 24) + _GAP) + _MARGIN),
            _HEAD + size * _LOWEST + 4,
        )
        self.setAccessibleDescription(
            " ".join(
                f"{title}: {counts.trace():,} of {counts.sum():,} right." for title, counts in self.parts
            )
        )
        self.update()

    def paintEvent(self, event: QPaintEvent, /) -> None:
        if not self.parts:
            return
        colors, size, exposed = theme.colors, len(self.labels), QRectF(event.rect())
        width = min(((self.width() - self._side - _MARGIN) / len(self.parts) - _GAP) / size, _WIDEST)
        height = min((self.height() - _HEAD - 4) / size, _HIGHEST)
        rows = [r for r in range(size) if exposed.top() - height <= _HEAD + r * height <= exposed.bottom()]
        with QPainter(self) as painter:
            middle = _MARGIN + self._side / 2 - 3
            write(painter, middle, _HEAD - 10, "True", _SIZE, colors.muted)
            for r in rows:
                name = elided(self.labels[r], _SIZE, self._side - 8)
                write(painter, middle, _HEAD + (r + 0.5) * height, name, _SIZE)
            for place, (title, counts) in enumerate(self.parts):
                left, totals = _MARGIN + self._side + place * (size * width + _GAP), counts.sum(axis=1)
                heading = elided(f"{title}: predicted", _SIZE, round(size * width + _GAP))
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

    def refresh(self, change: Change) -> None:
        parts = self._measures.parts
        targets = [confusion.name for confusion in parts["training"].confusions] if parts else []
        self._target.set_options(enumerate(targets))
        self._target.setVisible(len(targets) > 1)
        self.note.setVisible(not targets)
        self._scroll.setVisible(bool(targets))
        if targets:
            place = self._target.currentData() or 0
            self.matrices.show_counts({title: part.confusions[place] for title, part in parts.items()})
