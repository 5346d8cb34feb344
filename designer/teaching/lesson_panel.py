"""The Lesson tab: one step at a time, with its task, how it stands, hints and "Show me"."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from ...core.teaching.lessons.goals import passes
from ...core.teaching.lessons.play import LessonPosition
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..widgets.basics import (
    button,
    card,
    column,
    holding,
    label,
    link,
    menu_button,
    offer,
    row,
    scrolling,
    set_role,
    show_or_hide,
)
from ..widgets.dialogs import confirm
from ..widgets.fields import NumberField
from ..widgets.theme import font
from .lesson_commands import LessonCommands
from .lesson_parts import Dots, LessonPicture, Prose
from .lesson_progress import LessonFile, LessonProgress, lesson_files

_MARGIN = 14


def _card(role: str, *parts: QWidget) -> QFrame:
    return card(role, column(*parts, spacing=4, margins=(10, 8, 10, 8)))


class LessonPanel(View):
    watches = Change.LOOK

    def __init__(self, session: Session, lessons: LessonCommands) -> None:
        super().__init__(session)
        controller = self.controller = lessons.controller
        self._shown: tuple[LessonPosition | None, bool, int] = None, False, 0
        self.title, self.heading = label(role="muted", wrap=True), label(wrap=True)
        self.heading.setFont(font(16, True))
        self.dots, self.drawing = Dots(controller.go), LessonPicture()
        self.text, self.task, self.hints, self.after = map(Prose, ("Text", "Task", "Hints", "Result"))
        self.answer, self.standing = NumberField("Your answer", optional=True), label(role="muted", wrap=True)
        self.answer.setPlaceholderText("Your answer")
        self.answer.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.answer.entered.connect(controller.reply)
        self._check = button("Check", self.answer.commit)
        self._reply = holding(row(self.answer, self._check))
        self._task_card = _card("notice", self.task, self._reply, self.standing)
        self.result = _card("card", label("✓ Done", "good"), self.after)
        self.away = _card(
            "card",
            label("Another project is open, so the lesson is waiting.", wrap=True),
            button("Return to the lesson", lambda: self._move(0)),
        )
        parts = self.heading, self.drawing, self.text, self._task_card, self.hints, self.result, self.away
        self.scroller = scrolling(holding(column(*parts, None, margins=(_MARGIN, 0, _MARGIN, 6))))

        self.hint, self.show_me = button("Hint", controller.hint), button("Show me", controller.show_me)
        self.restart = link("Restart step", controller.restart, "Put this step's network back as it began")
        self.back, self.next = button("Back", partial(self._move, -1)), button("Next", partial(self._move, 1))
        top = column(self.title, self.dots, spacing=6, margins=(_MARGIN, 10, _MARGIN, 0))
        bottom = column(row(self.hint, self.show_me, None, self.restart), row(self.back, None, self.next))
        bottom.setContentsMargins(_MARGIN, 0, _MARGIN, 12)
        self.setLayout(column(top, self.scroller, bottom))
        self.menu = menu_button("All lessons", self._fill_menu)
        self.corner = holding(row(self.menu, link("Close", controller.close, "Close the lesson")))
        controller.changed.connect(self._show)
        controller.step_shown.connect(self._show_new_step)

    def refresh(self, change: Change) -> None:
        self._show()
        self.drawing.update()

    def _show(self) -> None:
        controller = self.controller
        if not (position := controller.position) or not controller.file:
            return
        step, steps, done, present = position.step, position.lesson.steps, controller.done, controller.is_open
        if position is not self._shown[0]:
            self._turn_page(controller.file, position)
        self.dots.show_steps([each.title for each in steps], controller.progress.done, position.number)
        self.answer.show_value(step.goal.answer if done else controller.answer)
        self.answer.setReadOnly(done)
        self._check.setHidden(done)
        show_or_hide(self.standing, "" if done else self._progress_text(position))
        shown = step.hints[: controller.hints] if present else []
        self.hints.show_markdown("\n\n".join(f"*Hint:* {hint}" for hint in shown))
        self._task_card.setVisible(present)
        self.result.setVisible(done and present)
        self.away.setVisible(not present)

        self.hint.setEnabled(present and controller.hints < len(step.hints))
        self.show_me.setEnabled(present)
        self.restart.setEnabled(present)
        self.back.setEnabled(position.number > 0)
        onward = "Next lesson" if self._following() else "Finish"
        self.next.setText(onward if position.number == len(steps) - 1 else "Next" if done else "Skip")
        set_role(self.next, "primary" if done else "")
        if position is self._shown[0] and (done > self._shown[1] or controller.hints > self._shown[2]):
            QTimer.singleShot(30, self, self._scroll_down)  # once the new text has its height
        self._shown = position, done, controller.hints

    def _turn_page(self, file: LessonFile, position: LessonPosition) -> None:
        step = position.step
        self.title.setText(file.title)
        self.heading.setText(step.title)
        for prose, text in ((self.text, step.text), (self.task, step.task), (self.after, step.after)):
            prose.show_markdown(text)
        self._reply.setVisible(step.goal.answer is not None)
        self.answer.revert()
        picture = file.path.with_name(step.picture) if step.picture else None
        self.drawing.hide()  # and so it stays, if the file is no good
        self.session.attempt(self.drawing.show_file, picture, step.picture_text)
        self.scroller.verticalScrollBar().setValue(0)

    def _show_new_step(self) -> None:
        self._show()
        if self._check.isVisible():
            self.answer.setFocus()

    def _progress_text(self, position: LessonPosition) -> str:
        findings = self.controller.findings
        lines = [f"{'✓' if each.met else '○'}  {each.text}" for each in findings if each.text]
        lines = [line.replace("(now ", "(now\N{NO-BREAK SPACE}") for line in lines]
        if findings and passes(findings) and self.session.document.streaming:
            lines.append("Let the run finish, or stop it.")
        if lines and position.has_own_data(self.session.project):
            lines.append("This step is judged on the data that it began with. Restart it to get that back.")
        return "\n".join(lines)

    def _scroll_down(self) -> None:
        bar = self.scroller.verticalScrollBar()
        bar.setValue(bar.maximum())

    def _following(self) -> LessonFile | None:
        return next((b for a, b in pairwise(lesson_files()) if a == self.controller.file), None)

    def _move(self, by: int) -> None:
        if not (position := self.controller.position):
            return
        if position.number + by < len(position.lesson.steps):
            self.controller.go(position.number + by)
        elif following := self._following():
            self.controller.begin(following)
        else:
            self.controller.close()
            self.session.tell("That was the last step. The Learn menu has exercises to try next.")

    def _fill_menu(self, menu: QMenu) -> None:
        for file in lesson_files():
            tick = "  ✓" * LessonProgress(self.session.preferences, file).finished
            offer(menu, file.title + tick, partial(self.controller.begin, file))
        menu.addSeparator()
        offer(menu, "Start this lesson over…", self._start_over)

    def _start_over(self) -> None:
        question = "Clear this lesson's ticks, and the networks that you made in its steps?"
        if confirm(self, question, "Keep them", "Start over"):
            self.controller.start_over()
