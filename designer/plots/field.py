"""The regions themselves, sampled: roughly while things move, and at every pixel once they rest."""

import time
from dataclasses import dataclass, replace

import numpy as np
from contourpy import LineType, contour_generator
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QTimer
from PySide6.QtGui import QColor, QImage, QPainter

from ...core.arrays import Floats
from ...core.compute.evaluation import evaluate
from ...core.compute.plane import Box, Plane, sample
from ...core.errors import Progress, no_progress
from ...core.text import short
from ..widgets.painting import colored, draw_lines, image_of, shaded
from ..widgets.theme import pen, theme
from .plot import Frame, Layer, Plot
from .subject import Subject

_MOVING_SECONDS = 0.002
_RESTING_SECONDS = 0.03
"""What may be spent in the window's thread. A field that takes longer is made in another."""
_STILL_MS = 120
_LEAST_SIDE = 24
_MOST_SEGMENTS = 20_000
_BAND = 40_000


@dataclass(frozen=True)
class Field:
    box: Box
    pixels: NDArray[np.uint32]
    boundary: Floats
    """Segments of shape (segments, 2, 2), in the plot's values."""
    span: float
    """How far from its centre the value is where the shade is full."""


def segments(xs: Floats, ys: Floats, heights: Floats) -> Floats:
    """Where `heights` of shape (ys, xs) cross zero, as segments of shape (segments, 2, 2)."""
    points = contour_generator(xs, ys, heights, line_type=LineType.ChunkCombinedNan).lines(0.0)[0][0]
    if points is None:
        return np.empty((0, 2, 2))
    pairs = np.stack([points[:-1], points[1:]], axis=1)
    return pairs[~np.isnan(pairs).any(axis=(1, 2))]


def margins(subject: Subject, values: Floats) -> list[Floats]:
    """Per class that has a boundary, a height that is positive inside it."""
    if not subject.is_winner:
        return [
            np.where(subject.classes_of(values), 1, -1)
            * np.maximum(abs(values[0] - subject.shading.centres[subject.nodes[0]]), 1e-300)
        ]
    winners, best = subject.classes_of(values), values.max(axis=0)
    second = np.where(np.arange(len(values))[:, None, None] == winners, -np.inf, values).max(axis=0)
    present = np.flatnonzero(np.bincount(winners.ravel()))
    return [np.where(winners == k, best - second + 1e-300, values[k] - best - 1e-300) for k in present]


