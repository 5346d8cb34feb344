"""The Pictures tab, and the inspector on a network that reads a picture."""

import numpy as np
import pytest
from driver import LEFT, NONE
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from neurodraft.core import evaluate
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.network.layers import layered
from neurodraft.core.network.pictures import PictureShape
from neurodraft.core.text import short


@pytest.fixture
def page(ui):
    ui.open(project_for_data(generate("digits", 100), [6], test_share=0.2))
    return ui.page("Pictures")


def test_the_tab_takes_the_place_of_regions_only_while_there_is_a_picture(ui):
    plots = ui.window.workspace.plots
    assert "pictures" not in plots.offered
    ui.command("data_set digits")
    assert plots.current == "pictures" and "regions" not in plots.offered
    ui.press("Ctrl+Z")
    assert plots.current == "regions" and "pictures" not in plots.offered


def test_the_probe_follows_a_stroke_before_it_ends_and_esc_takes_it_back(ui, page):
    live, before = ui.session.live, ui.session.project
    ui.hold((20, 10), (20, 50), page.pad)
    picture = live.probe[page.reader.places][0]
    middle = picture.shape[1] // 2
    assert picture[:, middle].min() > picture[:, 0].max()  # centred, and as tall as the picture
    winner = evaluate(ui.network, live.probe)[0].argmax()
    assert page.answer.text().startswith(f"and says {winner} ")
    assert np.array_equal(ui.canvas.scene.values[ui.network.inputs], live.probe)
    ui.press("Esc")
    ui.release((20, 50), page.pad)
    assert not page.pad.strokes and np.ptp(live.probe) == 0 and ui.session.project is before


def test_a_drawing_is_added_with_its_class_in_one_step(ui, page):
    before = ui.session.project
    assert not page.add_button.isEnabled()
    ui.drag((20, 10), (40, 90), page.pad)
    drawn = ui.session.live.probe
    ui.pick(page.add_button, "As 1")
    samples = ui.session.live.samples
    assert np.array_equal(samples.inputs[100], drawn) and samples.targets[100, 1] and samples.training[100]
    ui.press("Ctrl+Z")
    assert ui.session.project is before


def test_the_gallery_sets_the_probe_and_follows_a_cell_of_the_confusion_matrix(ui, page):
    gallery, samples = page.gallery, ui.session.live.samples
    ui.drag((20, 10), (40, 90), page.pad)
    ui.click(gallery.tile_rect(1).center(), gallery.viewport())
    place = gallery.places[1]
    assert np.array_equal(ui.session.live.probe, samples.inputs[place]) and not page.pad.strokes
    assert samples.test[place] and gallery.caption(place)[1]
    ui.press("Right")
    assert np.array_equal(ui.session.live.probe, samples.inputs[gallery.places[2]])
    ui.page("Weights")
    ui.pick(ui.page("Training").view_button, "Confusion matrix")
    matrices = ui.find("Confusion matrix")
    counts = dict(matrices.parts)["test"]
    true, predicted = np.unravel_index((counts * (1 - np.eye(10))).argmax(), counts.shape)
    ui.click(matrices.cell_rect(true, predicted).center(), matrices)
    assert page.isVisible() and len(gallery.places) == counts[true, predicted]
    assert {gallery.caption(place)[0] for place in gallery.places} == {f"{true} as {predicted}"}
    ui.pick(page.rows_button, "All rows")
    assert len(gallery.places) == 100


def test_other_data_leads_from_the_confusion_matrix_to_the_table(ui):
    ui.open(project_for_data(generate("moons", 60), [3]))
    ui.pick(ui.page("Training").view_button, "Confusion matrix")
    ui.find("Confusion matrix").setFocus()
    ui.press("Down", "Return")
    assert ui.session.row_filter.chosen == (False, "training", (0, 1, 0))
    assert ui.window.workspace.below.current == "table"


def test_a_colour_model_without_data_can_be_drawn_for(ui):
    ui.open(layered([PictureShape(3, 4, 4), 3], "relu", "softmax"))
    page = ui.page("Pictures")
    QTest.mouseClick(page.pad, LEFT, NONE, QPoint(30, 30))
    assert ui.session.live.probe.max() > 0 and page.answer.text().endswith("%)")
    assert page.note.isVisible() and not page.add_button.isVisible()
    ui.push("Clear")
    assert not ui.session.live.probe.any()


def test_an_encoder_shows_its_copy(ui):
    network = layered([PictureShape(1, 4, 4), 2, 16], "tanh", "linear")
    pixels = dict(zip(network.outputs.tolist(), PictureShape(1, 4, 4).pixels(), strict=True))
    ui.open(network.with_nodes(n.but(pixel=pixels.get(at, n.pixel)) for at, n in enumerate(network.nodes)))
    page = ui.page("Pictures")
    ui.drag((20, 10), (40, 90), page.pad)
    probe = ui.session.live.probe
    assert page.answer.text() == f"Mean error {short(abs(evaluate(ui.network, probe)[0] - probe).mean(), 2)}"


def test_the_inspector_multiplies_the_picture_by_the_weights_and_edits_one_of_them(ui, page):
    network, live = ui.network, ui.session.live
    for neuron in network.structure.hidden[:2]:
        ui.session.selection.set([neuron])
        terms, edges = ui.page("Inspector").page.terms, network.structure.incoming(neuron)
        total = network.weights[edges] @ live.trace.values[network.sources[edges]]
        assert terms.figures[0] == ("sum", short(total))
        assert terms.figures[-1][1] == short(live.trace.values[neuron])
    ui.click(terms.picture_rect(1).topLeft() + QPoint(2, 2), terms)
    ui.press("Right")
    field = ui.page("Inspector").page.numbers[0].field
    field.setFocus()
    field.selectAll()
    ui.type("4\n")
    assert ui.weight("r1c2", network.nodes[neuron].name) == 4
