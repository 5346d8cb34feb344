"""Making, placing, unlinking, renaming and ungrouping parts. Each edit reaches every linked use."""

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import indices
from ...errors import BadInput, quoted
from .. import edits, layout
from ..members import Member, Use, UsePath, path_through
from ..model import Network
from ..node import Node
from .arranging import tidy_parts
from .draft import WIRE, Draft
from .geometry import BOX_WIDTH, covered_spots, middle, outline, set_open, with_drawing_of, with_open
from .linking import follow_edit, free_part_name
from .ports import PortMaker, as_hidden, dissolve, join_outputs, seal, short_name, with_arithmetic_of
from .uses import (
    chain_to,
    children,
    member_of,
    nodes_in,
    passes_on,
    path_of,
    port_of,
    use_at,
    uses_by_part,
    whole_uses,
)


def use_name(part: str) -> str:
    """Make the name of a part's first use from its initials, such as `ha1` for `Half adder`."""
    initials = "".join(word[0] for word in part.lower().split() if word[0].isalpha())
    return f"{initials[:3] or 'p'}1"


def _check_name(network: Network, name: str) -> None:
    if not name.strip():
        raise BadInput("A part needs a name.")
    if name in uses_by_part(network):
        raise BadInput(f"There already is a part called {quoted(name)}. Choose another name.")


def make_part(network: Network, nodes: ArrayLike, name: str) -> Network:
    """Turn the neurons and parts among `nodes` into a closed part. The network computes what it did.

    Inputs, features and softmax outputs stay outside. The neuron of a threshold output moves in, and the
    output stays outside to show its value. Any other output is itself in the part, as the loss needs its sum.
    """
    _check_name(network, name)
    parent, inside = chosen_for_part(network, nodes)
    uses = chain_to(network, parent)
    uses += (Use(Draft(network).names_in(parent).like(use_name(name)), name, open=True),)
    path, moved, namer = (*parent, uses[-1].name), list(network.nodes), edits.Namer()
    for index in inside:
        node = moved[index]
        if len(path_of(node)) > len(parent):
            member = member_of(node).but(uses=uses + member_of(node).uses[len(parent) :])
        else:
            member = Member(uses, namer.like(short_name(node)))
        moved[index] = node.but(member=member)
    draft = Draft(network.with_nodes(moved))
    shown = [node for node in network.nodes_at(inside) if _stays_outside_too(network, node, parent)]
    _leave_outside(draft, shown)
    _give_loose_ends_ports(draft, uses)
    seal(draft)
    result = draft.network()
    if children(result, path):  # the wires from the new ports would run behind the boxes
        result = tidy_parts(result, path)
    result = with_open(result, path, False)

    members, centre = nodes_in(result, path), np.array(layout.snapped(middle(network.positions[inside])))
    result = edits.move(
        result, members, result.positions[members] + centre - middle(result.positions[members])
    )
    for row, node in enumerate(sorted(shown, key=lambda node: node.position[1])):
        spot = centre + np.array([BOX_WIDTH, (row - (len(shown) - 1) / 2) * layout.ROW])
        result = edits.move(result, [result.structure.index_of[node.id]], [spot])
    if not parent and np.isin(result.structure.hidden, members).all():
        result = layout.tidy(result)
    return follow_edit(network, result)


def chosen_for_part(network: Network, nodes: ArrayLike) -> tuple[UsePath, list[int]]:
    """Find the use in which a new part is made, and the nodes that go into it."""
    nodes, whole = indices(nodes), whole_uses(network, nodes)
    boxed = {index for path in whole for index in nodes_in(network, path).tolist()}
    loose = [
        index
        for index in nodes.tolist()
        if index not in boxed
        and (node := network.nodes[index]).is_neuron
        and node.activation != "softmax"
        and port_of(node) != "in"
    ]
    parents = {path[:-1] for path in whole} | {path_of(network.nodes[index]) for index in loose}
    if not parents:
        raise BadInput("Select the neurons for the part first. Inputs and softmax outputs stay outside it.")
    if len(parents) > 1:
        raise BadInput("The selection cuts through a part. Select all of that part, or only inside it.")
    parent, inside = parents.pop(), [*boxed, *loose]
    # A bias node goes in when nothing else reads it. Otherwise the part gets a copy.
    only_ours = np.setdiff1d(network.sources, network.sources[~np.isin(network.targets, inside)])
    biases = np.intersect1d(only_ours, network.structure.bias_nodes).tolist()
    return parent, sorted({*inside, *(index for index in biases if path_of(network.nodes[index]) == parent)})


