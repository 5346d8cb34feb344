"""The Regions tab: it keeps its layers fed from the session, and offers the choice of neuron and axes."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QMenu

from ...core.arrays import indices
from ...core.geometry.lines import Slice, first_layer
from ...core.geometry.plane import Box, Plane, span
from ...core.network.node import Winner
from ...core.text import in_formula, short
from ..document.changes import Change
from ..document.range_edits import set_winner, winner_choices
from ..document.session import Session
from ..widgets.basics import ElidedLabel, column, holding, menu_text, offer, show_or_hide
from .brush import BrushLayer
from .caption import Caption
from .curve import CurveLayer, curve_heights
from .plot import Frame, PlotLayer
from .plot_view import MAX_IN_MENU, NEW_POINTS, PlotView
from .plotted_output import PlottedOutput, choose_output
from .points import PointsLayer, points_for
from .proof import MeetingLayer, ProofLayer
from .region_map import RegionMapLayer
from .true_curve import TrueCurveLayer


class Regions(PlotView):
    watches = Change.EVERYTHING & ~(Change.LAYOUT | Change.HISTORY)

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Decision regions", "What to plot")
        self.region_map, self.curve = RegionMapLayer(self.plot, self._follow_map), CurveLayer()
        self.points, self.true_curve = PointsLayer(), TrueCurveLayer()
        self.brush = BrushLayer(session, self.plot, self.points)
        self.proof = ProofLayer(self.plot)
        self.caption = Caption(self.lines.remark, self.proof.remark, self._sampling_remark)
        self.plot.layers = [
            self.region_map,
            self.true_curve,
            self.curve,
            self.lines,
            self.proof,
            self.points,
            self.brush,
        ]
        self.plot.layers += [MeetingLayer(self.proof), self.caption]
        self.lines.point_at = self.points.nearest
        self.plotted: PlottedOutput | None = None
        self.plane: Plane | None = None
        self._first_layer, self._is_table = indices([]), False
        self._node_id: int | None = None
        self._as_classes: bool | None = None
        self._pointed_id: int | None = None
        """The node under the pointer on the canvas, which is shown in place of the chosen one."""

        self.note = ElidedLabel(role="muted")
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for part in (self._chooser, self.note):
            part.setContentsMargins(10, 0, 10, 0)
        self._stage = holding(column(self.plot))
        self.setLayout(column(self._empty, self.brush.bar, self._stage, self._chooser, self.note, spacing=2))
        self.shades = QCheckBox("Shades", self.plot)
        self.shades.hide()
        self.shades.setToolTip("Show how sure the network is, instead of only its classes")
        self.shades.clicked.connect(lambda on: self.show_as_classes(not on))
        self.plot.setMinimumSize(160, 140)
        self.plot.clicked.connect(self._probe_at)
        session.node_pointed.connect(self._show_pointed)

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
            choice = (self._pointed_id, None) if self._pointed_id else (self._node_id, self._as_classes)
            self.plotted = choose_output(session, *choice)
            # A thumbnail's first map is coarse, so that it shows at once. The full one follows.
            switched = Change.DATA in change and Change.OPENED not in change
            generated = switched and bool(session.project.data and session.project.data.recipe)
            self._resample(rough=generated or (Change.PROBE in change and session.gesture is not None))
        if change & NEW_POINTS:
            self._arrange()
        if plane:
            if change & NEW_POINTS or (held and Change.PROBE in change and session.live.uses_truth_table):
                self.points.points = points_for(session, self.plotted, plane)
                self._fill_legend()
            flat = plane.y is not None
            self.lines.show(
                Slice.of(session.network, plane) if flat and not plane.tied else None, self._first_layer
            )
            self.proof.plane = plane
            self.true_curve.follow(session.project, self.plotted)
            self.curve.plotted, self.curve.plane = None if flat else self.plotted, plane
            height = session.live.values[self.plotted.nodes[0]] if self.plotted else np.nan
            up = height if plane.y is None else plane.probe[plane.y]
            self.points.probe = float(plane.probe[plane.x]), float(up)
            if not (self._zoomed or session.gesture) and (change & NEW_POINTS or not flat):
                self._fit_axes(plane)
            self._write_note(plane)
        if change & NEW_POINTS:
            self._place_shades()
        self.plot.redraw()

    def finish(self) -> None:
        """Draw in full now, for a picture."""
        self.catch_up_now()
        self.region_map.finish()

    def copy_choices(self, other: "Regions") -> None:
        """Show the same neuron, in the same way and at the same zoom."""
        self.catch_up_now()
        self.lines.visible, self.region_map.outlined = other.lines.visible, other.region_map.outlined
        if not other.has_missed(Change.OPENED):
            self._node_id, self._as_classes = other._node_id, other._as_classes
            self._zoomed = other._zoomed and not other.has_missed(Change.PLANE)
            self.plot.show_box(other.plot.frame.box)
            self.refresh(Change.SETTINGS)

    def hideEvent(self, event: QHideEvent, /) -> None:
        self._summarise()  # a hidden plot does not keep its count up to date
        self._pending |= Change.WEIGHTS
        super().hideEvent(event)

    def _sampling_remark(self, _frame: Frame) -> str:
        """Leave it to the status bar for a slice, where a large network always has too many regions."""
        return self.region_map.remark if len(self.session.network.inputs) <= 2 else ""

    def _summarise(self) -> None:
        if not self.plot.figure and self.parentWidget():
            self.session.summarised.emit(self.region_map.summary if self.isVisible() else "")

    def reset_zoom(self) -> None:
        self.refresh(Change.PLANE)

    def show_neuron(self, node_id: int | None) -> None:
        self._node_id, self._as_classes = node_id, None
        self.refresh(Change.SETTINGS)

    def _show_pointed(self, node_id: int | None) -> None:
        structure = self.session.network.structure
        node, chosen = structure.index_of.get(node_id or 0), choose_output(self.session, self._node_id, None)
        if node is None or structure.is_bias[node] or (chosen and chosen.nodes.tolist() == [node]):
            node_id = None
        if node_id != self._pointed_id and not self.plot.figure:
            self._pointed_id = node_id
            self._follow(Change.SETTINGS)

    def show_as_classes(self, as_classes: bool) -> None:
        self._as_classes = as_classes
        self.refresh(Change.SETTINGS)

    def _resample(self, rough: bool = False) -> None:
        flat = self.plane and self.plane.y is not None
        self.region_map.show(
            self.plotted if flat else None, self.plane, rough or self.session.document.moving
        )

    def _follow_frame(self, by_hand: bool) -> None:
        super()._follow_frame(by_hand)
        self._place_shades()
        # New data can change the axes' widths, and a second full sample would double the wait for it.
        self._resample(rough=by_hand or bool(self.region_map.shown and not self.region_map.shown.exact))

    def _fit_axes(self, plane: Plane) -> None:
        box = plane.box
        if plane.y is None:
            heights = self.points.points.spots[:, 1] if self.points.points else np.empty(0)
            if self.plotted and (not self.session.live.has_data_set or not np.isfinite(heights).any()):
                heights = np.append(heights, curve_heights(self.plotted, plane, 200))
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
        self._first_layer = first_layer(network)
        self.lines.hide()
        self._empty.setVisible(not plane)
        self._stage.setVisible(bool(plane))
        self._chooser.setVisible(len(names) > 2)
        self._menu.setText(f"Show: {menu_text(self.plotted.title, 12)}" if self.plotted else "Show")
        if plane:
            up = (self.plotted.title if self.plotted else "") if plane.y is None else names[plane.y]
            self.plot.set_titles(names[plane.x], up)
            for choice, axis in zip(self._axes, plane.axes, strict=False):
                choice.set_options(enumerate(names))
                choice.show_value(axis)
        else:
            self.note.hide()
        for side, axis in zip(("bottom", "left"), (plane.x, plane.y) if plane else (None, None), strict=True):
            self.plot.axes[side].show_as_switch(bool(plane and axis is not None and plane.is_switch(axis)))
        # A table's columns have different units, so a square would only waste the width.
        table = len(names) > 2 and not self.session.live.uses_truth_table
        self.plot.keep_square(bool(plane and plane.y is not None) and not table)
        if table != self._is_table:  # on a slice of a table, the first layer's lines only hide the regions
            self._is_table, self.lines.visible = table, not table

    def _place_shades(self) -> None:
        """Offer the tick for generated classes, whose short names leave the corner under the axes free."""
        data, plotted = self.session.project.data, self.plotted
        classes = data and data.recipe and all(each.holds_classes for each in data.having("target"))
        flat = self.plane and self.plane.y is not None
        self.shades.setVisible(bool(classes and flat and plotted and not self.plot.figure))
        self.shades.setChecked(bool(plotted and not plotted.as_classes))
        self.shades.adjustSize()
        self.shades.move(12, self.plot.height() - self.shades.height() - 5)

    def _fill_legend(self) -> None:
        plotted, points = self.plotted, self.points.points
        marked = bool(points and points.classes is not None and (points.classes >= 0).any())
        named = plotted and (marked or plotted.as_classes or plotted.shows_winner)
        self.legend.classes = plotted.class_names if plotted and named else []
        self.legend.held_out = points.held_out_title if points else ""

    def _follow_map(self) -> None:
        plotted, shown, self.legend.ends = self.plotted, self.region_map.shown, None
        if plotted and shown and not (plotted.as_classes or plotted.shows_winner):
            centre = float(plotted.shading.centres[plotted.nodes[0]])
            reach = shown.span if shown.span > 1e-300 else 0
            self.legend.ends = short(centre - reach, 2), short(centre + reach, 2)
        self._summarise()

    def _write_note(self, plane: Plane) -> None:
        network, points, notes = self.session.network, self.points.points, []
        others = [
            each for each in self.session.live.columns if set(plane.axes).isdisjoint(each.places.tolist())
        ]
        if others:
            more = f" and {len(others) - 6:,} more" if len(others) > 6 else ""
            held = (
                ", ".join(f"{in_formula(each.name)} = {each.text_in(plane.probe)}" for each in others[:6])
                + more
            )
            notes.append(f"Held at the probe: {held}")
            if self.plot.figure:  # a figure is the plot alone, so its axis has to say so
                names = network.names(network.inputs[plane.axes])
                self.plot.set_titles(
                    f"{names[0]}, with {held if len(held) < 50 else 'the other inputs held'}", names[1]
                )
        if points and points.total > len(points.spots):
            notes.append(f"Showing {len(points.spots):,} of {points.total:,} points")
        if points and points.spread:
            notes.append("Equal values are spread out a little")
        if self.true_curve.curve:
            notes.append("The wide grey line is the true curve")
        if not self.plotted:
            notes = ["Add a neuron to see its regions."]
        show_or_hide(self.note, " · ".join(notes))

    def _probe_at(self, point: QPointF) -> None:
        near = self.points.nearest(point, self.plot.frame)
        if self.points.points and near is not None:
            self.session.live.set_probe(self.points.points.inputs[near])
        elif self.plane:
            spot = self.plot.frame.rounded(point)
            for axis, place in enumerate(self.plane.axes):
                spot[axis] = float(spot[axis] >= 0.5) if self.plane.is_switch(place) else spot[axis]
            self.session.live.set_probe(self.plane.row(*spot))

    def _pick_axis(self, axis: int, place: int) -> None:
        if self.plane:
            axes = self.plane.axes
            axes[axis], axes[1 - axis] = place, axes[axis] if axes[1 - axis] == place else axes[1 - axis]
            self.session.live.set_axes(*axes)

    def _fill_menu(self, menu: QMenu) -> None:
        network, plotted = self.session.network, self.plotted
        shown = plotted.nodes.tolist() if plotted else []
        if winners := winner_choices(self.session):
            for winner in winners:
                checked = bool(
                    plotted and plotted.shows_winner and (plotted.sign < 0) == (winner == "smallest")
                )
                offer(menu, f"Winner: the {winner}", partial(self._show_winner, winner), checked)
        elif self.session.live.reading.groups:
            offer(menu, "The winning class", partial(self.show_neuron, None), len(shown) > 1)
        listed = [*network.outputs[:MAX_IN_MENU], *network.structure.hidden_neurons[:MAX_IN_MENU]]
        for index in dict.fromkeys([*listed, *self.session.selection.neurons[:5]]):
            node = network.nodes[index]
            offer(menu, node.name, partial(self.show_neuron, node.id), shown == [index])
        if len(listed) < network.structure.is_neuron.sum():
            menu.addAction("Select any other neuron to list it here").setEnabled(False)
        menu.addSeparator()
        if plotted:
            offer(menu, "As classes", partial(self.show_as_classes, True), plotted.as_classes)
            offer(menu, "As shades", partial(self.show_as_classes, False), not plotted.as_classes)
            menu.addSeparator()
        offer(menu, "First-layer lines", partial(self._toggle, self.lines, "visible"), self.lines.visible)
        if self.region_map.shown and self.region_map.shown.exact:
            toggle = partial(self._toggle, self.region_map, "outlined")
            offer(menu, "Outlines of regions", toggle, self.region_map.outlined)
        if len(network.inputs) > 2:
            offer(menu, "Axes that matter most", self.session.live.forget_axes)
        offer(menu, "Reset zoom", self.reset_zoom)

    def _show_winner(self, winner: Winner) -> None:
        set_winner(self.session, winner)
        self.show_neuron(None)

    def _toggle(self, layer: PlotLayer, option: str) -> None:
        setattr(layer, option, not getattr(layer, option))
        self.plot.redraw()
