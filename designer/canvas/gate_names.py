"""Saying which gate a threshold neuron is."""

from ...core.analysis.gates import CONSTANT_GATES, gates, overall_gates
from ..document.session import Session

_MAX_NODES = 60
"""Past this, naming them all would take too long for a frame."""


def gate_text(session: Session, neuron: int) -> str:
    """Name the gate that a neuron is, such as `x1 OR x2`. Return an empty text if it is none."""
    network, signed = session.network, session.project.signed
    if len(network.nodes) > _MAX_NODES or not (network.structure.has_ties and session.live.uses_truth_table):
        return ""
    found = (name(network, signed).get(neuron) for name in (gates, overall_gates))
    texts = [gate.name.lower() if gate in CONSTANT_GATES else gate.formula for gate in found if gate]
    return ", which is ".join(dict.fromkeys(texts))
