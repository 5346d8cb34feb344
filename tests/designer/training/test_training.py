"""Train, Step, Reset and Solve, and what else can happen during a run."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest
from learning import project_for
from networks import build
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox

from neurodraft.core import Node, Project, load
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.engine.parameters import to_vector
from neurodraft.core.exercise import Exercise
from neurodraft.core.network.starts import randomize
from neurodraft.core.training import guard
from neurodraft.core.training.defaults import resolve
from neurodraft.core.training.run import Run, train
from neurodraft.core.training.scores import score as score_of
from neurodraft.core.training.solving import solve
from neurodraft.designer.training.controller import RunState
from neurodraft.designer.training.training_thread import SPEEDS
from neurodraft.designer.widgets.slider import SignedSlider

TRAIN, PAUSE = "▶  Train", "❚❚  Pause"


def moons(**settings):
    project = project_for_data(generate("moons", 100, 0.2), [4], test_share=0.2)
    return project.but(training=project.training.but(**settings))


def drawn(activation):
    neurons = [
        Node("a", "hidden", activation),
        Node("b", "hidden", activation),
        Node("y", "output", activation),
    ]
    edges = [(x, h, 1) for h in "ab" for x in ("x1", "x2")] + [("a", "y", 1), ("b", "y", 1)]
    return Project(build(["x1", "x2", *neurons], edges)).with_targets([[0], [1], [1], [0]])


def scored(ui):
    project = ui.session.project
    return score_of(project.network, project.samples(), resolve(project).loss)


def same(one, other):
    return np.array_equal(to_vector(one), to_vector(other))


@pytest.fixture
def trainer(ui):
    return ui.window.training


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)


@pytest.fixture
def finish(ui, trainer, until):
    def wait():
        trainer.set_speed(SPEEDS["flat_out"])
        until(lambda: not trainer.going)
        ui.settle()

    return wait


@pytest.fixture
def running(ui, trainer, until):
    """A run that would never end. Gives the project from before it."""
    ui.open(project := moons(epochs=10**9))
    trainer.set_speed(SPEEDS["100_epochs"])
    ui.push(TRAIN)
    until(lambda: trainer.epochs > 2)
    return project


def test_the_opening_xor_learns_after_one_click_and_one_undo_gives_it_back(ui, trainer, finish):
    drawing = ui.session.project
    ui.press("F5")
    ui.settle()
    assert "no gradient" in ui.notice
    ui.push("Fix and train")
    finish()
    assert scored(ui).accuracy == 1
    assert scored(ui).loss < 0.01
    assert ui.window.workspace.below.current == "training"
    ui.press("Ctrl+Z")
    assert ui.session.project is drawing


@pytest.mark.parametrize("activation", ["step", "relu"])
def test_a_drawing_with_equal_weights_and_no_biases_learns(ui, trainer, finish, activation):
    ui.open(drawing := drawn(activation))
    ui.press("Ctrl+R")
    ui.settle()
    assert "randomize weights and add biases" in ui.notice
    ui.push("Fix and train")
    finish()
    assert scored(ui).accuracy == 1
    ui.press("Ctrl+Z")
    assert ui.session.project is drawing


def test_a_warning_can_be_waived_and_is_not_repeated(ui, trainer, finish):
    ui.open(drawing := drawn("tanh"))
    ui.push(TRAIN)
    ui.settle()
    ui.push("Train as it is")
    finish()
    assert same(ui.network, train(drawing).project.network)
    ui.push("Reset")
    ui.push(TRAIN)
    finish()
    assert len(trainer.runs.records) == 2


def test_without_targets_it_says_what_is_missing(ui, trainer):
    ui.open(drawn("tanh").network)
    ui.push("Step")
    ui.settle()
    assert "Type targets" in ui.notice
    assert not trainer.going


def test_a_paused_run_equals_the_command_and_is_one_undo_step(ui, trainer, until, finish):
    ui.open(project := moons(epochs=300, seed=3))
    ui.push(TRAIN)
    width = ui.window.bars.run_bar.widgetForAction(ui.session.commands["train"]).width
    before = width()
    until(lambda: trainer.epochs > 1)
    ui.press("Escape")
    assert not trainer.going
    assert not same(ui.network, project.network)
    assert width() == before
    ui.push(TRAIN)
    finish()
    expected = train(project)
    assert same(ui.network, expected.project.network)
    assert (trainer.runs.latest.epochs, scored(ui)) == (300, expected.score)
    ui.press("Ctrl+Z")
    assert ui.session.project is project


def test_a_run_goes_through_its_states(ui, trainer, running):
    assert trainer.state is RunState.RUNNING
    ui.push(PAUSE)
    assert trainer.state is RunState.PAUSED
    trainer.rewind(1)
    assert trainer.state is RunState.REWOUND
    ui.command("randomize")
    assert trainer.state is RunState.IDLE


def test_train_and_solve_never_go_together(ui, trainer, running, until):
    trainer.solve()
    assert trainer.solving and not trainer.training
    until(lambda: trainer.state is not RunState.PREPARING)
    trainer.train()
    assert trainer.training and not trainer.solving
    until(lambda: trainer.state is RunState.RUNNING)
    assert [record.solve for record in trainer.runs.records] == [False, True, False]


def test_steps_by_row_batch_and_epoch(ui, trainer, finish):
    ui.open(project := moons())
    run = Run(project)
    for unit in "row", "batch", "epoch":
        ui.command(f"step by {unit}")
        ui.press("F10", "F10")
        finish()
        run.step(unit, 2)
        assert trainer.epochs == run.seen / run.rows
        assert same(ui.network, run.network())


def test_an_edit_keeps_the_run_so_far_and_the_run_goes_on_from_it(ui, trainer, running, until):
    shown = ui.network
    ui.document.edit_network("Edit", lambda n: n.with_parameters(np.append(7, n.weights[1:])))
    until(lambda: len(trainer.runs.records) == 2 and trainer.epochs > 1)
    assert trainer.run.project.network.weights.tolist() == [7, *shown.weights[1:]]
    assert ui.session.commands["undo"].text() == "&Undo edit"
    ui.press("Ctrl+Z")
    assert same(ui.network, shown) and not trainer.going
    ui.press("Ctrl+Z")
    assert ui.session.project is running


def test_a_run_waits_for_a_drag_and_goes_on_after_it(ui, trainer, running, until, qtbot):
    ui.session.selection.set([], [0])
    slider = ui.find("Weight", SignedSlider)
    ui.hold((10, 5), (30, 5), slider)
    held = ui.network
    qtbot.wait(60)
    assert same(ui.network, held) and trainer.training
    ui.release((30, 5), slider)
    until(lambda: len(trainer.runs.records) == 2 and trainer.epochs > 1)
    assert same(trainer.run.project.network, held)


def test_pause_right_after_an_edit_holds(ui, trainer, running, qtbot):
    ui.session.commands["randomize"].trigger()
    drawn_afresh = ui.network
    ui.session.commands["train"].trigger()
    qtbot.wait(60)
    assert not trainer.going and same(ui.network, drawn_afresh)


def test_new_weights_are_one_click_and_one_undo_step_during_a_run(ui, trainer, running, until):
    ui.push("New weights")
    until(lambda: len(trainer.runs.records) == 2 and trainer.epochs > 1)
    assert same(trainer.run.project.network, randomize(running.network, 1))
    ui.press("Ctrl+Z", "Ctrl+Z")
    assert ui.session.project is running


def test_moving_a_node_and_saving_leave_it_going(ui, trainer, running, until, tmp_path):
    name = ui.network.nodes[ui.network.outputs[0]].name
    ui.drag(ui.body(name), np.add(ui.body(name), (0, 40)))
    ui.choose_file(tmp_path / "run.ndraft")
    ui.press("Ctrl+S")
    epochs = trainer.epochs
    until(lambda: trainer.epochs > epochs)
    ui.push(PAUSE)
    assert not np.array_equal(ui.network.positions, running.network.positions)
    assert not same(load(tmp_path / "run.ndraft").network, running.network)


def test_another_rate_goes_on_at_once_and_reset_goes_back_before_both(ui, trainer, running, until):
    field = ui.find("Rate")
    assert field.placeholderText() == "0.02 (auto)"
    type_into(field, "0,002")
    until(lambda: len(trainer.runs.records) == 2 and trainer.epochs > 1)
    assert [record.settings.rate for record in trainer.runs.records] == [0.02, 0.002]
    ui.push("Reset")
    assert not trainer.going
    assert same(ui.network, running.network)


@pytest.mark.parametrize(
    ("name", "entry", "setting", "value"),
    [
        ("Rate", "0.3", "rate", 0.3),
        ("Batch", "All the rows", "batch", 80),
        ("L2", "0.001", "l2", 0.001),
        ("Optimizer", "SGD", "optimizer", "sgd"),
    ],
)
def test_a_setting_takes_two_clicks_during_a_run(ui, trainer, running, until, name, entry, setting, value):
    control = ui.find(name, within=ui.window.workspace.side)
    arrow = control.childAt(control.width() - 14, control.height() // 2)
    ui.click(widget=arrow or control)
    if arrow:
        menu = QApplication.activePopupWidget()
        ui.click(menu.actionGeometry(next(a for a in menu.actions() if a.text() == entry)).center(), menu)
    else:
        view = control.view()
        QTest.qWait(2 * QApplication.doubleClickInterval())  # Qt ignores a release just after the list opens
        ui.click(view.visualRect(view.model().index(control.findText(entry), 0)).center(), view.viewport())
    until(lambda: len(trainer.runs.records) == 2 and trainer.epochs > 1)
    assert getattr(trainer.run.settings, setting) == value and trainer.training
    ui.press("Ctrl+Z")
    assert ui.session.project.training == running.training


def test_a_setting_is_chosen_by_keyboard(ui, trainer):
    ui.open(moons(rate=0.1))
    ui.press("Ctrl+2", "Down", "Return")
    assert ui.session.project.training.rate == 0.3
    ui.press("Ctrl+5", "End", "Return")
    assert trainer.speed is SPEEDS["flat_out"]


def test_an_earlier_stop_applies_to_the_same_run(ui, trainer, until, finish):
    ui.open(moons(epochs=10**9, l2=0))
    trainer.set_speed(SPEEDS["100_epochs"])
    ui.push(TRAIN)
    until(lambda: trainer.epochs > 2)
    ui.document.edit("Stop", lambda project: project.but(training=project.training.but(epochs=900)))
    ui.settle()
    finish()
    assert [record.epochs for record in trainer.runs.records] == [900]
    assert same(ui.network, train(moons(epochs=900, l2=0)).project.network)


def type_into(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, "\r")


@pytest.mark.parametrize(
    ("name", "setting", "text", "value"),
    [
        ("Stop after", "epochs", "2,000", 2000),
        ("Stop after", "epochs", "1e3", 1000),
        ("Stop after", "epochs", "2.5", None),
        ("Batch", "batch", " All", "all"),
        ("Batch", "batch", "0", None),
        ("Momentum", "momentum", "1", None),
    ],
)
def test_typed_settings(ui, name, setting, text, value):
    page = ui.page("Settings")
    ui.push("More…")
    type_into(field := ui.find(name, within=page), text)
    assert getattr(ui.session.project.training, setting) == value
    assert bool(field.property("invalid")) == (value is None)


def test_ticked_and_chosen_settings(ui, trainer, until):
    ui.open(moons(epochs=1, validation_share=0.2))
    page = ui.page("Settings")
    ui.push("More…")
    for box in page.findChildren(QCheckBox):
        ui.click((8, box.height() / 2), box)
    QTest.keyClick(ui.find("Optimizer", within=page), "s")
    settings = ui.session.project.training
    assert (settings.sum, settings.in_order, settings.optimizer) == (True, True, "sgd")
    assert (settings.keep_best, settings.falling_rate) == (True, False)
    ui.push(TRAIN)
    until(lambda: trainer.epochs > 2)
    ui.push("All automatic", page)
    assert ui.session.project.training == moons(validation_share=0.2).training


def test_opening_during_a_run_drops_it(ui, trainer, running, qtbot):
    ui.open(other := drawn("tanh"))
    qtbot.wait(60)
    assert ui.session.project is other
    assert (trainer.going, trainer.runs.records) == (False, [])


def test_a_new_network_shows_nothing_of_the_runs_before_it(ui, trainer, until):
    ui.open(moons(epochs=10**6))
    for replace in (lambda: ui.command("network_for_data"), lambda: ui.press("Ctrl+Z", "Ctrl+Z")):
        ui.push(TRAIN)
        until(lambda: trainer.epochs > 1)
        ui.press("Escape")
        ui.settle()
        assert ui.page("Training").curves.plot.isVisible()
        replace()
        ui.settle()
        assert (trainer.runs.records, trainer.state, trainer.epochs) == ([], RunState.IDLE, 0)
        assert not ui.page("Training").curves.plot.isVisible()
        assert not ui.session.commands["reset"].isEnabled()


@pytest.mark.parametrize("button", [TRAIN, "Solve"])
def test_learnt_rows_are_never_tested_until_the_weights_are_put_back(ui, finish, button):
    ui.open(moons(epochs=5))
    tested = ui.session.live.samples.test
    ui.push(button)
    finish()
    ui.document.edit("Share", lambda project: project.but(training=project.training.but(test_share=0.6)))
    assert ui.session.live.samples.test.tolist() == tested.tolist()
    ui.push("Reset")
    assert ui.session.live.samples.test.sum() == 60


def test_other_data_for_the_same_network_starts_the_curves_afresh(ui, trainer, running, until):
    first = trainer.runs.latest
    ui.document.edit("Other data", lambda project: project.but(data=generate("circle", 100)))
    assert trainer.runs.records == []
    until(lambda: trainer.runs.records and trainer.epochs > 1)
    assert first not in trainer.runs.records and trainer.run.project.data is ui.session.project.data


def test_closing_during_a_run_stops_its_thread(ui, running):
    ui.answer("Don't save")
    assert ui.window.close()
    assert "job training" not in [thread.name for thread in threading.enumerate()]


def test_the_wait_for_a_run_is_named_and_can_be_cancelled(ui, trainer, until, monkeypatch):
    go = threading.Event()
    monkeypatch.setattr(
        "neurodraft.designer.training.train_job.Run",
        lambda *given, **named: go.wait() and Run(*given, **named),
    )
    ui.open(project := moons())
    ui.push(TRAIN)
    until(ui.window.status.job.isVisible)
    assert (trainer.state, ui.session.jobs.shown.title) == (RunState.PREPARING, "Getting ready")
    ui.push("Cancel")
    go.set()
    ui.settle()
    assert not trainer.going
    assert ui.session.project is project


def test_divergence_keeps_finite_weights_and_offers_a_lower_rate(ui, trainer, finish):
    network = build(["x", Node("y", "output", bias=0.0)], [("x", "y", 1)])
    ui.open(project_for(network, [[1], [-1]], [[2], [-2]], optimizer="sgd", rate=5, epochs=900))
    ui.push(TRAIN)
    finish()
    assert "diverged" in ui.notice
    assert 1e100 < abs(ui.network.weights[0]) < np.inf
    ui.push("Start again at 0.5")
    finish()
    assert ui.network.weights[0] == pytest.approx(2)


def test_the_timeline_goes_back_and_the_run_goes_on_from_there(ui, trainer, finish):
    ui.open(project := moons(epochs=100))
    ui.push(TRAIN)
    finish()
    final, timeline = ui.network, ui.find("Timeline")
    ui.hold((timeline.x_of(100), 8), (timeline.x_of(30), 8), timeline)
    ui.press("Escape")
    ui.release((0, 0), timeline)
    assert same(ui.network, final)
    ui.drag((timeline.x_of(100), 8), (timeline.x_of(4), 8), timeline)
    ui.press("Left")
    (run := Run(project)).step("epoch", 3)
    assert same(ui.network, run.network())
    ui.push(TRAIN)
    finish()
    assert same(ui.network, final)
    ui.press("Ctrl+Z")
    assert ui.session.project is project


def test_the_picture_moves_while_the_guard_chooses_and_the_result_is_the_same(
    ui, trainer, until, finish, monkeypatch
):
    ui.open(project := moons(epochs=60))
    release, choose = threading.Event(), guard.train_many

    def held_back(samples, plans, progress):
        while not release.wait(0.01):
            progress(0)
        return choose(samples, plans, progress)

    monkeypatch.setattr(guard, "train_many", held_back)
    ui.push(TRAIN)
    until(lambda: trainer.epochs > 0)
    line = ui.page("Training").scores.guard
    assert line.text().startswith("Choosing L2") and not same(ui.network, project.network)
    ui.push(PAUSE)
    ui.push(TRAIN)
    release.set()
    finish()
    expected = train(project)
    assert (
        same(ui.network, expected.project.network) and f"L2 = {expected.settings.l2:g} (chosen" in line.text()
    )


def test_a_loss_that_explodes_is_reported(ui, finish):
    line = build(["x", Node("y", "output", bias=0)], [("x", "y", 1)])
    ui.open(project_for(line, [[1]], [[0]], optimizer="sgd", rate=5, epochs=20))
    ui.push(TRAIN)
    finish()
    assert "diverged by epoch 20: the loss grew from 1 to" in ui.notice


def test_the_views_of_a_run(ui, trainer, finish):
    ui.open(moons(epochs=50))
    for _ in range(2):
        ui.command("randomize")
        ui.push(TRAIN)
        finish()
    page, score = ui.page("Training"), scored(ui)
    traces = {trace.name: trace for trace in page.curves.plot.lines.traces}
    assert set(traces) == {"test", "training"}
    assert [trace.name for trace in page.curves.earlier.traces] == ["Run 1: seed 1", "", "Run 2: seed 2"]
    assert traces["test"].y[-1] == score.test_loss
    assert page.scores.place.text() == "Epoch 50"
    page.curves.plot.restyle()
    assert page.curves.plot.axes["left"].autoSIPrefixScale == 1
    ui.pick(page.view_button, "Accuracy")
    assert page.curves.plot.lines.traces[-1].y[-1] == 100 * score.accuracy
    ui.pick(page.view_button, "Confusion matrix")
    ui.settle()
    training, test = (counts for _, counts in ui.find("Confusion matrix").parts)
    assert (training.sum(), test.trace()) == (80, round(20 * score.test_accuracy))
    ui.pick(page.view_button, "Loss shapes")
    hinge = ui.find("Losses by margin").lines.traces[0]
    assert hinge.y == pytest.approx(np.maximum(0, 1 - hinge.x))


def test_fresh_weights_follow_the_seed(ui):
    ui.open(project := moons(seed=5))
    ui.command("start he")
    assert same(ui.network, randomize(project.network, 5, "he"))


def test_solve_equals_the_command_and_is_one_undo_step(ui, trainer, finish):
    ui.open(project := project_for_data(generate("xor"), [2]))
    ui.press("Ctrl+Shift+R")
    finish()
    assert ui.notice == "Solved: every training row is right."
    assert same(ui.network, solve(project).project.network)
    assert scored(ui).accuracy == 1
    ui.press("Ctrl+Z")
    assert ui.session.project is project


def test_solve_says_when_it_did_not_succeed(ui, finish):
    ui.open(project_for_data(generate("xor"), []))
    ui.push("Solve")
    finish()
    assert ui.notice.startswith("Not solved")


def test_a_stopped_solve_keeps_its_best(ui, trainer, until, finish):
    ui.open(project := project_for_data(generate("checkerboard", 600, 1.0), [10, 10]))
    ui.push("Solve")
    until(lambda: not same(ui.network, project.network))
    ui.push("Stop")
    finish()
    assert "stopped" in ui.notice
    assert not ui.document.streaming
    assert scored(ui).accuracy >= trainer.runs.latest.curves.accuracy.max()


def test_an_exercise_can_withhold_training(ui, trainer):
    ui.open(moons().but(exercise=Exercise(training=False)))
    project = ui.session.project
    ui.press("F5", "F10", "Ctrl+Shift+R")
    ui.settle()
    assert not any(ui.session.commands[name].isVisible() for name in ("train", "step", "reset", "solve"))
    assert ui.session.project is project


def test_the_compiler_and_the_table_readers_are_not_loaded_for_xor(tmp_path):
    code = (
        "import os, sys; from neurodraft.designer import app; qt = app.application(False);"
        "app.open_window(None).workspace.turn_to('training'); qt.processEvents();"
        "print(bool({'llvmlite', 'neurodraft.core.data.tables'} & set(sys.modules)), flush=True);"
        "os._exit(0)"
    )
    environment = os.environ | {"NEURODRAFT_HOME": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "False\n"


def test_a_run_that_learns_nothing_says_so(ui, finish, until):
    ui.open(project_for_data(generate("parabola"), []))
    ui.push(TRAIN)
    finish()
    until(lambda: "no better than always giving the same answer" in ui.notice)