def _stays_outside_too(network: Network, node: Node, parent: UsePath) -> bool:
    if path_of(node) != parent:
        return False
    if node.member:
        return node.member.port == "out"
    edges = network.targets == network.structure.index_of[node.id]
    wired = passes_on(node) and network.locked[edges].all()
    return node.kind == "output" and bool(wired or network.structure.activation_table[node.activation].jumps)


def _leave_outside(draft: Draft, ends: list[Node]) -> None:
    """Split outputs and ports in two: a neuron in the new part, and the old node, which passes it on."""
    inner = {}
    for end in ends:
        member = member_of(draft.nodes[end.id]).but(port="out")
        neuron = with_arithmetic_of(end, Node(end.name, "hidden", member=member, position=end.position))
        inner[end.id] = draft.add(neuron)
        draft.add(with_arithmetic_of(Node("", "hidden"), end))
    paths = {end.id: path_of(end) for end in ends}

    def read(source: int, target: int) -> int:
        """Find what `target` reads now. From outside the outer part, that is still its port."""
        inside = source in inner and path_of(draft.nodes[target])[: len(paths[source])] == paths[source]
        return inner[source] if inside else source

    draft.edges = {(read(s, t), inner.get(t, t)): edge for (s, t), edge in draft.edges.items()}
    draft.edges |= {(neuron, end): WIRE for end, neuron in inner.items()}


def _give_loose_ends_ports(draft: Draft, uses: tuple[Use, ...]) -> None:
    """Give the new part a port for each neuron that nothing reads, and for each inner port left free."""
    path, maker = path_through(uses), PortMaker(draft)
    read, fed = {source for source, _ in draft.edges}, {target for _, target in draft.edges}
    for node in [draft.nodes[each] for each in draft.inside(path)]:
        below = len(path_of(node)) - len(path)
        if below == 0 and node.is_neuron and node.id not in read:
            draft.change(node.id, member=member_of(node).but(port="out"))
        elif below == 1 and port_of(node) == "out" and node.id not in read and node.kind != "output":
            draft.edges[node.id, maker.add(uses, "out", node)] = WIRE
        elif below == 1 and port_of(node) == "in" and node.id not in fed:
            draft.edges[maker.add(uses, "in", node), node.id] = WIRE
    maker.line_up()


def template(network: Network, path: UsePath) -> Network:
    """Take a closed copy of a use, centred on the origin and without outputs, for `place`."""
    part = edits.extract(network, nodes_in(network, path))
    if len(part.structure.softmax):
        raise BadInput("A part with softmax outputs cannot be used twice, as softmax is for outputs only.")
    part = part.with_nodes(map(as_hidden, part.nodes))
    for inner in reversed(part.structure.part_uses):
        part = with_open(part, inner, False)
    return part.with_positions(part.positions - middle(part.positions))


def place(network: Network, part: Network, spot: ArrayLike, linked: bool = True) -> Network:
    """Append a use of the `template` called `part` at `spot`. On an open part, it goes inside that.

    A free copy, and each part in it, gets a name of its own.
    """
    if not linked:
        draft = Draft(part)
        _rename_parts(draft, (), set(uses_by_part(network)))
        part = draft.network()
    return follow_edit(network, edits.insert(network, part, np.asarray(spot, float).tolist()))


def free_spot_for(network: Network, part: Network) -> tuple[float, float]:
    """Choose where a part goes when nobody points: below all that is there."""
    corners = covered_spots(network)
    if not len(corners):
        return layout.COLUMN, 0.0
    half = outline(part, children(part, ())[0])[1, 1]
    return layout.snapped((middle(corners)[0], corners[:, 1].max() + half + layout.ROW))


