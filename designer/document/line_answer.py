"""The last answer to “Can one straight line do this?”, for as long as the data stays the same."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from .changes import Change
from .session import Session

if TYPE_CHECKING:
    from ...core.analysis.regions.separability import Separation


class LineAnswer(QObject):
    """Get it with `session.part(LineAnswer)`."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.separation: Separation | None = None
        """None until the question is asked of the present data."""
        self.shown = False
        """Whether the plot draws it."""
        self._question = self.question()
        session.document.changed.connect(self._follow)
        session.escaped.connect(self.hide)

    def question(self) -> tuple[object, ...]:
        """All that an answer depends on."""
        project, network = self._session.project, self._session.network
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
