"""The Network menu."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ...core.activations import ACTIVATIONS
from ...core.network import Kind, Network, bias_forms, edits, layout
from ..commands.command import Command, CommandContext, Entry, Submenu, has_network
from ..document.large_edits import rewire
from ..document.shared_edits import pick_activation
from .commands import has_nodes, has_one_node, insert

_KINDS: dict[Kind, str] = {
    "input": "&input",
    "hidden": "&hidden neuron",
    "bias": "&bias",
    "output": "&output",
}


def _add(kind: Kind, context: CommandContext) -> None:
    context.canvas.add(kind, context.canvas.take_pointer(), avoid_others=True)


def _add_layers(context: CommandContext) -> None:
    from .layers_dialog import LayersDialog

    def add(part: Network) -> None:
        insert(context, "Add layers", part)
        context.session.selection.set()
        context.canvas.fit()

    LayersDialog(context.window, add).open()


def _tidy(context: CommandContext) -> None:
    rewire(context.session, "Tidy", layout.tidy)
    context.canvas.fit()


def _change_bias_form(change: Callable[[Network, ArrayLike], Network], context: CommandContext) -> None:
    """For the selected nodes, or else for all."""
    nodes = (
        context.session.selection.nodes
        if has_nodes(context)
        else np.arange(len(context.session.network.nodes))
    )
    if rewire(context.session, "Change the form of biases", lambda network: change(network, nodes)):
        context.canvas.reveal(context.session.network.structure.bias_nodes)


def _reorder(by: int, context: CommandContext) -> None:
    node = int(context.session.selection.nodes[0])
    rewire(context.session, "Reorder", lambda network: edits.reorder(network, node, by))


def _has_neurons(context: CommandContext) -> bool:
    return len(context.session.selection.neurons) > 0


def _pick(name: str, context: CommandContext) -> None:
    pick_activation(context.session, context.session.selection.neurons, name)


ACTIVATION_MENU = Submenu(
    "Acti&vation",
    [
        Command(f"activation {a.name}", a.title, partial(_pick, a.name), (), _has_neurons)
        for a in ACTIVATIONS.values()
    ],
)
ENTRIES: list[Entry] = [
    *(
        Command(f"add_{kind}", f"Add {text}", partial(_add, kind), (kind[0].upper(),), on_canvas=True)
        for kind, text in _KINDS.items()
    ),
    Command("add_layers", "Add &layers…", _add_layers, ("Ctrl+Shift+A",), short="Add layers"),
    Command(
        "connect",
        "Connect &all to…",
        lambda context: context.canvas.connector.start(),
        ("C",),
        has_nodes,
        on_canvas=True,
    ),
    None,
    ACTIVATION_MENU,
    Command(
        "biases_to_nodes",
        "Turn own biases into &nodes",
        partial(_change_bias_form, bias_forms.to_node),
        (),
        has_network,
    ),
    Command(
        "biases_to_numbers",
        "Turn bias nodes into n&umbers",
        partial(_change_bias_form, bias_forms.to_number),
        (),
        has_network,
    ),
    Command(
        "earlier",
        "Move &earlier among the columns",
        partial(_reorder, -1),
        ("[",),
        has_one_node,
        on_canvas=True,
    ),
    Command(
        "later", "Move late&r among the columns", partial(_reorder, 1), ("]",), has_one_node, on_canvas=True
    ),
    None,
    Command("tidy", "&Tidy", _tidy, ("Ctrl+T",), has_network, short="Tidy"),
]
