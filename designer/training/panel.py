"""The Training tab: one view of the run at a time, with its numbers."""

from functools import partial

from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..widgets.basics import column, empty_note, holding, menu_button, named, offer, row
from .confusion import ConfusionView
from .controller import RunController
from .curves import CurvesView
from .live_measures import LiveMeasures
from .loss_shapes import LossShapes
from .score_table import ScoreTable
from .scores import Scores
from .timeline import TimelineSlider

VIEWS = "Loss", "Accuracy", "Scores", "Confusion matrix", "Loss shapes"
LOSS, ACCURACY, SCORES, CONFUSION, SHAPES = VIEWS


class TrainingPanel(View):
    watches = Change.VALUES | Change.HISTORY
    pace = 100

    def __init__(self, session: Session, trainer: RunController, measures: LiveMeasures) -> None:
        super().__init__(session)
        self._trainer, self._measures = trainer, measures
        self.curves, self.scores = CurvesView(session), Scores(session, trainer, measures)
        self.timeline = TimelineSlider(session, trainer, self.curves)
        over_time = holding(column(self.curves, self.timeline, spacing=0))
        self.pages: dict[str, QWidget] = {LOSS: over_time, ACCURACY: over_time}
        self._stack = QStackedWidget()
        self._stack.addWidget(over_time)
        self._stack.setMinimumSize(160, 60)
        self._barred = empty_note("In this exercise the weights are set by hand, so there is no training.")
        self.setLayout(row(self._stack, self.scores, self._barred, spacing=0))

        self.view = LOSS
        self.view_button = named(menu_button(LOSS, self._fill_views), "Training view")
        self.corner = holding(row(self.view_button))
        self._trainer.runs.changed.connect(self._show_run)

    def refresh(self, change: Change) -> None:
        self._measures.update()
        self._show_run()

    def turn_to(self, view: str) -> None:
        if view not in self.pages:
            kind = {SCORES: ScoreTable, CONFUSION: ConfusionView}.get(view)
            self.pages[view] = kind(self.session, self._measures) if kind else LossShapes(self.session)
            self._stack.addWidget(self.pages[view])
        if view in (LOSS, ACCURACY):
            self.curves.show_measure("loss" if view == LOSS else "accuracy")
        self.view = view
        self.view_button.setText(view.removesuffix(" matrix"))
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
        self.scores.setVisible(
            allowed and self.view != SHAPES and bool(trainer.runs.records or self.session.live.samples)
        )
        self.scores.show_run()
        self.timeline.show_run()

    def _fill_views(self, menu: QMenu) -> None:
        for view in VIEWS:
            offer(menu, view, partial(self.turn_to, view), view == self.view)
        menu.addSeparator()
        offer(menu, "Epochs on a log scale", self._switch_scale, self.curves.logarithmic)
        if len(self._trainer.runs.records) > 1:
            offer(menu, "Forget earlier runs", self._trainer.runs.forget_earlier)

    def _switch_scale(self) -> None:
        self.curves.logarithmic = not self.curves.logarithmic
        self.curves.finish()
