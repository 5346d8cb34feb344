import threading

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from neurodraft.core import load, save
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.experiment import Sweep
from neurodraft.core.experiments.results import runs_csv
from neurodraft.core.experiments.running import SweepRunner, run_sweep
from neurodraft.core.experiments.variables import vary
from neurodraft.core.experiments.variants import network_of
from neurodraft.core.network.activation_edits import define_activation
from neurodraft.core.network.layers import layered
from neurodraft.core.project import Project
from neurodraft.designer.figures import output, views


def xor(activation="tanh", output_activation="sigmoid"):
    project = Project(layered([2, 2, 1], activation, output_activation))
    return project.with_targets([[0], [1], [1], [0]]).with_settings(epochs=300)


def enter(ui, name, text):
    ui.click(widget=ui.find(name))
    ui.press("Ctrl+A")
    ui.type(text)


def run(ui, project, values="1; 4", seeds="3"):
    ui.open(project)
    ui.press("F9")
    enter(ui, "First values", values)
    enter(ui, "Seeds", seeds)
    ui.push("Run")
    return shown(ui)


def shown(ui):
    ui.settle()
    panel = ui.page("Experiment")
    panel.grab()
    return panel


def test_the_tab_waits_for_data_or_for_the_menu(ui):
    main = ui.window.workspace.main
    ui.open(xor())
    assert not main.header.isVisible()
    ui.open(project_for_data(generate("circle")))
    assert main.header.isVisible()
    assert (main.offered, main.current) == (["network", "experiment"], "network")
    ui.open(xor())
    assert not main.header.isVisible()
    ui.click(widget=ui.window.data_shelf.tiles["moons"])
    assert main.header.isVisible()


def test_the_window_gives_pythons_numbers_and_leaves_the_network(ui, tmp_path):
    project = xor()
    run(ui, project)
    expected = run_sweep(project, Sweep((vary("hidden", 1, 4),), 3))
    assert ui.session.project.experiment.runs == expected.runs
    assert (ui.network, ui.session.project.training) == (project.network, project.training)
    assert [line[:3] for line in ui.page("Results").cells.lines[:2]] == [
        ["Hidden sizes", "Runs", "Solved"],
        ["1", "3", "0%"],
    ]
    ui.choose_file(tmp_path / "runs.csv")
    ui.pick(ui.find("Export the experiment"), "Runs as CSV…")
    ui.settle()
    assert (tmp_path / "runs.csv").read_text("utf-8") == runs_csv(expected)


def test_a_click_shows_a_run_and_opening_it_is_one_undo_step(ui):
    panel = run(ui, xor())
    before, target = ui.session.project, panel.view.targets[4]
    ui.click(QPointF(*target.pixels[0]), panel.view)
    network = network_of(before.experiment, target.run)
    assert ui.session.project is before
    assert np.array_equal(ui.page("Run").plotted.network.weights, network.weights)
    assert ui.page("Run details").title.text() == "Hidden sizes 4, seed 1"
    ui.push("Open this network")
    assert np.array_equal(ui.network.weights, network.weights)
    assert ui.canvas.isVisible()
    assert "run" not in ui.window.workspace.plots.offered
    ui.press("Ctrl+Z")
    assert ui.session.project is before


def test_runs_are_picked_and_opened_with_keys(ui):
    panel = run(ui, xor())
    panel.view.setFocus()
    ui.press("Right", "Left", "Return")
    assert (len(ui.network.structure.hidden), ui.session.project.training.seed) == (4, 2)


@pytest.mark.parametrize(
    "cancel", [lambda ui: ui.push("Cancel", ui.window.workspace), lambda ui: ui.press("Esc")]
)
def test_dots_come_as_runs_end_and_cancel_keeps_them(ui, monkeypatch, cancel):
    real, release = SweepRunner.runs, threading.Event()

    def stalling(runner, progress):
        yield from list(real(runner, progress))[:2]
        while not release.wait(0.01):
            progress(0.5)

    monkeypatch.setattr(SweepRunner, "runs", stalling)
    ui.open(xor())
    ui.press("F9")
    enter(ui, "Seeds", "1")
    ui.push("Run")
    panel = ui.window.workspace.main.pages["experiment"]
    try:
        for _ in range(2000):
            if len(panel.view.targets) < 2:
                QTest.qWait(10)
        assert (len(panel.view.targets), ui.session.project.experiment) == (2, None)
        cancel(ui)
    finally:
        release.set()
    assert "2 of 4 runs ended" in shown(ui).caption.text()
    assert len(ui.session.project.experiment.runs) == 2


