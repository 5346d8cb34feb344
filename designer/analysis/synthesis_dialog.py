"""The "Build from a formula or table" dialog."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QLineEdit, QRadioButton, QWidget

from ...core.analysis.logic.boolean_task import BooleanTask, task_of_formula, task_of_project
from ...core.errors import BadInput, listed
from ...core.formulas.tokens import FormulaError
from ...core.text import counted
from ..document.session import Session
from ..widgets.basics import column, label, named, set_role
from ..widgets.dialogs import Dialog
from ..widgets.theme import TEXT_SIZE

_HELP = (
    "Use not, and, or, xor, nand, nor, ->, <-> or their usual symbols, and brackets. "
    "For several outputs: sum = a xor b; carry = a and b"
)


class SynthDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, build: Callable[[BooleanTask], object]) -> None:
        super().__init__(parent, "Build from a formula or table", "Build")
        project = self._project = session.project
        self._jobs, drafts = session.jobs, session.document.drafts
        self._task: BooleanTask | None = None
        self.from_formula = named(QRadioButton("From a &formula"), "From a formula")
        self.from_table = named(QRadioButton("From the targets in the &table"), "From the table")
        self.formula = named(QLineEdit(drafts.get("boolean formula", "")), "Formula")
        self.formula.setPlaceholderText("(a or b) and not c")
        self.pointer, self.verdict = label(role="warning"), label(wrap=True)
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        fixed.setPixelSize(TEXT_SIZE)
        self.pointer.setFont(fixed)
        # Room is kept for a mistake, so that nothing jumps while one is typed and put right.
        self.pointer.setFixedSize(480, 2 * self.pointer.fontMetrics().lineSpacing() + 2)
        self.verdict.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        typed = column(self.formula, label(_HELP, "muted", wrap=True), spacing=4, margins=(22, 0, 0, 0))
        self.set_body(
            self.from_formula, typed, self.from_table, column(self.pointer, self.verdict, spacing=2), None
        )

        # A formula brings a truth table of its own, which would replace an exercise's task.
        (self.from_table if project.exercise else self.from_formula).setChecked(True)
        self.from_formula.setEnabled(not project.exercise)
        self.formula.setEnabled(not project.exercise)
        self.formula.textEdited.connect(lambda: self.from_formula.setChecked(True))
        self.formula.textChanged.connect(self._check)
        self.formula.textEdited.connect(lambda text: drafts.update({"boolean formula": text}))
        self.accepted.connect(lambda: drafts.pop("boolean formula", None))
        self.from_table.toggled.connect(self._check)
        self.accepted.connect(lambda: self._task and build(self._task))
        self.formula.setFocus()
        self.formula.selectAll()
        self._check()

    def _check(self) -> None:
        text, self._task, pointer, verdict = self.formula.text(), None, "", "Type a formula."
        wrong = False
        try:
            if self.from_table.isChecked():
                self._task = self._jobs.wait("Reading the table", partial(task_of_project, self._project))
            elif text.strip():
                read = partial(task_of_formula, text, self._project.signed)
                self._task = self._jobs.wait("Reading the formula", read)
        except FormulaError as error:
            verdict, wrong = f"At character {error.start + 1}: {error.reason}", True
            left = max(error.start - 30, 0)
            marks = "^" * min(max(error.stop - error.start, 1), 25)
            pointer = f"{text[left : left + 58]}\n{' ' * (error.start - left)}{marks}"
        except BadInput as error:
            verdict, wrong = str(error), True
        if task := self._task:
            inputs, outputs = (listed((n.name for n in nodes), 5) for nodes in (task.inputs, task.outputs))
            verdict = f"{outputs} from {inputs}, over {counted(len(task.table), 'row')}."
            if self._project.network.nodes:
                data = " and data" * bool(self._project.data and not self.from_table.isChecked())
                verdict += f" This replaces the present network{data}, and can be undone."
        self.pointer.setText(pointer)
        self.verdict.setText(verdict)
        set_role(self.verdict, "warning" if wrong else "" if self._task else "muted")
        self.ok.setEnabled(self._task is not None)
