"""The dialog that cuts a column of a table into windows, for predicting its next value."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QFormLayout, QWidget

from ...core.data.dataset import Dataset
from ...core.data.sequences import USUAL_WINDOW, series_columns, windows
from ...core.errors import Progress
from ...core.geometry.plane import Box, span
from ...core.network.recurrence.steps import steps_of
from ...core.project import Project
from ...core.text import whole_number
from ..document.session import Session
from ..plots.plot import Plot
from ..plots.points import MAX_POINTS, Points, PointsLayer
from ..widgets.basics import Choice, column, label, row
from .dialog import DataDialog, UsePlan, small_field
from .plan import DataPlan

_ABOUT = (
    "Each row has a run of values as its inputs, and the next value as its target. "
    "The rows that come last in time are the test rows."
)


class WindowsDialog(DataDialog):
    def __init__(self, parent: QWidget, session: Session, table: Dataset, use: UsePlan) -> None:
        super().__init__(parent, session, "Windows over a column", use)
        self._table, names = table, [each.name for each in series_columns(table)]
        self.series = Choice("Column", [(name, name) for name in names], self.replan)
        self.series.setFixedWidth(170)
        self.series.show_value(names[-1] if names else None)
        self.steps = small_field("Steps", str(len(steps_of(session.network)) or USUAL_WINDOW))
        self.steps.textEdited.connect(self.replan)
        form = QFormLayout(verticalSpacing=8)
        form.addRow("&Column", self.series)
        form.addRow("&Steps", self.steps)
        self.plot, self.points = Plot(session, "Preview"), PointsLayer()
        self.plot.setMinimumSize(460, 260)
        self.plot.setEnabled(False)
        self.plot.layers = [self.points]
        about = label(_ABOUT, "muted", wrap=True)
        about.setFixedWidth(240)
        self.finish_layout(row(self.plot, column(form, about, None, spacing=12), spacing=12))

    def source(self) -> Callable[[Progress], Dataset]:
        name, steps = self.series.currentData(), whole_number(self.steps.text()) or 0
        return lambda _: windows(self._table, name, steps)

    def show_plan(self, plan: DataPlan | None) -> None:
        self.points.points = None
        if plan and isinstance(plan.new, Project):
            used, target = plan.new.samples(), plan.data.columns[-1]
            shown = np.arange(0, len(used), len(used) // MAX_POINTS + 1)
            rows, test = used.rows[shown], used.test[shown]
            spots = np.column_stack([rows + 1, target.values[rows]]).astype(float)
            self.points.points = Points(
                spots, spots, rows, test.astype(np.intp), np.zeros(len(rows)), test, len(used)
            )
            self.plot.set_titles("row, in the order of time", target.name)
            self.plot.show_box(Box(*span(spots[:, 0]), *span(spots[:, 1])))
        self.plot.redraw()