def test_bad_values_and_too_many_runs_change_nothing(ui):
    run(ui, xor(), values="2; many")
    assert "“many”" in ui.notice
    run(ui, xor(), seeds="99999")
    assert "limit is 10,000" in ui.notice
    assert ui.document.undo_label is None


def test_a_network_of_steps_is_offered_trains_fix(ui):
    run(ui, xor("step", "step"))
    ui.push("Fix and run")
    ui.settle()
    assert len(ui.session.project.experiment.runs) == 6


def test_a_saved_experiment_comes_back_and_knows_when_the_data_has_changed(ui, tmp_path):
    run(ui, xor(), values="1..3")
    save(ui.session.project, tmp_path / "saved.ndraft")
    ui.open(load(tmp_path / "saved.ndraft"))
    panel = shown(ui)
    assert (panel.form.values[0].text(), len(panel.view.targets)) == ("1; 2; 3", 9)
    assert "overlay" in panel.choice.kinds
    ui.document.edit("Targets", lambda project: project.with_targets([[0], [0], [0], [1]]))
    assert "The data has changed" in shown(ui).caption.text()
    assert "overlay" not in panel.choice.kinds


@pytest.mark.parametrize(
    ("data", "sweep"),
    [
        (generate("sine", 20, 0.2), Sweep((vary("rate", 0.01, 1e30), vary("hidden", 0, 2)), 1, 2)),
        (generate("sine", 20), Sweep((vary("rate", 1e200),))),
        (generate("blobs", 30, classes=3), Sweep((vary("epochs", 0, 200),), 2, 2)),
        (generate("moons", 20), Sweep(seeds=2)),
    ],
)
def test_every_chart_draws_on_screen_and_as_a_labelled_figure(ui, data, sweep):
    project = project_for_data(data, [2]).with_settings(epochs=10, optimizer="sgd")
    ui.open(project.but(experiment=run_sweep(project, sweep)))
    panel = shown(ui)
    for kind in panel.choice.kinds.values():
        ui.pick(ui.find("Chart"), kind)
        measures = list(shown(ui).choice.measures.values())
        for measure in measures or [kind]:
            if len(measures) > 1:
                ui.pick(ui.find("Measure"), measure)
            for target in shown(ui).view.targets[-1:]:
                ui.click(QPointF(*target.pixels[0]), panel.view)
                ui.window.grab()
            figure = views.make(ui.session, "experiment", output.svg, on_screen=ui.window).decode()
            assert measure in figure
            assert data.source in figure


def test_drawing_brings_the_canvas_back(ui):
    run(ui, xor())
    ui.command("add_hidden")
    assert ui.canvas.isVisible()
    ui.press("F9")
    ui.command("undo")
    assert not ui.canvas.isVisible()
    assert ui.canvas.scene.network is ui.network
    ui.window.node_palette.picked.emit("hidden")
    assert ui.canvas.isVisible()


def test_exported_runs_tell_a_spreadsheet_their_encoding(ui, tmp_path):
    project = xor()
    project = project.with_network(define_activation(project.network, "größer", "s × s"))
    ui.open(project.but(experiment=run_sweep(project, Sweep((vary("activation", "größer"),), 1))))
    ui.press("F9")
    ui.settle()
    ui.choose_file(tmp_path / "runs.csv")
    ui.pick(ui.find("Export the experiment"), "Runs as CSV…")
    ui.settle()
    assert (tmp_path / "runs.csv").read_bytes() == runs_csv(ui.session.project.experiment).encode("utf-8-sig")


def test_its_hint_leaves_with_the_tab(ui):
    view = run(ui, xor()).view
    QTest.mouseMove(ui.window.windowHandle(), view.mapTo(ui.window, view.rect().topLeft()))
    assert "Click a run" in ui.window.status.hint.text()
    ui.page("Network")
    assert "Click a run" not in ui.window.status.hint.text()


def test_a_tab_that_opening_brings_to_the_front_shows_the_new_project(ui):
    project = project_for_data(generate("sine", 20), [2]).with_settings(epochs=2)
    ui.open(project.but(experiment=run_sweep(project, Sweep())))
    table = ui.page("Table")
    ui.page("Experiment")
    ui.document.edit("New weights", lambda project: project.with_fresh_weights(1))
    assert not table.isVisible()
    ui.open(xor())
    assert table.isVisible() and len(table.grid.sheet) == 4
