"""The chosen run: its regions or fit, and its figures and curves. The project stays as it is."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from ...core.errors import BadInput
from ...core.experiments.results import run_name, run_text
from ...core.experiments.variants import fits, network_of
from ...core.geometry.plane import Box
from ...core.geometry.shading import shading
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..plots.curve import CurveLayer
from ..plots.plot import Plot
from ..plots.plotted_output import PlottedOutput
from ..plots.points import MAX_POINTS, PointsLayer
from ..plots.region_map import RegionMapLayer
from ..plots.true_curve import TrueCurveLayer
from ..widgets.basics import ElidedLabel, button, column, empty_note, label, row
from .chart_view import ChartView
from .charts.curves import RunCurves
from .charts.overlay import DataScene
from .controller import ExperimentController


class RunPlot(View):
    watches = Change.DATA | Change.STRUCTURE | Change.PLANE | Change.PROBE | Change.LOOK

    def __init__(self, session: Session, experiments: ExperimentController) -> None:
        super().__init__(session)
        self._experiments, self.plot, self._note = experiments, Plot(session, "The chosen run"), empty_note()
        self.plotted: PlottedOutput | None = None
        self.region_map, self._curve = RegionMapLayer(self.plot, lambda: None), CurveLayer()
        self._points, self._true_curve = PointsLayer(), TrueCurveLayer()
        self.plot.layers = [self.region_map, self._true_curve, self._curve, self._points]
        self.plot.setMinimumSize(160, 140)
        self.plot.frame_changed.connect(self._resample)
        self.plot.double_clicked.connect(self.invalidate)
        self._held = ElidedLabel(
            "The other inputs are held at the probe.", "muted", align=Qt.AlignmentFlag.AlignCenter
        )
        self.setLayout(column(self._note, self.plot, self._held, spacing=2, margins=(4, 6, 0, 4)))
        experiments.picked.connect(self.invalidate)

    def refresh(self, change: Change) -> None:
        try:
            self._show_run()
        except BadInput as error:
            self.plotted = None
            self._note.setText(str(error))
        self._note.setVisible(not self.plotted)
        self.plot.setVisible(bool(self.plotted))
        self._held.setVisible(bool(self.plotted) and len(self.session.network.inputs) > 2)

    def _show_run(self) -> None:
        session, experiment, run = self.session, self._experiments.experiment, self._experiments.chosen
        if not (experiment and run):
            raise BadInput("Click a run to see what it has learnt.")
        scene, samples = DataScene.of(session, MAX_POINTS), session.live.samples
        if not (scene and samples and fits(experiment, session.project)):
            raise BadInput("This run learnt other data than the project has now.")
        network, plane, like = network_of(experiment, run), scene.plane, scene.plotted
        shades = shading(network, like.reading, session.live.ranges, samples.targets)
        self.plotted = replace(like, network=network, nodes=network.outputs[like.places], shading=shades)
        self._curve.plotted, self._curve.plane = self.plotted if plane.y is None else None, plane
        self._points.points, self._true_curve.curve = scene.points, scene.true_curve
        self.plot.legend.classes = like.class_names if like.as_classes else []
        self.plot.legend.held_out = scene.points.held_out_title if scene.points else ""
        self.plot.restyle()
        self.plot.set_titles(*scene.titles)
        self.plot.keep_square(plane.y is not None)
        self.plot.show_box(Box(*plane.box[:2], *scene.up))
        self._resample()
        self.plot.redraw()

    def _resample(self, rough: bool = False) -> None:
        plane = self._curve.plane
        self.region_map.show(self.plotted if plane and plane.y is not None else None, plane, rough)


class RunDetails(View):
    watches = Change.LOOK

    def __init__(self, session: Session, experiments: ExperimentController) -> None:
        super().__init__(session)
        self._experiments = experiments
        self.title, self.text = ElidedLabel(role="strong"), label(role="muted", wrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._open = button("Open this network", experiments.open_chosen)
        self.curves = ChartView("The chosen run's loss", lambda: None)
        words = column(self.text, row(self._open, None), spacing=4)
        words.setStretch(0, 1)
        below = row(words, self.curves, stretch=True)
        below.setStretch(1, 1)
        self.setLayout(column(self.title, below, spacing=2, margins=(14, 8, 4, 8)))
        experiments.picked.connect(self.invalidate)

    def refresh(self, change: Change) -> None:
        experiment, run = self._experiments.experiment, self._experiments.chosen
        self.title.setText(run_name(experiment.sweep, run) if experiment and run else "")
        self.text.setText(run_text(run) if run else "")
        self._open.setEnabled(bool(run and not run.diverged))
        self.curves.show_chart(run and RunCurves(run))
