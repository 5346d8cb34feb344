"""The commands that share weights and biases, and part them again."""

from ...core.arrays import Ints
from ...core.network import sharing
from ..commands.command import Command, CommandContext, Entry
from ..document.sharing_edits import share_biases, share_weights, unshare


def _biased(context: CommandContext) -> Ints:
    neurons = context.selection.neurons
    return neurons[context.session.network.structure.has_own_bias[neurons]]


def _may_share_weights(context: CommandContext) -> bool:
    owners = context.session.network.shared.owners[edges] if len(edges := context.selection.edges) else edges
    return bool((owners != owners[:1]).any())


def _may_share_biases(context: CommandContext) -> bool:
    owners = context.session.network.structure.bias_shared.owners[_biased(context)]
    return bool((owners != owners[:1]).any())


def _has_shared(context: CommandContext) -> bool:
    network, selection = context.session.network, context.selection
    return network.structure.has_sharing and bool(
        sharing.shared_edges(network)[selection.edges].any()
        or sharing.shared_biases(network)[selection.nodes].any()
    )


def _share_weights(context: CommandContext) -> None:
    share_weights(context.session, context.selection.edges)


def _share_biases(context: CommandContext) -> None:
    share_biases(context.session, _biased(context))


def _unshare(context: CommandContext) -> None:
    unshare(context.session, context.selection.neurons, context.selection.edges)


def _select_fellows(context: CommandContext) -> None:
    structure, selection = context.session.network.structure, context.selection
    selection.set(structure.bias_shared.fellows(selection.nodes), structure.shared.fellows(selection.edges))


ENTRIES: list[Entry] = [
    Command(name, text, run, enabled=applies, visible=applies)
    for name, text, run, applies in (
        ("share_weights", "Share one &weight", _share_weights, _may_share_weights),
        ("share_biases", "Share one &bias", _share_biases, _may_share_biases),
        ("unshare", "Stop s&haring", _unshare, _has_shared),
        ("select_fellows", "Select all that &share", _select_fellows, _has_shared),
    )
]
