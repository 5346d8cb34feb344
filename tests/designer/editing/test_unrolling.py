"""Drawing a loop in the window, unrolling it, and giving it sequences."""

from loops import looped, small_cell
from PySide6.QtWidgets import QApplication

from neurodraft.core import Project
from neurodraft.core.data.generators import generate
from neurodraft.core.network.layers import layered, parameter_counts
from neurodraft.core.network.parts.editing import toggle_open
from neurodraft.core.network.recurrence.steps import steps_of
from neurodraft.core.switching import with_generated_data


def test_a_loop_is_unrolled_given_data_and_made_longer(ui):
    ui.open(layered([1, 3, 1]))
    assert not ui.session.commands["steps"].isVisible()
    ui.drag(ui.port("h2"), ui.body("h2"))
    ui.push("Unroll…")
    ui.type("1")
    assert not QApplication.activeModalWidget().ok.isEnabled()
    ui.press("Backspace")
    ui.type("5\n")
    assert len(steps_of(ui.network)) == 5 and parameter_counts(ui.network) == (3 + 9 + 3, 4)
    before = set(ui.network.weights.tolist())
    ui.command("data_set running-parity")
    assert len(ui.session.project.data) == 2**5
    ui.command("steps")
    ui.type("7\n")
    assert (
        ui.session.project.samples().targets.shape == (2**7, 7) and set(ui.network.weights.tolist()) == before
    )
    ui.canvas.setFocus()
    ui.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert len(ui.network.nodes) == 5


def test_a_loop_inside_a_step_leads_to_the_next(ui):
    ui.open(toggle_open(looped(small_cell(), "hh", steps=2), ("t2",)))
    ui.drag(ui.port("y(2)"), ui.body("t2.h"))
    ui.push("Lead it to the next step")
    assert ui.weight("y(1)", "t2.old y") == 1 and parameter_counts(ui.network) == (4, 2)


def test_the_working_shows_the_gradient_at_each_step(ui):
    ui.open(with_generated_data(Project(looped(small_cell(), "hh")), generate("running-parity")))
    plain = ui.canvas.grab().toImage()
    ui.page("Working")
    ui.settle()
    assert len(ui.session.gradients.fading) == 4 and ui.canvas.grab().toImage() != plain
    ui.page("Table")
    assert ui.session.gradients is None


def test_windows_are_cut_from_a_file(ui, tmp_path):
    path = tmp_path / "heat.csv"
    path.write_text("<b>heat</b>;note\n" + "\n".join(f"{t % 7},5;fine" for t in range(107)), "utf-8")
    ui.open(Project())
    ui.choose_file(path)
    ui.command("windows_data")
    ui.settle()
    assert "80 rows to train on and 20 to test" in QApplication.activeModalWidget().outcome.text()
    ui.push("New network")
    ui.settle()
    assert len(steps_of(ui.network)) == 7 and ui.session.project.samples().test[80:].all()
