"""Asking how to read a table that is to be predicted for, when the reader cannot tell."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from ...core.data.dataset import Dataset
from ...core.data.tables import ReadOptions, Table
from ...core.errors import BadInput, Progress
from ...core.text import counted
from ..tasks.jobs import Jobs
from ..widgets.basics import label, set_role
from ..widgets.dialogs import Dialog
from ..widgets.tables import PlainTable
from .preview_models import RowsModel
from .reading_bar import ReadingBar


class ReadingDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        read: Callable[[ReadOptions, Progress], Table],
        check: Callable[[Table], list[str]],
        use: Callable[[ReadOptions], object],
    ) -> None:
        """Preview what `read` gives. `check` returns notes on a table that fits, or raises `BadInput`."""
        super().__init__(parent, "Predict for a file", "Predict")
        self._jobs, self._read, self._check, self._options = jobs, read, check, ReadOptions()
        self.reading, self.rows, self.outcome = ReadingBar(self._read_with), RowsModel(self), label(wrap=True)
        grid = PlainTable("Rows")
        self.rows.show(Dataset(()))
        grid.setModel(self.rows)
        self.set_body(self.reading, grid, self.outcome)
        self.resize(920, 460)
        self.finished.connect(lambda: jobs.cancel(self))
        self.accepted.connect(lambda: use(self._options))
        self._read_with(self._options)

    def _read_with(self, options: ReadOptions) -> None:
        read, check, self._options = self._read, self._check, options

        def work(progress: Progress) -> tuple[Table, str, bool]:
            table = read(options, progress)
            try:
                return table, " ".join([f"{counted(len(table.data), 'row')}.", *check(table)]), True
            except BadInput as error:
                return table, str(error), False

        self.ok.setEnabled(False)
        failed = partial(self._show, None, fits=False)
        self._jobs.start("Reading the table", work, lambda found: self._show(*found), failed, key=self)

    def _show(self, table: Table | None, text: str, fits: bool) -> None:
        self.reading.show_table(table)
        self.rows.show(table.data if table else Dataset(()))
        self.outcome.setText(text)
        set_role(self.outcome, "" if fits else "warning")
        self.ok.setEnabled(fits)
