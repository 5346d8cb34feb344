"""Some rows of a table as the pictures that they hold, for the data dialogs."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ...core.data.dataset import Dataset
from ...core.data.pixels.columns import pixels_of, shape_of, some_rows
from ...core.data.pixels.strokes import paper_and_ink
from ...core.text import short
from ..widgets.painting import elided, write
from ..widgets.pixel_images import draw_framed, picture_image
from ..widgets.theme import TEXT_SIZE, theme

_MOST, _SIDE, _GAP, _CAPTION = 60, 56, 8, 20


class PicturePreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Some of the pictures")
        self.setMinimumHeight(_SIDE + _CAPTION + 2)
        self.pictures: list[tuple[QImage, str]] = []

    def show_data(self, data: Dataset | None) -> None:
        """Show some of the data's pictures with their targets. Without any, the preview hides."""
        self.pictures = []
        if data and (shape := shape_of(data)):
            rows = some_rows(data, _MOST)
            values = np.nan_to_num([column.values[rows] for column in pixels_of(data)]).T.reshape(-1, *shape)
            low, high = (values.min(), values.max()) if shape.channels == 3 else paper_and_ink(values)
            target = next((column for column in data.having("target") if not column.pixel), None)
            for row, levels in zip(rows.tolist(), (values - low) / (high - low or 1), strict=True):
                cell = target.cell(row) if target else None
                caption = "" if cell is None else cell if isinstance(cell, str) else short(cell)
                self.pictures.append((picture_image(levels), caption))
        self.setVisible(bool(self.pictures))
        self.update()

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        across, down = self.width() // (_SIDE + _GAP), self.height() // (_SIDE + _CAPTION)
        with QPainter(self) as painter:
            for place, (image, caption) in enumerate(self.pictures[: across * down]):
                row, column = divmod(place, across)
                room = QRectF(1 + column * (_SIDE + _GAP), 1 + row * (_SIDE + _CAPTION), _SIDE, _SIDE)
                draw_framed(painter, room, image)
                text = elided(caption, TEXT_SIZE, _SIDE)
                write(
                    painter, room.center().x(), room.bottom() + _CAPTION / 2, text, color=theme.colors.muted
                )
