"""Neurons' lines in a plot: a click selects one, a drag moves it, its handles turn it, its arrow flips it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from ...core.analysis.regions.line_edits import LineDrag, flipped, with_line_of
from ...core.arrays import Floats, Ints, indices
from ...core.errors import quoted
from ...core.geometry.lines import Slice, crossing, sum_lines
from ...core.geometry.plane import Box
from ...core.project import on_network
from ..document.gesture import ClickOrDrag, Gesture
from ..widgets.painting import around, distances, draw_arrowhead, draw_text, elided, set_style, text_width
from ..widgets.theme import pen, theme, tint
from .plot import Frame, Plot, PlotLayer

MAX_LINES = 32
_MAX_NAMED, _MAX_NAMED_SOFT = 5, 2
"""With more, lines are faint and have no names. Those of smooth neurons are no borders, and fade sooner."""
_REACH, _HANDLE, _ARROW = 7, 6, 40
"""Pixels."""


@dataclass(frozen=True, eq=False)
class ScreenLine:
    """A line in pixels."""

    ends: Floats
    normal: Floats
    """The unit vector towards its positive side."""
    outside: bool
    """The line misses the view, so this is a stand-in just within the nearest corner or side."""

    def at(self, share: float) -> Floats:
        return self.ends[0] + (self.ends[1] - self.ends[0]) * share

    @property
    def handles(self) -> list[Floats]:
        too_short = np.hypot(*np.ptp(self.ends, axis=0)) < 60
        return [] if self.outside or too_short else [self.at(0.22), self.at(0.78)]

    @property
    def arrow(self) -> Floats:
        return self.at(0.5) + np.outer((_REACH + 2, _ARROW), self.normal)


_Hit = tuple[str, int, ScreenLine]
"""A part (a handle, the arrow or the line itself), its neuron, and that one's line."""


def _distance(point: Floats, ends: Floats) -> float:
    """Measure from a point to a segment."""
    return float(distances(point[0], point[1], ends.reshape(4)))


def _on_screen(line: list[float], frame: Frame, stand_in: bool) -> ScreenLine | None:
    (a, b, c), (x0, x1, y0, y1), rect = line, frame.box, frame.rect
    width, height, middle = rect.width(), rect.height(), rect.center()
    across, down = a * (x1 - x0) / width, b * (y0 - y1) / height
    steepness = math.hypot(across, down)
    if not 0 < steepness < math.inf:
        return None
    across, down = across / steepness, down / steepness
    distance = (a * (x0 + x1) / 2 + b * (y0 + y1) / 2 + c) / steepness
    if not math.isfinite(distance):
        return None
    room = (abs(across) * width + abs(down) * height) / 2
    outside = stand_in and abs(distance) > room - 4
    if outside:
        distance = math.copysign(max(room - 12 - 30 * min(abs(across), abs(down)), 0), distance)
    area = Box(rect.left(), rect.right(), rect.top(), rect.bottom())
    ends = crossing((across, down, distance - across * middle.x() - down * middle.y()), area)
    return None if ends is None else ScreenLine(ends, np.array([across, down]), outside)


class _LineGesture(ClickOrDrag):
    """Moves a neuron's line, or turns it by a handle."""

    def __init__(
        self, plot: Plot, drag: LineDrag, hit: _Hit, start: QPointF, clicked: Callable[[], object]
    ) -> None:
        super().__init__(start, clicked)
        (part, _, line), frame = hit, plot.frame
        self._session, self._drag, self._frame, self._turning = plot.session, drag, frame, part == "handle"
        # The pointer keeps its offset from the line, so that nothing jumps.
        self._offset = QPointF(*(line.normal * ((start.toTuple() - line.ends[0]) @ line.normal)).tolist())
        self._pivot = frame.to_values(QPointF(*line.at(0.5).tolist()))

    def drag(self, modifiers: Qt.KeyboardModifier) -> None:
        drag, snap = self._drag, not modifiers & Qt.KeyboardModifier.AltModifier
        held, to = (self._frame.to_values(point - self._offset) for point in (self.start, self.point))
        self._session.selection.set([drag.neuron])
        if moved := drag.turned(self._pivot, held, to, snap) if self._turning else drag.moved(to, snap):
            # A run may have changed the other neurons since the press.
            self._session.document.preview(on_network(partial(with_line_of, moved, drag.neuron)))

    def drop(self) -> None:
        self._session.document.commit("Turn line" if self._turning else "Move line")


