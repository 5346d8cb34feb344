"""The regions themselves: exact where the network allows and time permits, and otherwise sampled."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter

from ...core.analysis.regions.exact import ExactRegions
from ...core.analysis.regions.pieces import formula_text
from ...core.compute.evaluation import evaluate
from ...core.compute.plane import Plane
from ...core.errors import Cancelled, Progress
from ...core.text import counted, short
from ..document.large_edits import has_many_edges
from ..tasks.jobs import JobKind
from ..widgets.contours import above, fill_shades
from ..widgets.painting import image_of
from ..widgets.theme import blend, theme, tint
from .cells import MANY_CELLS, fill_cells, stroke
from .plot import Frame, Layer, Plot
from .plotted_output import Subject
from .region_sampling import Field, find_exact, leads, make_field, margins

_MOVING_SECONDS = 0.0013
_RESTING_SECONDS = 0.02
"""What a sample may take in the window's thread. A field that takes longer is made in another."""
_EXACT_SECONDS = 0.003
"""And what exact regions may take while things move."""
_STILL_MS = 120
_LEAST_SIDE = 12
_FADES = 6

_Found = ExactRegions | int | None


class FieldLayer(Layer):
    def __init__(self, plot: Plot) -> None:
        self._plot, self._session = plot, plot.session
        self.subject: Subject | None = None
        self.field: Field | None = None
        self.outlined = True
        self.counted: Callable[[], object] = lambda: None
        """Called when `summary` may have changed."""
        self._limit: int | None = None
        """The number of pieces that the network was last found to exceed."""
        self._plane: Plane | None = None
        self._image = QImage()
        self._picture: tuple[object, QImage] | None = None
        self._stale = self._rough = False
        self._seconds_per_point, self._exact_seconds = 1e-7, 0.0
        self._still = QTimer(plot, singleShot=True, interval=_STILL_MS)
        self._still.timeout.connect(self._refine)

    @property
    def summary(self) -> str:
        exact = self.field and self.field.exact
        if exact and (len(exact.pieces) > 1 or not exact.of_sums):
            return counted(len(exact.pieces), "region")
        return f"over {self._limit:,} regions" if self._limit else ""

    @property
    def remark(self) -> str:
        if not self._limit:
            return ""
        return f"Sampled, since there are more than {self._limit:,} regions. Zoom in to see them exactly."

    def show(self, subject: Subject | None, plane: Plane | None, rough: bool) -> None:
        """`rough` says that more changes are coming."""
        if subject and (not self.subject or subject.network.structure is not self.subject.network.structure):
            nodes, edges = len(subject.network.nodes), len(subject.network.weights)
            self._seconds_per_point = 2e-8 + 8e-9 * nodes + 2e-10 * edges
            self._exact_seconds, self._limit = 1e-4 * nodes + 1e-6 * edges, None
        self.subject, self._plane, self._stale, self._rough = subject, plane, True, rough
        self._session.jobs.cancel(self)
        self._still.stop()
        if not (subject and plane):
            self._limit = None
            self._take(None)

    def _full_size(self) -> tuple[int, int]:
        frame = self._plot.frame
        ratio = self._plot.devicePixelRatioF() * frame.scale
        return round(frame.rect.width() * ratio), round(frame.rect.height() * ratio)

    def _take(self, field: Field | None) -> None:
        self.field = field
        self._image = image_of(field.pixels) if field and field.pixels is not None else QImage()
        self.counted()

    def _found(self, found: _Found, seconds: float) -> ExactRegions | None:
        self._limit, self._exact_seconds = found if isinstance(found, int) else None, seconds
        return None if isinstance(found, int) else found

    def _try_exact(self, subject: Subject, plane: Plane, seconds: float) -> ExactRegions | None:
        """Within `seconds`, or else later."""
        began = time.thread_time()

        def watch(_share: float) -> None:
            if time.thread_time() - began > 1.5 * seconds:
                raise Cancelled

        if self._exact_seconds <= seconds:
            try:
                return self._found(find_exact(subject, plane, watch), time.thread_time() - began)
            except Cancelled:
                self._exact_seconds = 2 * seconds
        self._still.start()
        return None

    def _size_within(self, seconds: float) -> tuple[int, int]:
        width, height = self._full_size()
        whole = self._seconds_per_point * width * height
        share = (min(seconds, 4 * _MOVING_SECONDS) / whole) ** 0.5 if whole > seconds else 1
        return max(int(width * share), _LEAST_SIDE), max(int(height * share), _LEAST_SIDE)

    def _compute(self, seconds: float) -> None:
        self._stale = False
        if not (self.subject and self._plane):
            return
        plane, (width, height) = replace(self._plane, box=self._plot.frame.box), self._size_within(seconds)
        exact = self._try_exact(self.subject, plane, max(seconds, _EXACT_SECONDS))
        began = time.thread_time()
        field = make_field(self.subject, plane, width, height, exact)
        if field.fills is None:
            if (width, height) < self._full_size():
                self._still.start()
            if (spent := time.thread_time() - began) > 0:
                self._seconds_per_point = (self._seconds_per_point * spent / (width * height)) ** 0.5
        self._take(field)

    def _sketch(self) -> None:
        """A rough sample from another thread, since even that would overfill a large network's frame."""
        if self.subject and self._plane:
            plane = replace(self._plane, box=self._plot.frame.box)
            work = partial(make_field, self.subject, plane, *self._size_within(_RESTING_SECONDS), None)
            self._stale = False
            if self.field and self.field.exact:
                self._take(None)  # its count and its formulas are those of other weights
            self._session.jobs.start("", work, self._sketched, key=self, kind=JobKind.DISPLAY)

    def _sketched(self, field: Field) -> None:
        self._take(field)
        self._plot.redraw()
        self._still.start()

    def _refine(self) -> None:
        if not (self.subject and self._plane and self._plot.isVisible()):
            return
        subject, size = self.subject, self._full_size()
        plane = replace(self._plane, box=self._plot.frame.box)

        def work(progress: Progress) -> tuple[Field, _Found, float]:
            began = time.thread_time()
            found, seconds = find_exact(subject, plane, progress), time.thread_time() - began
            exact = None if isinstance(found, int) else found
            return make_field(subject, plane, *size, exact, progress), found, seconds

        self._session.jobs.start("", work, self._refined, key=self, kind=JobKind.DISPLAY)

    def _refined(self, result: tuple[Field, _Found, float]) -> None:
        self._found(*result[1:])
        self._take(result[0])
        self._plot.redraw()

    def finish(self) -> None:
        """Work it out in full now, however long that takes."""
        self.show(self.subject, self._plane, False)
        self._compute(np.inf)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if self._stale and not (frame.figure or self._rough) and has_many_edges(self._session.network):
            self._sketch()
        elif self._stale:
            self._compute(np.inf if frame.figure else _MOVING_SECONDS if self._rough else _RESTING_SECONDS)
        if not (field := self.field):
            return
        if frame.figure or not field.exact or (self._rough and len(field.exact.cells) <= MANY_CELLS):
            self._draw(painter, frame, field)
            return
        # The cells stand still while the probe or the selection changes, so they are drawn once.
        key, ratio = (field, frame, self.outlined), self._plot.devicePixelRatioF() * frame.scale
        if not self._picture or self._picture[0] != key:
            image = QImage(self._plot.size() * self._plot.devicePixelRatioF(), QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(ratio)
            image.fill(QColor(theme.colors.paper))
            with QPainter(image) as inner:
                inner.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._draw(inner, frame, field)
            self._picture = key, image
        painter.drawImage(0, 0, self._picture[1])

    def _draw(self, painter: QPainter, frame: Frame, field: Field) -> None:
        if field.exact and field.fills is not None:
            fill_cells(painter, frame, field.exact.cells, field.fills)
        elif frame.figure and self.subject:
            _fill_contours(painter, frame, self.subject, field)
        else:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(frame.rect_of(field.box), self._image)
        if field.exact and self.outlined:
            stroke(painter, frame, field.exact.outlines, tint(theme.colors.ink, 0.16))
        stroke(painter, frame, field.boundary, theme.colors.ink)

    def hover(self, point: QPointF, frame: Frame) -> str | None:
        if not (self.subject and self._plane):
            return None
        network, at = self.subject.network, frame.rounded(point)
        values = evaluate(network, [self._plane.row(*at)], self.subject.nodes)[0]
        names = network.names(network.inputs[self._plane.axes])
        where = ", ".join(f"{name} = {short(value, 6)}" for name, value in zip(names, at, strict=False))
        best = int(values.argmax())
        name = network.nodes[self.subject.nodes[best]].name
        text = f"{where}  →  {name} = {short(float(values[best]), 4)}"
        exact = self.field.exact if self.field and not self._stale else None
        if exact and (piece := exact.pieces.polygons.find(*at)) is not None:
            formula = formula_text(exact.pieces.formulas[piece, best], names[0], names[1])
            text += (
                f"  ·  In this region, {f'the sum of {name} is' if exact.of_sums else f'{name} ='} {formula}"
            )
        return text


def _fill_contours(painter: QPainter, frame: Frame, subject: Subject, field: Field) -> None:
    """A sample as vector shapes."""
    colors, rect = theme.colors, frame.rect_of(field.box)
    values = np.clip(np.nan_to_num(field.values), -1e300, 1e300)
    if not (subject.as_classes or subject.is_winner):
        fill_shades(painter, subject.shading.levels(subject.nodes, values)[0], rect)
        return
    painter.setPen(Qt.PenStyle.NoPen)
    painter.fillRect(rect, QColor(colors.paper if subject.is_winner else colors.class_wash(0)))
    for kind, heights in margins(subject, values).items():
        bands = [(0.0, 1.0)]
        if not subject.as_classes:
            heights = np.sign(heights) * leads(values)
            bands = [(band / _FADES, (band + 0.5) / _FADES) for band in range(_FADES)]
        for level, strength in bands:
            painter.setBrush(QColor(blend(colors.paper, colors.class_wash(kind), strength)))
            painter.drawPath(above(heights, level, rect))
