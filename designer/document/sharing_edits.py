"""Sharing weights and biases, and parting them again, as the menus and the inspector offer it."""

from ...core.arrays import Ints
from ...core.network import sharing
from .large_edits import rewire
from .session import Session


def share_weights(session: Session, edges: Ints) -> None:
    rewire(session, "Share weight", lambda network: sharing.share_weights(network, edges))


def share_biases(session: Session, neurons: Ints) -> None:
    rewire(session, "Share bias", lambda network: sharing.share_biases(network, neurons))


def unshare(session: Session, neurons: Ints, edges: Ints) -> None:
    rewire(session, "Stop sharing", lambda network: sharing.unshare(network, neurons, edges))
