"""The Hidden space tab: the choice of layer and axes, and the slider from the inputs to that layer."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEasingCurve, QPointF, Qt, QVariantAnimation
from PySide6.QtWidgets import QMenu, QSlider

from ...core.analysis.regions.hidden_space import (
    Angle,
    layer_count,
    layer_nodes,
    output_weights,
    project_layer,
)
from ...core.arrays import Ints, indices
from ...core.data.roles import encoder_labels
from ...core.errors import Progress, listed, quoted
from ...core.geometry.lines import Slice
from ...core.geometry.plane import Plane
from ..document.changes import Change
from ..document.session import Session
from ..tasks.background import Background
from ..widgets.basics import column, holding, label, link, named, offer, row, show_or_hide
from .caption import Caption
from .plot_view import MAX_IN_MENU, NEW_POINTS, PlotView
from .plotted_output import PlottedOutput, choose_output
from .points import Points, no_points, points_for
from .unfolding import HiddenScene, UnfoldingLayer

_ANGLES: dict[Angle, str] = {
    "output": "Facing the output",
    "components": "Principal components",
    "neurons": "Two neurons",
}
_STEPS = 100
_MAX_ROWS = 1_000
_QUICK_PRODUCTS = 2_000_000
"""Rows times the network's size, up to which no thread is needed."""


