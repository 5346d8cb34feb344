"""Which charts and measures suit an experiment, and making the chosen one."""

from typing import NamedTuple

from ....core.errors import Progress, no_progress
from ....core.experiment import Experiment
from ....core.experiments.results import MEASURES, counts_solved, measures_of
from ....core.experiments.variants import fits
from ...document.session import Session
from .chart import Chart
from .curves import CurveChart
from .dots import DotChart
from .grid import BOTH_LOSSES, SOLVED, ChartGrid
from .heat_map import HeatMap
from .overlay import DataScene, OverlayChart


class ChartChoice(NamedTuple):
    experiment: Experiment
    scene: DataScene | None
    kinds: dict[str, str]
    """Those on offer, with their titles."""
    kind: str
    measures: dict[str, str]
    measure: str

    def make(self, progress: Progress = no_progress) -> Chart:
        if self.kind == "overlay" and self.scene:
            return OverlayChart(self.experiment, self.scene, progress)
        return {"dots": DotChart, "heat": HeatMap, "curves": CurveChart}[self.kind](
            self.experiment, self.measure
        )


def choose_chart(session: Session, experiment: Experiment, kind: str = "", measure: str = "") -> ChartChoice:
    """Follow the user's `kind` and `measure` where they suit the experiment, and otherwise take the first."""
    several = len(ChartGrid(experiment).series) > 1
    kinds = {"dots": "Dots"} | ({"heat": "Heat map"} if several else {}) | {"curves": "Curves"}
    scene = DataScene.of(session) if fits(experiment, session.project) else None
    if scene and (scene.plane.y is None or scene.plotted.as_classes):
        kinds["overlay"] = "Fits" if scene.plane.y is None else "Boundaries"
    kind = kind if kind in kinds else "dots"
    found = sorted(measures_of(experiment), key=lambda name: name != "validation_loss")
    measures = {name: MEASURES[name] for name in found if kind != "curves" or name.endswith("loss")}
    if "validation_loss" in found and kind != "heat" and not (several and kind == "dots"):
        measures = {BOTH_LOSSES: "Training and validation loss"} | measures
    if kind != "curves" and counts_solved(experiment):
        measures[SOLVED] = "Share of runs solved"
    measure = measure if measure in measures else next(iter(measures))
    return ChartChoice(experiment, scene, kinds, kind, {} if kind == "overlay" else measures, measure)
