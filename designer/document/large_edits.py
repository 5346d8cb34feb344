"""Edits that take long on a large project, made in a thread while the window goes on painting."""

import gc
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QTimer

from ...core.errors import NeurodraftError
from ...core.network import Network
from ...core.project import Edit, Project, on_network
from .session import Session

_T = TypeVar("_T")
_QUICK_CELLS, _QUICK_EDGES, _QUICK_DEPTH = 500_000, 20_000, 100
_SHOWN_MS = 1_000


def has_many_edges(network: Network) -> bool:
    return len(network.weights) > _QUICK_EDGES


def is_large(project: Project) -> bool:
    network, data = project.network, project.data
    if data is not None and len(data) * len(data.columns) > _QUICK_CELLS:
        return True
    return has_many_edges(network) or network.structure.depths.max(initial=0) > _QUICK_DEPTH


def compute_waiting(session: Session, title: str, project: Project, work: Callable[[], _T]) -> _T:
    """Return the result of `work`, from a thread if `project` is large. Keys and clicks wait for it."""
    return session.jobs.wait(title, work) if is_large(project) else work()


def read_ahead(session: Session, project: Project) -> None:
    """Compute the samples of `project` before it is shown, so that no view has to wait for them."""
    compute_waiting(session, "Reading the data", project, partial(session.live.look_ahead, project))
    _free_old_data(session, project)


def _free_old_data(session: Session, project: Project) -> None:
    """Collect garbage once other data is on show. A closed preview or an old run may hold a whole table."""
    if project.data is not session.project.data and is_large(project):
        QTimer.singleShot(_SHOWN_MS, session, gc.collect)


def edit_large(session: Session, label: str, edit: Edit, slow: bool = False) -> bool:
    """Make an edit, in a thread if it is `slow` or the project is large.

    If a run moves on meanwhile, it is made again.
    """
    basis = session.project
    if not (slow or is_large(basis)):
        return session.document.edit(label, edit)

    def work() -> Project:
        result = edit(basis)
        session.live.look_ahead(result)
        return result

    try:
        result = session.jobs.wait(label, work)
    except NeurodraftError as error:
        session.warn(str(error))
        return False
    _free_old_data(session, result)
    return session.document.edit(label, lambda project: result if project is basis else edit(project))


def rewire(session: Session, label: str, edit: Callable[[Network], Network]) -> bool:
    """Make an edit of more than numbers, after which the network is checked and planned afresh."""
    return edit_large(session, label, on_network(edit))
