"""The runs of the open project, as the curves and the lessons read them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...core.network import Network
from ...core.project import Project
from ..document.changes import Change
from ..document.document import Edit, on_network
from ..document.session import Session

if TYPE_CHECKING:
    from ...core.settings import ResolvedSettings
    from ...core.training.run import Curves
    from ...core.training.scores import Score

_MOST_RECORDS = 100


@dataclass(eq=False)
class Record:
    number: int
    chosen: "ResolvedSettings"
    solve: bool = False
    """It was Solve, whose epochs are steps, and for which only the loss in `chosen` counts."""
    epochs: float = 0
    curves: "Curves | None" = None
    score: "Score | None" = None
    """On every row, where it last stopped. None while it goes, and for a moment after."""
    diverged: bool = False


def having(network: Network) -> Edit:
    """The edit that takes the weights and biases of `network`, and leaves the nodes where they are."""
    return on_network(lambda present: present.with_parameters(network.weights, network.biases))


def same_task(one: Project, other: Project) -> bool:
    return (
        one.network.structure is other.network.structure
        and one.data is other.data
        and one.signed == other.signed
    )


class Runs(QObject):
    changed = Signal()
    """A record, or the state of Train or Solve."""
    started = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.records: list[Record] = []
        """Oldest first."""
        self._origin: Network | None = None
        self._left: Network | None = None
        session.document.changed.connect(self._follow)

    @property
    def latest(self) -> Record | None:
        return self.records[-1] if self.records else None

    def add(self, chosen: "ResolvedSettings", solve: bool = False) -> Record:
        if not self.untouched:
            self._origin = self._session.network
        self._left = self._session.network
        record = Record(self.latest.number + 1 if self.latest else 1, chosen, solve)
        self.records = [*self.records[1 - _MOST_RECORDS :], record]
        return record

    def show(self, label: str, network: Network, step: object) -> None:
        """Stream a run's weights into the document. Those with the same `step` make one undo step."""
        self._left = network
        self._session.document.stream(label, having(network), step)

    @property
    def untouched(self) -> bool:
        """Whether the network is just as the last run left it."""
        return self._is(self._left)

    @property
    def can_reset(self) -> bool:
        origin = self._origin
        return bool(origin and origin.structure is self._session.network.structure and not self._is(origin))

    def reset(self) -> None:
        """Back to the weights before the run, or before the first of several that went on from each other."""
        if self._origin and self.can_reset:
            self._left = None
            self._session.document.edit("Reset weights", having(self._origin))

    def forget_earlier(self) -> None:
        self.records = self.records[-1:]
        self.changed.emit()

    def _is(self, other: Network | None) -> bool:
        network = self._session.network
        return (
            other is not None
            and other.structure is network.structure
            and np.array_equal(other.weights, network.weights)
            and np.array_equal(other.biases, network.biases)
        )

    def _follow(self, change: Change) -> None:
        if Change.OPENED in change:
            self.records, self._origin, self._left = [], None, None
            self.changed.emit()
