import numpy as np
import pytest
from networks import random_network
from PySide6.QtWidgets import QApplication

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.network.layers import layered
from neurodraft.designer.canvas.layer_heads import HEIGHT, spread


@pytest.fixture
def play(ui):
    ui.window.resize(1366, 740)
    ui.open(project_for_data(generate("circle", 200), [4, 2], "tanh"))
    return ui


def shape(ui):
    return [len(layer) for layer in ui.network.structure.layers]


def activations(ui):
    return [{ui.network.nodes[n].activation for n in layer} for layer in ui.network.structure.layers[1:]]


@pytest.mark.parametrize(
    ("part", "layer", "key", "search", "sizes"),
    [
        ("plus", 2, "N", "add a neuron to", [2, 4, 3, 1]),
        ("minus", 2, "Shift+N", "remove a neuron", [2, 4, 1, 1]),
        ("insert", 2, "Y", "insert a layer", [2, 4, 2, 2, 1]),
        ("remove", 2, "Shift+Y", "remove the layer", [2, 4, 1]),
    ],
)
def test_a_click_a_key_and_the_search_each_make_the_same_one_step(play, part, layer, key, search, sizes):
    before = play.session.project
    for act in (
        lambda: play.click_head(part, layer),
        lambda: play.press(key),
        lambda: (play.press("Ctrl+K"), play.type(search + "\n")),
    ):
        act()
        assert shape(play) == sizes
        assert play.network.weights[:8].tolist() == before.network.weights[:8].tolist()
        play.press("Ctrl+Z")
        assert play.session.project is before


def test_keys_stay_with_the_layer_of_the_selected_neuron(play):
    play.click(play.body("h4"))
    play.press("Shift+N", "Shift+N")
    assert shape(play) == [2, 2, 2, 1]
    play.press("A")
    play.choose("ReLU")
    assert activations(play) == [{"relu"}, {"tanh"}, {"sigmoid"}]


def test_minus_ends_by_joining_the_neighbours(play):
    for _ in range(2):
        play.click_head("minus", 2)
    assert shape(play) == [2, 4, 1] and len(play.network.structure.incoming(play.network.index("y"))) == 4


def test_plus_holds_still_under_the_pointer_and_the_drawing_stays_in_view(play):
    at = play.head("plus", 1).rect.center()
    for _ in range(12):
        play.click(at, play.canvas.heads)
    assert shape(play) == [2, 16, 2, 1]
    for _ in range(2):  # after the last plus, and after undoing all of them
        y = play.canvas.scene.points[:, 1]
        assert y.min() > HEIGHT and y.max() < play.canvas.height() and np.ptp(y) > play.canvas.height() / 2
        play.press(*["Ctrl+Z"] * 12)


def test_only_the_outputs_are_offered_softmax(play):
    for layer, offered in ((1, False), (3, True)):
        play.click_head("activation", layer)
        menu = QApplication.activePopupWidget()
        assert ("Softmax" in [action.text() for action in menu.actions()]) == offered
        play.press("Esc")


def test_xor_shows_its_heads_only_when_the_pointer_asks(ui, qtbot):
    assert not ui.canvas.heads.isVisible()
    ui.window.banner.dismiss()
    camera = ui.canvas.camera
    ui.move((20, 8))
    qtbot.waitUntil(ui.canvas.heads.isVisible)
    assert ui.canvas.camera == camera
    ui.click_head("plus", 1)
    assert shape(ui) == [2, 3, 1] and ui.canvas.heads.stays
    assert ui.weight("b1", "h1") == 0 and ui.network.nodes[-1].activation == "step"


@pytest.mark.parametrize("seed", range(4))
def test_every_head_of_a_tangled_network_works(ui, seed):
    ui.open(random_network(seed, activations=["tanh"]))
    before = ui.session.project
    for name, layer in [(part.name, part.layer) for part in ui.canvas.heads.parts]:
        if name in ("plus", "minus", "insert", "remove"):
            ui.open(before)
            ui.canvas.heads.leaveEvent(None)
            ui.click_head(name, layer)
            assert ui.session.project is not before and not ui.notice


def test_heads_never_overlap():
    assert spread(np.array([300.0, 300, 300]), 700).tolist() == [192, 300, 408]
    assert spread(np.array([-500.0, 300, 2000]), 700).tolist() == [54, 300, 646]
    crowded = spread(np.linspace(0, 700, 30), 700)
    assert np.diff(crowded[np.isfinite(crowded)]).min() >= 108


def test_numbers_give_way_to_maps_until_they_are_asked_for(play):
    assert not play.canvas.scene.weight_labels
    play.click(play.body("h1"))
    assert len(play.canvas.scene.weight_labels) == 4
    assert play.canvas.scene.bias_tag(play.network.index("h1"))
    play.command("every_number")
    assert len(play.canvas.scene.weight_labels) == 18


def test_a_network_without_data_has_heads_once_it_is_more_than_a_gate(ui):
    ui.open(layered([2, 4, 1]))
    assert ui.canvas.heads.isVisible()
