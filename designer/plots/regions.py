"""The Regions tab: it keeps its layers fed from the session, and offers the choice of neuron and axes."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QMenu

from ...core.compute.plane import Box, Plane, span
from ...core.text import short
from ..state.changes import Change
from ..state.session import Session
from ..state.view import View
from ..widgets.basics import (
    Choice,
    Line,
    column,
    empty_note,
    holding,
    label,
    menu_button,
    menu_text,
    offer,
    row,
)
from .brush import BrushLayer
from .curve import CurveLayer
from .field import FieldLayer
from .legend import Legend
from .lines import LinesLayer
from .plot import BOTTOM_AXIS, LEFT_AXIS, Plot
from .points import PointsLayer, points_for
from .subject import Subject, subject_for

_MOST_IN_MENU = 30
_NEW_POINTS = Change.STRUCTURE | Change.DATA | Change.SETTINGS | Change.PLANE


class Regions(View):
    watches = Change.EVERYTHING & ~(Change.LAYOUT | Change.HISTORY)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = Plot(session, "Decision regions")
        self.field, self.curve, self.lines = FieldLayer(self.plot), CurveLayer(), LinesLayer(self.plot)
        self.points, self.legend = PointsLayer(self.plot), Legend()
        self.brush = BrushLayer(session, self.plot, self.points)
        self.plot.layers = [self.field, self.curve, self.lines, self.points, self.brush, self.legend]
        self.legend.ends = self._shade_ends
        self.subject: Subject | None = None
        self.plane: Plane | None = None
        self._node_id: int | None = None
        self._as_classes: bool | None = None
        self._zoomed = False

        self._menu = self.corner = menu_button("", self._fill_menu)
        self._menu.setAccessibleName("What to plot")
        self._empty, self.note = empty_note(), Line(role="muted")
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._axes = [
            Choice(f"{name} axis", [], partial(self._pick_axis, axis)) for axis, name in enumerate("xy")
        ]
        self._chooser = holding(
            row(label("Across", "muted"), self._axes[0], label("Up", "muted"), self._axes[1])
        )
        self._chooser.setContentsMargins(10, 0, 10, 0)
        self._stage = holding(column(self.plot))
        self.setLayout(column(self._empty, self.brush.bar, self._stage, self._chooser, self.note, spacing=2))
        self.setContentsMargins(4, 6, 0, 4)
        self.plot.setMinimumSize(160, 140)

        self.plot.view_box.sigRangeChangedManually.connect(self._looked_around)
        self.plot.view_box.sigResized.connect(self._resample)
        self.plot.sigDeviceRangeChanged.connect(self._square_up)
        self.plot.clicked.connect(self._probe_at)
        self.plot.double_clicked.connect(self.reset_zoom)

    def refresh(self, change: Change) -> None:
        session = self.session
        if Change.OPENED in change:
            self._node_id = self._as_classes = None
        if change & (Change.OPENED | Change.PLANE):
            self._zoomed = False
        if Change.LOOK in change:
            self.plot.restyle()
        held = len(session.network.inputs) > 2
        plane = self.plane = session.live.plane
        self._zoomed |= self.brush.refresh(change) and not change & (Change.OPENED | Change.PLANE)
        if change & (Change.VALUES | Change.PLANE | Change.LOOK) or (held and Change.PROBE in change):
            self.subject = subject_for(session, self._node_id, self._as_classes)
            self._resample()
        if change & _NEW_POINTS:
            self._arrange()
        if plane:
            if change & _NEW_POINTS or (held and Change.PROBE in change and session.live.uses_truth_table):
                self.points.points = points_for(session, self.subject, plane)
                self._describe()
            flat = plane.y is not None
            self.lines.plane, self.lines.avoid = plane if flat else None, self.legend.rect
            self.curve.subject, self.curve.plane = None if flat else self.subject, plane
            height = session.live.values[self.subject.nodes[0]] if self.subject else np.nan
            self.points.probe = (
                float(plane.probe[plane.x]),
                float(height if plane.y is None else plane.probe[plane.y]),
            )
            if not (self._zoomed or session.gesture) and (change & _NEW_POINTS or not flat):
                self._go_home(plane)
            self._write_note(plane)
        self.plot.redraw()

    def finish(self) -> None:
        """Draw in full now, for a picture."""
        self.field.finish()

    def reset_zoom(self) -> None:
        self.refresh(Change.PLANE)

    def show_neuron(self, node_id: int | None) -> None:
        self._node_id, self._as_classes = node_id, None
        self.refresh(Change.SETTINGS)

    def show_as_classes(self, as_classes: bool) -> None:
        self._as_classes = as_classes
        self.refresh(Change.SETTINGS)

    def _resample(self, *_: object, rough: bool = False) -> None:
        flat = self.plane and self.plane.y is not None
        self.field.show(self.subject if flat else None, self.plane, rough or self.session.document.moving)

    def _looked_around(self) -> None:
        self._zoomed = True
        self._resample(rough=True)

    def _go_home(self, plane: Plane) -> None:
        box = plane.box
        if plane.y is None:
            heights = self.points.points.spots[:, 1] if self.points.points else np.empty(0)
            if self.subject and (self.session.live.uses_truth_table or not np.isfinite(heights).any()):
                heights = np.append(heights, self.curve.heights(plane, 200))
            heights = heights[np.isfinite(heights)]
            box = Box(box.x0, box.x1, *span(heights if len(heights) else np.array([0.0, 1.0]), 0.12))
        if box != self.plot.frame.box:
            self.plot.show_box(box)

    def _arrange(self) -> None:
        network, plane = self.session.network, self.plane
        names = network.names(network.inputs)
        self._empty.setText(
            "Add an input, and this plot will show what the network answers for every value of it."
        )
        self._empty.setVisible(not plane)
        self._stage.setVisible(bool(plane))
        self._chooser.setVisible(len(names) > 2)
        self._menu.setText(menu_text(self.subject.title, 12) if self.subject else "Plot")
        if plane:
            up = (self.subject.title if self.subject else "") if plane.y is None else names[plane.y]
            self.plot.set_titles(names[plane.x], up)
            for choice, axis in zip(self._axes, plane.axes, strict=False):
                choice.set_options(enumerate(names))
                choice.show_value(axis)
        else:
            self.note.hide()
        self._square_up()

    def _describe(self) -> None:
        subject, points = self.subject, self.points.points
        marked = bool(points and points.classes is not None and (points.classes >= 0).any())
        named = subject and (marked or subject.as_classes or subject.is_winner)
        self.legend.classes = subject.class_names if subject and named else []
        self.legend.test = bool(points and points.test.any())

    def _shade_ends(self) -> tuple[str, str] | None:
        subject, field = self.subject, self.field.field
        if not subject or not field or subject.as_classes or subject.is_winner:
            return None
        centre, reach = (
            float(subject.shading.centres[subject.nodes[0]]),
            field.span if field.span > 1e-300 else 0,
        )
        return short(centre - reach, 2), short(centre + reach, 2)

    def _write_note(self, plane: Plane) -> None:
        network, points, notes = self.session.network, self.points.points, []
        others = np.delete(np.arange(len(network.inputs)), plane.axes)
        if len(others):
            pairs = zip(network.names(network.inputs[others[:6]]), plane.probe[others].tolist(), strict=False)
            more = f" and {len(others) - 6:,} more" if len(others) > 6 else ""
            notes.append(
                "Held at the probe: " + ", ".join(f"{name} = {short(v)}" for name, v in pairs) + more
            )
        if points and points.total > len(points.spots):
            notes.append(f"Showing {len(points.spots):,} of {points.total:,} points")
        if not self.subject:
            notes = ["Add a neuron to see its regions."]
        self.note.setText(" · ".join(notes))
        self.note.setVisible(bool(notes))

    def _square_up(self) -> None:
        """Keep the area square, so that a circle looks like one."""
        spare = (self.plot.width() - LEFT_AXIS - 18) - (self.plot.height() - BOTTOM_AXIS - 8)
        across, up = (
            (max(spare, 0) // 2, max(-spare, 0) // 2) if self.plane and self.plane.y is not None else (0, 0)
        )
        self.plot.item.layout.setContentsMargins(across, 8 + up, 18 + across, up)

    def _probe_at(self, point: QPointF) -> None:
        near = self.points.nearest(point, self.plot.frame)
        if self.points.points and near is not None:
            self.session.live.set_probe(self.points.points.inputs[near])
        elif self.plane:
            self.session.live.set_probe(self.plane.row(*self.plot.frame.rounded(point)))

    def _pick_axis(self, axis: int, place: int) -> None:
        if self.plane:
            axes = self.plane.axes
            axes[axis], axes[1 - axis] = place, axes[axis] if axes[1 - axis] == place else axes[1 - axis]
            self.session.live.set_axes(*axes)

    def _fill_menu(self, menu: QMenu) -> None:
        network, subject = self.session.network, self.subject
        shown = subject.nodes.tolist() if subject else []
        if self.session.live.reading.groups:
            offer(menu, "The winning class", partial(self.show_neuron, None), len(shown) > 1)
        listed = [*network.outputs[:_MOST_IN_MENU], *network.structure.hidden[:_MOST_IN_MENU]]
        for index in dict.fromkeys([*listed, *self.session.selection.neurons[:5]]):
            node = network.nodes[index]
            offer(menu, node.name, partial(self.show_neuron, node.id), shown == [index])
        if len(listed) < network.structure.is_neuron.sum():
            menu.addAction("Select any other neuron to list it here").setEnabled(False)
        menu.addSeparator()
        if subject:
            offer(menu, "As classes", partial(self.show_as_classes, True), subject.as_classes)
            offer(menu, "As shades", partial(self.show_as_classes, False), not subject.as_classes)
            menu.addSeparator()
        offer(menu, "First-layer lines", self._toggle_lines, self.lines.visible)
        offer(menu, "Reset zoom", self.reset_zoom)

    def _toggle_lines(self) -> None:
        self.lines.visible = not self.lines.visible
        self.plot.redraw()
