"""The window with many inputs: the plot's axes, the profiles, ranges, and the winner."""

import tracemalloc

import numpy as np
import pytest

from neurodraft.core import Project, evaluate
from neurodraft.core.building import project_for_data
from neurodraft.core.data.column import Column
from neurodraft.core.data.dataset import Dataset
from neurodraft.core.network.layers import layered
from neurodraft.core.network.ranges import input_ranges, with_ranges


def table(target):
    rng = np.random.default_rng(0)
    (a, b, c, d), kind = rng.uniform(-1, 1, (4, 400)), rng.integers(3, size=400)
    columns = [Column(name, values) for name, values in zip("abcd", (a, b, c, d), strict=True)]
    columns += [Column("kind", 1.0 * kind, tuple("pqr")), Column("y", target(c, d), role="target")]
    return project_for_data(Dataset(tuple(columns)), [8])


def axes(ui):
    return ui.network.names(ui.network.inputs[ui.session.live.plane.axes])


def solve(ui):
    ui.command("solve")
    while ui.window.training.going:
        ui.settle()
    ui.settle()


def card(strip, name):
    return next(each for each in strip.cards if each.profile.column.name == name)


def test_xor_has_no_profiles(ui):
    assert "profiles" not in ui.window.workspace.below.offered


def test_axes_stay_through_a_run_and_then_follow_what_it_found(ui):
    ui.open(table(lambda c, d: c * d))
    before, seen = axes(ui), []
    assert sorted(before) != ["c", "d"]
    ui.document.changed.connect(lambda _: seen.append(axes(ui)) if ui.document.streaming else None)
    solve(ui)
    assert all(each == before for each in seen)
    assert sorted(axes(ui)) == ["c", "d"]
    ui.session.live.set_axes(0, 1)
    ui.session.live.review_axes()
    ui.settle()
    assert axes(ui) == ["a", "b"]
    ui.pick(ui.page("Regions").corner, "Axes that matter most")
    ui.settle()
    assert sorted(axes(ui)) == ["c", "d"]
    ui.session.live.forget_axes()
    ui.session.live.set_axes(0, 1)  # the user's choice outlasts a search that is under way
    ui.settle()
    assert axes(ui) == ["a", "b"]


def test_profiles_are_ranked_and_move_the_probe(ui):
    ui.open(table(lambda c, d: c + 3 * d))
    assert axes(ui) == ["d", "c"]
    tabs = ui.window.workspace.below
    assert tabs.bar.tabRect(tabs.names.index("profiles")).width() > 0
    solve(ui)
    panel, live = ui.page("Profiles"), ui.session.live
    strip, before = panel.strip, live.probe
    assert [each.profile.column.name for each in strip.cards][:2] == ["d", "c"]
    frame = card(strip, "d").frame
    ui.hold(frame.to_pixels((0, 0)), frame.to_pixels((0.8, 0)), strip)
    assert live.probe[3] == pytest.approx(0.8, abs=0.11)
    profile = card(strip, "c").profile
    assert profile.outputs[:, 0] == pytest.approx(profile.steps + 3 * live.probe[3], abs=0.1)
    ui.press("Esc")
    ui.release((0, 0), strip)
    assert live.probe.tolist() == before.tolist()
    ui.press("Down", "Right")
    assert live.probe[2] > before[2]
    ui.click(card(strip, "kind").frame.to_pixels((2, 0)), strip)
    assert live.probe[4:].tolist() == [0, 0, 1]
    assert panel.fit.isVisible()
    assert panel.fit.spots[:, 1] == pytest.approx(evaluate(ui.network, live.samples.inputs)[:, 0])
    highest = panel.fit.spots[:, 0].argmax()
    ui.click(panel.fit.frame.to_pixels(panel.fit.spots[highest]), panel.fit)
    assert live.probe[3] > 0.9


def test_fewer_inputs_take_the_open_tab_away(ui):
    ui.open(table(lambda c, d: c))
    ui.page("Profiles")
    ui.click(widget=ui.find("Circle data"))
    ui.settle()
    assert "profiles" not in ui.window.workspace.below.offered


def test_a_model_s_ranges_are_typed_into_the_table(ui):
    ui.open(with_ranges(layered([3, 4, 3], "relu", "linear")))
    grid, live = ui.page("Table").grid, ui.session.live
    ui.session.live.set_axes(0, 1)
    ui.click(grid.visualRect(grid.model().index(0, 1)).center(), grid.viewport())
    ui.type("10\n")
    assert input_ranges(ui.network)[0].tolist() == [10, 20]
    assert (ui.page("Regions").plot.frame.box[:2], live.probe[0]) == ((10, 20), 15)
    assert card(ui.page("Profiles").strip, "x1").profile.steps[[0, -1]].tolist() == [10, 20]
    ui.command("undo")
    assert live.plane.box[:2] == (-2, 2)
    ui.pick(ui.page("Table").levels, "Inputs of 0 and 1")
    assert len(grid.sheet) == 8
    assert "profiles" not in ui.window.workspace.below.offered


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_the_winner_can_be_the_smallest(ui, activation):
    ui.open(with_ranges(layered([3, 5, 4], activation, "linear")))
    regions = ui.page("Regions")
    ui.pick(regions.corner, "Winner: the smallest")
    regions.finish()
    shown, plane = regions.region_map.shown, regions.plane
    if shown.exact:  # the corners, pulled in a little, show that no cell reaches into another's region
        cells = shown.exact.cells
        owners = np.repeat(np.arange(len(cells)), cells.counts)
        points = 0.99 * np.column_stack([cells.x, cells.y]) + 0.01 * cells.centres[owners]
        classes = shown.exact.classes[owners]
    else:
        xs, ys = plane.grid(*shown.classes.shape[::-1])
        points, classes = np.column_stack([xs, np.full(len(xs), ys[9])]), shown.classes[9]
    assert bool(shown.exact) == (activation == "relu")
    assert classes.tolist() == evaluate(ui.network, plane.rows(points)).argmin(axis=1).tolist()
    ui.command("undo")
    assert regions.plotted.sign == 1


def test_many_classes_take_little_memory_and_a_short_legend(ui):
    ui.open(Project(layered([2, 3, 300], "tanh", "softmax")))
    regions = ui.page("Regions")
    tracemalloc.start()
    regions.finish()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < regions.region_map.shown.classes.size * 300 * 8 / 5
    assert regions.legend.rows <= 3
