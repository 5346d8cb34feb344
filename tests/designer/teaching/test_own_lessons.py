import re
from pathlib import Path

import pytest

from neurodraft.core import BadInput, manual
from neurodraft.core.teaching.lessons.library import parse_lesson

[LESSON] = re.findall(r"```toml\n(.*?)```", manual.read_page("reference/lessons.md"), re.S)


def test_a_teachers_lesson_opens_from_anywhere_and_keeps_its_tick(ui):
    Path("week_3.TOML").write_text(LESSON, "utf-16")
    ui.choose_file(Path("week_3.TOML").absolute())
    ui.command("open_lesson")
    ui.settle()
    panel = ui.page("lesson")
    assert (panel.title.text(), panel.heading.text()) == ("week 3", "NAND")
    ui.push("Show me")
    ui.settle()
    ui.push("Finish")
    ui.window.open_path(Path("week_3.TOML").rename("01_A_neuron.toml"))
    ui.settle()
    assert ui.window.lessons.controller.done
    assert ui.session.commands["lessons"].text() == "&Start the lessons"


def test_a_file_that_is_no_lesson_changes_nothing(ui):
    before = ui.session.project
    Path("pyproject.toml").write_text("[project]")
    for name, words in (("pyproject.toml", "not a lesson"), ("gone.toml", "Cannot open")):
        ui.window.open_path(Path(name))
        ui.settle()
        assert words in ui.notice and ui.session.project is before


def test_a_lessons_picture_loads_no_other_file(ui):
    Path("p.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><image href="private.png"/></svg>')
    Path("own.toml").write_text(LESSON.replace("select =", 'picture = "p.svg"\nselect ='), "utf-8")
    ui.window.open_path(Path("own.toml"))
    ui.settle()
    assert not ui.page("lesson").drawing.isVisible()


@pytest.mark.parametrize("formula", [r"x \le 1", r"\theta", r"a \neq b", r"\frac{1}{2}", r"\upsilon"])
def test_a_backslash_between_double_quotes_is_explained(formula):
    line = re.search("text = .*", LESSON)[0]
    with pytest.raises(BadInput, match="between single quotes"):
        parse_lesson(LESSON.replace(line, f'text = "Take ${formula}$."'))
    assert formula in parse_lesson(LESSON.replace(line, f"text = 'Take ${formula}$.'")).steps[0].text
