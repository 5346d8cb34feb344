"""Undoable steps that begin other work, which Save must not write over the file that was open."""

from collections.abc import Callable
from pathlib import Path
from weakref import WeakKeyDictionary, ref

from PySide6.QtCore import QObject, Signal

from ...core.files import Stamp
from ...core.project import Project
from .changes import Change
from .large_edits import read_ahead
from .session import Session


class FreshStarts(QObject):
    """The file's path and name stay on their own side of such a step, through Undo and Redo."""

    crossed = Signal()
    """Such a step was made, undone or redone, so the network is another one."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._document = session, session.document
        self.may_drop: Callable[[], bool] = lambda: True
        """Asks about unsaved work. The window's actions supply it."""
        self._shown = ref(self._document.history.current)
        self._before: WeakKeyDictionary[Project, ref[Project]] = WeakKeyDictionary()
        self._other_side: WeakKeyDictionary[Project, tuple[Path | None, str, Stamp | None] | None] = (
            WeakKeyDictionary()
        )
        self._document.changed.connect(self._follow)

    def begin(self, label: str, project: Project, name: str | None) -> bool:
        """Put `project` in place of the present one. With no `name`, it stays the same file."""
        # Other work is saved elsewhere, so nothing later would ask about the changes to this.
        untouched = self._document.path is None and self._other_side.get(self._document.project)
        if name is not None and not untouched and not self.may_drop():
            return False
        read_ahead(self._session, project)
        self._document.end_stream()
        self._before[project] = ref(self._document.history.current)
        self._other_side[project] = None if name is None else (None, name, None)
        return self._document.edit(label, lambda _: project)

    def _follow(self, change: Change) -> None:
        document = self._document
        was, now = self._shown(), document.history.current
        self._shown = ref(now)
        if was is None or was is now or Change.OPENED in change:
            return
        for earlier, later in ((was, now), (now, was)):
            if later in self._before and self._before[later]() is earlier:
                if other := self._other_side[later]:
                    self._other_side[later] = document.path, document.name, document.stamp
                    document.path, document.name, document.stamp = other
                self.crossed.emit()
                document.announce(Change.HISTORY | Change.PLANE)
