"""Validation, early stopping, dropout and the comparison of runs, in the window."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.engine.schedule import dropout_masks
from neurodraft.core.training.defaults import resolve
from neurodraft.core.training.run import train
from neurodraft.designer.training.training_thread import SPEEDS

TRAIN = "▶  Train"


def wave(**settings):
    project = project_for_data(generate("sine", 60, 0.4), [8], test_share=0.2)
    return project.with_settings(**{"optimizer": "adam", "rate": 0.05, "epochs": 400} | settings)


@pytest.fixture
def push(ui, qtbot):
    def run_to_the_end(text=TRAIN):
        ui.window.training.set_speed(SPEEDS["flat_out"])
        ui.push(text)
        qtbot.waitUntil(lambda: not ui.window.training.going, timeout=60_000)
        ui.settle()

    return run_to_the_end


def enter(ui, setting, text):
    ui.command(f"choose {setting}")
    ui.press("Esc", "Ctrl+A")
    ui.type(text)
    ui.press("Return")


@pytest.mark.parametrize("optimizer", ["adam", None])
def test_the_window_stops_early_as_the_command_does(ui, push, optimizer):
    ui.open(start := wave(optimizer=optimizer))
    enter(ui, "validation_share", "0.3")
    enter(ui, "patience", "10")
    expected, page = train(start.with_settings(validation_share=0.3, patience=10)), ui.page("Training")
    push()
    assert (ui.network.weights == expected.project.network.weights).all()
    assert f"The patience ended at epoch {expected.epochs}." in ui.notice
    assert page.scores.place.text() == f"Best epoch {expected.best_epoch} of {expected.epochs}"
    assert page.curves.marks.best[0] == f"best: {expected.best_epoch}"
    assert [cells[0].text() for cells in page.scores.cells] == ["", "training", "validation", "test"]
    push()
    assert ui.session.runs.latest.epochs >= expected.epochs + 10
    ui.command("undo")
    assert (ui.network.weights == start.network.weights).all()


def test_a_patience_without_validation_rows_offers_some(ui, push):
    ui.open(wave(patience=5))
    push()
    assert "needs validation rows" in ui.notice
    push("Fix and train")
    assert ui.session.live.samples.validation.any() and ui.session.runs.latest.best_epoch is not None


def test_the_guards_falling_rate_can_be_turned_off(ui):
    ui.open(wave(optimizer=None))
    page = ui.page("Settings")
    ui.push("More…")
    tick = next(box for box in page.findChildren(QCheckBox) if box.text() == "Falling rate")
    assert tick.isChecked()
    tick.setFocus(Qt.FocusReason.TabFocusReason)
    ui.press("Space")
    assert not tick.isChecked() and not resolve(ui.session.project).decay_updates


def test_steps_and_the_working_cross_out_the_dropped_neurons(ui, push):
    ui.open(project := wave(dropout=0.5, batch=1))
    masks = dropout_masks(project.network, resolve(project), 0, 2)
    for mask in masks:
        push("Step")
        assert ui.canvas.scene.dropped_nodes.tolist() == np.flatnonzero(mask == 0).tolist() != []
    ui.command("undo")
    ui.settle()
    assert not len(ui.canvas.scene.dropped_nodes)
    ui.page("Working")
    ui.settle()
    assert ui.canvas.scene.dropped_nodes.tolist() == np.flatnonzero(masks[0] == 0).tolist()
    ui.page("Table")
    ui.settle()
    assert not len(ui.canvas.scene.dropped_nodes)


@pytest.mark.parametrize("part", ["validation", "test"])
def test_a_row_that_the_working_has_applied_is_learnt(ui, part):
    ui.open(project := wave(validation_share=0.3))
    row = int(project.samples().parts[part].argmax())
    stepping = ui.page("Working").stepping
    ui.settle()
    stepping.go_to_row(row)
    ui.settle()
    ui.push("Apply")
    samples = ui.session.project.samples()
    assert not samples.test[row]
    assert part == "test" or ui.session.project.count_learnt_validation_rows(samples) == 1


def test_earlier_runs_are_named_exported_and_removed(ui, push, tmp_path):
    ui.open(wave(epochs=20))
    for rate in ("0.1", "0.01", "0.001"):
        enter(ui, "rate", rate)
        push()
        ui.push("Reset")
    page = ui.page("Training")

    def key():
        return sorted({curve.title.split(",")[0] for curve in page.curves.marks.curves})

    assert key() == ["Run 1: rate 0.1", "Run 2: rate 0.01", "Run 3: rate 0.001"]
    assert sum(bool(trace.dashes) for trace in page.curves.earlier.traces) == 2
    ui.pick(page.runs_button, "Remove Run 2: rate 0.01")
    assert key() == ["Run 1: rate 0.1", "Run 3: rate 0.001"]

    curves = ui.session.runs.latest.curves
    ui.pick(page.view_button, "Loss on a log scale")
    assert page.curves.plot.lines.traces[-1].y == pytest.approx(np.log10(curves.loss))
    ui.choose_file(path := tmp_path / "curves.csv")
    ui.pick(page.view_button, "Export the curves as CSV…")
    rows = list(csv.DictReader(path.read_text("utf-8").splitlines()))
    assert list(rows[0]) == ["run", "name", "epoch", "loss", "test_loss"]
    assert [float(row["test_loss"]) for row in rows if row["run"] == "3"] == curves.test_loss.tolist()


def test_solves_curve_has_its_steps(ui, push):
    ui.open(wave(l2=0))
    push("Solve")
    record = ui.session.runs.latest
    assert len(record.curves.epochs) > 8 and (record.curves.epochs[[0, -1]] == (0, record.epochs)).all()
    assert (np.diff(record.curves.loss) <= 1e-12).all()


def test_curves_that_cannot_be_written_give_a_message(ui, push, tmp_path):
    ui.open(wave(l2=0))
    push("Solve")
    ui.choose_file(tmp_path / "gone" / "curves.csv")
    ui.pick(ui.page("Training").view_button, "Export the curves as CSV…")
    assert "Cannot write" in ui.notice
