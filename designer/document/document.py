"""The open project, and the ways that it changes: edits, previews of a gesture, and a training run."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ...core.errors import BadInput, NeurodraftError
from ...core.files import Stamp, stamp_of
from ...core.history import History
from ...core.network import Network
from ...core.project import Edit, Project, on_network
from .changes import Change, between


class Document(QObject):
    """What is shown is the latest step, then a run's weights so far, then a gesture's preview."""

    changed = Signal(object)
    """With a `Change`. Views redraw from `project`, and keep no copy of it."""
    refused = Signal(str)
    """An edit could not be made, for this reason."""
    interrupted = Signal(bool)
    """The run must stop, and stream no more. With True the cause is an edit, after which it may go on."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = Project()
        self.history = History(self.project)
        self.path: Path | None = None
        self.stamp: Stamp | None = None
        """Of the file at `path`, as it was opened or saved."""
        self.name = "Untitled"
        self.drafts: dict[str, str] = {}
        """Text that was typed into a dialog and not yet used. The dialog and the recovery copy keep it."""
        self._saved: Project | None = self.project
        self._preview: Edit | None = None
        self._run: tuple[Edit, str, object] | None = None
        self._merge: object = None
        self._waiting = Change.NOTHING
        self.announcing = Change.NOTHING
        """The change that the views are being told of right now, one after another."""

    @property
    def network(self) -> Network:
        return self.project.network

    @property
    def modified(self) -> bool:
        return self.project is not self._saved

    @property
    def moving(self) -> bool:
        """Whether more changes are about to follow, so that views may draw roughly. `HISTORY` ends it."""
        return self._preview is not None or self._run is not None

    @property
    def streaming(self) -> bool:
        return self._run is not None

    @property
    def undo_label(self) -> str | None:
        """What Undo would take back."""
        return self._run[1] if self._run and self._run[2] != self._merge else self.history.undo_label

    def open(
        self, project: Project, path: Path | None = None, name: str = "Untitled", kept: bool = True
    ) -> None:
        """Replace everything. `kept` is False for work that exists nowhere else."""
        self._run = self._preview = self._merge = None
        self.interrupted.emit(False)
        self.project, self.history, self._saved = project, History(project), project if kept else None
        self.path, self.name = path, path.name if path else name
        self.drafts = {}
        self.stamp = path and stamp_of(path)
        self._emit(Change.EVERYTHING & ~Change.LOOK)

    def mark_saved(self, project: Project, path: Path) -> None:
        self._saved, self.path, self.name, self.stamp = project, path, path.name, stamp_of(path)
        self._emit(Change.HISTORY)

    def mark_unsaved(self) -> None:
        """Note that the file no longer holds this work."""
        self._saved = None
        self._emit(Change.HISTORY)

    def edit(self, label: str, edit: Edit, merge: object = None) -> bool:
        """Make one undo step, or say why not. Edits in a row with an equal `merge` make one step together."""
        self._preview = None
        result = self._attempt(edit)
        if result is not None:
            self._push(edit(self.history.current) if self._run else result, label, merge)
        self._show(Change.HISTORY)
        return result is not None

    def edit_network(self, label: str, edit: Callable[[Network], Network], merge: object = None) -> bool:
        return self.edit(label, on_network(edit), merge)

    def preview(self, edit: Edit) -> None:
        """Show `edit` in place of the last preview, until `commit` or `cancel`."""
        if (result := self._attempt(edit)) is not None:
            self._preview = edit
            self._show(Change.NOTHING, result)

    def commit(self, label: str) -> None:
        if self._preview:
            self.edit(label, self._preview)

    def cancel(self) -> None:
        if self._preview:
            self._preview = None
            self._show(Change.HISTORY)

    def stream(self, label: str, edit: Edit, merge: object) -> None:
        """Show a run's weights so far, until `end_stream` makes them a step."""
        self._run = edit, label, merge
        self._show(Change.NOTHING)

    def end_stream(self) -> None:
        if self._run:
            (_, label, merge), result = self._run, self._base()
            self._run = None
            self._push(result, label, merge)
            self._show(Change.HISTORY)

    def join_last_step(self) -> object:
        """Return a `merge` key with which the next change becomes part of the latest undo step."""
        self._merge = object()
        return self._merge

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def announce(self, change: Change) -> None:
        """Tell the views of a change in view state, once they all know of any change before it."""
        self._waiting |= change
        if not self.announcing:
            self._emit(Change.NOTHING)

    def _emit(self, change: Change) -> None:
        change, self._waiting = change | self._waiting, Change.NOTHING
        outer, self.announcing = self.announcing, self.announcing | change
        try:
            self.changed.emit(change)
        finally:
            self.announcing = outer
        if self._waiting:
            self.announce(Change.NOTHING)

    def _travel(self, step: Callable[[], None]) -> None:
        self._preview = None
        self.interrupt()
        self._merge = None
        step()
        self._show(Change.HISTORY)

    def interrupt(self, by_edit: bool = False) -> None:
        """Stop any run, and keep the weights that it has shown."""
        self.end_stream()
        self.interrupted.emit(by_edit)

    def _base(self) -> Project:
        return self._run[0](self.history.current) if self._run else self.history.current

    def _attempt(self, edit: Edit) -> Project | None:
        base = self._base()
        try:
            result = edit(base)
            if base.exercise:
                from ...core.teaching.handout import edit_refusal

                if reason := edit_refusal(base, result):
                    raise BadInput(reason)
        except NeurodraftError as error:
            self.refused.emit(str(error))
            return None
        old, new = (project.training.but(epochs=None) for project in (base, result))
        if between(base, result) & Change.NETWORK_OR_DATA or old != new:
            self.interrupt(by_edit=True)
        return result

    def _push(self, project: Project, label: str, merge: object) -> None:
        if between(self.history.current, project):
            merging = merge is not None and merge == self._merge
            self.history.push(project, (merging and self.history.undo_label) or label, merging)
            self._merge = merge

    def _show(self, also: Change, project: Project | None = None) -> None:
        if project is None:
            project = self._preview(self._base()) if self._preview else self._base()
        if change := between(self.project, project) | also:
            self.project = project
            self._emit(change)
