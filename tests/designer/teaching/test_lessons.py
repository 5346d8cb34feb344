"""Taking lessons in the window."""

import re

import pytest
from driver import pixels
from lessons import LESSONS
from PySide6.QtTest import QTest

from neurodraft.core import load
from neurodraft.core.formats.project_file import dumps
from neurodraft.designer.training.training_thread import FLAT_OUT
from neurodraft.designer.widgets.theme import DARK, theme


def begin(ui, number, step=1):
    ui.command(f"lesson {number}")
    ui.settle()
    panel = ui.window.workspace.guide.pages["lesson"]
    if step > 1:
        ui.click(widget=ui.find(f"Step {step}: {LESSONS[number - 1].steps[step - 1].title}"))
        ui.settle()
    return panel


def push(ui, text):
    ui.push(text, ui.window.workspace.guide)
    ui.settle()


def set_weight(ui, source, target, text):
    ui.click(ui.label(source, target))
    ui.type(text + "\n")


@pytest.fixture(autouse=True)
def no_questions(monkeypatch, request):
    """A question that a test does not expect would otherwise wait for ever."""
    if "asks" not in request.node.name:
        monkeypatch.setattr("neurodraft.designer.files.commands.ask", lambda *words: pytest.fail(words[1]))


def test_the_first_lesson_by_hand(ui, qtbot, launch):
    ui.command("lessons")
    ui.settle()
    panel = ui.window.workspace.guide.pages["lesson"]
    assert panel.drawing.isVisible() and not panel.result.isVisible()
    ui.click(ui.centre("x1"))
    ui.click(ui.centre("x2"))
    qtbot.waitUntil(panel.result.isVisible)
    push(ui, "Next")

    push(ui, "Hint")
    assert "type a number" in panel.hints.toPlainText()
    set_weight(ui, "x1", "y", "7")
    qtbot.waitUntil(panel.result.isVisible)
    push(ui, "Next")

    ui.type("5\n")
    assert "It is not 5" in panel.standing.text()
    ui.press("Ctrl+A")
    ui.type("4,0\n")
    assert panel.result.isVisible()
    ui.press("Ctrl+Q")

    again = launch()
    assert again.session.commands["lessons"].text() == "Co&ntinue the lessons"
    assert begin(again, 1).heading.text() == "The threshold"
    assert again.network.names(again.session.selection.nodes) == ["y"]


@pytest.mark.parametrize("number", [3, 4, 5, 10])
def test_show_me_finishes_a_lesson(ui, qtbot, number):
    ui.window.training.set_speed(FLAT_OUT)
    panel = begin(ui, number)
    for _ in LESSONS[number - 1].steps:
        assert not panel.result.isVisible()
        push(ui, "Show me")
        qtbot.waitUntil(panel.result.isVisible, timeout=60_000)
        push(ui, panel.next.text())
    assert panel.title.text().startswith(f"{number + 1}. ")
    assert ui.session.commands[f"lesson {number}"].text().endswith("✓")


def test_the_text_names_real_commands(ui):
    names = {action.text().replace("&", "") for action in ui.session.commands.values()}
    tasks = " ".join(step.task for lesson in LESSONS for step in lesson.steps)
    chosen = re.findall(r"menu, choose \*\*(.+?)\*\*", tasks)
    assert chosen and set(chosen) <= names


def test_a_drag_through_the_answer_is_not_an_answer(ui):
    panel = begin(ui, 1, 2)
    at = ui.label("x1", "y")
    ui.hold(at, (at[0] + 120, at[1]))
    panel.controller.check()
    assert ui.weight("x1", "y") > 1.5 and not panel.result.isVisible()
    ui.press("Esc")
    ui.release(at)
    panel.controller.check()
    assert not panel.result.isVisible()


