"""Checking the parts of a network that comes from a file."""

from ...errors import BadInput, quoted
from ..members import Use, UsePath
from ..model import Network
from .contents import contents_of, inner_first
from .draft import Draft
from .linking import with_linked_uses
from .ports import crossing_edges
from .uses import passes_on


def with_checked_parts(network: Network) -> Network:
    """Raise `BadInput` for parts that no edit could have made. Add any labels that linked uses lack."""
    if not network.structure.has_parts:
        return network
    _check_members(network)
    draft = Draft(network)
    if crossing := crossing_edges(draft):
        source, target = (quoted(draft.nodes[end].name) for end in crossing[0])
        raise BadInput(
            f"The edge from {source} to {target} crosses the border of a part. "
            'An edge must leave a part at a "port": "out", and enter at a "port": "in".'
        )
    for part in inner_first(draft):
        first, *others = contents_of(draft, part)
        for other in others:
            if difference := first.difference(other):
                raise BadInput(
                    f"{quoted('.'.join(first.path))} and {quoted('.'.join(other.path))} are both uses of the "
                    f"part {quoted(part)}, but they differ in {difference}. "
                    'Make them the same, or give one of them another "part".'
                )
    return with_linked_uses(Network(), network)


def _check_members(network: Network) -> None:
    uses: dict[UsePath, Use] = {}
    names: set[tuple[UsePath, str]] = set()
    for node in network.nodes:
        if not (member := node.member):
            continue
        name = quoted(node.name)
        for depth, use in enumerate(member.uses, 1):
            if uses.setdefault(member.path[:depth], use) != use:
                raise BadInput(
                    f'Node {name} gives the use {quoted(use.name)} another "part" or "open" than the nodes '
                    "before it do. Write it the same way on all of them."
                )
        if (member.path, member.name) in names:
            raise BadInput(f"Node {name}: another node of its part is called {quoted(member.name)} too.")
        names.add((member.path, member.name))
        if member.port == "in" and not (node.kind == "hidden" and passes_on(node)):
            raise BadInput(f"Node {name}: an in port is a hidden, linear neuron that sums, without a bias.")
