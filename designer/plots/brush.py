"""Painting in the plot: the bar of tools, and the layer that turns presses into strokes."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QIcon, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu, QToolButton

from ...core import painting
from ...core.arrays import Floats
from ...core.errors import BadInput
from ...core.geometry.plane import Box
from ...core.text import short
from ..document.changes import Change
from ..document.gesture import Gesture
from ..document.large_edits import edit_large
from ..document.session import Session
from ..document.shared_edits import begin_new_work
from ..widgets.basics import Choice, holding, link, menu_button, offer, row
from ..widgets.fields import NumberField
from ..widgets.painting import smooth_painter
from ..widgets.sprites import blank_pixmap
from ..widgets.theme import pen, theme
from .markers import ROUND, draw_markers, marker_size
from .plot import Frame, Plot, PlotLayer
from .plotted_output import PlottedOutput, choose_output
from .points import PointsLayer, points_for
from .strokes import ERASER, EraseStroke, MovePoint, PaintStroke

_TOOLS = {
    "paint": ("Paint", "Click or drag to paint points. Esc cancels a stroke, or ends painting."),
    "move": ("Move", "Drag a point to move it."),
    "erase": ("Erase", "Drag over points to erase them."),
}
_SHEETS = {f"{n} classes": (2, n) for n in range(2, 7)} | {"A curve": (1, 0), "A surface": (2, 0)}


class BrushLayer(PlotLayer):
    def __init__(self, session: Session, plot: Plot, points: PointsLayer) -> None:
        self._session, self._plot, self._points = session, plot, points
        self._painting = session.paint_mode
        self._numbers = False
        self.tools = {key: QToolButton() for key in _TOOLS}
        for tool, (title, hint) in zip(self.tools.values(), _TOOLS.values(), strict=True):
            tool.setText(title)
            tool.setToolTip(hint)
            tool.setCheckable(True)
            tool.setAutoExclusive(True)
        self.tools["paint"].setChecked(True)
        self.classes = Choice("Class to paint", [], lambda _: self.tools["paint"].click())
        self.value = NumberField("Value to paint")
        self.value.setToolTip("The target of new points")
        self.value.show_value(1.0)
        for widget in (self.classes, self.value):
            widget.setMaximumWidth(130)
        self.sheets = menu_button("New", self._fill_sheets)
        self.sheets.setToolTip("An empty sheet, with a network to learn it")
        done = link("Done", self._painting.stop)
        parts = *self.tools.values(), self.classes, self.value, None, self.sheets, done
        self.bar = holding(row(*parts, spacing=3, margins=(8, 0, 8, 0)))
        self.bar.hide()
        self._later = QTimer(self.bar, singleShot=True)
        self._later.timeout.connect(lambda: self._arrange())
        self._painting.toggled.connect(self._later.start)

    @property
    def tool(self) -> str:
        return next(name for name, tool in self.tools.items() if tool.isChecked())

    def refresh(self, change: Change) -> bool:
        """Follow a change. Return whether painting is on, in which case the plot keeps its range."""
        if self._painting.on and change & (Change.STRUCTURE | Change.DATA | Change.SETTINGS | Change.LOOK):
            self._later.start()  # by then the plot has chosen its points
        return self._painting.on

    def _plotted_output(self) -> PlottedOutput | None:
        """Find the outputs whose targets the points show."""
        network, points = self._session.network, self._points.points
        alone = points is not None and len(points.places) == 1 and points.places[0] < len(network.outputs)
        node = network.nodes[network.outputs[points.places[0]]].id if points and alone else None
        return choose_output(self._session, node, None)

    def _arrange(self) -> None:
        session = self._session
        if self._painting.on:
            try:
                ready = painting.ready_to_paint(session.project)
                samples = session.live.samples if ready is session.project else ready.samples()
                if samples is None:
                    raise BadInput(session.live.data_problem or "")
            except BadInput as error:
                self._painting.stop()
                session.warn(str(error), {"Paint a new sheet": partial(self._start_sheet, 2, 2)})
                return
            plotted = self._plotted_output()
            assert plotted
            self._numbers = bool(
                samples.numbers[plotted.places].any() or not plotted.reading.yes_or_no[plotted.places].all()
            )
            picked, names = self.classes.currentIndex(), self._class_names(plotted)
            self.classes.clear()
            for number, name in enumerate(names):
                self.classes.addItem(_icon(number), name, number)
            self.classes.setCurrentIndex(min(max(picked, 0), len(names) - 1))
            self.classes.setVisible(not self._numbers)
            self.value.setVisible(self._numbers and len(session.network.inputs) > 1)
            if not len(samples) and len(session.network.inputs) == 1 and self._numbers:
                box = self._plot.frame.box
                self._plot.show_box(Box(box.x0, box.x1, -painting.REACH, painting.REACH))
        self.bar.setVisible(self._painting.on)

    def _class_names(self, plotted: PlottedOutput) -> list[str]:
        network, place = plotted.network, plotted.places[0]
        if len(plotted.places) > 1 or network.nodes[network.outputs[place]].category is not None:
            return plotted.class_names
        return [
            short(float(levels[place])) for levels in painting.off_and_on_targets(network, plotted.reading)
        ]

    def cursor(self, point: QPointF, frame: Frame) -> Qt.CursorShape:
        return Qt.CursorShape.OpenHandCursor if self.tool == "move" else Qt.CursorShape.CrossCursor

    def _fill_sheets(self, menu: QMenu) -> None:
        if self._session.project.data is not None:
            offer(menu, "Erase every point", self._erase_all)
            menu.addSeparator()
        for title, shape in _SHEETS.items():
            offer(menu, title, partial(self._start_sheet, *shape))

    def _erase_all(self) -> None:
        edit_large(
            self._session, "Erase points", lambda p: painting.without_points(p, np.arange(len(p.data or ())))
        )

    def _start_sheet(self, inputs: int, classes: int) -> None:
        sheet = painting.empty_sheet(inputs, classes)
        if begin_new_work(self._session, "New sheet", sheet, "Painted points"):
            self._painting.turn(True)
            self.tools["paint"].click()

    def hover(self, point: QPointF, frame: Frame) -> str | None:
        return self.tools[self.tool].toolTip() if self._painting.on else None

    def press(self, event: QMouseEvent, frame: Frame) -> Gesture | None:
        if not self._painting.on or event.button() != Qt.MouseButton.LeftButton:
            return None
        session, points, at = self._session, self._points.points, event.position()
        plane = session.live.plane
        if self.tool == "paint":
            return PaintStroke(self._plot, at, self._add)
        if points is None or plane is None or session.project.data is None:
            return Gesture()
        if self.tool == "erase":
            every_point = partial(points_for, session, self._plotted_output(), plane, None)
            return EraseStroke(self._plot, self._points, at, every_point)
        if (place := self._points.nearest(at, frame)) is None:
            return None  # the plot pans
        nodes = session.network.inputs[plane.axes].tolist()
        if plane.y is None and self._numbers:
            nodes += session.network.outputs[points.places].tolist()
        return MovePoint(self._plot, self._points, place, nodes)

    def _add(self, spots: Floats) -> None:
        session, plane, plotted = self._session, self._session.live.plane, self._plotted_output()
        if plane is None or plotted is None:
            return
        inputs = np.array([plane.row(x, y) for x, y in spots.tolist()])
        off, on = painting.off_and_on_targets(session.network, plotted.reading)
        targets, places, picked = np.tile(off, (len(spots), 1)), plotted.places, self.classes.currentIndex()
        if (points := self._points.points) and (samples := session.live.samples) and len(off) > len(places):
            # A row needs every target, so the others are those of the nearest point.
            frame, known = self._plot.frame, np.isin(points.rows, samples.rows)
            if known.any():
                gaps = frame.to_pixels(spots)[:, None] - frame.to_pixels(points.spots[known])
                nearest = points.rows[known][np.hypot(gaps[..., 0], gaps[..., 1]).argmin(axis=1)]
                targets = samples.targets[samples.rows.searchsorted(nearest)]
                targets[:, places] = off[places]
        if self._numbers:
            targets[:, places[0]] = spots[:, 1] if plane.y is None else self.value.value or 0.0
        elif len(places) > 1 or picked:
            place = places[picked if len(places) > 1 else 0]
            targets[:, place] = on[place]
        edit_large(session, "Paint points", lambda project: painting.with_points(project, inputs, targets))

    def paint(self, painter: QPainter, frame: Frame) -> None:
        stroke, colors = self._session.gesture, theme.colors
        if isinstance(stroke, PaintStroke):
            number, shown = self.classes.currentIndex(), self._points.points
            shape, fill = (ROUND, colors.muted) if self._numbers else (number, colors.of_class(number))
            size = marker_size(len(stroke.spots) + (len(shown.spots) if shown else 0))
            draw_markers(painter, frame.to_pixels(stroke.spots), shape, size, fill)
        elif isinstance(stroke, EraseStroke):
            painter.setPen(pen(colors.ink, 1, (3, 3)))
            painter.drawEllipse(stroke.at, ERASER, ERASER)


def _icon(number: int) -> QIcon:
    pixmap = blank_pixmap(32, 32, 1)
    with smooth_painter(pixmap) as painter:
        draw_markers(painter, np.array([[16, 16]]), number, 22, theme.colors.of_class(number))
    return QIcon(pixmap)
