"""The last answer to “Can one straight line do this?”, for as long as the data stays the same."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from .changes import Change
from .document import Document

if TYPE_CHECKING:
    from ...core.analysis.regions.separability import Separation


class LineAnswer(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.separation: Separation | None = None
        """None until the question is asked of the present data."""
        self.shown = False
        """Whether the plot draws it."""
        self._question = self.question()
        document.changed.connect(self._follow)

    def question(self) -> tuple[object, ...]:
        """Return all that an answer depends on."""
        project, network = self._document.project, self._document.network
        ends = [network.nodes[index] for index in (*network.inputs, *network.outputs)]
        return project.data, project.signed, [(node.id, node.column, node.category) for node in ends]

    def give(self, separation: "Separation | None") -> None:
        self.separation, self.shown, self._question = separation, separation is not None, self.question()
        self.changed.emit()

    def hide(self) -> None:
        if self.shown:
            self.shown = False
            self.changed.emit()

    def _follow(self, change: Change) -> None:
        touched = self.separation and change & (Change.DATA | Change.STRUCTURE)
        if touched and (Change.OPENED in change or self.question() != self._question):
            self.give(None)
