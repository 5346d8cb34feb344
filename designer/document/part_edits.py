"""Edits of parts that the canvas, the palette, the inspector and the menus all offer."""

from collections.abc import Callable

from ...core.network import Network
from ...core.network.members import UsePath
from ...core.network.parts import editing
from ...core.network.parts.uses import nodes_in, only_use, use_at, uses_by_part
from .large_edits import rewire
from .session import Session


def selected_use(session: Session) -> UsePath | None:
    """Find the use of a part that is selected, alone and as a whole."""
    network = session.network
    return only_use(network, session.selection.nodes) if network.structure.has_parts else None


def is_linked(network: Network, path: UsePath) -> bool:
    return len(uses_by_part(network)[use_at(network, path).part]) > 1


def edit_use(
    session: Session, label: str, edit: Callable[[Network, UsePath], Network], path: UsePath
) -> bool:
    return rewire(session, label, lambda network: edit(network, path))


def toggle_open(session: Session, path: UsePath) -> None:
    """Open a use and select nothing, so that the next click picks a node inside. Or close and select it."""
    closing = use_at(session.network, path).open
    if edit_use(session, "Close part" if closing else "Open part", editing.toggle_open, path):
        session.selection.set(nodes_in(session.network, path) if closing else [])


def rename_part(session: Session, path: UsePath, name: str) -> None:
    old = use_at(session.network, path).part
    rewire(session, "Rename part", lambda network: editing.rename_part(network, old, name.strip()))


def select_new_use(session: Session, before: Network, part: str) -> None:
    """Select the first use of `part` that the network `before` did not have."""
    uses = uses_by_part(session.network).get(part, [])
    if new := [path for path in uses if path not in before.structure.part_uses]:
        session.selection.set(nodes_in(session.network, new[0]))


def place_part(session: Session, part: Network, spot: tuple[float, float] | None, linked: bool) -> bool:
    """Add a use of a part's template at `spot`, or else at a free place, and select it."""
    count, spot = len(session.network.nodes), spot or editing.free_spot_for(session.network, part)
    placed = rewire(session, "Place part", lambda network: editing.place(network, part, spot, linked))
    if placed:
        session.selection.set(range(count, count + len(part.nodes)))
    return placed
