"""The edits that say how to read a network without data: its inputs' ranges, and which output wins."""

from numpy.typing import ArrayLike

from ...core.network import Network, edits
from ...core.network.node import Winner
from ...core.network.ranges import range_of, with_ranges
from .large_edits import rewire
from .session import Session


def set_range(session: Session, nodes: ArrayLike, low: float, high: float) -> None:
    """Give these inputs a range, and bring the probe into it."""

    def edit(network: Network) -> Network:
        return edits.change_nodes(with_ranges(network), nodes, range=(low, high))

    live = session.live
    if rewire(session, "Set range", edit) and live.uses_ranges:
        inside = live.probe.clip(*live.ranges.T)
        if (outside := inside != live.probe).any():
            live.set_probe(inside[outside], session.network.inputs[outside])


def set_range_end(session: Session, node: int, value: float, highest: bool) -> None:
    """Move one end of an input's range. If it passes the other end, that one moves along."""
    low, high = range_of(session.network.nodes[node])
    width = max(high - low, abs(value))
    if highest:
        set_range(session, [node], low if low < value else value - width, value)
    else:
        set_range(session, [node], value, high if value < high else value + width)


def winner_choices(session: Session) -> list[Winner]:
    """List the ways to pick a winner. Where there are targets, they say that the largest wins."""
    network, live = session.network, session.live
    free = live.uses_ranges or any(node.winner for node in network.nodes_at(network.outputs))
    scores = bool(live.reading.groups) and live.samples is None
    return ["largest", "smallest"] if len(network.outputs) > 1 and (free or scores) else []


def set_winner(session: Session, winner: Winner) -> None:
    rule = session.live.reading
    if not rule.groups or (rule.signs < 0).any() != (winner == "smallest"):
        rewire(session, "Choose the winner", lambda n: edits.change_nodes(n, n.outputs, winner=winner))
