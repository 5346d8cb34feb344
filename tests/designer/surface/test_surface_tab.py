import numpy as np
import pytest
from valley import XS, YS, valley

from neurodraft.core import BadInput
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.network import edits
from neurodraft.designer.figures import output, views


def opened(ui, project):
    ui.open(project)
    return ui.page("Loss surface")


def pixel(view, *values):
    return view.plot.frame.to_pixels(values)


def line(ui):
    return [ui.network.weights[0], ui.network.biases[1]]


def pick(ui, name, text):
    box = ui.find(name)
    box.setFocus()
    for _ in range(abs(steps := box.findText(text) - box.currentIndex())):
        ui.press("Down" if steps > 0 else "Up")
    ui.settle()


def test_the_tab_is_offered_only_where_there_is_a_slope(ui):
    plots, xor = ui.window.workspace.plots, ui.session.project
    assert "loss surface" not in plots.offered
    ui.open(valley())
    assert "loss surface" in plots.offered and plots.current == "regions"
    ui.page("Loss surface")
    ui.open(xor)
    assert "loss surface" not in plots.offered and plots.current == "regions"


def test_dragging_the_point_sets_both_in_one_step_and_esc_cancels(ui):
    view = opened(ui, valley())
    grid, port, before = view.landscape.grid, view.plot.viewport(), ui.session.project
    assert view.landscape.surface.titles == ["weight x → y", "bias of y"] and not view.landscape.is_rough
    ui.hold(pixel(view, 0, -2), pixel(view, 1, -1), port)
    assert line(ui) == pytest.approx([1, -1], abs=0.1)
    ui.press("Esc")
    ui.release(pixel(view, 1, -1), port)
    assert ui.session.project is before
    ui.drag(pixel(view, 0, -2), pixel(view, 2, 0), port)
    ui.settle()
    weight, bias = line(ui)
    assert [weight, bias] == pytest.approx([2, 0], abs=0.1)
    assert view.point.loss == pytest.approx(np.mean((weight * XS + bias - YS) ** 2) / 2)
    assert view.landscape.grid is grid
    ui.press("Ctrl+Z")
    assert ui.session.project is before


def test_a_selected_edge_gives_a_curve_with_its_tangent(ui):
    view = opened(ui, valley())
    ui.click(ui.label("x", "y"))
    ui.settle()
    assert view.landscape.is_curve and view.point.slope == pytest.approx(np.mean((-2 - YS) * XS))
    ui.drag(view.point.pixel(view.plot.frame), pixel(view, 2, 20), view.plot.viewport())
    weight, bias = line(ui)
    assert (weight, bias) == (pytest.approx(2, abs=0.1), -2)
    assert view.point.slope == pytest.approx(np.mean((weight * XS - 2 - YS) * XS))


def test_the_axes_follow_the_selection_and_the_lists_and_outlast_edits(ui):
    view = opened(ui, project_for_data(generate("circle", 40), [3]))
    first, second, third = ui.network.names(ui.network.structure.hidden)
    ui.click(ui.body(second))
    ui.settle()
    assert view.landscape.surface.titles == [f"weight x1 → {second}", f"weight x2 → {second}"]
    pick(ui, "Up", f"bias of {second}")
    wanted = [f"weight x1 → {second}", f"bias of {second}"]
    assert view.landscape.surface.titles == wanted
    ui.document.edit_network("Remove", lambda n: edits.remove(n, [n.index(first)]))
    ui.settle()
    assert view.landscape.surface.titles == wanted
    ui.document.edit_network("Remove", lambda n: edits.remove(n, [n.index(second)]))
    ui.settle()
    assert view.landscape.surface.titles == [f"weight {third} → y", "bias of y"]


def test_the_surface_follows_other_weights_and_a_point_that_leaves_it(ui):
    view = opened(ui, valley())
    ui.click(ui.label("x", "y"))
    ui.document.edit_network("Set", lambda n: n.with_parameters([50], [0, 1]))
    ui.settle()
    assert view.point.loss == pytest.approx(np.mean((50 * XS + 1 - YS) ** 2) / 2)
    ui.document.edit_network("Set", lambda n: n.with_parameters([-700]))
    ui.settle()
    assert view.plot.frame.box.x0 < -700 < view.plot.frame.box.x1


def test_a_click_descends_and_the_race_starts_there_without_touching_the_project(ui):
    view = opened(ui, valley().with_settings(rate=0.1))
    before = ui.session.project
    ui.click(pixel(view, 2, -4), view.plot.viewport())
    ui.settle()
    (descent,) = view.landscape.descents
    assert descent.points[0] == pytest.approx([2, -4], abs=0.1) and descent.losses[-1] < 0.2
    ui.push("Race")
    ui.settle()
    descents = view.landscape.descents
    assert [each.racer for each in descents] == ["sgd", "momentum", "adam", "rmsprop"]
    assert all((each.points[0] == descent.points[0]).all() for each in descents)
    assert len({trail.style for trail in view.plot.paths.trails}) == 4
    assert ui.session.project is before
    ui.command("take_descent")
    assert line(ui) == min(descents, key=lambda each: each.losses[-1]).points[-1].tolist()
    ui.press("Esc")
    ui.settle()
    assert not view.plot.paths.trails


def test_the_whole_run_is_said_to_be_a_projection(ui):
    view = opened(ui, project_for_data(generate("circle", 40), [3]).with_settings(epochs=20))
    ui.command("run_path")
    assert "Press Train" in view.note.text()
    ui.window.training.unit = "epoch"
    for _ in range(3):
        ui.push("Step")
        while ui.window.training.going:
            ui.settle()
    ui.settle()
    (trail,) = view.plot.paths.trails
    assert "projection" in trail.text and len(trail.points) == 4
    assert view.point.values == pytest.approx([0, 0])
    assert b"projection" in views.make(ui.session, "surface", output.svg, on_screen=ui.window)


def test_the_figure_has_its_labels_and_needs_targets(ui):
    opened(ui, valley().with_settings(rate=0.1))
    ui.command("race")
    ui.settle()
    text = views.make(ui.session, "surface", output.svg, True, ui.window).decode()
    for words in (
        "weight x → y",
        "bias of y",
        "Momentum 0.9: loss",
        "rate 0.1",
        "half squared error on 5 rows",
    ):
        assert words in text
    assert "<image" not in text
    picture = views.make(ui.session, "surface", output.image, on_screen=ui.window)
    assert all(
        picture.pixelColor(x, picture.height() - 1).name() == "#ffffff" for x in range(picture.width())
    )
    ui.open(ui.network)
    with pytest.raises(BadInput):
        views.make(ui.session, "surface", output.svg)