def test_work_in_a_step_is_kept_and_carried_on(ui, qtbot):
    panel = begin(ui, 2, 2)
    set_weight(ui, "x1", "y", "1.75")
    qtbot.waitUntil(panel.result.isVisible)
    made = dumps(ui.session.project)
    push(ui, "Next")
    assert ui.weight("x1", "y") == 1.75 and not panel.result.isVisible()
    begin(ui, 7)
    begin(ui, 2)
    ui.click(widget=ui.find("Step 2: AND, done"))
    ui.settle()
    assert dumps(ui.session.project) == made

    push(ui, "Restart step")
    assert ui.weight("x1", "y") == 1 and not panel.result.isVisible()
    ui.command("undo")
    assert dumps(ui.session.project) == made


@pytest.mark.parametrize("keys", ["Ctrl+Q", "Ctrl+N"])
def test_leaving_in_the_middle_keeps_the_steps_work_with_no_question(ui, launch, keys):
    begin(ui, 2, 2)
    set_weight(ui, "x1", "y", "-7")
    ui.press(keys)
    begin(again := launch(), 2, 2)
    assert again.weight("x1", "y") == -7


def test_it_asks_about_a_network_made_for_new_data_during_a_lesson(ui):
    begin(ui, 2, 2)
    ui.command("generate_data")
    ui.settle()
    ui.push("New network")
    ui.answer("Cancel")
    assert not ui.window.close()


def test_starting_over_forgets_ticks_and_networks(ui, qtbot):
    panel = begin(ui, 3)
    push(ui, "Show me")
    push(ui, "Next")
    ui.answer("Start over")
    ui.pick(panel.menu, "Start this lesson over…")
    ui.settle()
    assert ui.weight("x1", "y") == -1 and panel.controller.progress.done == []


def test_it_asks_before_open_work_goes(ui, tmp_path):
    set_weight(ui, "x1", "OR", "3")
    mine = ui.session.project
    ui.answer("Cancel")
    ui.command("lesson 1")
    ui.settle()
    assert ui.session.project is mine and not ui.window.workspace.guide.isVisible()
    ui.answer("Save")
    ui.choose_file(tmp_path / "mine")
    assert begin(ui, 1).isVisible()
    assert dumps(load(tmp_path / "mine.ndraft")) == dumps(mine)


def test_it_asks_about_another_project_opened_meanwhile(ui):
    panel = begin(ui, 2, 2)
    ui.command("example AND")
    QTest.qWait(200)
    assert panel.away.isVisible() and not panel.controller.done and not panel.show_me.isEnabled()
    ui.activate()
    ui.canvas.setFocus()
    ui.press("H")
    mine = ui.session.project
    ui.answer("Cancel")
    push(ui, "Return to the lesson")
    assert ui.session.project is mine
    ui.answer("Don't save")
    push(ui, "Return to the lesson")
    assert not panel.away.isVisible() and ui.document.name == "Lesson 2. A neuron is a line"


@pytest.mark.parametrize("reason", ["saved", "closed", "nowhere to keep it"])
def test_it_asks_when_a_lessons_network_is_the_users_own(ui, tmp_path, reason):
    begin(ui, 1)
    if reason == "saved":
        ui.choose_file(tmp_path / "mine")
        ui.command("save")
    elif reason == "closed":
        push(ui, "Close")
        assert not ui.window.workspace.guide.isVisible()
    else:
        (tmp_path / "home").mkdir(exist_ok=True)
        (tmp_path / "home/lessons").write_text("a file in the folder's way")
    set_weight(ui, "x1", "y", "9")
    ui.answer("Cancel")
    ui.command("lesson 2")
    ui.settle()
    assert ui.weight("x1", "y") == 9


def test_a_damaged_draft_gives_the_steps_start(ui, tmp_path):
    (tmp_path / "home/lessons").mkdir(parents=True)
    (tmp_path / "home/lessons/03_Bias-1.ndraft").write_text("{")
    begin(ui, 3)
    assert ui.weight("x1", "y") == -1 and ui.window.lessons.controller.is_open


def test_the_picture_follows_the_theme(ui):
    drawing = begin(ui, 1).drawing
    ink = list(bytes.fromhex(DARK.ink[1:]))
    assert not (pixels(drawing) == ink).all(axis=2).any()
    with theme.using(DARK):
        assert (pixels(drawing) == ink).all(axis=2).sum() > 50