def make_field(
    subject: Subject, plane: Plane, width: int, height: int, progress: Progress = no_progress
) -> Field:
    x0, x1, y0, y1 = plane.box
    bands, rows = [], max(_BAND // width, 1)
    for top in range(0, height, rows):
        progress(top / height)
        bottom = min(top + rows, height)
        box = Box(x0, x1, y1 - (y1 - y0) * bottom / height, y1 - (y1 - y0) * top / height)
        bands.append(sample(subject.network, replace(plane, box=box), width, bottom - top, subject.nodes))
    values, colors = np.concatenate(bands, axis=1), theme.colors
    with np.errstate(all="ignore"):
        if subject.as_classes or subject.is_winner:
            washes = [QColor(colors.class_wash(k)).rgba() for k in range(max(len(subject.nodes), 2))]
            pixels = colored(subject.classes_of(values), washes)
            if not subject.as_classes:
                pixels = _faded(pixels, values)
        else:
            pixels = shaded(subject.shading.levels(subject.nodes, values)[0])
        bounded = subject.as_classes or subject.reading.yes_or_no[subject.places].all()
        found = [segments(*plane.grid(width, height), m) for m in margins(subject, values)] if bounded else []
    boundary = np.concatenate([np.empty((0, 2, 2)), *found])
    span = float(subject.shading.fitted(subject.nodes, values)[0])
    return Field(plane.box, pixels, boundary if len(boundary) <= _MOST_SEGMENTS else boundary[:0], span)


def _faded(pixels: NDArray[np.uint32], values: Floats) -> NDArray[np.uint32]:
    """Each class's colour, fading to nothing where the runner-up is level with it."""
    second, best = np.partition(values, -2, axis=0)[-2:]
    lead = np.nan_to_num((best - second) / max(float(np.nanmax(best - second, initial=0)), 1e-300))
    channels = pixels.view(np.uint8).reshape(*pixels.shape, 4) * lead[..., None]
    return channels.astype(np.uint8).view(np.uint32)[..., 0]


class FieldLayer(Layer):
    def __init__(self, plot: Plot) -> None:
        self._plot, self._session = plot, plot.session
        self.subject: Subject | None = None
        self.field: Field | None = None
        self._plane: Plane | None = None
        self._image = QImage()
        self._stale = self._rough = False
        self._seconds_per_point = 1e-7
        self._still = QTimer(plot, singleShot=True, interval=_STILL_MS)
        self._still.timeout.connect(self._refine)

    def show(self, subject: Subject | None, plane: Plane | None, rough: bool) -> None:
        """`rough` says that more changes are coming."""
        if subject and (not self.subject or subject.network.structure is not self.subject.network.structure):
            self._seconds_per_point = (
                2e-8 + 8e-9 * len(subject.network.nodes) + 2e-10 * len(subject.network.weights)
            )
        self.subject, self._plane, self._stale, self._rough = subject, plane, True, rough
        self._session.jobs.cancel(self)
        self._still.stop()

    def _full_size(self) -> tuple[int, int]:
        rect, ratio = self._plot.frame.rect, self._plot.devicePixelRatioF()
        return round(rect.width() * ratio), round(rect.height() * ratio)

    def _take(self, field: Field | None) -> None:
        self.field, self._image = field, image_of(field.pixels) if field else QImage()

    def _compute(self, seconds: float) -> None:
        self._stale = False
        if not (self.subject and self._plane):
            self._take(None)
            return
        width, height = self._full_size()
        if self._seconds_per_point * width * height > seconds:
            share = (min(seconds, 4 * _MOVING_SECONDS) / (self._seconds_per_point * width * height)) ** 0.5
            width, height = (max(int(side * share), _LEAST_SIDE) for side in (width, height))
            self._still.start()
        began = time.thread_time()
        self._take(make_field(self.subject, replace(self._plane, box=self._plot.frame.box), width, height))
        if (spent := time.thread_time() - began) > 0:
            self._seconds_per_point = (self._seconds_per_point * spent / (width * height)) ** 0.5

    def _refine(self) -> None:
        if self.subject and self._plane and self._plot.isVisible():
            subject, plane, size = (
                self.subject,
                replace(self._plane, box=self._plot.frame.box),
                self._full_size(),
            )
            self._session.jobs.start(
                "", lambda progress: make_field(subject, plane, *size, progress), self._refined, key=self
            )

    def _refined(self, field: Field) -> None:
        self._take(field)
        self._plot.redraw()

    def finish(self) -> None:
        """Sample every pixel now, however long it takes."""
        self.show(self.subject, self._plane, False)
        self._compute(np.inf)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if self._stale:
            self._compute(_MOVING_SECONDS if self._rough else _RESTING_SECONDS)
        if self.field:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(frame.rect_of(self.field.box), self._image)
            stroke = pen(theme.colors.ink)
            stroke.setCosmetic(True)
            painter.setPen(stroke)
            draw_lines(painter, frame.to_pixels(self.field.boundary).reshape(-1, 4))

    def hover(self, point: QPointF, frame: Frame) -> str | None:
        if not (self.subject and self._plane):
            return None
        network, at = self.subject.network, frame.rounded(point)
        values = evaluate(network, [self._plane.row(*at)], self.subject.nodes)[0]
        names = network.names(network.inputs[self._plane.axes])
        where = ", ".join(f"{name} = {short(value, 6)}" for name, value in zip(names, at, strict=False))
        best = int(values.argmax())
        return f"{where}  →  {network.nodes[self.subject.nodes[best]].name} = {short(float(values[best]), 4)}"
