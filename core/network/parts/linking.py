"""The step that every edit passes, which keeps parts whole and gives an edit of one use to all of them."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from ...errors import BadInput
from ..edits import Namer, lock_edges
from ..members import Member, UsePath, path_through
from ..model import Network
from ..node import Node
from .contents import Contents, NodeSlot, contents_of, inner_first, nodes_of_uses
from .draft import Draft
from .geometry import frame_at, middle, scale_in
from .ports import as_hidden, fed_from, read_in, seal, with_arithmetic_of
from .uses import chain_to, common_path, may_be_wires, member_of, passes_on, path_of

_Key = TypeVar("_Key")


def follow_edit(before: Network, after: Network) -> Network:
    """Complete an edit that led from `before` to `after`.

    New nodes join the part that they were put in, edges that cross a border get ports, and what changed in
    one use changes in all that are linked to it. A new use that differs from its part becomes a free copy.
    """
    constants = after.structure.bias_nodes
    if not after.structure.has_parts or (
        # Shared labels carry a change of weights and biases, but not of a bias node's value.
        after.structure is before.structure
        and np.array_equal(before.biases[constants], after.biases[constants])
    ):
        return after
    after = _with_newcomers_inside(before, after)
    new_wires = may_be_wires(after) & ~after.locked
    if new_wires.any():
        new_wires[new_wires] = ~np.isin(after.structure.edge_keys[new_wires], before.structure.edge_keys)
        after = lock_edges(after, new_wires, True)
    result = with_linked_uses(before, after)
    was, asked, now = (each.structure.owners for each in (before, after, result))
    if np.array_equal(was, now) and len(asked) == len(was) and (asked != was).any():
        raise BadInput("Linked uses of a part share all their weights. Make one of them a free copy first.")
    return result


def with_linked_uses(before: Network, after: Network) -> Network:
    """Add the ports that `after` lacks, and repeat in all linked uses what has changed since `before`."""
    old, draft = Draft(before), Draft(after)
    waiting = inner_first(draft)
    seal(draft)
    while waiting:
        waiting = _link(old, draft, waiting[0]) + waiting[1:]
    draft.drop_lone_labels()
    return draft.network()


def free_part_name(taken: set[str], name: str) -> str:
    """Return `name`, or else that name with the first free number after it."""
    stem = name.rstrip("0123456789").rstrip() if name.rpartition(" ")[2].isdigit() else name
    numbered = (f"{stem} {number}".strip() for number in range(2, len(taken) + 3))
    return next(each for each in (name, *numbered) if each not in taken)


# New nodes


def _with_newcomers_inside(before: Network, after: Network) -> Network:
    """Put new nodes into the open part on which they stand, or into the part whose inside they touch."""
    is_new = ~np.isin(after.structure.ids, before.structure.ids)
    for path, nodes in after.structure.part_uses.items():
        if len(path) == 1 and not is_new[nodes].all():
            is_new[nodes] = False  # the edit itself has said where these belong
    new = np.flatnonzero(is_new).tolist()
    if not new or not before.structure.has_parts:
        return after
    kinds = {after.nodes[index].kind for index in new}
    if "feature" in kinds or (len(new) > 1 and not kinds <= {"hidden", "bias"}):
        return after
    path = frame_at(before, middle(after.positions[new])) or _use_wired_into(after, is_new)
    if path not in after.structure.part_uses:
        return after
    uses, nodes, namer = chain_to(after, path), list(after.nodes), Draft(after).names_in(path)
    boxes = dict.fromkeys(path_of(nodes[index])[0] for index in new if nodes[index].member)
    boxes = {name: namer.like(name) for name in boxes}
    for index in new:
        node = nodes[index]
        if node.member:
            member = node.member.with_use(1, name=boxes[node.member.path[0]])
            node = node.but(member=member.but(uses=uses + member.uses))
        elif node.kind in ("input", "output"):  # in a part, these stand for its ports
            member = Member(uses, namer.like(node.name), "in" if node.kind == "input" else "out")
            node = as_hidden(node).but(member=member)
        else:
            node = node.but(member=Member(uses, namer.like(node.name)))
        nodes[index] = node
    if scale_in(uses) != 1:
        centre = middle(after.positions[after.structure.part_uses[path]])
        for index in new:
            x, y = (centre + (after.positions[index] - centre) * scale_in(uses)).tolist()
            nodes[index] = nodes[index].but(position=(x, y))
    return after.with_nodes(nodes)


def _use_wired_into(network: Network, is_new: np.ndarray) -> UsePath:
    """Find the use that holds all that the new nodes are joined to, unless they only meet its ports."""
    sources, targets = network.sources, network.targets
    read = network.nodes_at(np.unique(sources[is_new[targets] & ~is_new[sources]]))
    fed = network.nodes_at(np.unique(targets[is_new[sources] & ~is_new[targets]]))
    outside = [read_in(node)[-1] for node in read]
    outside += [fed_from(node) for node in fed]
    common = common_path(read + fed)
    return max((path[: len(common)] for path in outside), key=len, default=())


# Linked uses


def _link(old: Draft, draft: Draft, part: str) -> list[str]:
    """Make all uses of `part` the same. Return the name of any part that had to be split off."""
    if len(nodes_of_uses(draft, part)) < 2:
        return []
    earlier = contents_of(old, part)
    slots = {node.id: slot for use in earlier for slot, node in use.nodes.items()}
    _tell_newcomers_apart(draft, part, slots)
    edited = [
        use for use in contents_of(draft, part, slots) if any(n.id in slots for n in use.nodes.values())
    ]
    if len(edited) > 1:
        _merge(draft, earlier[0], edited)
    uses, kept = contents_of(draft, part), {use.path for use in edited}
    if not uses:  # each of its nodes was deleted in one use or another
        return []
    model = next((use for use in uses if use.path in kept), uses[0])
    odd = [use for use in uses if use.path not in kept and use.difference(model)]
    _share(draft, part, model, [use for use in uses if all(use is not each for each in odd)])
    if not odd:
        return []
    name = free_part_name(set(inner_first(draft)), part)
    for use in odd:
        depth = len(use.uses)
        draft.change_members(draft.inside(use.path), lambda m, depth=depth: m.with_use(depth, part=name))
    return [name]


def _tell_newcomers_apart(draft: Draft, part: str, slots: Mapping[int, NodeSlot]) -> None:
    """Rename a new node whose name a different new node has in another use, or they would become one."""
    uses = [use for use in nodes_of_uses(draft, part) if any(node.id in slots for node in use.nodes.values())]
    namer = Namer(taken=(member_of(node).name for use in uses for node in use.nodes.values()))
    names: dict[NodeSlot, dict[object, str]] = {}
    for use in uses:
        for slot, node in use.nodes.items():
            if node.id not in slots:
                member, known = member_of(node), names.setdefault(slot, {})
                nature = node.kind == "bias", member.port == "in", passes_on(node)
                if nature not in known:
                    known[nature] = namer.like(member.name) if known else member.name
                draft.change(node.id, member=member.but(name=known[nature]))


def _changes(base: Mapping[_Key, object], designs: list[Mapping[_Key, object]]) -> dict[_Key, int | None]:
    """Find for each changed item the first use that has changed it, or None where a use has removed it."""
    changes: dict[_Key, int | None] = {}
    for number, design in enumerate(designs):
        for key, item in design.items():
            if base.get(key) != item:
                changes.setdefault(key, number)
    return changes | {key: None for design in designs for key in base if key not in design}


def _merge(draft: Draft, base: Contents, uses: list[Contents]) -> None:
    """Make in each of `uses` the changes by which any of them differs from `base`."""
    nodes = _changes(base.node_designs(), [use.node_designs() for use in uses])
    edges = _changes(base.edge_designs(), [use.edge_designs() for use in uses])
    gone = []
    for use in uses:
        ids = {slot: node.id for slot, node in use.nodes.items()}
        for slot, source in nodes.items():
            if source is not None:
                ids[slot] = draft.add(_counterpart(slot, uses[source], use))
            elif slot in ids:
                gone.append(ids[slot])
        for (start, end), source in edges.items():
            if start in ids and end in ids:
                here = draft.edges.pop((ids[start], ids[end]), None)
                if source is not None:
                    edge = uses[source].edges[start, end]
                    draft.edges[ids[start], ids[end]] = edge._replace(place=here.place if here else np.inf)
    draft.remove(gone)


def _counterpart(slot: NodeSlot, source: Contents, use: Contents) -> Node:
    """Make the node of `use` that stands for the node in `slot` of `source`."""
    model, node = source.nodes[slot], use.nodes.get(slot)
    inner = member_of(model).uses[len(source.uses) :]
    # An inner use that is here already stays open or closed, and the node's place follows from that.
    names = path_through(inner)
    inner = tuple(
        each.but(open=use.open_inside.get(names[:at], each.open)) for at, each in enumerate(inner, 1)
    )
    member = member_of(model).but(uses=use.uses + inner)
    if node and member_of(node).uses == member.uses:
        return with_arithmetic_of(model, node).but(member=member)
    x, y = _spot(model, member, source, use).tolist()
    return with_arithmetic_of(model, node or Node("", "bias" if model.kind == "bias" else "hidden")).but(
        member=member, position=(x, y)
    )


def _spot(model: Node, member: Member, source: Contents, use: Contents) -> np.ndarray:
    """Find where a node stands in `use`, from where `model` stands among the nodes that both uses have."""
    inner = member.path[len(use.uses) :]
    for depth in range(len(inner), -1, -1):
        pairs = [
            (node.position, twin.position)
            for slot, node in source.nodes.items()
            if (twin := use.nodes.get(slot))
            and path_of(node)[len(source.uses) :][:depth] == path_of(twin)[len(use.uses) :][:depth]
            and path_of(node)[len(source.uses) :][:depth] == inner[:depth]
        ]
        if pairs:
            there, here = middle(pairs)
            ratio = scale_in(member.uses[: len(use.uses) + depth])
            ratio /= scale_in(member_of(model).uses[: len(source.uses) + depth])
            return here + (model.position - there) * ratio
    return middle([node.position for node in use.nodes.values()])


def _share(draft: Draft, part: str, model: Contents, uses: list[Contents]) -> None:
    """Give the weights and biases that stand for one another the same label."""

    def name(slot: NodeSlot) -> str:
        member = member_of(model.nodes[slot])
        return ".".join([*member.path[len(model.uses) :], member.name])

    for slot, node in model.nodes.items():
        if node.bias is not None:
            label = node.bias_shared or draft.labels.like(f"{part}: {name(slot)}")
            for use in uses:
                draft.change(use.nodes[slot].id, bias_shared=label)
    for (start, end), edge in model.edges.items():
        label = edge.label or draft.labels.like(f"{part}: {name(start)} → {name(end)}")
        for use in uses:
            if (here := use.edges[start, end]).label != label:
                draft.edges[use.nodes[start].id, use.nodes[end].id] = here._replace(label=label)
