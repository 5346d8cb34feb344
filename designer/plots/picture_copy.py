"""The Copy tab: the picture that is the data, beside the network's copy of it."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent

from ...core.data.picture import levels_of, picture_of
from ...core.engine.evaluation import evaluate
from ...core.network.layers import parameter_counts
from ...core.text import counted, short
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..tasks.background import Background
from ..widgets.basics import column, empty_note, show_or_hide
from ..widgets.painting import around, draw_text, elided
from ..widgets.pixel_images import rgb_image
from ..widgets.theme import TEXT_SIZE, pen, theme

_WORK_AT_ONCE = 5_000_000
"""Products of a weight and a value that fit into a frame. A finer copy is left to a job."""
_GAP, _LINE = 12, 22


class PictureCopy(View):
    watches = Change.VALUES | Change.LOOK | Change.HISTORY
    pace = 80

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("The picture and the network's copy")
        self.original: QImage | None = None
        self.copy: QImage | None = None
        self.captions = ["", ""]
        self.verdict = ""
        self._empty, self._background = empty_note(), Background(session.jobs, self._show)
        self.setLayout(column(self._empty))

    def refresh(self, change: Change) -> None:
        session, data = self.session, self.session.project.data
        problem, samples = session.live.data_problem, session.live.samples
        if data is None or not data.image_size:
            problem = "Choose Data → Picture, and the network's copy of it will appear here."
        elif not problem and len(session.network.outputs) != len(data.having("target")):
            problem = "The network needs an output for each target. Try Data → New network for this data."
        elif not problem and (not samples or len(samples) < len(data) or samples.inputs.shape[1] != 2):
            problem = "The copy needs the inputs x and y, and a value for every pixel."
        show_or_hide(self._empty, problem or "")
        self._background.cancel()
        if problem or not data or not data.image_size or not samples:
            self.original = self.copy = None
        else:
            if Change.DATA in change or self.original is None:
                self.original = rgb_image(picture_of(data))
            network, (width, height) = session.network, data.image_size
            inputs, targets = (a.reshape(height, width, -1) for a in (samples.inputs, samples.targets))
            # Outputs are matched to columns by name, so their order may not be red, green, blue.
            names = [network.nodes[index].column for index in network.outputs.tolist()]
            order = [names.index(c.name) if c.name in names else 0 for c in data.having("target")]

            def draw(step: int) -> tuple[NDArray[np.uint8], float]:
                some = inputs[::step, ::step]
                values = evaluate(network, some.reshape(-1, 2)).reshape(*some.shape[:2], -1)
                error = np.abs(np.nan_to_num(values).clip(0, 1) - targets[::step, ::step]).mean()
                return levels_of(values[..., order]), float(error)

            self.captions = [
                f"Picture: {counted(len(data), 'pixel')}",
                f"Copy: {counted(sum(parameter_counts(network)), 'parameter')}",
            ]
            step = math.ceil(math.sqrt(len(data) * max(len(network.weights), 1) / _WORK_AT_ONCE))
            self._show(draw(step))
            if step > 1 and not session.document.moving:
                self._background.request(lambda _: draw(1))
        self.update()

    def _show(self, drawn: tuple[NDArray[np.uint8], float]) -> None:
        self.copy, data = rgb_image(drawn[0]), self.session.project.data
        each = sum(parameter_counts(self.session.network)) / max(len(data or ()), 1)
        self.verdict = f"{short(each, 2)} parameters a pixel  ·  mean error {drawn[1]:.1%}"
        self.setAccessibleDescription(". ".join([*self.captions, self.verdict]))
        self.update()

    def frames(self) -> list[QRectF]:
        """Place the two pictures side by side, or one above the other if that makes them larger."""
        if self.original is None:
            return []
        width, height = self.original.width(), self.original.height()
        room = self.width() - 2 * _GAP, self.height() - 2 * _GAP - 2 * _LINE
        beside = min((room[0] - _GAP) / 2 / width, room[1] / height)
        above = min(room[0] / width, (room[1] - _LINE) / 2 / height)
        scale = max(beside, above, 0.01)
        width, height = round(width * scale), round(height * scale)
        dx, dy = ((self.width() - _GAP) / 4, 0) if beside >= above else (0, (height + _LINE + 4) / 2)
        x, y = self.width() / 2, self.height() / 2
        return [around(x + side * dx, y + side * dy, width, height) for side in (-1, 1)]

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        if self.original is None or self.copy is None:
            return
        colors, frames = theme.colors, self.frames()
        with QPainter(self) as painter:
            for rect, image, caption in zip(frames, (self.original, self.copy), self.captions, strict=True):
                painter.drawImage(rect, image)
                painter.setPen(pen(colors.faint))
                painter.drawRect(rect)
                text = elided(caption, TEXT_SIZE, self.width() // 2 - 8)
                draw_text(
                    painter, around(rect.center().x(), rect.top() - 12, 0, 0), text, TEXT_SIZE, colors.ink
                )
            below = around(self.width() / 2, frames[1].bottom() + _LINE - 4, 0, 0)
            draw_text(painter, below, self.verdict, TEXT_SIZE, colors.muted)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        samples, point = self.session.live.samples, event.position()
        for rect in self.frames():
            if samples and self.original is not None and rect.contains(point):
                width, height = self.original.width(), self.original.height()
                across = min(int((point.x() - rect.left()) / rect.width() * width), width - 1)
                down = min(int((point.y() - rect.top()) / rect.height() * height), height - 1)
                self.session.live.set_probe(samples.inputs[down * width + across])