def _rename_parts(draft: Draft, path: UsePath, taken: set[str]) -> None:
    """Give the part at `path`, and those inside it, names that are not `taken`."""
    names: dict[str, str] = {}

    def renamed(use: Use) -> Use:
        if use.part not in names:
            names[use.part] = free_part_name({*taken, *names.values()}, use.part)
        return use.but(part=names[use.part])

    outer = max(len(path) - 1, 0)
    draft.change_members(
        draft.inside(path), lambda m: m.but(uses=m.uses[:outer] + tuple(map(renamed, m.uses[outer:])))
    )


def unlink(network: Network, path: UsePath) -> Network:
    """Turn a use into a free copy, with a name and with weights of its own."""
    draft = Draft(network)
    _rename_parts(draft, path, set(uses_by_part(network)))
    inside = dict.fromkeys(draft.inside(path))
    draft.relabel(inside, [ends for ends in draft.edges if ends[0] in inside and ends[1] in inside])
    return follow_edit(network, draft.network())


def rename_part(network: Network, old: str, new: str) -> Network:
    if new == old:
        return network
    _check_name(network, new)
    draft = Draft(network)
    members = [node.id for node in network.nodes if node.member]
    draft.change_members(
        members, lambda m: m.but(uses=tuple(use.but(part=new) if use.part == old else use for use in m.uses))
    )
    return draft.network()


def rename_use(network: Network, path: UsePath, name: str) -> Network:
    if not name.strip():
        raise BadInput("A use of a part needs a name.")
    if name != path[-1] and (*path[:-1], name) in network.structure.part_uses:
        raise BadInput(f"There already is a use called {quoted(name)} here. Choose another name.")
    draft = Draft(network)
    draft.change_members(draft.inside(path), lambda member: member.with_use(len(path), name=name))
    return follow_edit(network, draft.network())


def ungroup(network: Network, path: UsePath) -> Network:
    """Put the inside of a use in its place, without the ports. Other uses of the part stay as they are."""
    linked = len(uses_by_part(network)[use_at(network, path).part]) > 1
    draft, depth = Draft(set_open(network, path, True)), len(path)
    inside = dict.fromkeys(draft.inside(path))
    own = [node for node in inside if len(path_of(draft.nodes[node])) == depth]
    if linked:
        below = {node: path_of(draft.nodes[node])[depth : depth + 1] for node in inside}
        edges = [(s, t) for s, t in draft.edges if s in inside and t in inside]
        draft.relabel(own, [(s, t) for s, t in edges if not below[s] or below[s] != below[t]])
    dissolve(draft, own)
    join_outputs(draft, [node for node in own if node in draft.nodes])
    namer = draft.names_in(path[:-1])
    boxes = {child[-1]: namer.like(child[-1]) for child in children(network, path)}
    for node in [draft.nodes[each] for each in inside if each in draft.nodes]:
        member = member_of(node)
        uses = member.uses[: depth - 1] + member.uses[depth:]
        if len(member.uses) > depth:
            draft.change(
                node.id, member=member.but(uses=uses).with_use(depth, name=boxes[member.path[depth]])
            )
        elif uses:
            draft.change(node.id, member=Member(uses, namer.like(member.name)))
        else:
            draft.change(node.id, member=None, name=node.name if node.kind == "output" else member.name)
    draft.drop_lone_labels()
    return follow_edit(network, draft.network())


def toggle_open(network: Network, path: UsePath) -> Network:
    """Open a use in place, or close it and give its arrangement to the linked uses.

    An inside that a file gave no drawing of its own is tidied.
    """
    opening, spots = not use_at(network, path).open, network.positions[nodes_in(network, path)]
    result = set_open(network, path, opening)
    if opening and (len(np.unique(spots, axis=0)) < len(spots) or np.ptp(spots, axis=0).max() > BOX_WIDTH):
        return layout.tidy(result)
    return result if opening else with_drawing_of(result, path)


def with_end_for(network: Network, port: int, spot: tuple[float, float]) -> Network:
    """Add an input that feeds an in port, or an output that shows an out port, and name it after the port."""
    node, new = network.nodes[port], len(network.nodes)
    name, feeds = edits.Namer(network.nodes).like(short_name(node)), port_of(node) == "in"
    grown = network.with_nodes([*network.nodes, Node(name, "input" if feeds else "output", position=spot)])
    return edits.connect(grown, *(([new], [port]) if feeds else ([port], [new])), locked=True)