class HiddenSpace(PlotView):
    watches = Change.EVERYTHING & ~Change.LAYOUT
    pace = 25

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Hidden space", "Layer and axes")
        self.unfolding = UnfoldingLayer()
        self.plot.layers = [self.unfolding, self.lines, Caption(self.lines.remark)]
        self.plot.setMinimumSize(160, 120)
        self.lines.point_at = self.unfolding.nearest
        self._layer: int | None = None
        self._angle: Angle | None = None
        self._pair = [0, 1]
        """The user's choices. None is no choice."""
        self._nodes = self._skipping = indices([])
        self._points: Points | None = None
        self._background = Background(session.jobs, self._take)
        self._can_face_output = False

        self._menu.setText("Layer")
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "From the inputs to the hidden layer")
        self.slider.setRange(0, _STEPS)
        self.slider.setSingleStep(5)
        self.slider.setValue(_STEPS)
        self._animation = QVariantAnimation(self, startValue=0, endValue=_STEPS, duration=2200)
        self._animation.setEasingCurve(QEasingCurve.Type.InOutSine)
        self.note = label(role="muted", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        play = link("▶ Unfold", self._animation.start, "Move from the inputs to the hidden layer")
        way = row(label("Inputs", "muted"), self.slider, label("Hidden", "muted"), play)
        controls = column(way, self._chooser, self.note, spacing=3, margins=(10, 0, 12, 0))
        self._stage = holding(column(self.plot, controls, spacing=2))
        self.setLayout(column(self._empty, self._stage))

        self._empty.hide()
        self._animation.valueChanged.connect(self.slider.setValue)
        self.slider.actionTriggered.connect(self._animation.stop)
        self.slider.valueChanged.connect(self.reset_zoom)
        self.plot.clicked.connect(self._probe_at)

    @property
    def layer(self) -> int:
        network, data = self.session.network, self.session.project.data
        last = layer_count(network) - 1
        if self._layer is None and last > 0 and data and data.having("both"):  # an encoder's code
            return network.structure.narrowest_layer - 1
        return last if self._layer is None else min(self._layer, last)

    @property
    def angle(self) -> Angle:
        angles = self._angles()
        return self._angle if self._angle in angles else angles[0]

    def _angles(self) -> list[Angle]:
        """List the angles that make sense for the layer, the best first."""
        if len(self._nodes) <= 2:
            return ["neurons", "components"] if len(self._nodes) == 2 else ["neurons"]
        return list(_ANGLES) if self._can_face_output else ["components", "neurons"]

    def refresh(self, change: Change) -> None:
        session, plane = self.session, self.session.live.plane
        if Change.OPENED in change:
            self._layer, self._angle, self._pair, self.unfolding.scene = None, None, [0, 1], None
            self._zoomed = False
        if Change.LOOK in change:
            self.plot.restyle()
        plotted = choose_output(session, None, None)
        if not (plane and plotted and layer_count(session.network)):
            self._show_nothing(
                "Add an input and a hidden neuron, and this plot will show how they reshape the data."
            )
            return
        if Change.STRUCTURE in change:
            self.unfolding.scene = None  # it holds indices into the old network
        if change & NEW_POINTS:
            self._arrange(plotted, plane)
        if change & (Change.VALUES | Change.PLANE | Change.PROBE):
            self._compute(plotted, plane)
        elif self.unfolding.scene:
            self._place()

    def finish(self) -> None:
        """Draw in full now, for a picture."""
        self.catch_up_now()
        plane, plotted = self.session.live.plane, choose_output(self.session, None, None)
        if plane and plotted and layer_count(self.session.network):
            self._compute(plotted, plane, at_once=True)

    def copy_choices(self, other: "HiddenSpace") -> None:
        """Show the same layer, axes, point of the way and zoom."""
        self.catch_up_now()
        if not other.has_missed(Change.OPENED):
            self._layer, self._angle, self._pair = other._layer, other._angle, list(other._pair)
            self.unfolding.scene, self.unfolding.home = other.unfolding.scene, other.unfolding.home
            self.slider.setValue(other.slider.value())
            self._zoomed = other._zoomed
            self.plot.show_box(other.plot.frame.box)
            self.refresh(Change.SETTINGS)

    def reset_zoom(self) -> None:
        self._zoomed = False
        if self.unfolding.scene:
            self._place()

    def choose(self, layer: int | None = None, angle: Angle | None = None) -> None:
        """Show another layer, counted from 0, or other axes."""
        if layer is not None:
            self._layer, self._pair = layer, [0, 1]
        self._angle, self._zoomed, self.unfolding.scene = angle or self._angle, False, None
        self.refresh(Change.SETTINGS)

    def _pick_axis(self, axis: int, place: int) -> None:
        if self._pair[1 - axis] == place:
            self._pair[1 - axis] = self._pair[axis]
        self._pair[axis] = place
        self.choose()

    def _probe_at(self, point: QPointF) -> None:
        if self.unfolding.scene and (near := self.unfolding.nearest(point, self.plot.frame)) is not None:
            self.session.live.set_probe(self.unfolding.scene.points.inputs[near])

    def _show_nothing(self, why: str) -> None:
        self._background.cancel()
        self.unfolding.scene = None
        self.lines.hide()
        show_or_hide(self._empty, why)
        self._stage.hide()

    def _outputs(self, plotted: PlottedOutput) -> Ints:
        return self.session.network.outputs[plotted.places]

    def _arrange(self, plotted: PlottedOutput, plane: Plane) -> None:
        network = self.session.network
        self._background.cancel()
        neurons, self._skipping = layer_nodes(network, self.layer)
        self._nodes = np.append(neurons, self._skipping)
        self.lines.hide()
        self._can_face_output = output_weights(network, self._nodes, self._outputs(plotted)) is not None
        if max(self._pair) >= len(self._nodes):
            self._pair = [0, 1]
        points = points_for(self.session, plotted, plane, _MAX_ROWS, whole_table=True)
        self._points = points = points or no_points(len(network.inputs))
        named_classes = points.classes is not None and len(plotted.places)
        self.legend.classes = plotted.class_names if named_classes else []
        if (data := self.session.project.data) and (labels := encoder_labels(data)):
            names, places = labels.categories
            self._points = replace(points, classes=np.nan_to_num(places[points.rows], nan=-1).astype(np.intp))
            self.legend.classes = list(names)
        self.legend.held_out = points.held_out_title
        self._menu.setText(f"Layer {self.layer + 1}")
        self._chooser.setVisible(self.angle == "neurons" and len(self._nodes) > 2)
        for choice, place in zip(self._axes, self._pair, strict=True):
            choice.set_options(enumerate(network.names(self._nodes)) if self.angle == "neurons" else [])
            choice.show_value(place)

    def _compute(self, plotted: PlottedOutput, plane: Plane, at_once: bool = False) -> None:
        network, points, before = self.session.network, self._points, self.unfolding.scene
        assert points
        rows, outputs, (x, y) = np.vstack([points.inputs, plane.probe]), self._outputs(plotted), self._pair
        signs, level = before and before.projection.directions, plotted.level
        see = partial(
            project_layer, network, plane, rows, self._nodes, outputs, self.angle, (x, y), signs, probed=True
        )

        def work(progress: Progress) -> HiddenScene | None:
            projection = see(progress=progress)
            return projection and HiddenScene(projection, plane, points, level)

        size = len(network.weights) + 20 * len(network.nodes)
        quick = at_once or (len(rows) + 1_000) * size <= _QUICK_PRODUCTS
        self._background.request(work, quick=quick, let_finish=True)

    def _take(self, scene: HiddenScene | None) -> None:
        if self.has_missed(NEW_POINTS):
            return
        if not scene:
            self._show_nothing("This layer's values overflow. Try smaller weights, or scale the inputs.")
            return
        if not (self.session.gesture and self.lines.cut):
            steady = self.unfolding.scene is not None and self.session.document.moving
            self.unfolding.home = scene.projection.box(self.unfolding.home if steady else None)
        self.unfolding.scene = scene
        self._empty.hide()
        self._stage.show()
        show_or_hide(self.note, self._explain(scene))
        self._place()

    def _place(self) -> None:
        """Set the axes for this point of the way."""
        scene, network, share = self.unfolding.scene, self.session.network, self.slider.value() / _STEPS
        if not scene or self.has_missed(Change.STRUCTURE):
            return
        self.unfolding.share, projection = share, scene.projection
        start = [*network.names(network.inputs[scene.plane.axes]), ""][:2]
        end = ["Component 1", "Component 2"]
        if self.angle == "neurons":
            end = [*network.names(self._nodes[self._pair[: len(self._nodes)]]), ""][:2]
        elif self.angle == "output":
            lone = projection.sums is not None and len(projection.sums) == 1
            end = ["Along the output's weights", "Across them"] if lone else ["Direction 1", "Direction 2"]
        both = [
            f"{old or '0'} → {new or '0'}" if old or new else "" for old, new in zip(start, end, strict=True)
        ]
        self.plot.set_titles(*(start if share == 0 else end if share == 1 else both))
        self.plot.show_ticks(share in (0, 1))
        plotted = choose_output(self.session, None, None)
        flat = self.angle == "neurons" and len(self._nodes) == 2 and projection.exact and share == 1
        if flat and plotted and not plotted.shows_winner and scene.level is not None:
            self.lines.show(Slice.through(network, self._nodes[self._pair], level=scene.level), plotted.nodes)
        else:
            self.lines.hide()
        self.unfolding.draws_boundary = self.lines.cut is None
        if self._zoomed or self.unfolding.box == self.plot.frame.box:
            self.plot.redraw()
        else:
            self.plot.show_box(self.unfolding.box)

    def _explain(self, scene: HiddenScene) -> str:
        network, projection, notes = self.session.network, scene.projection, []
        if len(self._skipping):
            notes.append(
                f"Edges from {listed(network.names(self._skipping), 3)} skip this layer, so they count too."
            )
        if len(self._nodes) == 1:
            notes.append(
                f"{quoted(network.nodes[self._nodes[0]].name)} is the whole layer, so its space is one line."
            )
        elif self.angle == "components" and len(self._nodes) > 2:
            notes.append(f"These axes show {projection.kept:.0%} of the variance.")
        has_line = self.session.live.reading.yes_or_no.any()
        if has_line and projection.sums is None and self.layer < layer_count(network) - 1:
            notes.append("The output's line is in the last layer.")
        elif projection.sums is not None and scene.level is not None and not projection.exact:
            notes.append("The dashed boundary holds the unseen directions at their mean.")
        if scene.points.total > len(scene.points.spots):
            notes.append(f"Showing {len(scene.points.spots):,} of {scene.points.total:,} points.")
        return " ".join(notes)

    def _fill_menu(self, menu: QMenu) -> None:
        count = layer_count(self.session.network)
        if not count or not self._points:
            menu.addAction("Hidden layers appear here").setEnabled(False)
            return
        for layer in sorted({*range(min(count, MAX_IN_MENU)), count - 1}):
            offer(menu, f"Layer {layer + 1}", partial(self.choose, layer), layer == self.layer)
        menu.addSeparator()
        for angle in self._angles() if len(self._nodes) > 1 else []:
            offer(menu, _ANGLES[angle], partial(self.choose, angle=angle), angle == self.angle)
        menu.addSeparator()
        offer(menu, "Reset zoom", self.reset_zoom)
