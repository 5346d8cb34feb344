"""The regions themselves: exact where the network allows and time permits, and otherwise sampled."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QTimer
from PySide6.QtGui import QColor, QImage, QPainter

from ...core.analysis.regions.pieces import formula_text
from ...core.engine.evaluation import evaluate
from ...core.geometry.plane import Plane
from ...core.text import counted, short
from ..document.large_edits import has_many_edges
from ..tasks.background import Background
from ..widgets.contours import above, fill_shades
from ..widgets.painting import set_style
from ..widgets.pixel_images import image_of
from ..widgets.theme import blend, theme, tint
from .plot import Frame, PaintCache, Plot, PlotLayer
from .plotted_output import PlottedOutput
from .polygons import MANY_POLYGONS, draw_segments, fill_polygons
from .region_sampling import MapAttempt, RegionMap, attempt_map, class_margins, fading, margins_of

_MOVING_SECONDS, _RESTING_SECONDS = 0.0013, 0.01
"""What a sample may take in the window's thread. A finer one follows from another thread."""
_EXACT_MOVING_SECONDS, _EXACT_RESTING_SECONDS = 0.003, 0.02
_STILL_MS = 120
_MIN_SIDE = 12
_FADES = 6


class RegionMapLayer(PlotLayer):
    def __init__(self, plot: Plot, changed: Callable[[], object]) -> None:
        self._plot, self._changed = plot, changed
        self.plotted: PlottedOutput | None = None
        self.shown: RegionMap | None = None
        self.outlined = True
        self._limit: int | None = None
        """The number of pieces that the network was last found to exceed."""
        self._plane: Plane | None = None
        self._image = QImage()
        self._cache, self._background = PaintCache(opaque=True), Background(plot.session.jobs, self._take)
        self._stale = self._rough = False
        self._seconds_per_point, self._exact_seconds = 1e-7, 0.0
        self._still = QTimer(plot, singleShot=True, interval=_STILL_MS)
        self._still.timeout.connect(self._refine)

    @property
    def summary(self) -> str:
        exact = self.shown and self.shown.exact
        if exact and (len(exact.pieces) > 1 or not exact.of_sums):
            return counted(len(exact.pieces), "region")
        return f"over {self._limit:,} regions" if self._limit else ""

    @property
    def remark(self) -> str:
        if not self._limit:
            return ""
        return f"Sampled, since there are more than {self._limit:,} regions. Zoom in to see them exactly."

    def show(self, plotted: PlottedOutput | None, plane: Plane | None, rough: bool) -> None:
        """Map `plotted` at the next redraw. `rough` says that more changes are coming."""
        if plotted and (not self.plotted or plotted.network.structure is not self.plotted.network.structure):
            nodes, edges = len(plotted.network.nodes), len(plotted.network.weights)
            self._seconds_per_point = 2e-8 + 8e-9 * nodes + 2e-10 * edges
            self._exact_seconds, self._limit = 1e-4 * nodes + 1e-6 * edges, None
        self.plotted, self._plane, self._stale, self._rough = plotted, plane, True, rough
        self._background.cancel()
        self._still.stop()
        if not (plotted and plane):
            self._limit = None
            self._set_map(None)

    def prepare(self, frame: Frame) -> None:
        if not self._stale or frame.figure or not self._plot.isVisible():
            return
        if self._rough:
            self._request(_MOVING_SECONDS, _EXACT_MOVING_SECONDS, quick=True)
        elif not (self.plotted and has_many_edges(self.plotted.network)):
            self._request(_RESTING_SECONDS, _EXACT_RESTING_SECONDS, quick=True)
        else:  # even a rough sample would overfill the frame
            if self.shown and self.shown.exact:
                self._set_map(None)  # its count and its formulas are those of other weights
            self._request(_RESTING_SECONDS, 0, quick=False)

    def finish(self) -> None:
        """Work the map out in full now, however long that takes."""
        self.show(self.plotted, self._plane, False)
        self._request(np.inf, np.inf, quick=True)

    def _refine(self) -> None:
        if self._plot.isVisible():
            self._request(np.inf, np.inf, quick=False)

    def _size_within(self, seconds: float) -> tuple[int, int]:
        frame = self._plot.frame
        width, height = (frame.rect.size() * frame.scale * self._plot.devicePixelRatioF()).toSize().toTuple()
        whole = self._seconds_per_point * width * height
        share = (min(seconds, 4 * _MOVING_SECONDS) / whole) ** 0.5 if whole > seconds else 1
        return max(int(width * share), _MIN_SIDE), max(int(height * share), _MIN_SIDE)

    def _request(self, sample_seconds: float, exact_seconds: float, quick: bool) -> None:
        """Ask for the best map that these times allow."""
        self._stale = False
        if self.plotted and self._plane:
            plane, size = replace(self._plane, box=self._plot.frame.box), self._size_within(sample_seconds)
            exact_seconds = exact_seconds if self._exact_seconds <= exact_seconds else 0
            self._background.request(
                partial(attempt_map, self.plotted, plane, size, exact_seconds), quick=quick
            )

    def _take(self, attempt: MapAttempt) -> None:
        sample, self._exact_seconds = attempt.region_map.pixels, attempt.exact_seconds or self._exact_seconds
        if attempt.exact_done:
            self._limit = attempt.limit
        rough = sample is not None and sample.shape[::-1] < self._size_within(np.inf)
        if sample is not None and attempt.sample_seconds > 0:
            self._seconds_per_point = (self._seconds_per_point * attempt.sample_seconds / sample.size) ** 0.5
        if rough or not attempt.exact_done:
            self._still.start()
        self._set_map(attempt.region_map)
        self._plot.repaint_layers()

    def _set_map(self, shown: RegionMap | None) -> None:
        self.shown = shown
        self._image = image_of(shown.pixels) if shown and shown.pixels is not None else QImage()
        self._changed()

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if not (shown := self.shown):
            return
        if frame.figure or not shown.exact or (self._rough and len(shown.exact.cells) <= MANY_POLYGONS):
            self._draw(painter, frame, shown)
        else:  # the regions stand still while the probe or the selection changes
            self._cache.paint(painter, frame, (shown, self.outlined), lambda p: self._draw(p, frame, shown))

    def _draw(self, painter: QPainter, frame: Frame, shown: RegionMap) -> None:
        if shown.exact and shown.fills is not None:
            fill_polygons(painter, frame, shown.exact.cells, shown.fills)
        elif frame.figure and self.plotted:
            _fill_contours(painter, frame, self.plotted, shown)
        else:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(frame.rect_of(shown.box), self._image)
        if shown.exact and self.outlined:
            draw_segments(painter, frame, shown.exact.outlines, tint(theme.colors.ink, 0.16))
        draw_segments(painter, frame, shown.boundary, theme.colors.ink)

    def hover(self, point: QPointF, frame: Frame) -> str | None:
        if not (self.plotted and self._plane):
            return None
        network, at = self.plotted.network, frame.rounded(point)
        values = evaluate(network, [self._plane.row(*at)], self.plotted.nodes)[0]
        names = network.names(network.inputs[self._plane.axes])
        where = ", ".join(f"{name} = {short(value, 6)}" for name, value in zip(names, at, strict=False))
        best = int((self.plotted.sign * values).argmax())
        name = network.nodes[self.plotted.nodes[best]].name
        text = f"{where}  →  {name} = {short(float(values[best]), 4)}"
        exact = self.shown.exact if self.shown and not self._stale else None
        if exact and (piece := exact.pieces.polygons.find(*at)) is not None:
            formula = formula_text(exact.pieces.formulas[piece, best], names[0], names[1])
            start = f"the sum of {name} is" if exact.of_sums else f"{name} ="
            text += f"  ·  In this region, {start} {formula}"
        return text


def _fill_contours(painter: QPainter, frame: Frame, plotted: PlottedOutput, shown: RegionMap) -> None:
    """Fill a sampled map with vector shapes."""
    colors, rect = theme.colors, frame.rect_of(shown.box)
    values = np.clip(np.nan_to_num(shown.values), -1e300, 1e300)
    if not (plotted.as_classes or plotted.shows_winner):
        fill_shades(painter, plotted.shading.levels(plotted.nodes, values)[0], rect)
        return
    painter.fillRect(rect, QColor(colors.paper if plotted.shows_winner else colors.class_wash(0)))
    margins = margins_of(plotted, values)
    for kind, heights in class_margins(shown.classes, margins, not plotted.shows_winner):
        bands = [(0.0, 1.0)]
        if not plotted.as_classes:
            heights = np.sign(heights) * fading(margins)
            bands = [(band / _FADES, (band + 0.5) / _FADES) for band in range(_FADES)]
        for level, strength in bands:
            set_style(painter, None, blend(colors.paper, colors.class_wash(kind), strength))
            painter.drawPath(above(heights, level, rect))
