"""Everything can be named by a screen reader, and reached by keyboard."""

import re
from collections import Counter

import numpy as np
import pytest
from driver import pixels
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAccessible, QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QMenu,
    QWidget,
)

from neurodraft.designer.document.changes import Change


def pages(ui):
    return [name for tabs in (*ui.window.workspace.groups, ui.window.workspace.guide) for name in tabs.names]


def controls(top):
    return [
        widget
        for widget in top.findChildren(QWidget)
        if widget.isVisible()
        and widget.window() is top
        and widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        and not widget.focusProxy()
    ]


def unnamed(top):
    def name(widget):
        if isinstance(widget, QComboBox):  # Qt gives its value where it has no name
            return widget.accessibleName()
        return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)

    return {
        f"{top.windowTitle()}: {type(widget).__name__} in {type(widget.parent()).__name__}"
        for widget in controls(top)
        if not any(letter.isalnum() for letter in name(widget))
    }


def clashes(texts):
    letters = Counter(m[1].lower() for text in texts if (m := re.search("&(.)", text.replace("&&", ""))))
    return [
        text
        for text in texts
        for letter, count in letters.items()
        if count > 1 and f"&{letter}" in text.lower()
    ]


def test_every_control_on_every_tab_has_a_name(ui):
    missing = unnamed(ui.window)
    for example in ("exercise XOR", "example XOR with steps"):
        ui.command(example)
        for name in pages(ui):
            ui.page(name)
            missing |= unnamed(ui.window)
    for nodes, edges in (([0], []), ([2], []), ([], [0]), ([2, 3], [0, 1])):
        ui.session.selection.set(nodes, edges)
        ui.page("Inspector").refresh(Change.SELECTION)
        ui.settle()
        missing |= unnamed(ui.window)
    assert not missing


def test_every_control_in_every_dialog_has_a_name_and_a_letter_of_its_own(ui):
    missing, seen = set(), []

    def inspect():
        for dialog in ui.window.findChildren(QDialog):
            if dialog.isVisible():
                if not isinstance(dialog, QFileDialog):
                    seen.append(dialog.windowTitle())
                    missing.update(unnamed(dialog))
                    texts = [b.text() for b in dialog.findChildren(QAbstractButton) if b.isVisible()]
                    missing.update(
                        clashes(texts + [t.text() for t in dialog.findChildren(QLabel) if t.buddy()])
                    )
                    assert dialog.width() <= 1280 and dialog.height() <= 690, dialog.windowTitle()
                dialog.reject()

    timer = QTimer(ui.window, interval=10)
    timer.timeout.connect(inspect)
    timer.start()
    for name, action in ui.session.commands.items():
        if action.text().endswith("…") and action.isEnabled():
            ui.command(name)
            ui.settle()
            inspect()
    timer.stop()
    assert len(seen) >= 8
    assert not missing


def test_no_two_commands_share_a_shortcut(ui):
    for name in pages(ui):
        ui.page(name)
    keys = [key.toString() for action in ui.session.commands.values() for key in action.shortcuts()]
    keys += [shortcut.key().toString() for shortcut in ui.window.findChildren(QShortcut)]
    keys += [f"Alt+{menu.text().split('&')[1][0]}" for menu in ui.window.menuBar().actions()]
    assert "" not in keys
    assert [key for key, count in Counter(keys).items() if count > 1] == []


@pytest.mark.parametrize("start", ["example XOR with steps", "exercise XOR"])
def test_no_two_entries_of_a_menu_share_a_letter(ui, start):
    ui.command(start)
    found = clashes([action.text() for action in ui.window.menuBar().actions()])
    for nodes in ([], range(len(ui.network.nodes))):
        ui.session.selection.set(list(nodes))
        ui.canvas.menu_wanted.emit(QPoint(0, 0))
        ui.window.bars.canvas_menu.close()
        for action in ui.window.menuBar().actions():
            action.menu().aboutToShow.emit()
        for menu in ui.window.findChildren(QMenu):
            found += clashes([action.text() for action in menu.actions()])
    assert found == []


@pytest.mark.parametrize("page", ["Table", "Training", "Working", "Problems", "Hidden space", "Weights"])
def test_tab_goes_round_every_control_and_the_focus_shows(ui, page):
    ui.page(page)
    ui.press("F6")
    start, unseen, reached = QApplication.focusWidget(), set(), set()
    for _ in range(120):
        ui.press("Tab")
        focus = QApplication.focusWidget()
        if focus not in reached:
            reached.add(focus)
            with_focus = pixels(focus)
            focus.clearFocus()
            if np.array_equal(with_focus, pixels(focus)):
                unseen.add(f"{type(focus).__name__} {focus.accessibleName()}")
            focus.setFocus(Qt.FocusReason.TabFocusReason)
        if focus is start:
            break
    assert focus is start
    assert ui.canvas in reached
    assert not unseen


def test_tab_leads_from_a_bar_into_its_own_panel(ui):
    ui.press("F6", "Tab")
    assert QApplication.focusWidget().text() == "Targets"
    ui.press("Tab", "Tab")
    assert ui.window.workspace.below.pages["table"].isAncestorOf(QApplication.focusWidget())
    ui.press("F6", "F6", "Tab", "Tab")
    assert QApplication.focusWidget().accessibleName() == "Activation"


def test_f6_visits_every_area_and_rings_the_canvas(ui):
    workspace, plain = ui.window.workspace, pixels(ui.canvas)[100, 1]
    for area in (workspace.below.bar, workspace.plots.bar, workspace.side.bar, ui.canvas):
        ui.press("F6")
        assert area.hasFocus()
    assert (pixels(ui.canvas)[100, 1] != plain).any()
    ui.click((20, 200))
    assert (pixels(ui.canvas)[100, 1] == plain).all()


def test_a_letter_in_any_open_menu_is_not_a_shortcut_of_the_canvas(ui):
    count = len(ui.network.nodes)
    for menu in (ui.find("What to plot").menu(), ui.window.menuBar().actions()[-1].menu()):
        menu.popup(QPoint(0, 0))
        ui.press("H")
        menu.close()
    assert len(ui.network.nodes) == count
