"""The Experiment tab: the form, the chosen chart, and how to read it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu, QSizePolicy

from ...core.experiment import Sweep, SweepRun
from ...core.experiments.results import best_text, run_name, run_text
from ...core.experiments.variants import fits
from ...core.text import counted
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..tasks.background import Background
from ..widgets.basics import (
    button,
    column,
    empty_note,
    holding,
    label,
    menu_button,
    named,
    offer,
    row,
    show_or_hide,
)
from .chart_view import ChartView
from .charts.chart import Chart
from .charts.choices import ChartChoice, choose_chart
from .controller import ExperimentController
from .form import SweepForm

_QUICK_RUNS = 500
_HINT = "Click a run to see it. Double-click to make it the open network."


class ExperimentPanel(View):
    watches = Change.DATA | Change.STRUCTURE | Change.PLANE | Change.LOOK | Change.REPLACED | Change.PROBE

    def __init__(
        self,
        session: Session,
        experiments: ExperimentController,
        export_csv: Callable[[ExperimentController], object],
    ) -> None:
        super().__init__(session)
        self._experiments, self._export_csv = experiments, export_csv
        self.form = SweepForm(session)
        self.run_button = button("Run", self._run_or_cancel, "primary")
        self.run_button.setFixedWidth(84)
        self.choice: ChartChoice | None = None
        self._wanted = {"kind": "", "measure": ""}
        self._sweep: Sweep | None = None
        self._kinds = named(menu_button("", partial(self._fill_menu, "kind")), "Chart")
        self._measures = named(menu_button("", partial(self._fill_menu, "measure")), "Measure")
        self._export = named(menu_button("Export", self._fill_export), "Export the experiment")
        self.corner = holding(row(self._kinds, self._measures, self._export, spacing=4))
        self.view = ChartView("Runs", lambda: experiments.chosen)
        self.view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._chart: Background[Chart] = Background(session.jobs, self._show_chart)
        self._empty = empty_note("Press Run to train many networks from fresh weights, and compare them.")
        self.caption = label(role="muted", wrap=True)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.form.layout.addWidget(self.run_button, 0, 5)
        parts = column(
            self.form.layout, self._empty, self.view, self.caption, spacing=6, margins=(14, 8, 14, 4)
        )
        parts.setStretch(1, 1)
        parts.setStretch(2, 1)
        self.setLayout(parts)
        self.setFocusProxy(self.form.names[0])
        for field in self.form.fields:
            field.returnPressed.connect(self.run)
        self.view.picked.connect(experiments.pick)
        self.view.opened.connect(experiments.open_chosen)
        self.view.pointed.connect(self._describe)
        experiments.changed.connect(lambda: self._follow(Change.STRUCTURE))
        experiments.picked.connect(self.view.update)

    def refresh(self, change: Change) -> None:
        experiments, experiment = self._experiments, self._experiments.experiment
        sweep = experiment and experiment.sweep
        if (
            Change.OPENED in change
            or (sweep and sweep is not self._sweep)
            or (not sweep and Change.REPLACED in change)
        ):
            self.form.show(sweep)
        if Change.OPENED in change:
            self._wanted = dict.fromkeys(self._wanted, "")
        self._sweep = sweep
        experiment = experiment if experiments.running or (experiment and experiment.runs) else None
        self.run_button.setText("Cancel" if experiments.running else "Run")
        self._empty.setVisible(not experiment)
        self._export.setVisible(bool(experiment and experiment.runs))
        self.view.setVisible(bool(experiment))
        choice = self.choice = experiment and choose_chart(self.session, experiment, **self._wanted)
        self._kinds.setVisible(bool(choice))
        self._measures.setVisible(bool(choice and len(choice.measures) > 1))
        if not choice:
            self._chart.cancel()
            self._show_chart(None)
            return
        self._kinds.setText(choice.kinds[choice.kind])
        self._measures.setText(choice.measures.get(choice.measure, ""))
        quick = choice.kind in ("dots", "heat") and len(choice.experiment.runs) <= _QUICK_RUNS
        self.session.hint(_HINT)
        self._chart.request(choice.make, quick, experiments.running)

    def hideEvent(self, _event: QHideEvent, /) -> None:
        self.session.hint("")

    def _show_chart(self, chart: Chart | None) -> None:
        self.view.show_chart(chart)
        experiment, notes = self._experiments.experiment, []
        if chart and experiment:
            ended, planned = len(experiment.runs), experiment.sweep.run_count
            notes = [f"{ended:,} of {counted(planned, 'run')} ended."] * (ended < planned)
            notes += ["The data has changed since these runs."] * (not fits(experiment, self.session.project))
            best = "" if self._experiments.running else best_text(experiment)
            notes += [chart.caption, best, *experiment.notes]
        show_or_hide(self.caption, " ".join(filter(None, notes)))

    def run(self) -> None:
        if not self._experiments.running:
            self.session.attempt(lambda: self._experiments.start(self.form.sweep()))

    def _run_or_cancel(self) -> None:
        if self._experiments.running:
            self._experiments.cancel()
        else:
            self.run()

    def _fill_menu(self, what: str, menu: QMenu) -> None:
        if choice := self.choice:
            for name, title in (choice.kinds if what == "kind" else choice.measures).items():
                offer(menu, title, partial(self._want, what, name), name == getattr(choice, what))

    def _want(self, what: str, name: str) -> None:
        self._wanted[what] = name
        self._follow(Change.STRUCTURE)

    def _fill_export(self, menu: QMenu) -> None:
        offer(menu, "Figure…", partial(self.session.run, "figure"))
        offer(menu, "Runs as CSV…", partial(self._export_csv, self._experiments))

    def _describe(self, run: SweepRun | None) -> None:
        experiment = self._experiments.experiment
        if run and experiment and run.combination < len(experiment.runs_by_combination):
            self.session.hint(f"{run_name(experiment.sweep, run)}. {run_text(run)}")
        elif self.isVisible():  # the pointer also leaves when the tab is hidden
            self.session.hint(_HINT)
