"""What every data dialog ends with: the split, the network's size, and a new network or the drawn one."""

from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialogButtonBox, QLayout, QLineEdit, QWidget

from ...core.data.dataset import Dataset
from ...core.data.sequence_networks import is_sequence
from ...core.errors import BadInput, Progress
from ...core.network.layer_specs import parse_hidden
from ...core.network.layers import describe
from ...core.network.map_layers import hidden_specs
from ...core.network.ranges import has_ranges
from ...core.network.recurrence.steps import steps_of
from ...core.project import Project
from ...core.text import counted, exact, parse_number
from ..document.session import Session
from ..widgets.basics import ElidedLabel, label, named, row, set_role, tip
from ..widgets.dialogs import Dialog
from ..widgets.fields import ENTER_KEYS
from .plan import NO_TARGET, DataPlan, make_plan

UsePlan = Callable[[DataPlan, Project | None], object]
"""Is given the plan and its new project, or None to keep the drawn network."""


def small_field(name: str, text: str = "", width: int = 64) -> QLineEdit:
    field = named(QLineEdit(text), name)
    field.setFixedWidth(width)
    return field


class DataDialog(Dialog):
    """A subclass gives `source`, and calls `replan` whenever that would give other data."""

    def __init__(
        self, parent: QWidget, session: Session, title: str, use: UsePlan, own: bool = False
    ) -> None:
        """Build the frame. With `own`, the data is the project's already, so keeping the network is usual."""
        super().__init__(parent, title, "New network")
        self.session, self._use, self._own = session, use, own
        self.plan: DataPlan | None = None
        self._waiting = False
        self._pressed: Callable[[], None] | None = None
        keep = "Apply" if own else "Use the drawn network" if session.network.nodes else "Draw my own"
        self.keep = self.buttons.addButton(keep, QDialogButtonBox.ButtonRole.ActionRole)
        self.keep.setAutoDefault(False)
        self.ok.setAutoDefault(False)
        self.keep.clicked.connect(self._keep)
        self.share, self.hidden = small_field("Test share in percent"), small_field("Hidden sizes", width=90)
        self.hidden.setToolTip("One size for each hidden layer, such as 8, 8. For no hidden layer, 0.")
        if own:
            self.share.setText(exact(round(100 * (session.project.training.test_share or 0), 10)))
        self.outcome, self.misfit = label(wrap=True), ElidedLabel(role="muted")
        self.share.textEdited.connect(self.replan)
        self.hidden.textEdited.connect(self.replan)
        self.finished.connect(self._stop)

    def source(self) -> Callable[[Progress], Dataset]:
        """Read the controls, and return what makes the data in a job. Either may raise `BadInput`."""
        raise NotImplementedError

    def show_plan(self, plan: DataPlan | None) -> None:
        """Show the plan's data, or nothing for None."""

    def finish_layout(self, *parts: QWidget | QLayout) -> None:
        sizes = row(
            label("Hold out"), self.share, label("% for testing"), None, label("Hidden sizes"), self.hidden
        )
        self.set_body(*parts, sizes, self.outcome, self.misfit)
        self.setTabOrder(self.share, self.hidden)
        self.replan()

    def replan(self, *_: object) -> None:
        basis, own, before = self.session.project, self._own, self.session.live.samples
        try:
            make, share, typed = self.source(), self._typed_share(), self.hidden.text().strip()
            hidden = parse_hidden(typed) if typed else None
        except BadInput as error:
            self._stop()
            self.fail(str(error))
            return

        def work(progress: Progress) -> DataPlan:
            return make_plan(basis, make(progress), share, hidden, before, own, progress)

        # A button that is pressed meanwhile waits for the plan.
        self._waiting, self._pressed = True, None
        self.ok.setEnabled(True)
        self.session.jobs.start("Fitting a network", work, self._planned, self.fail, key=self)

    def fail(self, reason: str) -> None:
        self.plan, self._waiting, self._pressed = None, False, None
        self._show(reason, "")
        self.show_plan(None)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if self._waiting and event.key() in ENTER_KEYS:
            # Which button is the default depends on the plan.
            self._pressed = lambda: (self.keep if self.keep.isDefault() else self.ok).click()
        else:
            super().keyPressEvent(event)

    def accept(self) -> None:
        if self._waiting:
            self._pressed = self.accept
        elif self.plan and isinstance(self.plan.new, Project):
            super().accept()
            self._use(self.plan, self.plan.new)

    def _keep(self) -> None:
        if self._waiting:
            self._pressed = self._keep
        elif self.plan and isinstance(self.plan.drawn, Project):
            super().accept()
            self._use(self.plan, None)

    def _stop(self) -> None:
        self.session.jobs.cancel(self)

    def _typed_share(self) -> float | None:
        text = self.share.text().strip().removesuffix("%")
        if not text:
            return None
        if not 0 <= (percent := parse_number(text)) < 100:
            raise BadInput("Hold out from 0 to 99 percent of the rows. 20 is usual.")
        return percent / 100

    def _planned(self, plan: DataPlan) -> None:
        self.plan, self._waiting = plan, False
        self.share.setPlaceholderText(exact(round(100 * (plan.share or 0), 10)))
        text = plan.new
        if text == NO_TARGET and isinstance(plan.drawn, Project):
            rows = counted(len(plan.summary.rows), "row")
            text = (
                f"With no target, the drawn network can predict for {rows}. "
                "To keep the project's own data, use Data → Predict for a file."
            )
        if isinstance(text, Project):
            sizes = hidden_specs(text.network)
            if steps := steps_of(text.network):
                sizes = [np.isin(steps[-1], text.network.structure.hidden_neurons).sum()]
            self.hidden.setPlaceholderText(", ".join(map(str, sizes)))
            testing = f" and {plan.test_rows:,} to test" if plan.test_rows else ""
            training = counted(len(plan.summary.rows) - plan.test_rows, "row")
            text = f"{training} to train on{testing}. New network: {describe(text.network)}"
        self._show(text, plan.drawn if isinstance(plan.drawn, str) else "")
        self.show_plan(plan)
        if pressed := self._pressed:
            self._pressed = None
            pressed()

    def _show(self, text: str, misfit: str) -> None:
        can_build = bool(self.plan and isinstance(self.plan.new, Project))
        can_keep = bool(self.plan and not misfit)
        self.outcome.setText(text)
        set_role(self.outcome, "strong" if can_build or can_keep else "warning")
        aside = self.plan.drawn_notes if self.plan else ""
        self.misfit.setText(f"The drawn network does not fit. {misfit}" if misfit else aside)
        self.keep.setToolTip(tip(misfit))
        self.ok.setEnabled(can_build)
        self.keep.setEnabled(can_keep)
        # A loop that the user has just unrolled is what the sequences are for.
        unrolled = bool(self.plan and is_sequence(self.plan.data) and steps_of(self.session.network))
        # So is a model that was imported, and has only its inputs' ranges for data.
        network = self.session.network
        imported = not self.session.live.has_data_set and has_ranges(network)
        wanted = self._own or unrolled or imported
        usual = not can_build or (
            wanted and not (self.plan and self.plan.learnt_note) and not self.hidden.text()
        )
        (self.keep if can_keep and usual else self.ok).setDefault(True)
