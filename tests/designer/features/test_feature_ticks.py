import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QCheckBox

from neurodraft.core import Project
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.features import with_features
from neurodraft.core.formulas.typed import Formula
from neurodraft.core.network.layers import layered
from neurodraft.designer.widgets.formula_field import FormulaField

USUAL = ["x1²", "x2²", "x1·x2", "sin x1", "sin x2", "radius", "angle"]


def features(ui):
    return ui.network.names(ui.network.structure.features)


def open_panel(ui):
    ui.press("Alt+Shift+0")
    return QApplication.activePopupWidget()


def tick(ui, panel, name):
    box = next(box for box in panel.findChildren(QCheckBox) if box.text() == name)
    ui.click(QPoint(8, box.height() // 2), box)
    ui.settle()
    return box


@pytest.fixture
def circle(ui):
    ui.open(project_for_data(generate("circle"), [3]))
    return ui


def test_each_tick_is_one_click_and_one_undo_step(circle):
    panel = circle.window.feature_bar
    assert panel.isVisible()
    assert all(tick(circle, panel, name).isChecked() for name in USUAL)
    assert features(circle) == USUAL and circle.session.live.plane.axes == [0, 1]
    assert not tick(circle, panel, "x2²").isChecked() and not tick(circle, panel, "x1").isChecked()
    assert "x2²" not in features(circle) and 0 not in circle.network.sources
    circle.press("Ctrl+Z", "Ctrl+Z")
    assert features(circle) == USUAL and 0 in circle.network.sources


def test_xor_has_no_bar_but_the_same_ticks_in_the_panel(ui):
    assert ui.window.feature_bar.isHidden()
    assert tick(ui, open_panel(ui), "x1·x2").isChecked() and features(ui) == ["x1·x2"]


def test_each_tick_has_a_key(circle):
    circle.press(*(f"Alt+Shift+{number}" for number in range(1, 8)))
    assert features(circle) == USUAL
    circle.press("Alt+Shift+3")
    assert "x1·x2" not in features(circle) and not circle.session.commands["feature product"].isChecked()


def test_a_typed_formula_and_its_mistakes(circle):
    panel = open_panel(circle)
    circle.type("ln(x1)\n")
    assert "no finite value in row" in panel.field.message.text() and not features(circle)
    circle.press("Ctrl+A")
    circle.type("abs(x1 - x2)\n")
    assert features(circle) == ["|x1 − x2|"] and not panel.field.edit.text()


def test_one_input_has_only_its_own_ticks_and_powers(ui):
    ui.open(layered([1, 1]))
    panel = open_panel(ui)
    assert [box.text() for box in panel.findChildren(QCheckBox) if box.isVisible()] == ["x1", "x1²", "sin x1"]
    panel.degree.setFocus()
    ui.press("Down", "Down")
    assert features(ui) == ["x1²", "x1³"]


def test_the_inspector_changes_a_formula(circle):
    circle.press("Alt+Shift+1")
    circle.session.selection.set(circle.network.structure.features)
    circle.settle()
    field = circle.window.findChild(FormulaField)
    circle.click(widget=field.edit)
    circle.press("Ctrl+A")
    circle.type("x2^3\n")
    circle.settle()
    assert features(circle) == ["x2³"]


@pytest.mark.parametrize("tab", ["Table", "Training", "Working", "Problems", "Hidden space", "Weights"])
def test_every_view_copes_with_a_feature_that_is_undefined(ui, tab):
    project = with_features(Project(layered([2, 2, 1])), [Formula.parse("ln(x1)")])
    ui.open(project.with_targets([0, 1, 1, 0]))
    ui.page(tab)
    ui.session.selection.set([5])
    ui.press("Return")
    ui.settle()
    assert not ui.window.grab().isNull() and np.isnan(ui.session.live.values[5])


def test_a_run_goes_on_and_learns_the_new_feature(circle, qtbot):
    circle.command("train")
    tick(circle, circle.window.feature_bar, "radius")
    first = circle.network.weights[-3:].copy()
    qtbot.waitUntil(lambda: (circle.network.weights[-3:] != first).all())
    assert features(circle) == ["radius"]


def test_copy_duplicate_and_delete(circle):
    circle.press("Alt+Shift+1")
    circle.canvas.setFocus()
    circle.session.selection.set(circle.network.structure.features)
    circle.press("Ctrl+C", "Ctrl+V", "Ctrl+D")
    assert [formula.text for formula in circle.network.structure.formulas] == ["x1^2"] * 3
    assert len(circle.network.inputs) == 2
    circle.session.selection.set([0])
    circle.press("Del")
    assert not features(circle)
    circle.press("Ctrl+Z")
    assert len(features(circle)) == 3


def test_a_scaled_feature_shows_its_exact_value(ui):
    project = with_features(project_for_data(generate("circle"), [2]), [Formula.parse("x1^8 * 1e20")])
    ui.open(project)
    ui.session.live.set_probe([0.01, 0])
    assert ui.canvas.scene.values[-1] == pytest.approx(1e4, rel=1e-12)


def test_no_neuron_shows_a_value_where_a_feature_has_none(ui):
    ui.open(with_features(Project(layered([2, 2, 1], "step", "step")), [Formula.parse("x1^2")]))
    ui.session.live.set_probe([1e300, 0])
    assert np.isnan(ui.canvas.scene.values[ui.network.structure.is_neuron]).all()
    assert not ui.window.grab().isNull()
