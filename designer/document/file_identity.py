"""Keeps Save from writing new work over the file of earlier work, when one undo step lies between them."""

from pathlib import Path
from weakref import WeakKeyDictionary, ref

from PySide6.QtCore import QObject, Signal

from ...core.files import Stamp
from ...core.project import Project
from .changes import Change
from .document import Document

_File = tuple[Path | None, str, Stamp | None]
"""A path, a name, and the file's stamp."""


class FileIdentity(QObject):
    """The file's path and name stay on their own side of such a step, through Undo and Redo."""

    crossed = Signal()
    """Such a step was made, undone or redone, so the network is another one."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._shown = ref(document.history.current)
        self._before: WeakKeyDictionary[Project, ref[Project]] = WeakKeyDictionary()
        self._other_side: WeakKeyDictionary[Project, _File | None] = WeakKeyDictionary()
        document.changed.connect(self._follow)

    @property
    def just_begun(self) -> bool:
        """Whether the project is new work that has not been edited or saved."""
        return self._document.path is None and bool(self._other_side.get(self._document.project))

    def begin(self, label: str, project: Project, name: str | None) -> bool:
        """Put `project` in place of the present one, as an undo step. With no `name`, the file stays."""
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
                document.announce(Change.REPLACED | Change.HISTORY | Change.PLANE)
