"""The Training tab: one view of the run at a time, with its numbers."""

from functools import partial

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from ...core.training.run_records import run_names
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..plots.predicted_actual import PredictedActual, numeric_outputs
from ..widgets.basics import column, empty_note, holding, menu_button, named, offer, row
from .confusion import ConfusionView
from .controller import RunController
from .curves import CurvesView, color_of
from .live_measures import LiveMeasures
from .loss_shapes import LossShapes
from .score_table import ScoreTable
from .scores import Scores
from .timeline import TimelineSlider

_VIEWS = {
    "loss": "Loss",
    "accuracy": "Accuracy",
    "scores": "Scores",
    "confusion": "Confusion matrix",
    "fit": "Predicted against actual",
    "shapes": "Loss shapes",
}
_MAX_LISTED = 20


class TrainingPanel(View):
    watches = Change.VALUES | Change.HISTORY
    pace = 100

    def __init__(self, session: Session, trainer: RunController, measures: LiveMeasures) -> None:
        super().__init__(session)
        self._trainer, self._measures = trainer, measures
        self.curves, self.scores = CurvesView(session), Scores(session, trainer, measures)
        self.timeline = TimelineSlider(session, trainer, self.curves)
        over_time = holding(column(self.curves, self.timeline, spacing=0))
        self.pages: dict[str, QWidget] = {"loss": over_time, "accuracy": over_time}
        self._stack = QStackedWidget()
        self._stack.addWidget(over_time)
        self._stack.setMinimumSize(160, 60)
        self._barred = empty_note("In this exercise the weights are set by hand, so there is no training.")
        self.setLayout(row(self._stack, self.scores, self._barred, spacing=0))

        self.view = "loss"
        self.view_button = named(menu_button(_VIEWS[self.view], self._fill_views), "Training view")
        self.runs_button = menu_button("Earlier runs", self._fill_runs)
        self.corner = holding(row(self.runs_button, self.view_button))
        self._trainer.runs.changed.connect(self._show_run)

    def refresh(self, change: Change) -> None:
        self._measures.update()
        self._show_run()

    def turn_to(self, view: str) -> None:
        if view not in self.pages:
            kind = {"scores": ScoreTable, "confusion": ConfusionView}.get(view)
            plain = PredictedActual if view == "fit" else LossShapes
            self.pages[view] = kind(self.session, self._measures) if kind else plain(self.session)
            self._stack.addWidget(self.pages[view])
        if view in ("loss", "accuracy"):
            self.curves.show_measure(view)
        self.view = view
        self.view_button.setText(_VIEWS[view])
        self._stack.setCurrentWidget(self.pages[view])
        self._show_run()

    def _show_run(self) -> None:
        if not self.isVisible():
            self._pending |= Change.HISTORY
            return
        trainer, allowed = self._trainer, self.session.project.may_train
        self._barred.setVisible(not allowed)
        self._stack.setVisible(allowed)
        self.view_button.setVisible(allowed)
        self.runs_button.setVisible(allowed and len(trainer.runs.records) > 1 and self.width() > 640)
        self.scores.setVisible(
            allowed and self.view != "shapes" and bool(trainer.runs.records or self.session.live.samples)
        )
        self.scores.show_run()
        self.timeline.show_run()

    def _fill_views(self, menu: QMenu) -> None:
        for view, title in _VIEWS.items():
            if view != "fit" or numeric_outputs(self.session):
                offer(menu, title, partial(self.turn_to, view), view == self.view)
        menu.addSeparator()
        for title, scale in (("Epochs", "log_epochs"), ("Loss", "log_loss")):
            offer(menu, f"{title} on a log scale", partial(self._switch, scale), getattr(self.curves, scale))
        if self._trainer.runs.records:
            offer(menu, "Export the curves as CSV…", partial(self.session.run, "export curves"))
        if len(self._trainer.runs.records) > 1:
            self._fill_runs(menu.addMenu("Earlier runs"))

    def _fill_runs(self, menu: QMenu) -> None:
        runs = self._trainer.runs
        names, earlier = run_names(runs.records), runs.records[:-1]
        for record in earlier[: -_MAX_LISTED - 1 : -1]:
            offer(menu, f"Remove {names[record]}", partial(runs.remove, [record]))
            swatch = QPixmap(14, 4)
            swatch.fill(color_of(record))
            menu.actions()[-1].setIcon(swatch)
        menu.addSeparator()
        offer(menu, "Remove all earlier runs", partial(runs.remove, earlier))

    def _switch(self, scale: str) -> None:
        setattr(self.curves, scale, not getattr(self.curves, scale))
        self.curves.finish()
