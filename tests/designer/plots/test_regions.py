import numpy as np
import pytest
from driver import pixels
from networks import build

from neurodraft.core import Node, load
from neurodraft.core.network.layers import layered
from neurodraft.designer.files.commands import examples, open_example
from neurodraft.designer.widgets.basics import Choice


def cell(ui, row, title):
    grid = ui.page("Table").grid
    index = grid.model().index(row, [heading.title for heading in grid.sheet.headings].index(title))
    return grid.visualRect(index).center(), grid.viewport()


def color_at(ui, x, y):
    plot = ui.page("Regions").plot
    column, row = plot.frame.to_pixels([x, y]).astype(int)
    return tuple(pixels(plot)[row, column].tolist())


def test_the_probe_is_set_on_a_node_in_the_table_and_in_the_plot(ui):
    plot, live = ui.page("Regions").plot, ui.session.live
    ui.click(ui.centre("x2"))
    assert (live.probe.tolist(), ui.page("Table").grid.probed) == ([1, 1], 3)
    ui.type("0,25\n")
    assert (live.probe.tolist(), ui.page("Table").grid.probed) == ([1, 0.25], None)
    ui.click(*cell(ui, 1, "OR"))
    assert live.probe.tolist() == [0, 1]
    ui.click(plot.frame.to_pixels([1.01, 1.01]), plot.viewport())
    assert live.probe.tolist() == [1, 1]
    ui.click(plot.frame.to_pixels([0.5, 0.5]), plot.viewport())
    assert live.probe == pytest.approx([0.5, 0.5], abs=0.011)
    assert ui.canvas.scene.values[ui.network.index("XOR")] == 1
    assert not ui.document.modified


def test_any_neuron_can_be_plotted_and_hovering_reads_it_out(ui):
    regions, at_first = ui.page("Regions"), color_at(ui, 1.2, 0.8)
    ui.pick(regions.corner, "OR")
    assert color_at(ui, 1.2, 0.8) == color_at(ui, 0.2, 0.8) != at_first
    ui.move(regions.plot.frame.to_pixels([0.2, 0.8]), regions.plot.viewport())
    assert "OR = 1" in ui.window.status.hint.text()


def test_several_classes_give_a_map_of_the_winner(ui):
    open_example(ui.context, "Three classes with softmax")
    assert len({color_at(ui, *point) for point in ((-0.2, -0.2), (1.2, -0.2), (0.2, 1.2))}) == 3
    assert ui.page("Regions").legend.classes == ["A", "B", "C"]


def test_one_input_gives_a_curve(ui):
    ui.open(build(["x", Node("y", "output", "square")], [("x", "y", 1)]))
    assert max(color_at(ui, 1.2, 1.44)) < 200 < min(color_at(ui, 0.2, 1.44))


def test_with_more_inputs_the_axes_are_chosen_and_the_rest_held(ui):
    ui.open(layered([3, 2, 1]))
    assert ui.page("Regions").note.text() == "Held at the probe: x3 = 0"
    ui.find("y axis", Choice).setFocus()
    ui.press("Down")
    assert ui.page("Regions").note.text() == "Held at the probe: x2 = 0"


def test_the_regions_keep_nothing_of_the_project_before(ui):
    def shown_after(title):
        for each in (title, "XOR with steps"):
            ui.open(load(examples()[each]))
            ui.window.finish()
        return pixels(ui.page("Regions"))

    assert np.array_equal(shown_after("NOT"), shown_after("XOR with steps"))


@pytest.mark.parametrize("name", ["OR", "x2"])
def test_pointing_at_a_node_shows_it_until_the_pointer_leaves(ui, name):
    regions = ui.page("Regions")
    before, frame = color_at(ui, 1.2, 0.8), regions.plot.frame
    ui.move(ui.body(name))
    assert regions.corner.text() == f"Show: {name}" and color_at(ui, 1.2, 0.8) != before
    assert regions.plot.frame == frame
    ui.move((5, 300))
    assert regions.corner.text() == "Show: XOR" and color_at(ui, 1.2, 0.8) == before


def test_a_small_linear_output_is_shaded_by_its_sign(ui):
    ui.open(layered([2, 1], output_activation="linear").with_parameters([0.0015, -0.0015]))
    (red, _, blue), (other_red, _, other_blue) = color_at(ui, 1.3, -0.3), color_at(ui, -0.3, 1.3)
    assert blue > red + 40 and other_red > other_blue + 40
    assert ui.page("Regions").legend.ends == ("−0.003", "0.003")


@pytest.mark.parametrize("classes", [2, 3, 10])
def test_the_legend_leaves_the_inside_of_the_plot_alone(ui, classes):
    ui.open(layered([2, classes], output_activation="softmax"))
    regions = ui.page("Regions")
    regions.finish()
    plot, inside = regions.plot, regions.plot._inside()
    shown = pixels(plot)
    regions.legend.paint = lambda *_: None
    rows = np.flatnonzero((shown != pixels(plot)).any(axis=(1, 2)))
    assert inside.bottom() < rows.min() and rows.max() < plot.height() - 1
