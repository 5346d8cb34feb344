"""Choosing one action after another, and checking the window after each."""

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from neurodraft.core import Project
from neurodraft.designer.window import Window

from .checks import Checks
from .errands import Errands
from .files import write_files

_MOST_EDGES, _MOST_ROWS, _PATIENCE = 500, 1_000, 12
_SIZES = (960, 540), (1100, 700), (1366, 768)
_WEIGHTS = {
    Errands.click_canvas: 12,
    Errands.drag_canvas: 12,
    Errands.point_at_canvas: 4,
    Errands.let_go: 4,
    Errands.wheel: 1,
    Errands.key: 18,
    Errands.type: 5,
    Errands.command: 14,
    Errands.use_a_control: 8,
    Errands.use_a_plot: 4,
    Errands.turn_a_tab: 3,
    Errands.open_a_start: 1.5,
    Errands.drop_a_file: 1,
    Errands.edit_a_selection: 6,
    Errands.click_a_head: 6,
    Errands.carry_a_part: 2,
    Errands.draw_a_loop: 1,
    Errands.take_an_offer: 3,
    Errands.use_a_page: 10,
    Errands.order_the_table: 1,
    Errands.drag_a_profile: 1.5,
    Errands.draw_on_the_pad: 2,
    Errands.drag_a_point: 2,
    Errands.scrub_the_timeline: 1.5,
    Errands.run_an_experiment: 0.5,
    Errands.wait: 1,
}


class Monkey(Errands):
    def __init__(self, ui, folder, seed, reach):
        super().__init__(ui, folder, seed)
        self.checks, self._reach, self._busy_for = Checks(ui), reach, 0
        ui.window.resize(*self.rng.choice(_SIZES))
        write_files(folder)
        reach.watch(ui)
        self._answerer = QTimer(interval=1)
        self._answerer.timeout.connect(self.answer)
        self._answerer.start()

    def act(self):
        ui = self.ui
        (action,) = self.rng.choices(list(_WEIGHTS), list(_WEIGHTS.values()))
        if QApplication.activePopupWidget() or QApplication.activeModalWidget():
            action = Errands.use_what_is_on_top
        self._reach.counts["action", action.__name__] += 1
        action(self)
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        for other in [window for window in Window.all if window is not ui.window]:
            other.session.document.open(Project())
            other.close()
        self._reach.look(ui)
        self.checks.check()
        self._keep_it_quick()

    def _keep_it_quick(self):
        """Leave a project that has grown large, and stop work that has gone on for long."""
        session, training = self.ui.session, self.ui.window.training
        large = len(session.network.weights) > _MOST_EDGES or len(session.project.data or ()) > _MOST_ROWS
        if large and not self.ui.window.open_popups():  # a user cannot open a project behind a dialog
            self.open_a_start()
        self._busy_for = self._busy_for + 1 if training.going or session.jobs.shown else 0
        if self._busy_for > _PATIENCE:
            self.note("stop")
            training.pause() if training.going else session.jobs.shown.cancel()

    def stop(self):
        self._answerer.stop()
