"""The dialog that turns a picture into data."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLabel, QWidget

from ...core.data.dataset import Dataset
from ...core.data.picture import USUAL_SIDE, picture_data, picture_of
from ...core.errors import Progress
from ..document.session import Session
from ..widgets.basics import Choice, label, named, row
from ..widgets.pixel_images import rgb_image
from .dialog import DataDialog, UsePlan
from .plan import DataPlan

_SIDES = (16, 32, 48, USUAL_SIDE, 96, 128, 256)
_PREVIEW = 288


class PictureDialog(DataDialog):
    def __init__(
        self, parent: QWidget, session: Session, pixels: NDArray[np.uint8], name: str, use: UsePlan
    ) -> None:
        super().__init__(parent, session, "A picture as data", use)
        self._pixels, self._name = pixels, name
        self.colour = Choice("Targets", [(True, "Colour"), (False, "Brightness")], self.replan)
        some = pixels[:: len(pixels) // 100 + 1, :: pixels.shape[1] // 100 + 1, :3]
        self.colour.show_value(bool(np.ptp(some, axis=2).max() > 8))
        self.side = Choice("Longer side", [(side, f"{side} pixels") for side in _SIDES], self.replan)
        self.side.show_value(USUAL_SIDE)
        self.preview = named(QLabel(alignment=Qt.AlignmentFlag.AlignCenter), "Preview")
        self.preview.setMinimumSize(680, _PREVIEW + 20)
        self.finish_layout(
            label("Each pixel becomes a row. The network learns to answer its shade from x and y.", "muted"),
            self.preview,
            row(label("Learn its"), self.colour, label("Longer side"), self.side),
        )

    def source(self) -> Callable[[Progress], Dataset]:
        colour, side = self.colour.currentData(), self.side.currentData()
        return partial(picture_data, self._pixels, colour, side, self._name)

    def show_plan(self, plan: DataPlan | None) -> None:
        if plan:
            image = rgb_image(picture_of(plan.data))
            self.preview.setPixmap(
                QPixmap.fromImage(image.scaled(_PREVIEW, _PREVIEW, Qt.AspectRatioMode.KeepAspectRatio))
            )
