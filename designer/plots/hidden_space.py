"""The Hidden space tab: the choice of layer and axes, and the slider from the inputs to that layer."""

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
from ...core.compute.lines import Slice
from ...core.compute.plane import Plane
from ...core.errors import Progress, listed, no_progress, quoted
from ..document.changes import Change
from ..document.session import Session
from ..tasks.jobs import Job, JobKind
from ..widgets.basics import Choice, column, empty_note, holding, label, link, menu_button, named, offer, row
from .legend import Caption, Legend
from .lines import LinesLayer
from .morph import MorphLayer, Scene
from .plot import Plot
from .plot_view import PlotView
from .plotted_output import Subject, subject_for
from .points import Points
from .rows import rows_for

_ANGLES: dict[Angle, str] = {
    "output": "Facing the output",
    "components": "Principal components",
    "neurons": "Two neurons",
}
_STEPS = 100
_MOST_IN_MENU = 30
_QUICK_PRODUCTS = 2_000_000
"""Rows times the network's size, up to which no thread is needed."""
_NEW_ROWS = Change.STRUCTURE | Change.DATA | Change.SETTINGS | Change.PLANE


class HiddenSpace(PlotView):
    watches = Change.EVERYTHING & ~Change.LAYOUT
    pace = 25

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = Plot(session, "Hidden space")
        self.morph, self.lines, self.legend = MorphLayer(), LinesLayer(self.plot), Legend()
        self.plot.layers = [self.morph, self.lines, self.legend, Caption(self.lines.remark)]
        self.plot.setMinimumSize(160, 120)
        self.lines.avoid = lambda: self.legend.rect
        self.lines.is_taken = lambda point, frame: self.morph.nearest(point, frame) is not None
        self._layer: int | None = None
        self._angle: Angle | None = None
        self._pair = [0, 1]
        """The user's choices. None is no choice."""
        self._nodes = self._skipping = indices([])
        self._points: Points | None = None
        self._job: Job | None = None
        self._zoomed = self._behind = self._faces = False

        self._menu = self.corner = named(menu_button("Layer", self._fill_menu), "Layer and axes")
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "From the inputs to the hidden layer")
        self.slider.setRange(0, _STEPS)
        self.slider.setSingleStep(5)
        self.slider.setValue(_STEPS)
        self._unfolding = QVariantAnimation(self, startValue=0, endValue=_STEPS, duration=2200)
        self._unfolding.setEasingCurve(QEasingCurve.Type.InOutSine)
        self._axes = [Choice(f"{name} axis", [], partial(self._pick, axis)) for axis, name in enumerate("xy")]
        self._chooser = holding(
            row(label("Across", "muted"), self._axes[0], label("Up", "muted"), self._axes[1])
        )
        self._empty, self.note = empty_note(), label(role="muted", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        play = link("▶ Unfold", self._unfolding.start, "Move from the inputs to the hidden layer")
        way = row(label("Inputs", "muted"), self.slider, label("Hidden", "muted"), play)
        controls = column(way, self._chooser, self.note, spacing=3)
        controls.setContentsMargins(10, 0, 12, 0)
        self._stage = holding(column(self.plot, controls, spacing=2))
        self.setLayout(column(self._empty, self._stage))
        self.setContentsMargins(4, 6, 0, 4)

        self._empty.hide()
        self._unfolding.valueChanged.connect(self.slider.setValue)
        self.slider.actionTriggered.connect(self._unfolding.stop)
        self.slider.valueChanged.connect(self.reset_zoom)
        self.plot.view_box.sigRangeChangedManually.connect(self._looked_around)
        self.plot.clicked.connect(self._probe_at)
        self.plot.double_clicked.connect(self.reset_zoom)

    @property
    def layer(self) -> int:
        last = layer_count(self.session.network) - 1
        return last if self._layer is None else min(self._layer, last)

    @property
    def angle(self) -> Angle:
        angles = self._angles()
        return self._angle if self._angle in angles else angles[0]

    def _angles(self) -> list[Angle]:
        """Those that make sense for the layer, the best first."""
        if len(self._nodes) <= 2:
            return ["neurons", "components"] if len(self._nodes) == 2 else ["neurons"]
        return list(_ANGLES) if self._faces else ["components", "neurons"]

    def refresh(self, change: Change) -> None:
        session, plane = self.session, self.session.live.plane
        if Change.OPENED in change:
            self._layer, self._angle, self._pair, self.morph.scene = None, None, [0, 1], None
            self._zoomed = False
        if Change.LOOK in change:
            self.plot.restyle()
        subject = subject_for(session, None, None)
        if not (plane and subject and layer_count(session.network)):
            self._show_nothing(
                "Add an input and a hidden neuron, and this plot will show how they reshape the data."
            )
            return
        if Change.STRUCTURE in change:
            self.morph.scene = None  # it holds indices into the old network
        if change & _NEW_ROWS:
            self._arrange(subject, plane)
        if change & (Change.VALUES | Change.PLANE | Change.PROBE):
            self._compute(subject, plane)
        elif self.morph.scene:
            self._place()

    def finish(self) -> None:
        """Draw in full now, for a picture."""
        self.catch_up_now()
        plane, subject = self.session.live.plane, subject_for(self.session, None, None)
        if plane and subject and layer_count(self.session.network):
            self._compute(subject, plane, at_once=True)

    def copy_choices(self, other: "HiddenSpace") -> None:
        """Show the same layer, axes, point of the way and zoom."""
        self.catch_up_now()
        if not other.has_missed(Change.OPENED):
            self._layer, self._angle, self._pair = other._layer, other._angle, list(other._pair)
            self.morph.scene, self.morph.home = other.morph.scene, other.morph.home
            self.slider.setValue(other.slider.value())
            self._zoomed = other._zoomed
            self.plot.show_box(other.plot.frame.box)
            self.refresh(Change.SETTINGS)

    def reset_zoom(self) -> None:
        self._zoomed = False
        if self.morph.scene:
            self._place()

    def choose(self, layer: int | None = None, angle: Angle | None = None) -> None:
        """Another layer, counted from 0, or other axes."""
        if layer is not None:
            self._layer, self._pair = layer, [0, 1]
        self._angle, self._zoomed, self.morph.scene = angle or self._angle, False, None
        self.refresh(Change.SETTINGS)

    def _pick(self, axis: int, place: int) -> None:
        if self._pair[1 - axis] == place:
            self._pair[1 - axis] = self._pair[axis]
        self._pair[axis] = place
        self.choose()

    def _looked_around(self) -> None:
        self._zoomed = True

    def _probe_at(self, point: QPointF) -> None:
        if self.morph.scene and (near := self.morph.nearest(point, self.plot.frame)) is not None:
            self.session.live.set_probe(self.morph.scene.points.inputs[near])

    def _show_nothing(self, why: str) -> None:
        self.session.jobs.cancel(self)
        self.morph.scene = self.lines.cut = None
        self._empty.setText(why)
        self._empty.show()
        self._stage.hide()

    def _outputs(self, subject: Subject) -> Ints:
        return self.session.network.outputs[subject.places]

    def _arrange(self, subject: Subject, plane: Plane) -> None:
        network = self.session.network
        self.session.jobs.cancel(self)
        neurons, self._skipping = layer_nodes(network, self.layer)
        self._nodes, self.lines.cut = np.append(neurons, self._skipping), None
        self._faces = output_weights(network, self._nodes, self._outputs(subject)) is not None
        if max(self._pair) >= len(self._nodes):
            self._pair = [0, 1]
        self._points = points = rows_for(self.session, subject, plane)
        self.legend.classes = (
            subject.class_names if points.classes is not None and len(subject.places) else []
        )
        self.legend.test = bool(points.test.any())
        self._menu.setText(f"Layer {self.layer + 1}")
        self._chooser.setVisible(self.angle == "neurons" and len(self._nodes) > 2)
        for choice, place in zip(self._axes, self._pair, strict=True):
            choice.set_options(enumerate(network.names(self._nodes)) if self.angle == "neurons" else [])
            choice.show_value(place)

    def _compute(self, subject: Subject, plane: Plane, at_once: bool = False) -> None:
        network, points, before = self.session.network, self._points, self.morph.scene
        assert points
        rows, outputs, (x, y) = np.vstack([points.inputs, plane.probe]), self._outputs(subject), self._pair
        signs, level = before and before.sight.directions, subject.level
        see = partial(
            project_layer, network, plane, rows, self._nodes, outputs, self.angle, (x, y), signs, probed=True
        )

        def work(progress: Progress) -> Scene | None:
            sight = see(progress=progress)
            return sight and Scene(sight, plane, points, level)

        size = len(network.weights) + 20 * len(network.nodes)
        if at_once or (len(rows) + 1_000) * size <= _QUICK_PRODUCTS:
            self.session.jobs.cancel(self)
            self._take(work(no_progress))
        elif self._job and not self._job.cancelled:
            self._behind = True  # starting afresh at every step of a run would never show anything
        else:
            self._job, self._behind = (
                self.session.jobs.start("", work, self._delivered, key=self, kind=JobKind.DISPLAY),
                False,
            )
            self.plot.redraw()

    def _delivered(self, scene: Scene | None) -> None:
        self._job = None
        if self.has_missed(_NEW_ROWS):
            return
        self._take(scene)
        if self._behind:
            self._follow(Change.WEIGHTS)

    def _take(self, scene: Scene | None) -> None:
        if not scene:
            self._show_nothing("This layer's values overflow. Try smaller weights, or scale the inputs.")
            return
        if not (self.session.gesture and self.lines.cut):
            steady = self.morph.scene is not None and self.session.document.moving
            self.morph.home = scene.sight.box(self.morph.home if steady else None)
        self.morph.scene = scene
        self._empty.hide()
        self._stage.show()
        self.note.setText(self._explain(scene))
        self.note.setVisible(bool(self.note.text()))
        self._place()

    def _place(self) -> None:
        """Set the axes for this point of the way."""
        scene, network, share = self.morph.scene, self.session.network, self.slider.value() / _STEPS
        if not scene or self.has_missed(Change.STRUCTURE):
            return
        self.morph.share, sight = share, scene.sight
        start = [*network.names(network.inputs[scene.plane.axes]), ""][:2]
        end = ["Component 1", "Component 2"]
        if self.angle == "neurons":
            end = [*network.names(self._nodes[self._pair[: len(self._nodes)]]), ""][:2]
        elif self.angle == "output":
            lone = sight.sums is not None and len(sight.sums) == 1
            end = ["Along the output's weights", "Across them"] if lone else ["Direction 1", "Direction 2"]
        both = [
            f"{old or '0'} → {new or '0'}" if old or new else "" for old, new in zip(start, end, strict=True)
        ]
        self.plot.set_titles(*(start if share == 0 else end if share == 1 else both))
        self.plot.show_ticks(share in (0, 1))
        if not self._zoomed and self.morph.box != self.plot.frame.box:
            self.plot.show_box(self.morph.box)
        self.lines.cut, subject = None, subject_for(self.session, None, None)
        flat = self.angle == "neurons" and len(self._nodes) == 2 and sight.exact and share == 1
        if flat and subject and not subject.is_winner and scene.level is not None:
            self.lines.cut = Slice.through(network, self._nodes[self._pair], level=scene.level)
            self.lines.neurons = subject.nodes
        self.morph.inked = self.lines.cut is None
        self.plot.redraw()

    def _explain(self, scene: Scene) -> str:
        network, sight, notes = self.session.network, scene.sight, []
        if len(self._skipping):
            notes.append(
                f"Edges from {listed(network.names(self._skipping), 3)} skip this layer, so they count too."
            )
        if len(self._nodes) == 1:
            notes.append(
                f"{quoted(network.nodes[self._nodes[0]].name)} is the whole layer, so its space is one line."
            )
        elif self.angle == "components" and len(self._nodes) > 2:
            notes.append(f"These axes show {sight.kept:.0%} of the variance.")
        if sight.sums is None and self.layer < layer_count(network) - 1:
            notes.append("The output's line is in the last layer.")
        elif sight.sums is not None and scene.level is not None and not sight.exact:
            notes.append("The dashed boundary holds the unseen directions at their mean.")
        if scene.points.total > len(scene.points.spots):
            notes.append(f"Showing {len(scene.points.spots):,} of {scene.points.total:,} points.")
        return " ".join(notes)

    def _fill_menu(self, menu: QMenu) -> None:
        count = layer_count(self.session.network)
        if not count or not self._points:
            menu.addAction("Hidden layers appear here").setEnabled(False)
            return
        for layer in sorted({*range(min(count, _MOST_IN_MENU)), count - 1}):
            offer(menu, f"Layer {layer + 1}", partial(self.choose, layer), layer == self.layer)
        menu.addSeparator()
        for angle in self._angles() if len(self._nodes) > 1 else []:
            offer(menu, _ANGLES[angle], partial(self.choose, angle=angle), angle == self.angle)
        menu.addSeparator()
        offer(menu, "Reset zoom", self.reset_zoom)
