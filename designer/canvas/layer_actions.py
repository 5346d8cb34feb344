"""The edits of layers that the layer heads and the Network menu both offer. Each is one undo step."""

from collections.abc import Callable
from functools import partial
from random import randrange

import numpy as np
from PySide6.QtWidgets import QMenu

from ...core.arrays import Ints
from ...core.formulas.activations import ACTIVATIONS
from ...core.network import Network, layer_edits
from ..document.large_edits import rewire
from ..document.own_activations import offer_own_activations
from ..document.shared_edits import pick_activation
from ..widgets.basics import offer
from .viewport import Viewport

LayerEdit = Callable[[Network, int, int], Network]
"""From a network, a layer's number and a seed."""

_UNDO_LABELS: dict[LayerEdit, str] = {
    layer_edits.add_neuron: "Add neuron",
    layer_edits.remove_neuron: "Remove neuron",
    layer_edits.insert_layer: "Insert layer",
    layer_edits.remove_layer: "Remove layer",
}


def edit_layer(canvas: Viewport, edit: LayerEdit, layer: int) -> None:
    session, seed, before = canvas.session, randrange(2**32), len(canvas.session.network.nodes)
    if rewire(session, _UNDO_LABELS[edit], lambda network: edit(network, layer, seed)):
        canvas.reveal(range(before, len(session.network.nodes)))


def fill_activations(canvas: Viewport, layer: int, menu: QMenu) -> None:
    """Offer each activation for one layer, and in a submenu for every hidden layer."""
    network = canvas.session.network
    layers = network.structure.layers

    def fill(menu: QMenu, neurons: Ints) -> None:
        used = {network.structure.activations[index] for index in neurons.tolist()}
        for name, activation in ACTIVATIONS.items():
            if name != "softmax" or np.isin(neurons, network.outputs).all():
                offer(
                    menu,
                    activation.title,
                    partial(pick_activation, canvas.session, neurons, name),
                    used == {name},
                )
        offer_own_activations(menu, canvas, canvas.session, neurons)

    if len(layers) > 3 and layer < len(layers) - 1:
        fill(menu.addMenu("Every hidden layer"), network.structure.hidden)
        menu.addSeparator()
    fill(menu, layers[layer])
