"""The first few rows of generated sequences, with a column for each step."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from ...core.data.dataset import Dataset
from ...core.data.sequences import sequence_shape
from ...core.network.recurrence.steps import at_step
from ...core.text import short
from ..widgets.painting import set_style, smooth_painter, write
from ..widgets.theme import TEXT_SIZE, theme, tint

_MAX_STEPS, _CELL, _LEFT, _GAP = 9, 24, 70, 12


class SequencePreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview of sequences")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._data: Dataset | None = None
        self.hide()

    def show_data(self, data: Dataset | None) -> None:
        """Show `data` if it holds sequences, and otherwise hide."""
        self._data = data
        self.setVisible(sequence_shape(data) is not None)
        self.update()

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        if not (self._data and (shape := sequence_shape(self._data))):
            return
        data, colors, names = self._data, theme.colors, shape.inputs + shape.outputs
        steps, width = min(shape.steps, _MAX_STEPS), (self.width() - _LEFT - _CELL) / _MAX_STEPS
        height = len(names) * _CELL + _GAP
        count = min((self.height() - _CELL) // height, len(data))
        with smooth_painter(self) as painter:
            for step, text in enumerate([*map(str, range(1, steps + 1)), "…" * (shape.steps > steps)]):
                write(painter, _LEFT + (step + 0.5) * width, _CELL / 2, text, TEXT_SIZE)
            write(painter, _LEFT / 2, _CELL / 2, "step", TEXT_SIZE)
            for number in range(count):
                row = (2 * number + 1) * len(data) // (2 * count)  # a truth table starts with dull rows
                for line, name in enumerate(names):
                    top = _CELL + _GAP + number * height + line * _CELL
                    write(painter, _LEFT / 2, top + _CELL / 2, name, TEXT_SIZE)
                    for step in range(steps):
                        value = float(data.by_name[at_step(name, step + 1)].values[row])
                        cell = QRectF(_LEFT + step * width, top, width, _CELL).adjusted(1, 1, -1, -1)
                        set_style(painter, None, tint(colors.signed(value - 0.5), 0.3))
                        painter.drawRoundedRect(cell, 3, 3)
                        write(painter, *cell.center().toTuple(), short(round(value, 1) + 0.0), TEXT_SIZE - 1)