class LinesLayer(PlotLayer):
    def __init__(self, plot: Plot) -> None:
        self._session, self._plot = plot.session, plot
        self.visible = True
        self.point_at: Callable[[QPointF, Frame], int | None] = lambda point, frame: None
        """Finds the data point under the pointer, which a click means before it means a line."""
        self.on_screen: dict[int, ScreenLine] = {}
        self._remark, self._can_turn = "", False
        self.hide()

    def hide(self) -> None:
        self.show(None, indices([]))

    def show(self, cut: Slice | None, neurons: Ints) -> None:
        self.cut, self._neurons, self.on_screen = cut, neurons, {}
        self._network, self._selected = self._session.network, self._session.selection.nodes
        table, names = self._network.structure.activation_table, self._network.structure.activations
        sharp = (table[names[neuron]].piecewise_linear for neuron in neurons[:_MAX_NAMED].tolist())
        self._sharp = self._session.live.uses_truth_table or any(sharp)
        alone = cut and len(self._selected) == 1 and self._selected[0] in neurons
        self._chosen = int(self._selected[0]) if alone else None

    def prepare(self, frame: Frame) -> None:
        self.on_screen, self._remark, neurons = {}, "", self._neurons
        if not self.cut:
            return
        if len(neurons) > MAX_LINES or not self.visible:
            neurons = indices(np.intersect1d(neurons, [] if frame.figure else self._selected)[:MAX_LINES])
        equations = sum_lines(self._network, self.cut, neurons).tolist()
        for neuron, equation in zip(neurons.tolist(), equations, strict=True):
            chosen = neuron == self._chosen
            stand_in = not frame.figure and (len(neurons) <= _MAX_NAMED or chosen)
            if line := _on_screen(equation, frame, stand_in):
                self.on_screen[neuron] = line
            if chosen and any(equation[:2]):
                drag = LineDrag(self._network, neuron, self.cut, frame.box)
                self._remark, self._can_turn = drag.limit, drag.turns
            elif chosen:
                name = quoted(self._network.nodes[neuron].name)
                self._remark = f"{name} gets a line when a plotted input feeds it."

    def remark(self, frame: Frame) -> str:
        """Say what holds the selected neuron's line back."""
        return "" if frame.figure else self._remark

    def paint(self, painter: QPainter, frame: Frame) -> None:
        colors, lines = theme.colors, self.on_screen
        selected = set() if frame.figure else set(self._selected.tolist())
        few, taken = len(lines) <= (_MAX_NAMED if self._sharp else _MAX_NAMED_SOFT), []
        for neuron, line in sorted(lines.items(), key=lambda item: item[0] in selected):
            chosen, dashes = neuron in selected, (5.0, 4.0) if line.outside else None
            color = colors.accent if chosen else colors.ink
            faint = pen(tint(color, 0.8 if few else 0.25), 1.3 if few else 1, dashes)
            painter.setPen(pen(color, 2.6, dashes) if chosen else faint)
            painter.drawLine(QLineF(*line.ends.ravel().tolist()))
            if chosen:
                self._paint_controls(painter, neuron, line)
                taken.append(around(*line.arrow.mean(axis=0).tolist(), *(abs(line.normal) * 30 + 8).tolist()))
            if few or (chosen and len(selected) <= _MAX_NAMED):
                name = elided(self._network.nodes[neuron].name, 12, 110, True)
                name += " (outside)" * line.outside
                if rect := _room_for(name, line, frame, taken):
                    taken.append(rect)
                    draw_text(painter, rect, name, 12, color, bold=True)

    def _paint_controls(self, painter: QPainter, neuron: int, line: ScreenLine) -> None:
        colors = theme.colors
        painter.setPen(pen(colors.accent, 1.8))
        painter.drawLine(QLineF(*line.at(0.5).tolist(), *(line.arrow[1] - line.normal * 10).tolist()))
        if neuron == self._chosen and self._can_turn:
            painter.setBrush(QColor(colors.paper))
            for handle in line.handles:
                painter.drawEllipse(QPointF(*handle.tolist()), _HANDLE, _HANDLE)
        set_style(painter, None, colors.accent)
        (x, y), (dx, dy) = line.arrow[1].tolist(), line.normal.tolist()
        draw_arrowhead(painter, x, y, dx, dy, 12)

    def _hit(self, point: QPointF, frame: Frame) -> _Hit | None:
        lines, chosen, at = self.on_screen, self._chosen, np.array(point.toTuple())
        if chosen in lines:
            line = lines[chosen]
            on_handle = any(np.hypot(*(handle - at)) <= _HANDLE + 3 for handle in line.handles)
            if on_handle and self._can_turn:
                return "handle", chosen, line
            # The head wins over data points, which may cover the whole arrow.
            on_head = np.hypot(*(line.arrow[1] - line.normal * 6 - at)) <= _REACH + 1
            on_shaft = _distance(at, line.arrow) <= _REACH < _distance(at, line.ends)
            if on_head or (on_shaft and self.point_at(point, frame) is None):
                return "arrow", chosen, line
        gaps = {neuron: _distance(at, line.ends) - 2 * (neuron == chosen) for neuron, line in lines.items()}
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        return ("line", nearest, lines[nearest]) if nearest is not None and gaps[nearest] <= _REACH else None

    def hover(self, point: QPointF, frame: Frame) -> str | None:
        hit = self._hit(point, frame)
        if not hit or (hit[0] == "line" and self.point_at(point, frame) is not None):
            return None
        name = quoted(self._network.nodes[hit[1]].name)
        if hit[0] == "line" and hit[2].outside:
            return f"The line of {name} lies outside the plot. Drag this stand-in to bring it in."
        return {
            "handle": f"Drag to turn the line of {name}. Hold Alt to leave the numbers unsnapped.",
            "arrow": f"{name} is on at this side of its line. Click to flip it.",
            "line": f"Drag the line of {name} to move it, or a handle to turn it.",
        }[hit[0]]

    def cursor(self, point: QPointF, frame: Frame) -> Qt.CursorShape | None:
        if not self.hover(point, frame) or not (hit := self._hit(point, frame)):
            return None
        return Qt.CursorShape.PointingHandCursor if hit[0] == "arrow" else Qt.CursorShape.OpenHandCursor

    def press(self, event: QMouseEvent, frame: Frame) -> Gesture | None:
        start, session = event.position(), self._session
        hit = self._hit(start, frame)
        if event.button() != Qt.MouseButton.LeftButton or not hit or not self.cut:
            return None
        part, neuron, _ = hit
        click = partial(session.selection.set, [neuron])
        if part == "arrow":
            edit = partial(flipped, neuron=neuron, level=self.cut.level)
            click = partial(session.document.edit_network, "Flip line", edit)
        elif part == "line" and self.point_at(start, frame) is not None:
            click = partial(self._plot.clicked.emit, start)
        drag = LineDrag(session.network, neuron, self.cut, frame.box)
        return _LineGesture(self._plot, drag, hit, start, click)


def _room_for(name: str, line: ScreenLine, frame: Frame, taken: list[QRectF]) -> QRectF | None:
    """Place a line's name inside the frame and clear of others, on its positive side if possible."""
    width, (start, end) = text_width(name, 12, True), sorted(line.ends, key=lambda point: point[1])
    clearance = abs(line.normal) @ (width / 2, 8) + 5
    for away in (clearance, -clearance, clearance + 26, -clearance - 26, clearance + 52):
        for along in (0.08, 0.13, 0.9, 0.35, 0.65):
            x, y = (start + (end - start) * along + line.normal * away).tolist()
            rect = around(x, y, width + 4, 18)
            if frame.rect.contains(rect) and not any(rect.intersects(other) for other in taken):
                return rect
    return None
