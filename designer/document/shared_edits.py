"""Edits that the canvas, the inspector and the menus all offer, with their effect on the selection."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Ints
from ...core.network import Network, edits
from ...core.project import Project
from .large_edits import read_ahead, rewire
from .session import Session


def begin_new_work(session: Session, label: str, project: Project, name: str | None) -> bool:
    """Put `project` in place of the present one, as an undo step. With a `name`, it is saved elsewhere."""
    # Nothing later would ask about unsaved changes to the file that is left behind.
    if name is not None and not session.file_identity.just_begun and not session.user.may_drop_work():
        return False
    read_ahead(session, project)
    return session.file_identity.begin(label, project, name)


def change_settings(session: Session, label: str, **fields: object) -> bool:
    """Change some of the training settings, or say why they are refused."""

    def edit(project: Project) -> Project:
        settings = project.training.but(**fields)
        settings.check()
        return project.but(training=settings)

    return session.document.edit(label, edit)


def use_textbook_settings(session: Session) -> bool:
    plain = dict.fromkeys(("momentum", "l1", "l2", "dropout", "falling_rate"))
    return change_settings(session, "Use textbook settings", optimizer="sgd", loss="half_squared", **plain)


def grow(session: Session, label: str, edit: Callable[[Network], Network]) -> bool:
    """Make an edit that appends nodes or edges, and select the new nodes, or else the new edges."""
    before = session.network
    if not rewire(session, label, edit):
        return False
    nodes = np.arange(len(before.nodes), len(session.network.nodes))
    session.selection.set(
        nodes, [] if len(nodes) else np.arange(len(before.weights), len(session.network.weights))
    )
    return True


def pick_activation(session: Session, neurons: Ints, name: str) -> None:
    rewire(session, "Change activation", lambda n: edits.change_nodes(n, neurons, activation=name))


def set_number(session: Session, nodes: Ints, edges: Ints, values: ArrayLike, merge: object = None) -> None:
    """Set the one number that each of these has: a weight, a bias, or for an input the probe."""
    network, document = session.network, session.document
    if len(edges):
        document.edit_network("Set weight", lambda n: edits.set_weights(n, edges, values), merge)
    elif np.isin(nodes, network.inputs).all():
        session.live.set_probe(values, nodes)
    else:
        document.edit_network(
            "Set bias", lambda n: edits.set_biases(edits.give_biases(n, nodes), nodes, values), merge
        )


def toggle_locks(session: Session, neurons: Ints, edges: Ints) -> None:
    """Lock these weights and own biases, or unlock them when all are locked."""
    structure = session.network.structure
    neurons = neurons[structure.has_own_bias[neurons]]
    lock = not (session.network.locked[edges].all() and structure.bias_locked[neurons].all())
    if len(neurons) or len(edges):
        rewire(
            session,
            "Lock" if lock else "Unlock",
            lambda n: edits.change_nodes(edits.lock_edges(n, edges, lock), neurons, bias_locked=lock),
        )
    else:
        session.warn("Select an edge, or a neuron with a bias of its own, to lock it against training.")
