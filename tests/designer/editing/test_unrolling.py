"""Drawing a loop in the window, unrolling it, and giving it sequences."""

from loops import looped, small_cell
from networks import build
from PySide6.QtWidgets import QApplication

from neurodraft.core import Node, Project
from neurodraft.core.data.generators import generate
from neurodraft.core.network.layers import layered, parameter_counts
from neurodraft.core.network.parts.editing import toggle_open
from neurodraft.core.network.recurrence.steps import steps_of
from neurodraft.core.switching import with_generated_data
from neurodraft.core.training.obstacles import obstacles, remedied, remedy
from neurodraft.core.training.run import train
from neurodraft.core.training.trial_starts import promising_start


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


def test_a_bare_drawing_learns_running_parity_with_what_is_offered(ui):
    hidden = [Node(f"h{n}", "hidden", "step") for n in range(4)]
    edges = [edge for node in hidden for edge in (("x1", node.name, 1), (node.name, "y1", 1))]
    ui.open(build(["x1", *hidden, Node("y1", "output", "step")], edges))
    ui.drag(ui.port("h1"), ui.body("h1"))
    ui.push("Unroll…")
    ui.press("Return")
    ui.push("Generate sequences…")
    ui.settle()
    ui.press("Return")
    ui.settle()
    project = ui.session.project
    assert parameter_counts(project.network) == (24, 0)
    fixes = remedy(project, lambda each: obstacles(each, each.samples()))
    assert "equal_weights" in [fix.kind for fix in fixes]
    fixed = remedied(project, fixes)
    assert train(fixed.with_network(promising_start(fixed))).score.accuracy == 1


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
