"""One project has an odd name wherever a user can type one. Every tab and every dialog shows it."""

import re
import sys
from pathlib import Path

import pytest
from mixed import lesson_text
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from test_odd_names import NAMES, mangled

from neurodraft.core.building import project_for_data
from neurodraft.core.data.roles import choose
from neurodraft.core.data.tables import read_text
from neurodraft.core.exercise import Exercise
from neurodraft.core.experiment import Sweep
from neurodraft.core.experiments.running import run_sweep
from neurodraft.core.experiments.variables import vary
from neurodraft.core.features import powers, with_features
from neurodraft.core.teaching.handout import with_teachers_setup
from neurodraft.core.text import csv_text

DIALOGS = ["columns", "add_layers", "figure", "make_exercise", "new_activation", "notes", "search", "synth"]
odd_names = pytest.mark.parametrize("name", NAMES, ids=["markup", "scripts", "long"])


def odd_project(name):
    name = name[:200]
    rows = [[n % 7, n * 0.3, f"{name}{n % 2}", f"{name}{n % 3}"] for n in range(60)]
    data = choose(read_text(csv_text([[f"{name}{n}" for n in range(4)], *rows])))
    project = project_for_data(data, [2]).with_settings(epochs=2, l2=0.0, validation_share=0.2)
    project = with_features(project, powers(project.network, 2)[:1])
    project = project.but(experiment=run_sweep(project, Sweep((vary("hidden", "2,3"),))), notes=name)
    return project.but(exercise=with_teachers_setup(project, Exercise(name, name)).but(answer=True))


@odd_names
def test_every_tab(ui, name):
    ui.open(project := odd_project(name))
    workspace, size, seen = ui.window.workspace, ui.window.size(), set()
    groups = workspace.guide, *workspace.groups, workspace.main
    ui.command("surface")
    ui.session.selection.set(project.network.structure.features)
    while pages := [page for tabs in groups for page in tabs.offered if page not in seen]:
        seen.add(pages[0])
        ui.page(pages[0])
        if pages[0] == "experiment":
            ui.window.experiments.pick(project.experiment.runs[0])
        assert not mangled(ui.window) and ui.window.size() == size, pages[0]
    assert {"exercise", "profiles", "loss surface", "results", "run", "run details"} < seen


@odd_names
def test_every_dialog(ui, name):
    ui.open(odd_project(name).but(exercise=None))
    for command in DIALOGS:
        ui.command(command)
        ui.settle()
        dialog = QApplication.activeModalWidget()
        assert not mangled(dialog) and dialog.width() <= 1280, command
        dialog.reject()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@odd_names
def test_a_teachers_lesson_and_a_search_of_the_manual(ui, name):
    forbidden = '[<>:"/|?*]' if sys.platform == "win32" else "/"
    path = Path(f"{re.sub(forbidden, '', name[:200])}.toml")
    path.write_text(lesson_text().replace("NAND", name).replace("Turn every", name), "utf-8")
    ui.window.open_path(path)
    ui.settle()
    ui.window.lessons.controller.hint()
    assert ui.page("lesson").heading.text() == name
    ui.command("manual")
    ui.find("Search the manual").setText(name)
    ui.settle()
    assert not mangled(ui.window) and ui.window.width() == 1400
