"""Predicted against actual: a point for each row of numbers, which lies on the diagonal when it is right."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent

from ...core.arrays import Floats
from ...core.data.samples import Samples
from ...core.engine.evaluation import evaluate
from ...core.geometry.plane import Box, span
from ...core.text import short
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..tasks.background import Background
from ..widgets.painting import elided, set_style, smooth_painter, write, write_upwards
from ..widgets.theme import pen, theme
from .markers import ROUND, draw_markers
from .plot import Frame
from .points import nearest_pixel

_SIZE = 11
_LEFT, _TOP, _BOTTOM, _KEY = 44, 22, 18, 90
_MAX_POINTS, _QUICK_PRODUCTS = 1_500, 3_000_000


def numeric_outputs(session: Session) -> list[int]:
    """List the places of the outputs whose targets are numbers."""
    samples, rule = session.live.samples, session.live.reading
    return np.flatnonzero(samples.has_targets & ~rule.yes_or_no).tolist() if samples else []


class PredictedActual(View):
    watches = Change.VALUES | Change.LOOK
    pace = 100

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("Predicted against actual")
        self.setMouseTracking(True)
        self.rows: Samples | None = None
        self.spots = np.empty((0, 2))
        """The actual and the predicted value of each of `rows`."""
        self._place, self._name, self._limits = 0, "", (0.0, 1.0)
        self._background = Background(session.jobs, self._take)

    def show_output(self, place: int) -> None:
        if place != self._place:
            self._place = place
            self.invalidate()

    def refresh(self, change: Change) -> None:
        network, live, numbers = self.session.network, self.session.live, numeric_outputs(self.session)
        if change & (Change.STRUCTURE | Change.DATA) or not numbers:
            self._background.cancel()
            self.rows = None
        if live.samples and numbers:
            place = self._place if self._place in numbers else numbers[0]
            rows = live.some(live.samples, _MAX_POINTS)
            self._name = network.names(network.outputs)[place]
            self._limits = live.samples.target_limits[place].tolist()

            def work(_progress: object) -> tuple[Samples, Floats]:
                predicted = evaluate(network, rows.inputs, network.outputs[[place]])
                return rows, np.column_stack([rows.targets[:, place], predicted])

            quick = len(rows) * len(network.weights) <= _QUICK_PRODUCTS
            self._background.request(work, quick, let_finish=self.session.document.moving)
        self.update()

    def _take(self, found: tuple[Samples, Floats]) -> None:
        self.rows, self.spots = found
        self.update()

    @property
    def frame(self) -> Frame:
        width, height = self.width() / theme.scale, self.height() / theme.scale
        side = max(min(width - _LEFT - 4, height - _TOP - _BOTTOM), 8)
        low, high = span(np.linspace(self._limits[0], self._limits[1], 3))
        return Frame(QRectF(max((width - side) / 2, _LEFT), _TOP, side, side), Box(low, high, low, high))

    def _pixels(self) -> Floats:
        """Place the points. A prediction beyond the targets' range stays in sight, on the border."""
        frame = self.frame
        return frame.to_pixels(np.nan_to_num(self.spots, nan=-np.inf).clip(*frame.box[:2]))

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        colors, frame = theme.colors, self.frame
        rect, width = frame.rect, self.width() / theme.scale
        with smooth_painter(self) as painter:
            painter.scale(theme.scale, theme.scale)
            if self.rows is None:
                note = "With numbers as targets, this compares them with the outputs."
                write(painter, width / 2, 40, note * (not numeric_outputs(self.session)), color=colors.muted)
                return
            set_style(painter, pen(colors.border))
            painter.drawRect(rect)
            pixels, held_out = self._pixels(), ~self.rows.training
            draw_markers(painter, pixels[~held_out], ROUND, 4.5, colors.faint)
            draw_markers(painter, pixels[held_out], ROUND, 5, colors.positive, hollow=True)
            painter.setPen(pen(colors.ink))
            painter.drawLine(rect.bottomLeft(), rect.topRight())
            self._paint_words(painter, frame, width, bool(held_out.any()))

    def _paint_words(self, painter: QPainter, frame: Frame, width: float, any_held_out: bool) -> None:
        colors, rect = theme.colors, frame.rect
        wide = width - rect.right() > _KEY
        title = f"Predicted against actual {self._name * wide}".strip()
        write(painter, width / 2, 10, elided(title, 12, round(width)), 12)
        for value, align in zip(self._limits, (1, -1), strict=True):
            y = frame.to_pixels((value, value))[1]
            write(painter, rect.left() - 4, y, short(value, 2), _SIZE, colors.muted, align=-1)
            x = rect.center().x() - align * rect.width() / 2
            write(
                painter,
                x,
                rect.bottom() + 10,
                short(value, 2) * (rect.width() > 120),
                _SIZE,
                colors.muted,
                align,
            )
        write(painter, rect.center().x(), rect.bottom() + 10, "actual", _SIZE, colors.muted)
        write_upwards(
            painter,
            rect.left() - 10,
            rect.center().y(),
            "predicted" * (rect.height() > 84),
            _SIZE,
            colors.muted,
        )
        if wide and any_held_out:
            for line, (name, color) in enumerate((("training", colors.faint), ("held out", colors.positive))):
                x, y = rect.right() + 16, rect.top() + 8 + 18 * line
                draw_markers(painter, np.array([[x, y]]), ROUND, 8, color, hollow=bool(line))
                write(painter, x + 10, y, name, 12, align=1)

    def _nearest(self, point: QPointF) -> int | None:
        return None if self.rows is None else nearest_pixel(self._pixels(), point / theme.scale)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        text = "A right answer lies on the line. Rings are rows that were held out from training."
        if self.rows and (at := self._nearest(event.position())) is not None:
            actual, predicted = map(short, self.spots[at].tolist())
            row = f"Row {self.rows.rows[at] + 1:,} ({self.rows.part_of(at)})"
            text = f"{row}: {self._name} is {actual}, and the network says {predicted}."
        self.session.hint(text)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if (
            self.rows
            and event.button() == Qt.MouseButton.LeftButton
            and (at := self._nearest(event.position())) is not None
        ):
            self.session.live.set_probe(self.rows.inputs[at])

    def leaveEvent(self, _event: QEvent, /) -> None:
        self.session.hint("")
