"""The Training tab: one view of the run at a time, with its numbers, its speed and its settings."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..widgets.basics import column, empty_note, holding, link, menu_button, named, offer, row
from ..widgets.theme import theme
from .confusion import ConfusionView
from .controller import RunController
from .curves import Curves
from .live_measures import LiveMeasures
from .loss_shapes import LossShapes
from .preflight import may_train
from .score_table import ScoreTable
from .scores import Scores
from .settings import SettingsWindow
from .timeline import TimelineSlider
from .training_thread import SPEEDS

LOSS, ACCURACY, SCORES, CONFUSION, SHAPES = VIEWS = (
    "Loss",
    "Accuracy",
    "Scores",
    "Confusion matrix",
    "Loss shapes",
)
_ROOMY = 730


class TrainingPanel(View):
    watches = Change.VALUES | Change.HISTORY
    pace = 100

    def __init__(self, session: Session, trainer: RunController, measures: LiveMeasures) -> None:
        super().__init__(session)
        self._trainer, self._measures = trainer, measures
        self.curves, self.scores = Curves(session), Scores(session, trainer, measures)
        self.timeline = TimelineSlider(session, trainer, self.curves)
        self.settings: SettingsWindow | None = None
        over_time = holding(column(self.curves, self.timeline, spacing=0))
        self.pages: dict[str, QWidget] = {LOSS: over_time, ACCURACY: over_time}
        self._stack = QStackedWidget()
        self._stack.addWidget(over_time)
        self._stack.setMinimumSize(160, 60)
        self._barred = empty_note("In this exercise the weights are set by hand, so there is no training.")
        self.setLayout(row(self._stack, self.scores, self._barred, spacing=0))

        self.view = LOSS
        self.view_button = named(menu_button(LOSS, self._fill_views), "Training view")
        self.speed_button = named(menu_button("Speed", self._fill_speeds), "Speed")
        self._controls = holding(
            row(self.view_button, self.speed_button, link("Settings…", self._open_settings))
        )
        self.corner = holding(row(self._controls))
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
        trainer, allowed = self._trainer, may_train(self.session.project)
        self._barred.setVisible(not allowed)
        self._stack.setVisible(allowed)
        self._controls.setVisible(allowed)
        self.scores.setVisible(
            allowed and self.view != SHAPES and bool(trainer.runs.records or self.session.live.samples)
        )
        self.scores.show_run()
        self.timeline.show_run()
        self._label_speed()

    def _label_speed(self) -> None:
        """The names of the tabs come first."""
        roomy = self.width() > _ROOMY * theme.scale
        self.speed_button.setText(f"Speed: {_brief(self._trainer.speed.title)}" if roomy else "Speed")

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        self._label_speed()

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

    def _fill_speeds(self, menu: QMenu) -> None:
        for speed in SPEEDS.values():
            offer(menu, speed.title, partial(self._trainer.set_speed, speed), speed is self._trainer.speed)

    def _open_settings(self) -> None:
        if self.settings is None:
            self.settings = SettingsWindow(self.session, self._trainer, self)
            self.settings.adjustSize()
            # Over the canvas, so that the curves and the regions stay in view.
            above = self.mapToGlobal(
                QPoint(self.width() - self.settings.width() - 8, -self.settings.height() - 76)
            )
            room = self.screen().availableGeometry()
            self.settings.move(max(above.x(), room.left()), max(above.y(), room.top()))
        self.settings.show()
        self.settings.activateWindow()


def _brief(speed: str) -> str:
    return speed.lower().replace(" a second", "/s")
