"""All the runs' boundaries, or their fits along one input, laid over each other and over the data."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from ....core.arrays import Floats
from ....core.data.generators import true_curve
from ....core.errors import Progress
from ....core.experiment import Experiment, SweepRun
from ....core.experiments.outlines import boundary_lines, fit_line
from ....core.experiments.results import combination_text
from ....core.experiments.variants import network_of
from ....core.geometry.plane import Plane, span
from ...document.session import Session
from ...plots.plot import Frame
from ...plots.plotted_output import PlottedOutput, choose_output
from ...plots.points import Points, draw_points, points_for
from ...widgets.painting import polygon, set_style
from ...widgets.theme import blend, pen, theme, tint
from . import chart
from .chart import LINE_HEIGHT, Scale, Target

_MAX_PANELS, _MAX_RUNS, _MAX_POINTS = 16, 400, 200


@dataclass(frozen=True)
class DataScene:
    """The project's data as the Regions tab shows it."""

    plane: Plane
    plotted: PlottedOutput
    points: Points | None
    true_curve: Callable[[Floats], Floats] | None
    titles: tuple[str, str]

    @staticmethod
    def of(session: Session, max_points: int = _MAX_POINTS) -> "DataScene | None":
        plane, plotted, data = session.live.plane, choose_output(session, None, None), session.project.data
        if not (plane and plotted and data):
            return None
        names = session.network.names(session.network.inputs)
        titles = names[plane.x], plotted.title if plane.y is None else names[plane.y]
        curve = true_curve(data) if plane.y is None else None
        return DataScene(plane, plotted, points_for(session, plotted, plane, max_points), curve, titles)

    @property
    def up(self) -> tuple[float, float]:
        """The range of the upright axis."""
        if self.plane.y is not None:
            return self.plane.box[2:]
        heights = self.points.spots[:, 1] if self.points else np.empty(0)
        return span(
            heights[np.isfinite(heights)] if np.isfinite(heights).any() else np.array([0.0, 1.0]), 0.15
        )


class OverlayChart(chart.Chart):
    def __init__(self, experiment: Experiment, scene: DataScene, progress: Progress) -> None:
        self._scene, groups = scene, experiment.runs_by_combination[:_MAX_PANELS]
        self._headings = [combination_text(experiment.sweep, n) for n in range(len(groups))]
        most, is_fit = _MAX_RUNS // len(groups), scene.plane.y is None

        def lines(run: SweepRun) -> list[Floats]:
            progress(0)
            network = network_of(experiment, run)
            outputs = network.outputs[scene.plotted.places]
            if is_fit:
                return fit_line(network, scene.plane, outputs)
            return boundary_lines(network, scene.plane, outputs, scene.plotted.threshold)

        self._panels = [[(run, lines(run)) for run in runs[:most] if not run.diverged] for runs in groups]
        self.caption = f"Each thin line is one run's {'fit' if is_fit else 'boundary'}."
        self.caption += " The dashed line is the true curve." * bool(scene.true_curve)
        self.caption += " The other inputs are held at the probe." * (len(scene.plane.probe) > 2)
        if sum(min(len(runs), most) for runs in groups) < len(experiment.runs):
            self.caption += f" Up to {_MAX_PANELS} panels are shown, with the first {most} runs of each."

    def paint(self, painter: QPainter, rect: QRectF, vector: bool) -> list[Target]:
        scene, targets = self._scene, []
        across, up = Scale(*scene.plane.box[:2]), Scale(*scene.up)
        inside = rect.adjusted(58, 4, -14, -42)
        places = chart.panels(inside, len(self._panels), 1.1 if scene.plane.y is None else 1, LINE_HEIGHT + 2)
        used = places[0][0].united(places[-1][0]).united(max((p[0] for p in places), key=QRectF.right))
        chart.draw_titles(painter, used.adjusted(-58, 0, 0, 42), used, *scene.titles)
        for (panel, first, lowest), runs, heading in zip(places, self._panels, self._headings, strict=True):
            frame = chart.frame_for(panel, across, up, vector)
            chart.draw_frame(painter, frame, across if lowest else None, up if first else None, grid=False)
            chart.draw_heading(painter, panel, heading)
            painter.save()
            painter.setClipRect(frame.rect, Qt.ClipOperation.IntersectClip)
            targets += self._draw(painter, frame, runs)
            painter.restore()
        return targets

    def _draw(
        self, painter: QPainter, frame: Frame, runs: list[tuple[SweepRun, list[Floats]]]
    ) -> list[Target]:
        scene, colors, targets, rect = self._scene, theme.colors, [], frame.rect
        is_fit, points = scene.plane.y is None, scene.points
        if points and is_fit:
            set_style(painter, None, blend(colors.paper, colors.muted, 0.4))
            for x, y in frame.to_pixels(points.spots[np.isfinite(points.spots).all(axis=1)]).tolist():
                painter.drawEllipse(QRectF(x - 2, y - 2, 4, 4))
        # Qt draws a line of one pixel many times faster than a wider one.
        painter.setPen(
            pen(tint(colors.positive if is_fit else colors.ink, min(max(10 / (len(runs) + 1), 0.2), 0.8)))
        )
        for run, lines in runs:
            pieces = [frame.to_pixels(line[np.isfinite(line).all(axis=1)]) for line in lines]
            for piece in pieces:
                painter.drawPolyline(polygon(piece))
            pixels = np.vstack([np.empty((0, 2)), *pieces])
            seen = (pixels >= (rect.left(), rect.top())) & (pixels <= (rect.right(), rect.bottom()))
            pixels = pixels[seen.all(axis=1)]
            targets += [Target(run, pixels)] * bool(len(pixels))
        if scene.true_curve:
            xs = np.linspace(frame.box.x0, frame.box.x1, 200)
            line = frame.to_pixels(np.column_stack([xs, scene.true_curve(xs)]))
            painter.setPen(pen(colors.ink, 2, (6, 4)))
            painter.drawPolyline(polygon(line[np.isfinite(line).all(axis=1)]))
        if points and not is_fit:
            draw_points(painter, points, frame.to_pixels(points.spots), frame)
        return targets

    def mark(self, painter: QPainter, target: Target) -> None:
        set_style(painter, None, theme.colors.accent)
        for x, y in target.pixels.tolist():
            painter.drawEllipse(QRectF(x - 1.8, y - 1.8, 3.6, 3.6))
