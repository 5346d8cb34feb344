"""What the network sees at the probe, and beside it the pixels that drove its answer, or its copy."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ..widgets.painting import elided, write
from ..widgets.pixel_images import draw_framed
from ..widgets.theme import TEXT_SIZE, theme

_TITLE, _GAP = 24, 12


class AnswerPictures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.titles = [("The network sees", "It sees"), ("", "")]
        """Each has a short form, for a narrow panel."""
        self.images: list[QImage | None] = [None, None]

    def show_image(self, place: int, image: QImage | None) -> None:
        self.images[place] = image
        self.update()

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        width = (self.width() - _GAP) // 2
        side = min(width - 2, self.height() - _TITLE - 2)
        with QPainter(self) as painter:
            for place, ((full, brief), image) in enumerate(zip(self.titles, self.images, strict=True)):
                if image and side > 0:
                    left = place * (width + _GAP)
                    title = full if elided(full, TEXT_SIZE, width + _GAP // 2) == full else brief
                    write(painter, left, _TITLE / 2 - 3, title, color=theme.colors.muted, align=1)
                    draw_framed(painter, QRectF(left + 1, _TITLE, side, side), image)
