"""Lessons in the Learn menu."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from ..commands.command import Command, Desk, Entry, Submenu
from ..document.session import Session
from ..files import commands as files
from ..widgets.basics import menu_text
from .lesson_progress import LessonProgress, Listing, listings

if TYPE_CHECKING:
    from .lesson_controller import Course


class _Link:
    """Ties a window to its course, which is loaded with the first lesson so that start-up need not wait."""

    def __init__(self, _session: Session) -> None:
        self.made = False


def _course(desk: Desk) -> "Course":
    from .lesson_controller import Course

    course, link = desk.session.part(Course), desk.session.part(_Link)
    if not link.made:
        link.made, course.may_drop = True, partial(files.may_drop, desk)
        course.staged.connect(partial(_arrange, desk, course))
        course.changed.connect(lambda: course.stage or desk.workspace.withdraw("Lesson"))
    return course


def _arrange(desk: Desk, course: "Course") -> None:
    for tab in ["Lesson", *(course.stage.step.tabs if course.stage else [])]:
        desk.workspace.turn_to(tab)
    QTimer.singleShot(0, desk.canvas, desk.canvas.fit)  # once the panel has taken its room


def begin(listing: Listing, desk: Desk) -> None:
    _course(desk).begin(listing)


def _progress(desk: Desk, listing: Listing) -> LessonProgress:
    return LessonProgress(desk.session.preferences, listing)


def _title(listing: Listing, desk: Desk) -> str:
    return menu_text(listing.title) + "  ✓" * _progress(desk, listing).finished


def _go_on(desk: Desk) -> None:
    """With the last lesson that was begun, or the one after it."""
    begun = [place for place, listing in enumerate(listings()) if _progress(desk, listing).done]
    ahead = listings()[max(begun, default=0) :] + listings()
    begin(next((listing for listing in ahead if not _progress(desk, listing).finished), ahead[0]), desk)


def _go_on_title(desk: Desk) -> str:
    begun = any(_progress(desk, listing).done for listing in listings())
    return "Co&ntinue the lessons" if begun else "&Start the lessons"


ENTRIES: list[Entry] = [
    Command("lessons", "&Start the lessons", _go_on, title=_go_on_title),
    Submenu(
        "&Lessons",
        [
            Command(f"lesson {number}", each.title, partial(begin, each), title=partial(_title, each))
            for number, each in enumerate(listings(), 1)
        ],
    ),
]
