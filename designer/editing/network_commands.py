"""The Network menu."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtWidgets import QMenu

from ...core.formulas.activations import ACTIVATIONS
from ...core.geometry.folding import can_fold
from ...core.network import Kind, Network, bias_forms, edits, layer_edits, layout
from ...core.network.recurrence.steps import steps_of
from ..canvas.layer_actions import LayerEdit
from ..canvas.unrolling import change_steps
from ..commands.command import Command, CommandContext, Entry, Submenu, has_network
from ..document.large_edits import rewire
from ..document.own_activations import new_activation, offer_own_activations
from ..document.shared_edits import pick_activation
from .commands import has_nodes, has_one_node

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

    def add(edit: Callable[[Network], Network]) -> None:
        if rewire(context.session, "Add layers", edit):
            context.canvas.fit()

    LayersDialog(context.window, context.session, add).open()


def _current_layer(context: CommandContext) -> int:
    """Find the layer of the first selected node, or else the last layer before the outputs."""
    layers, nodes = context.session.network.structure.layers, context.selection.nodes[:1]
    return next((n for n, layer in enumerate(layers) if np.isin(nodes, layer).any()), len(layers) - 2)


def _edit_layer(edit: LayerEdit, context: CommandContext) -> None:
    """Edit the current layer or, if that is the inputs or the outputs, the nearest one that `edit` suits."""
    first, last = int(edit is not layer_edits.insert_layer), len(context.session.network.structure.layers) - 2
    layer, selected = min(max(_current_layer(context), first), last), has_nodes(context)
    context.canvas.heads.edit(edit, layer)
    if selected and not has_nodes(context):  # the next key means the same layer
        layers = context.session.network.structure.layers
        context.selection.set(layers[min(layer, len(layers) - 2)][:1])


def _on_canvas(
    name: str, text: str, key: str, run: Callable[..., object], enabled: Callable[..., object]
) -> Command:
    return Command(name, text, run, (key,), enabled, on_canvas=True)


def _layer_command(name: str, text: str, edit: LayerEdit, key: str) -> Command:
    def enabled(context: CommandContext) -> bool:
        structure = context.session.network.structure
        has_hidden = len(structure.hidden) > 0 and not structure.has_parts
        return context.canvas.heads.has_layers if edit is layer_edits.insert_layer else has_hidden

    return _on_canvas(name, text, key, partial(_edit_layer, edit), enabled)


def _selects_outputs(context: CommandContext) -> bool:
    neurons = context.selection.neurons
    return bool(len(neurons) and np.isin(neurons, context.session.network.outputs).all())


def _change_kind(context: CommandContext) -> None:
    neurons, kind = context.selection.neurons, "hidden" if _selects_outputs(context) else "output"
    rewire(context.session, f"Make {kind}", lambda network: layer_edits.change_kind(network, neurons, kind))


def _tidy(context: CommandContext) -> None:
    rewire(context.session, "Tidy", layout.tidy)
    context.canvas.fit()


def _bias_command(name: str, text: str, change: Callable[[Network, ArrayLike], Network]) -> Command:
    """Make a command that changes the form of the selected nodes' biases, or else of all."""

    def run(context: CommandContext) -> None:
        session = context.session
        nodes = session.selection.nodes if has_nodes(context) else np.arange(len(session.network.nodes))
        if rewire(session, "Change the form of biases", lambda network: change(network, nodes)):
            context.canvas.reveal(session.network.structure.bias_nodes)

    return Command(name, text, run, enabled=has_network)


def _reorder(by: int, context: CommandContext) -> None:
    node = int(context.selection.nodes[0])
    rewire(context.session, "Reorder", lambda network: edits.reorder(network, node, by))


def _is_unrolled(context: CommandContext) -> bool:
    return bool(steps_of(context.session.network))


def _has_neurons(context: CommandContext) -> bool:
    return len(context.selection.neurons) > 0


def _pick(name: str, context: CommandContext) -> None:
    pick_activation(context.session, context.selection.neurons, name)


def _new_activation(context: CommandContext) -> None:
    new_activation(context.window, context.session, context.selection.neurons)


def _offer_own(context: CommandContext, menu: QMenu) -> None:
    offer_own_activations(menu, context.window, context.session, context.selection.neurons)


ACTIVATION_MENU = Submenu(
    "Acti&vation",
    [
        *(
            Command(f"activation {a.name}", a.title, partial(_pick, a.name), (), _has_neurons)
            for a in ACTIVATIONS.values()
        ),
        None,
        Submenu("&Your own", _offer_own),
        Command("new_activation", "New activation &formula…", _new_activation),
    ],
)
ENTRIES: list[Entry] = [
    *(
        Command(f"add_{kind}", f"Add {text}", partial(_add, kind), (kind[0].upper(),), on_canvas=True)
        for kind, text in _KINDS.items()
    ),
    Command("add_layers", "Add &layers…", _add_layers, ("Ctrl+Shift+A",), short="Add layers"),
    Submenu(
        "La&yer",
        [
            _layer_command("add_neuron", "&Add a neuron to the layer", layer_edits.add_neuron, "N"),
            _layer_command(
                "remove_neuron", "&Remove a neuron from the layer", layer_edits.remove_neuron, "Shift+N"
            ),
            _layer_command("insert_layer", "&Insert a layer", layer_edits.insert_layer, "Y"),
            _layer_command("remove_layer", "Remove the &layer", layer_edits.remove_layer, "Shift+Y"),
            _on_canvas(
                "fold_layer",
                "&Fold or unfold the layer",
                "F",
                lambda context: context.session.folds.toggle(_current_layer(context)),
                lambda context: can_fold(context.session.network),
            ),
            Command(
                "layer_activation",
                "Acti&vation of the layer…",
                lambda context: context.canvas.heads.choose_activation(max(_current_layer(context), 1)),
                ("A",),
                lambda context: context.canvas.heads.has_layers,
                on_canvas=True,
            ),
        ],
    ),
    _on_canvas(
        "connect", "Connect &all to…", "C", lambda context: context.canvas.connector.start(), has_nodes
    ),
    Command(
        "steps",
        "Number of &steps…",
        lambda context: change_steps(context.canvas),
        enabled=_is_unrolled,
        visible=_is_unrolled,
    ),
    None,
    ACTIVATION_MENU,
    _on_canvas("change_kind", "&Make an output hidden, or the reverse", "M", _change_kind, _has_neurons),
    _bias_command("biases_to_nodes", "Turn own biases into &nodes", bias_forms.to_node),
    _bias_command("biases_to_numbers", "Turn bias nodes into n&umbers", bias_forms.to_number),
    _on_canvas("earlier", "Move &earlier among the columns", "[", partial(_reorder, -1), has_one_node),
    _on_canvas("later", "Move late&r among the columns", "]", partial(_reorder, 1), has_one_node),
    None,
    Command("tidy", "&Tidy", _tidy, ("Ctrl+T",), has_network, short="Tidy"),
]
