"""Painting, moving and erasing points with the mouse."""

import numpy as np
import pytest

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.formats.project_file import dumps, loads


def start(ui):
    ui.command("paint")
    ui.settle()
    return ui.page("Regions")


def stroke(ui, regions, first, last):
    ui.drag(*regions.plot.frame.to_pixels([first, last]), regions.plot.viewport())
    ui.settle()


def test_a_stroke_is_one_step_and_esc_cancels_it(blank):
    ui, regions = blank, start(blank)
    box, empty = regions.plot.frame.box, ui.session.project
    stroke(ui, regions, (-1, -0.5), (1, -0.5))
    once = ui.session.project
    assert len(once.data) > 10
    assert once.data.columns[1].values == pytest.approx(-0.5, abs=0.02)
    assert regions.plot.frame.box == box

    ends = regions.plot.frame.to_pixels([(-1, 0), (1, 0)])
    ui.hold(*ends, regions.plot.viewport())
    ui.press("Esc")
    ui.release(ends[1], regions.plot.viewport())
    assert ui.session.project is once
    ui.press("Ctrl+Z")
    assert ui.session.project is empty
    ui.press("Esc")
    ui.settle()
    assert not regions.brush.bar.isVisible()


def test_three_classes_and_the_split_from_fifty_rows(ui):
    regions = start(ui)
    ui.pick(regions.brush.sheets, "3 classes")
    ui.settle()
    for number in range(3):
        assert ui.session.project.training.test_share is None
        regions.brush.classes.setCurrentIndex(number)
        stroke(ui, regions, (-0.9, number / 2 - 0.8), (0.9, number / 2 - 0.8))
    samples = ui.session.live.samples
    assert np.array_equal(samples.targets.argmax(axis=1), np.rint(2 * samples.inputs[:, 1] + 1.6))
    assert samples.test.sum() == round(len(samples) / 5)
    assert np.array_equal(loads(dumps(ui.session.project).decode()).samples().targets, samples.targets)


def test_a_truth_table_becomes_points(ui):
    before, regions = ui.session.project, start(ui)
    assert ui.session.project is before
    ui.push("Move", regions)
    stroke(ui, regions, (1, 1), (1.2, 0.7))
    assert ui.session.live.samples.inputs[3] == pytest.approx([1.2, 0.7], abs=0.02)
    ui.push("Erase", regions)
    stroke(ui, regions, (-0.3, 0), (1.3, 0))
    assert ui.session.live.samples.targets[:, 0].tolist() == [1, 0]
    ui.press("Ctrl+Z", "Ctrl+Z")
    assert ui.session.project is before


@pytest.mark.parametrize(("sheet", "target"), [("A curve", 0.6), ("A surface", 1.0)])
def test_numbers(ui, sheet, target):
    regions = start(ui)
    ui.pick(regions.brush.sheets, sheet)
    ui.settle()
    ui.settle()
    stroke(ui, regions, (-1, 0.6), (0, 0.6))
    assert ui.session.live.samples.targets == pytest.approx(target, abs=0.02)
    assert not ui.session.live.reading.yes_or_no.any()


def test_half_a_network_says_what_it_lacks(blank):
    blank.press("I")
    assert not start(blank).brush.bar.isVisible()
    assert "an input and an output" in blank.notice


def test_a_new_sheet_asks_about_unsaved_work(blank):
    ui, regions = blank, start(blank)
    stroke(ui, regions, (-1, 0), (1, 0))
    before = ui.session.project
    ui.answer("Cancel")
    ui.pick(regions.brush.sheets, "3 classes")
    assert ui.session.project is before


def test_the_eraser_reaches_points_that_are_not_shown(ui):
    ui.open(project_for_data(generate("circle", count=20_000)))
    regions = start(ui)
    ui.push("Erase")
    frame, before = regions.plot.frame, ui.session.live.samples.inputs
    stroke(ui, regions, (0, 0), (0, 0))

    def gaps(spots):
        return np.hypot(*(frame.to_pixels(spots) - frame.to_pixels((0, 0))).T)

    after = ui.session.live.samples.inputs
    assert (gaps(before) < 12).sum() > 20 and gaps(after).min() > 12
    assert (gaps(after) > 16).sum() == (gaps(before) > 16).sum()
