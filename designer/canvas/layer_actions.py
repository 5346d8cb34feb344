"""The edits of layers that the layer heads and the Network menu both offer. Each is one undo step."""

from collections.abc import Callable
from functools import partial
from random import randrange

import numpy as np
from PySide6.QtWidgets import QMenu

from ...core.arrays import Ints
from ...core.formulas.activations import ACTIVATIONS
from ...core.network import Network, layer_edits
from ...core.network.layer_specs import Convolution, LayerSpec, Pooling
from ...core.network.map_layers import as_picture, map_layers, ordinary_neurons
from ...core.network.pictures import PictureShape
from ..document.large_edits import rewire
from ..document.own_activations import offer_own_activations
from ..document.shared_edits import pick_activation
from ..widgets.basics import offer
from .viewport import Viewport

LayerEdit = Callable[[Network, int, int], Network]
"""From a network, a layer's number and a seed."""

_USUAL_FILTERS, _USUAL_NEURONS = 4, 16
_SHORTEST_ROW = 5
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


def change_layer(canvas: Viewport, layer: int, spec: LayerSpec) -> None:
    session, seed = canvas.session, randrange(2**32)
    if rewire(session, "Change layer", lambda network: layer_edits.change_layer(network, layer, spec, seed)):
        session.folds.fold(map_layers(session.network), True)


def ask_for_map_layer(canvas: Viewport, layer: int, usual: Convolution | Pooling) -> None:
    """Ask for the settings of a convolution or a pooling, starting from the layer's own if it is one."""
    from .map_layer_dialog import MapLayerDialog

    network = canvas.session.network
    found = map_layers(network).get(layer)
    reads = PictureShape(*as_picture(network.structure, layer - 1).shape)
    spec = found.spec if found and type(found.spec) is type(usual) else usual
    MapLayerDialog(canvas.window(), reads, spec, partial(change_layer, canvas, layer)).open()


def can_slide(network: Network, layer: int) -> bool:
    """Tell whether a layer is hidden, and reads a picture, feature maps or a long enough row of numbers."""
    structure = network.structure
    if not 0 < layer < len(structure.layers) - 1:
        return False
    if layer in map_layers(network) or structure.picture_of(structure.layers[layer - 1]) is not None:
        return True
    inputs = network.nodes_at(structure.input_layer)
    are_numbers = all(node.kind == "input" and node.category is None for node in inputs)
    return layer == 1 and len(inputs) >= _SHORTEST_ROW and are_numbers


def fill_layer_menu(canvas: Viewport, layer: int, menu: QMenu) -> None:
    """Offer the kinds that a layer can be, if there is a choice, and then its activations."""
    network = canvas.session.network
    found = map_layers(network).get(layer)
    if can_slide(network, layer):
        dense = partial(change_layer, canvas, layer, _USUAL_NEURONS) if found else lambda: None
        offer(menu, "Fully connected", dense, not found)
        for title, usual in (("Convolution…", Convolution(_USUAL_FILTERS)), ("Pooling…", Pooling())):
            is_now = found is not None and type(found.spec) is type(usual)
            offer(menu, title, partial(ask_for_map_layer, canvas, layer, usual), is_now)
        menu.addSeparator()
    if not found or found.is_convolution or found.maps.flat[0] in network.outputs:
        _fill_activations(canvas, layer, menu)


def _fill_activations(canvas: Viewport, layer: int, menu: QMenu) -> None:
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
        fill(menu.addMenu("Every hidden layer"), ordinary_neurons(network))
        menu.addSeparator()
    fill(menu, layers[layer])
