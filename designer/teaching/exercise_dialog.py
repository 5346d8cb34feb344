"""The dialog in which a teacher makes an exercise, or edits one."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTabWidget, QWidget

from ...core.errors import BadInput, Progress
from ...core.exercise import Exercise
from ...core.project import Project
from ...core.teaching.handout import STARTS, hand_out
from ...core.teaching.marking import mark
from ...core.teaching.task import task_of
from ...core.training.defaults import default_loss
from ..document.session import Session
from ..tasks.background import Background
from ..widgets.basics import Choice, column, label, named, row, set_role
from ..widgets.dialogs import Dialog, confirm
from ..widgets.markdown import MarkdownView
from .rules_form import RulesForm

_AS_OPENED = "opened"
_TITLE, _TASK, _RULES = "exercise title", "exercise task", "exercise rules"


class ExerciseDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        exercise: Exercise,
        opened: Project | None,
        write: Callable[[QWidget, Project], bool],
    ) -> None:
        """Make the dialog. `opened` is the file being edited, if any. `write` may raise `BadInput`."""
        super().__init__(parent, "Edit the exercise" if opened else "Make an exercise", "Save exercise…")
        self._session, self._project, self._opened, self._write = session, session.project, opened, write
        self._trial = Background(session.jobs, self._reviewed, partial(self._say, role="warning"))
        self.exercise = exercise
        """As it was last typed in a form that makes sense."""
        drafts = session.document.drafts
        title, task = drafts.get(_TITLE, exercise.title), drafts.get(_TASK, exercise.task)
        self.title = named(QLineEdit(title, placeholderText="Title", maxLength=200), "Title")
        hint = "What should the student build? Markdown works: **bold**, lists, tables."
        self.task = named(QPlainTextEdit(task, placeholderText=hint, tabChangesFocus=True), "Task")
        self.preview = MarkdownView("Preview")
        pages = named(QTabWidget(documentMode=True), "Task and preview")
        pages.addTab(self.task, "Task")
        pages.addTab(self.preview, "Preview")
        pages.currentChanged.connect(lambda: self.preview.show_markdown(self.task.toPlainText()))

        network = self._project.network
        loss = exercise.loss or self._project.training.loss or default_loss(network, session.live.samples)
        self.form = RulesForm(exercise, loss, network)
        if _RULES in drafts:
            self.form.show_typed(drafts[_RULES])
        self.form.setFixedWidth(330)
        starts = [(_AS_OPENED, "The network that the exercise came with")] if opened else []
        self.start = Choice(
            "Students start from", starts + [(name, start[0]) for name, start in STARTS.items()]
        )
        self.note = label(wrap=True)
        self.note.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 4)
        rules = column(
            label("Rules", "strong"), self.form, label("Students start from", "strong"), self.start, None
        )
        self.set_body(row(column(self.title, pages), rules, spacing=20, stretch=True), self.note)
        self.resize(780, 480)
        self.title.setFocus()
        self.title.selectAll()
        self.title.textChanged.connect(lambda: drafts.update({_TITLE: self.title.text()}))
        self.task.textChanged.connect(lambda: drafts.update({_TASK: self.task.toPlainText()}))
        self.form.edited.connect(lambda: drafts.update({_RULES: self.form.typed()}))
        self.form.edited.connect(self._review)
        self.start.activated.connect(self._review)
        self.finished.connect(self._keep)
        self._review()

    def _typed(self) -> Exercise:
        self.exercise = self.exercise.but(title=self.title.text().strip(), task=self.task.toPlainText())
        self.exercise = self.form.rules(self.exercise)
        return self.exercise

    def _recipe(self) -> Callable[[], Project]:
        start = self.start.currentData()
        if self._opened and start == _AS_OPENED:
            return partial(hand_out, self._opened, self._typed(), "same")
        return partial(hand_out, self._project, self._typed(), start)

    def _review(self) -> None:
        self._trial.cancel()
        try:
            work = partial(_trial, self._recipe(), self._project)
        except BadInput as error:
            self._say(str(error), "warning")
        else:
            self._trial.request(work)

    def _reviewed(self, result: tuple[bool, str]) -> None:
        gives_away, problem = result
        if gives_away:
            self._say("The starting network already passes, so students would get the solution.", "warning")
        elif problem:
            self._say(f"The open network does not pass these rules. {problem}", "muted")
        else:
            self._say("✓ The open network passes these rules, and the starting network does not.", "good")

    def _say(self, text: str, role: str) -> None:
        self.note.setText(text)
        set_role(self.note, role)

    def accept(self) -> None:
        """Write the file. If that fails, the dialog stays open with all that was typed."""
        question = "The starting network already solves this exercise. Hand it out all the same?"
        self._trial.cancel()  # it may not have ended, so it is neither trusted nor left to speak later
        try:
            project = self._recipe()()
            gives_away = self._session.jobs.wait(
                "Checking", lambda: mark(task_of(project), project.network).passed
            )
            if gives_away and not confirm(self, question, "Go back", "Hand it out"):
                return
            if self._write(self, project):
                for key in (_TITLE, _TASK, _RULES):
                    self._session.document.drafts.pop(key, None)
                super().accept()
        except BadInput as error:
            self._say(str(error), "warning")

    def _keep(self) -> None:
        self._trial.cancel()
        with suppress(BadInput):
            self._typed()


def _trial(recipe: Callable[[], Project], own: Project, progress: Progress) -> tuple[bool, str]:
    """Say whether the starting network passes, and why the teacher's own does not."""
    project = recipe()
    task = task_of(project)
    return mark(task, project.network, progress).passed, mark(task, own.network, progress).problem
