"""The Regions tab: it keeps its layers fed from the session, and offers the choice of neuron and axes."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu

from ...core.compute.lines import Slice, first_layer
from ...core.compute.plane import Box, Plane, span
from ...core.text import in_formula, short
from ..document.changes import Change
from ..document.session import Session
from ..widgets.basics import (
    Choice,
    ElidedLabel,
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
from .legend import Caption, Legend
from .lines import LinesLayer
from .plot import Plot
from .plot_view import PlotView
from .plotted_output import Subject, subject_for
from .points import PointsLayer, points_for
from .proof import MeetingLayer, ProofLayer

_MOST_IN_MENU = 30
_NEW_POINTS = Change.STRUCTURE | Change.DATA | Change.SETTINGS | Change.PLANE


class Regions(PlotView):
    watches = Change.EVERYTHING & ~(Change.LAYOUT | Change.HISTORY)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = Plot(session, "Decision regions")
        self.field, self.curve, self.lines = FieldLayer(self.plot), CurveLayer(), LinesLayer(self.plot)
        self.points, self.legend = PointsLayer(self.plot), Legend()
        self.brush = BrushLayer(session, self.plot, self.points)
        self.proof = ProofLayer(self.plot)
        self.caption = Caption(self.lines.remark, self.proof.remark, lambda _: self.field.remark)
        self.plot.layers = [self.field, self.curve, self.lines, self.proof, self.points, self.brush]
        self.plot.layers += [MeetingLayer(self.proof), self.legend, self.caption]
        self.field.counted = self._summarise
        self.lines.avoid = lambda: self.legend.rect
        self.lines.is_taken = lambda point, frame: self.points.nearest(point, frame) is not None
        self.legend.ends = self._shade_ends
        self.subject: Subject | None = None
        self.plane: Plane | None = None
        self._node_id: int | None = None
        self._as_classes: bool | None = None
        self._zoomed = False

        self._menu = self.corner = menu_button("", self._fill_menu)
        self._menu.setAccessibleName("What to plot")
        self._empty, self.note = empty_note(), ElidedLabel(role="muted")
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
            self.lines.cut, self.proof.plane = Slice.of(session.network, plane) if flat else None, plane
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
        self.catch_up_now()
        self.field.finish()

    def copy_choices(self, other: "Regions") -> None:
        """Show the same neuron, in the same way and at the same zoom."""
        self.catch_up_now()
        self.lines.visible, self.field.outlined = other.lines.visible, other.field.outlined
        if not other.has_missed(Change.OPENED):
            self._node_id, self._as_classes = other._node_id, other._as_classes
            self._zoomed = other._zoomed and not other.has_missed(Change.PLANE)
            self.plot.show_box(other.plot.frame.box)
            self.refresh(Change.SETTINGS)

    def hideEvent(self, event: QHideEvent, /) -> None:
        self._summarise()  # a hidden plot does not keep its count up to date
        self._pending |= Change.WEIGHTS
        super().hideEvent(event)

    def _summarise(self) -> None:
        if not self.plot.figure and self.parentWidget():
            self.session.summarised.emit(self.field.summary if self.isVisible() else "")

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
        self.lines.neurons = first_layer(network)
        self.plot.keep_square(bool(plane and plane.y is not None))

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
            held = ", ".join(f"{in_formula(name)} = {short(v)}" for name, v in pairs) + more
            notes.append(f"Held at the probe: {held}")
            if self.plot.figure:  # a figure is the plot alone, so its axis has to say so
                names = network.names(network.inputs[plane.axes])
                self.plot.set_titles(
                    f"{names[0]}, with {held if len(held) < 50 else 'the other inputs held'}", names[1]
                )
        if points and points.total > len(points.spots):
            notes.append(f"Showing {len(points.spots):,} of {points.total:,} points")
        if not self.subject:
            notes = ["Add a neuron to see its regions."]
        self.note.setText(" · ".join(notes))
        self.note.setVisible(bool(notes))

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
        if self.field.field and self.field.field.exact:
            offer(menu, "Outlines of regions", self._toggle_outlines, self.field.outlined)
        offer(menu, "Reset zoom", self.reset_zoom)

    def _toggle_outlines(self) -> None:
        self.field.outlined = not self.field.outlined
        self.plot.redraw()

    def _toggle_lines(self) -> None:
        self.lines.visible = not self.lines.visible
        self.plot.redraw()
