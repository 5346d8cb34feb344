"""Unrolling a loop: the edge that would close it leads from each step to the next instead."""

import numpy as np

from ...arrays import Ints, indices
from ...errors import BadInput
from .. import edits, layout
from ..members import Member, Use
from ..model import Network
from ..node import Node, new_id
from ..parts.draft import WIRE, Draft, DraftEdge
from ..parts.geometry import with_open
from ..parts.linking import follow_edit, free_part_name
from ..parts.ports import PortMaker, seal, short_name
from ..parts.uses import member_of, path_of, port_of, uses_by_part
from .lengths import resized, with_steps
from .steps import at_step, by_role, check_steps, numbered_uses, role_of, step_path, steps_of

Loop = tuple[Ints, Ints]
"""Sources and targets. Each target reads the value that each source had one step before."""


def is_loop(network: Network, source: int, target: int) -> bool:
    """Tell whether an edge from `source` to `target` would close a loop that can lead from step to step."""
    structure, end = network.structure, network.nodes[target]
    if not end.is_neuron or not structure.downstream(target)[source]:
        return False
    if not (steps := steps_of(network)):
        return not len(structure.softmax) and not len(structure.features)
    is_entrance = port_of(end) == "in" and len(path_of(end)) == 1
    return not is_entrance and any(source in step and target in step for step in steps)


def is_sketch(network: Network) -> bool:
    """Tell whether the network has only been drawn, so that every weight is still 1."""
    return bool((network.weights == 1).all())


def whole_layers(network: Network, source: int, target: int) -> Loop:
    """Widen a loop to the neurons that stand beside its two ends."""
    structure, real = network.structure, ~network.structure.is_passing

    def beside(node: int) -> Ints:
        like = network.nodes[node]
        level = np.flatnonzero((structure.depths == structure.depths[node]) & real & real[node]).tolist()
        alike = [
            n
            for n in level
            if (network.nodes[n].kind, path_of(network.nodes[n])) == (like.kind, path_of(like))
        ]
        return indices(alike or [node])

    return beside(source), beside(target)


def unroll(
    network: Network, loops: list[Loop], count: int, last_only: bool = False, seed: int = 0
) -> Network:
    """Repeat the whole network for `count` steps that share its weights, and join them by `loops`.

    Each step has inputs and outputs of its own. Before the first step, every value is 0.
    """
    structure = network.structure
    check_steps(count)
    if not len(network.inputs):
        raise BadInput("Each step needs an input of its own. Add an input, and then draw the loop again.")
    if len(structure.softmax) or len(structure.features):
        raise BadInput("A network with softmax outputs or features cannot be unrolled.")
    first = _as_first_step(_with_plain_ends(network, loops))
    two = follow_edit(Network(), resized(first, numbered_uses(first), 2, False))
    return layout.tidy(with_steps(with_loops(two, loops, seed), count, last_only))


def _with_plain_ends(network: Network, loops: list[Loop]) -> Network:
    """Call a lone x1 just x, which reads better as x(1). Put outputs that feed nothing at the top.

    A box lists its ports from the top down, so the outputs then face the inputs, and the loops run level.
    """
    for side, plain in ((network.inputs, "x"), (network.outputs, "y")):
        if network.names(side) == [f"{plain}1"] and all(node.name != plain for node in network.nodes):
            network = edits.rename(network, int(side[0]), plain)
    feeding = np.concatenate([network.sources, *(sources for sources, _ in loops)])
    ends, hidden = np.setdiff1d(network.outputs, feeding), network.structure.hidden
    if network.structure.has_parts or not (len(ends) and len(hidden)):
        return network
    rise = max(network.positions[ends, 1].max() - network.positions[hidden, 1].min() + layout.GRID, 0)
    return edits.move(network, ends, network.positions[ends] - (0, rise))


def _as_first_step(network: Network) -> Network:
    """Put all but the inputs into the closed use t1. The nodes keep their places in the order."""
    use = Use(step_path(1)[0], free_part_name(set(uses_by_part(network)), "Step"), open=True)
    nodes = []
    for node in network.nodes:
        if node.kind != "input":
            inner = node.member or Member((), node.name)
            node = node.but(member=inner.but(uses=(use, *inner.uses)))
        nodes.append(node.but(id=new_id(), column=None, category=None, other=None, rare=(), pixel=None))
    edges = network.sources, network.targets, network.weights, network.locked
    draft = Draft(network.rebuilt(nodes, *edges, network.shared))
    seal(draft)
    for node in nodes:
        if node.kind in ("input", "output"):
            draft.change(node.id, name=at_step(node.name, 1))
    return with_open(draft.network(), step_path(1), False)


def with_loops(network: Network, loops: list[Loop], seed: int = 0) -> Network:
    """Add loops among the nodes of any one step to all steps.

    A single new edge has the weight 1, as any drawn edge does. Several get random weights, unless the
    network `is_sketch`: Train then offers to draw all its weights, and looks for a good start.
    """
    roles = [by_role(network, step) for step in numbered_uses(network)]
    draft = Draft(network)
    maker, rng = PortMaker(draft), np.random.default_rng(seed)
    # The port by which a step reads a node of the step before, where there is one already.
    first, second = ({node.id: role for role, node in step.items()} for step in roles[:2])
    ports = {
        first[start]: [step[second[end]].id for step in roles]
        for start, end in draft.edges
        if start in first and end in second
    }
    count = len(draft.edges)
    for sources, targets in loops:
        bound = np.sqrt(3 / len(sources))
        drawn = rng.uniform(-bound, bound, (len(sources), len(targets)))
        weights = (
            drawn.tolist() if drawn.size > 1 and not is_sketch(network) else np.ones_like(drawn).tolist()
        )
        for source, row in zip(network.nodes_at(sources), weights, strict=True):
            if (role := role_of(source)) not in ports:
                like = Node(f"old {short_name(source)}", "hidden")
                ports[role] = [maker.add(member_of(step[role]).uses[:1], "in", like) for step in roles]
                draft.edges |= {
                    (step[role].id, port): WIRE for step, port in zip(roles, ports[role][1:], strict=False)
                }
            for end, weight in zip(map(role_of, network.nodes_at(targets)), row, strict=True):
                for step, port in zip(roles, ports[role], strict=True):
                    draft.edges.setdefault((port, step[end].id), DraftEdge(weight, False))
    if len(draft.edges) == count:
        raise BadInput("Each step already reads that from the step before it.")
    maker.line_up()
    return follow_edit(network, draft.network())
