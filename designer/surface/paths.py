"""Painting the paths over a surface, and their key. Each has its own colour, dashes and marker."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from ...core.analysis.surface.descents import RACERS
from ...core.analysis.surface.surfaces import RunSurface
from ...core.arrays import Floats
from ...core.text import short
from ..document.session import Session
from ..plots.legend import ROW_HEIGHT
from ..plots.markers import ROUND, draw_markers
from ..plots.plot import BOTTOM_AXIS, Frame, PaintCache, Plot, PlotLayer
from ..widgets.painting import around, draw_badge, draw_lines, elided, polygon, set_style, text_width, write
from ..widgets.theme import pen, theme
from .ground import pixels_near
from .landscape import Landscape

_SIZE, _SAMPLE = 12, 34
_DASHES = (None, (9, 3), (2, 3), (5, 5), (14, 4), (2, 7), (7, 8))
_MARKER_GAP = 14
"""The least pixels along a path between two markers."""


@dataclass(frozen=True, eq=False)
class Trail:
    text: str
    points: Floats
    style: int


def trails_of(landscape: Landscape) -> list[Trail]:
    if isinstance(surface := landscape.surface, RunSurface):
        return [Trail("The run's path: a projection onto this plane", surface.path, 0)]
    trails, rates = [], {descent.settings.rate for descent in landscape.descents}
    for descent in landscape.descents:
        points = np.column_stack([descent.points, descent.losses])[:, :2]
        end = "diverged" if descent.diverged else f"loss {short(descent.losses[-1], 2)}"
        style = list(RACERS).index(descent.racer) if descent.racer in RACERS else 0
        rate = f", rate {short(descent.settings.rate)}" * (len(rates) > 1)
        trails.append(Trail(f"{descent.title}{rate}: {end}", points, style))
    return trails


def _look(style: int) -> tuple[str, tuple[float, float] | None, int]:
    """Give a style's colour, dashes and marker."""
    return theme.colors.of_class(style), _DASHES[style % len(_DASHES)], style


class Trails(PlotLayer):
    def __init__(self) -> None:
        self.trails: list[Trail] = []
        self.share = 1.0
        """How much of the race has been run, while it is played."""
        self._cache = PaintCache()

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if frame.figure:
            self._draw(painter, frame)
        elif self.trails:
            self._cache.paint(
                painter, frame, (self.trails, self.share), lambda inner: self._draw(inner, frame)
            )

    def _draw(self, painter: QPainter, frame: Frame) -> None:
        steps = round(self.share * max((len(trail.points) for trail in self.trails), default=0))
        for trail in self.trails:
            color, dashes, marker = _look(trail.style)
            if not len(pixels := pixels_near(frame, trail.points[: max(steps, 1)])):
                continue
            lengths = np.append(0, np.hypot(*np.diff(pixels, axis=0).T).cumsum())
            # Outlining a wide line takes long where it crosses itself often.
            if frame.figure or lengths[-1] < 4_000:
                set_style(painter, pen(color, 1.8, dashes))
                painter.drawPolyline(polygon(pixels))
            else:
                stroke = pen(color, 1, dashes)
                stroke.setCosmetic(True)
                painter.setPen(stroke)
                draw_lines(painter, np.hstack([pixels[:-1], pixels[1:]]))
            spaced = np.unique(lengths // _MARKER_GAP, return_index=True)[1]
            draw_markers(painter, pixels[spaced[:200]], marker, 6, color, vector=frame.figure)
            draw_markers(painter, pixels[-1:], marker, 13, color, vector=True)
        if self.trails and np.isfinite(first := self.trails[0].points[:1]).all():
            x, y = (start := frame.to_pixels(first))[0].tolist()
            draw_markers(painter, start, ROUND, 9, theme.colors.ink, hollow=True)
            draw_badge(painter, around(x, y - 15, 36, 15), "start", _SIZE, False, 0.8)


class SurfacePlot(Plot):
    """Under its axes stand the key to the paths, and a line that says what the ground shows."""

    side_margin = 4

    def __init__(self, session: Session) -> None:
        self.paths, self.remark = Trails(), ""
        super().__init__(session, "Loss surface")

    def show_key(self, trails: list[Trail], remark: str) -> None:
        changed = ([trail.text for trail in trails], remark) != (self._texts(), self.remark)
        self.paths.trails, self.remark = trails, remark
        if changed:
            self._set_margins()
            self.viewport().update()

    def _texts(self) -> list[str]:
        return [trail.text for trail in self.paths.trails]

    def _column_widths(self) -> list[float]:
        """Give the widths of the key's columns: as many as fit."""
        widths = [text_width(text, _SIZE) + _SAMPLE + 12 for text in self._texts()]
        layouts = [
            [max(widths[n::count]) for n in range(count)] for count in (4, 3, 2, 1) if count <= len(widths)
        ]
        fitting = (columns for columns in layouts if sum(columns) <= self.width() / self._scale)
        return next(fitting, [max(widths, default=0)])

    def legend_rows(self) -> int:
        return -(-len(self._texts()) // len(self._column_widths())) + 1

    def paint_legend(self, painter: QPainter, frame: Frame) -> None:
        widths, middle = self._column_widths(), self.width() / frame.scale / 2
        top = frame.rect.bottom() + BOTTOM_AXIS - 11 + ROW_HEIGHT
        for number, trail in enumerate(self.paths.trails):
            (color, dashes, marker), (row, column) = _look(trail.style), divmod(number, len(widths))
            x, y = middle - sum(widths) / 2 + sum(widths[:column]) + 4, top + row * ROW_HEIGHT
            painter.setPen(pen(color, 1.8, dashes))
            painter.drawLine(QLineF(QPointF(x, y), QPointF(x + _SAMPLE - 4, y)))
            draw_markers(painter, np.array([[x + _SAMPLE - 6, y]]), marker, 9, color)
            write(painter, x + _SAMPLE + 3, y, trail.text, _SIZE, align=1)
        y = top + (self.legend_rows() - 1) * ROW_HEIGHT
        remark = elided(self.remark, _SIZE, int(2 * middle) - 4)
        write(painter, middle, y, remark, _SIZE, theme.colors.muted)
