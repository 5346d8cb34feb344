import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
from networks import xor
from PySide6.QtWidgets import QApplication, QLineEdit

from neurodraft.core import Project, load, save
from neurodraft.core.building import attach
from neurodraft.core.data.generators import generate
from neurodraft.core.data.tables import read_text
from neurodraft.core.exercise import Exercise
from neurodraft.core.network import edits
from neurodraft.core.teaching.handout import hand_out
from neurodraft.core.teaching.marking import mark
from neurodraft.designer.teaching.marks_dialog import MarksDialog
from neurodraft.designer.window import Window

OWN = Project(xor()).with_targets([0, 1, 1, 0])


def handout(start="same", **rules):
    save(hand_out(OWN, Exercise("XOR", "Build **XOR**.", **rules), start), "task.ndraft")
    return Path("task.ndraft").absolute()


def verdict(ui):
    ui.settle()
    return " ".join(ui.window.verdict.text.text().split())


def test_the_verdict_and_the_panel_follow_the_work(launch):
    ui = launch(handout(most_hidden=2))
    panel = ui.window.workspace.guide.pages["exercise"]
    assert panel.isVisible() and panel.task.toPlainText() == "Build XOR."
    assert verdict(ui) == "Exercise: XOR ✓ 4 of 4 rows right"
    ui.command("add_hidden")
    assert verdict(ui) == "Exercise: XOR 4 of 4 rows, 1 rule broken"
    assert [rule.sign.text() for rule in panel.rules] == ["✓", "✗"]
    ui.press("Ctrl+Z")
    ui.click(ui.label("and", "y"))
    ui.type("0\n")
    assert verdict(ui) == "Exercise: XOR 3 of 4 rows right"
    ui.push("4", panel)
    assert ui.session.live.probe.tolist() == [1, 1]
    ui.open(OWN)
    assert not panel.isVisible() and verdict(ui) == "✓ 4 of 4 rows right"


def test_a_large_exercise_is_marked_in_a_job_and_shows_no_stale_tick(ui):
    ui.open(hand_out(attach(Project(xor()), generate("xor", 40_000)), Exercise("Many"), "same"))
    assert "✓" in verdict(ui)
    ui.document.preview(lambda project: project.with_network(edits.set_weights(project.network, [5], [0])))
    assert "✓" not in verdict(ui)
    ui.document.commit("Drag")
    assert verdict(ui).endswith("30,000 of 40,000 rows right")


def test_the_data_is_fixed_until_the_exercise_is_left(launch):
    ui = launch(handout())
    data = ui.session.project.data
    ui.pick(ui.page("Table").targets, "AND")
    assert "belongs to the exercise" in ui.notice
    ui.click(ui.body("y"))
    ui.press("Del")
    assert "inputs and outputs" in ui.notice and ui.session.project.data is data
    ui.command("leave_exercise")
    ui.pick(ui.page("Table").targets, "AND")
    assert ui.session.project.data is not data and not ui.window.workspace.guide.isVisible()
    ui.press("Ctrl+Z", "Ctrl+Z")
    assert ui.window.workspace.guide.isVisible()


def test_saving_leaves_the_teachers_file_alone(launch):
    path = handout()
    before, ui = path.read_bytes(), launch(path)
    assert not ui.document.modified
    ui.command("add_hidden")
    ui.choose_file("mine.ndraft")
    ui.press("Ctrl+S")
    assert path.read_bytes() == before
    assert launch("mine.ndraft").document.path.name == "mine.ndraft"


def test_a_teacher_makes_an_exercise_and_edits_it_again(launch):
    save(OWN, "own.ndraft")
    ui = launch("own.ndraft")
    own = ui.session.project
    ui.command("make_exercise")
    dialog = QApplication.activeModalWidget()
    ui.type("Either")
    ui.click(widget=dialog.task.viewport())
    ui.type("One, not both.")
    ui.click(widget=ui.find("Hidden neurons, at most", QLineEdit))
    ui.type("x\n")
    assert "whole number" in dialog.note.text()
    ui.press("Backspace", "2")
    ui.pick(dialog.form.activations, "Those in this network")
    ui.settle()
    assert dialog.note.text().startswith("✓")
    ui.choose_file("set.ndraft")
    ui.push("Save exercise…")
    made = load("set.ndraft")
    assert (made.exercise.title, made.exercise.task) == ("Either", "One, not both.")
    assert (made.exercise.most_hidden, made.exercise.activations) == (2, ("step",))
    assert len(made.network.weights) == 0 and ui.session.project is own

    again = launch("set.ndraft")
    again.command("add_hidden")
    again.command("make_exercise")
    again.click(widget=again.find("Edges, at most", QLineEdit))
    again.type("6")
    with patch("neurodraft.designer.teaching.exercise_commands.file_to_write", lambda *asked: asked[2]):
        again.push("Save exercise…")
    assert load("set.ndraft").exercise == made.exercise.but(most_edges=6)
    assert len(load("set.ndraft").network.nodes) == 3
    assert again.session.project.exercise.most_edges == 6


