"""Lessons in the Learn menu."""

import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from ...core.files import about, read_bytes
from ..commands.command import Command, CommandContext, Entry, Submenu
from ..files.commands import folder
from ..widgets.basics import menu_text
from ..widgets.dialogs import file_to_open
from .lesson_progress import SUFFIX, LessonFile, LessonProgress, lesson_files

if TYPE_CHECKING:
    from .lesson_controller import LessonController


def _progress(context: CommandContext, file: LessonFile) -> LessonProgress:
    return LessonProgress(context.session.preferences, file)


def _go_on_title(context: CommandContext) -> str:
    begun = any(_progress(context, file).done for file in lesson_files())
    return "Co&ntinue the lessons" if begun else "&Start the lessons"


class LessonCommands:
    def __init__(self, context: CommandContext) -> None:
        self._context = context
        self._controller: LessonController | None = None

    @property
    def controller(self) -> "LessonController":
        """Loaded with the first lesson, so that start-up does not wait for it."""
        if self._controller is None:
            from .lesson_controller import LessonController

            made = self._controller = LessonController(self._context.session)
            made.step_shown.connect(self._arrange)
            made.changed.connect(lambda: made.position or self._context.workspace.withdraw("lesson"))
        return self._controller

    def keep_work(self) -> bool:
        """Keep the open project with its lesson's step, if it belongs to one. Say whether it is kept."""
        return self._controller is not None and self._controller.keep_work()

    def entries(self) -> list[Entry]:
        def command(number: int, file: LessonFile) -> Command:
            def title(context: CommandContext) -> str:
                return menu_text(file.title) + "  ✓" * _progress(context, file).finished

            return Command(f"lesson {number}", file.title, lambda _: self.controller.begin(file), title=title)

        lessons: list[Entry] = [command(*each) for each in enumerate(lesson_files(), 1)]
        go_on = Command("lessons", "&Start the lessons", self._go_on, title=_go_on_title)
        return [
            go_on,
            Submenu("&Lessons", [*lessons, None, Command("open_lesson", "From a &file…", self._choose)]),
        ]

    def open_file(self, path: Path) -> None:
        """Begin a lesson that a teacher has written."""
        with about(path):
            checksum = zlib.crc32(read_bytes(path))
        self.controller.begin(LessonFile(path.absolute(), checksum))

    def _choose(self, context: CommandContext) -> None:
        if path := file_to_open(context.window, "Open a lesson", folder(context), f"Lessons (*{SUFFIX})"):
            self.open_file(path)

    def _arrange(self) -> None:
        position, canvas = self.controller.position, self._context.canvas
        for tab in ["lesson", *(position.step.tabs if position else [])]:
            self._context.workspace.turn_to(tab.lower())  # a lesson's file writes the keys with a capital
        QTimer.singleShot(0, canvas, canvas.fit)  # once the panel has taken its room

    def _go_on(self, context: CommandContext) -> None:
        """Open the last lesson that was begun, or the next one if that is finished."""
        begun = [place for place, file in enumerate(lesson_files()) if _progress(context, file).done]
        ahead = lesson_files()[max(begun, default=0) :] + lesson_files()
        self.controller.begin(next((e for e in ahead if not _progress(context, e).finished), ahead[0]))
