"""Undo and redo: a list of earlier projects, bounded by count and by memory."""

from typing import NamedTuple

from .project import Project

MAX_STEPS = 1_000
MAX_BYTES = 200_000_000
_NODE_BYTES = 250


class _Step(NamedTuple):
    project: Project
    label: str
    size: int
    """Roughly the bytes that it does not share with the step before."""


class History:
    def __init__(self, project: Project) -> None:
        self._steps = [_Step(project, "", 0)]
        self._at = 0

    @property
    def current(self) -> Project:
        return self._steps[self._at].project

    @property
    def undo_label(self) -> str | None:
        """Name what Undo would take back, or give None when there is nothing."""
        return self._steps[self._at].label if self._at else None

    @property
    def redo_label(self) -> str | None:
        return self._steps[self._at + 1].label if self._at + 1 < len(self._steps) else None

    def neighbour(self, by: int) -> Project:
        """Return the project that Undo (−1) or Redo (1) would show."""
        return self._steps[min(max(self._at + by, 0), len(self._steps) - 1)].project

    def push(self, project: Project, label: str, merge: bool = False) -> None:
        """Add a step. With `merge` it replaces the latest one, as the next of several nudges does."""
        if merge and self._at:
            self._at -= 1
        self._steps[self._at + 1 :] = [_Step(project, label, _added_bytes(self.current, project))]
        total = sum(step.size for step in self._steps)
        while len(self._steps) > 2 and (len(self._steps) > MAX_STEPS + 1 or total > MAX_BYTES):
            total -= self._steps.pop(0).size
        self._at = len(self._steps) - 1

    def undo(self) -> None:
        self._at = max(self._at - 1, 0)

    def redo(self) -> None:
        self._at = min(self._at + 1, len(self._steps) - 1)


def _added_bytes(old: Project, new: Project) -> int:
    def arrays(project: Project) -> dict[int, int]:
        network, columns = project.network, project.data.columns if project.data else ()
        held = [network.sources, network.targets, network.weights, network.locked]
        return {id(array): array.nbytes for array in held + [column.values for column in columns]}

    shared = arrays(old)
    size = sum(size for identity, size in arrays(new).items() if identity not in shared)
    if new.network.nodes is not old.network.nodes:
        size += _NODE_BYTES * len(new.network.nodes)
    if new.network.structure is not old.network.structure:
        size += 8 * new.network.weights.nbytes  # what is worked out from the wiring stays with it
    if new.experiment and new.experiment is not old.experiment:
        size += sum(len(run.weights) + len(run.curve) + _NODE_BYTES for run in new.experiment.runs)
    return size