def test_handing_out_the_solution_takes_a_second_yes_and_never_replaces_own_work(launch):
    save(OWN, "own.ndraft")
    before, ui = Path("own.ndraft").read_bytes(), launch("own.ndraft")
    ui.command("make_exercise")
    dialog = QApplication.activeModalWidget()
    with patch(
        "neurodraft.designer.teaching.exercise_commands.file_to_write", return_value=Path("own.ndraft")
    ):
        ui.push("Save exercise…")
    assert "your own work" in dialog.note.text() and Path("own.ndraft").read_bytes() == before
    dialog.start.setFocus()
    ui.press("End")
    ui.settle()
    assert "already passes" in dialog.note.text()
    asked = []
    with patch("neurodraft.designer.teaching.exercise_dialog.confirm", lambda *words: asked.append(words)):
        ui.push("Save exercise…")
    assert asked and dialog.isVisible()


def test_a_folder_is_graded_looked_at_and_exported(ui):
    Path("class/bo").mkdir(parents=True)
    save(OWN, "class/@ada.ndraft")
    wrong = Project(edits.set_weights(xor(), [5], [0])).with_targets([0, 1, 1, 1])
    save(hand_out(wrong, Exercise(), "same"), "class/bo/work.ndraft")
    Path("class/cut.ndraft").write_text("{")
    save(load(handout("ends")), "class/task.ndraft")
    ui.choose_file(Path("class/task.ndraft").absolute())
    ui.choose_file(Path("class").absolute())
    ui.command("grade")
    ui.settle()
    marks = ui.window.findChild(MarksDialog)
    assert marks.summary.text() == "1 of 3 files passed “XOR”"
    ui.choose_file(Path("marks.csv").absolute())
    ui.push("Export as CSV…", marks)
    assert Path("marks.csv").read_text("utf-8-sig").splitlines()[1] == "'@ada.ndraft,yes,4,4,,0,2,9"
    for place in (2, 1):
        ui.double_click(
            marks.table.visualRect(marks.table.model().index(place, 0)).center(), marks.table.viewport()
        )
        ui.settle()
    [_, opened] = Window.all
    assert opened.session.document.path is None
    assert opened.verdict.text.text().endswith("3 of 4 rows right")
    assert np.array_equal(opened.session.live.samples.targets.ravel(), [0, 1, 1, 0])

    Path("private.csv").write_text("x1,x2,y\n0.4,0.4,0\n")
    ui.choose_file(Path("private.csv").absolute())
    ui.push("Mark on private rows…", marks)
    ui.settle()
    [again] = (each for each in ui.window.findChildren(MarksDialog) if each.isVisible())
    assert again.summary.text() == "0 of 3 files passed “XOR” on the private rows of “private.csv”"


def test_a_solved_exercise_gets_a_tick_and_leads_to_the_next(ui):
    ui.command("exercise NOT")
    panel = ui.page("exercise")
    assert not panel.next.isVisible()
    network = ui.network
    network = edits.change_nodes(
        edits.connect_all(network, network.inputs, network.outputs), network.outputs, bias=0.0
    )
    ui.document.edit_network("Wire", lambda _: network.with_parameters([-1.0]))
    ui.settle()
    ui.answer("Don't save")
    ui.push("Next: NAND")
    ui.settle()
    assert ui.session.project.exercise.title == "NAND" and not panel.next.isVisible()
    assert [ui.session.commands[f"exercise {title}"].text() for title in ("NOT", "OR")] == ["NOT  ✓", "OR"]


def test_a_teachers_exercise_does_not_tick_the_shipped_one_of_its_name(launch):
    ui = launch(handout())
    assert ui.page("exercise").summary.text() == "✓ Solved" and not ui.page("exercise").next.isVisible()
    assert ui.session.commands["exercise XOR"].text() == "XOR"


def test_a_shipped_exercise_opens_from_the_menu(ui):
    ui.command("exercise Bump")
    assert verdict(ui).startswith("Exercise: Bump loss 0.1")


def test_a_solution_is_not_handed_out_by_saving_before_the_review_ends(launch):
    save(OWN, "own.ndraft")
    ui = launch("own.ndraft")
    ui.command("make_exercise")
    dialog = QApplication.activeModalWidget()
    dialog.start.show_value("same")

    def slow_mark(*arguments):
        time.sleep(0.1)  # long enough for the window to paint while it waits
        return mark(*arguments)

    with (
        patch(
            "neurodraft.designer.teaching.exercise_commands.file_to_write", return_value=Path("set.ndraft")
        ),
        patch("neurodraft.designer.teaching.exercise_dialog.mark", slow_mark),
    ):
        ui.answer("Go back")
        dialog.accept()
    assert dialog.isVisible() and not Path("set.ndraft").exists()


def test_long_numbers_of_wrong_rows_do_not_widen_the_rules(ui):
    data = read_text("a,b,c\n" + "0,1,1\n" * 2_000 + "1,1,1\n" * 9 + "0,0,0\n")
    ui.open(hand_out(attach(Project(xor()), data), Exercise("Many"), "same"))
    shown = [link for link in ui.page("exercise").wrong if link.isVisible()]
    area = ui.find("Rules")
    assert shown[0].text() == "2001" and area.widget().width() <= area.viewport().width()
