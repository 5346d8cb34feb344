"""Actions that know nothing of any feature: the mouse, the keys, any command, any control, any dialog."""

import random
from collections import Counter, deque

import numpy as np
from driver import LEFT, NONE, SHIFT
from mixed import ODD_NAMES
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QWidget,
)
from shiboken6 import isValid

from .files import file_for

TYPED = ["0", "1", "2", "-1", "0,5", "1/3", "3", "1e300", "-1e-300", "1/0", "", "a xor b", *ODD_NAMES[:3]]
TYPED += ["2", "3", "x1 * x2", "ln(s)", "2x2", "conv:2:2,3"]
KEYS = """I H H B O C L E F2 Tab Tab Shift+Tab Return Space Up Down Left Right Ctrl+Right Del Esc Esc [ F6 F
Shift+F G Shift+G N Shift+N Y M A Ctrl+Z Ctrl+Z Ctrl+Shift+Z Ctrl+A Ctrl+C Ctrl+X Ctrl+V Ctrl+D Ctrl+S
Ctrl+0""".split()  # noqa: SIM905
_NEVER = {"close", "quit", "theme"}


def family_of(command):
    """Such as `example` for `example XOR with steps`."""
    return command.split()[0]


class Hands:
    def __init__(self, ui, folder, seed):
        self.ui, self.folder, self.rng = ui, folder, random.Random(seed)
        self.log = deque(maxlen=40)
        self._held, self._popup_turns, self._tried = None, 0, Counter()

    def note(self, *words):
        self.log.append(" ".join(map(str, words))[:100])

    def spot(self, widget):
        return QPoint(self.rng.randrange(max(widget.width(), 1)), self.rng.randrange(max(widget.height(), 1)))

    def canvas_spot(self):
        scene, count = self.ui.canvas.scene, len(self.ui.network.nodes)
        spots = [self.spot(self.ui.canvas).toTuple()]
        if count:
            node = self.rng.randrange(count)
            spots += [scene.points[node], scene.points[node], scene.port(node)]
            spots += [rect.center().toTuple() for _, rect in scene.weight_labels.values()][node : node + 1]
        if scene.drawing.boxes:
            rect = scene.rect(self.rng.choice(scene.drawing.boxes).rect)
            spots += [
                np.add(rect.topLeft().toTuple(), np.multiply(rect.size().toTuple(), self._shares()))
            ] * 2
        return np.clip(self.rng.choice(spots), 1, (scene.width - 2, scene.height - 2))

    def _shares(self):
        return self.rng.random(), self.rng.random()

    def drag(self, start, end, widget):
        """Half of them are left unfinished, for whatever comes next to break in on."""
        self.let_go()
        if isValid(widget):
            self.note("drag", type(widget).__name__, start, end)
            self._held = widget, end
            self.ui.hold(start, end, widget)
            if self.rng.random() < 0.5:
                self.let_go()

    def let_go(self):
        held, self._held = self._held, None
        if held:
            self.note("release")
            self.ui.release(held[1], held[0] if isValid(held[0]) else self.ui.canvas)

    def click_canvas(self):
        self.let_go()
        at, how = self.canvas_spot(), self.rng.random()
        self.note("click", at, how)
        if how < 0.15:
            self.ui.double_click(at)
        else:
            button = Qt.MouseButton.RightButton if how > 0.95 else LEFT
            self.ui.click(at, modifiers=SHIFT if how < 0.3 else NONE, button=button)

    def drag_canvas(self):
        self.drag(self.canvas_spot(), self.canvas_spot(), self.ui.canvas)

    def point_at_canvas(self):
        self.note("point at", at := self.canvas_spot())
        self.ui.move(at)

    def wheel(self):
        at, turn = QPointF(self.spot(self.ui.canvas)), QPoint(0, self.rng.choice([-1200, -120, 120, 600]))
        rest = Qt.MouseButton.NoButton, NONE, Qt.ScrollPhase.NoScrollPhase, False
        self.note("wheel", turn.y())
        QApplication.sendEvent(self.ui.canvas, QWheelEvent(at, at, QPoint(), turn, *rest))

    def key(self):
        self.note("key", keys := self.rng.choice(KEYS))
        self.ui.press(keys)

    def type(self):
        self.note("type", text := self.rng.choice(TYPED))
        self.ui.type(text + "\n" * (self.rng.random() < 0.8))

    def command(self):
        """A command that seldom applies is the likelier when it does."""
        commands = self.ui.session.commands
        names = [name for name, action in commands.items() if action.isEnabled()]
        families = sorted({*map(family_of, names)} - _NEVER)
        weights = [(4 if family == "train" else 1) / (1 + self._tried[family]) for family in families]
        (family,) = self.rng.choices(families, weights)
        self._tried.update(families)
        self.run_command(self.rng.choice([name for name in names if family_of(name) == family]))

    def run_command(self, name):
        self.note("command", name)
        self.ui.session.commands[name].trigger()

    def turn_a_tab(self):
        workspace = self.ui.window.workspace
        tabs = self.rng.choice([workspace.main, *workspace.groups])
        self.note("tab", name := self.rng.choice(tabs.offered))
        workspace.turn_to(name)

    def use_a_plot(self, within=None):
        if areas := [
            a for a in (within or self.ui.window).findChildren(QAbstractScrollArea) if a.isVisible()
        ]:
            widget = self.rng.choice(areas).viewport()
            start = self.spot(widget)
            self.drag(start, self.rng.choice([start, self.spot(widget)]), widget)

    def use_a_control(self, within=None):
        self.let_go()
        within = within or self.ui.window
        widgets = [
            widget
            for widget in (within.findChildren(QWidget) if isValid(within) else [])
            if widget.isVisible()
            and widget.isEnabled()
            and (widget.accessibleName() or isinstance(widget, QAbstractButton | QLineEdit))
        ]
        if not widgets:
            return
        widget = self.rng.choice(widgets)
        self.note("use", type(widget).__name__, widget.accessibleName() or getattr(widget, "text", str)())
        if isinstance(widget, QComboBox):
            QTest.keyClick(widget, self.rng.choice([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_End]))
        elif isinstance(widget, QLineEdit):
            widget.setFocus()
            widget.selectAll()
            self.type()
        elif isinstance(widget, QAbstractButton):
            menu = getattr(widget, "menu", lambda: None)()
            menu.popup(QPoint()) if menu else self.ui.click(widget=widget)
        else:
            widget = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
            start = self.spot(widget)
            self.drag(start, self.rng.choice([start, self.spot(widget)]), widget)

    def use_what_is_on_top(self):
        if popup := QApplication.activePopupWidget():
            choices = [a for a in popup.actions() if a.isEnabled()] if isinstance(popup, QMenu) else []
            popup.close()
            if choices:
                self.note("menu", (chosen := self.rng.choice(choices)).text())
                chosen.menu().popup(QPoint()) if chosen.menu() else chosen.trigger()
        elif (how := self.rng.random()) < 0.5:
            self.use_a_control(QApplication.activeModalWidget())
        else:
            self.let_go()
            self.note("dialog", how)
            if dialog := QApplication.activeModalWidget():
                self.ui.press("Return") if how < 0.92 else dialog.close()

    def answer(self):
        """Questions and file dialogs block, so a timer calls this."""
        dialog = QApplication.activeModalWidget()
        if popup := QApplication.activePopupWidget():
            self._popup_turns += 1
            if self._popup_turns % 50 == 0:
                popup.close()
        if isinstance(dialog, QFileDialog):
            self.note("file", (path := file_for(dialog, self.folder, self.rng)).name)
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
            if dialog.isVisible():
                dialog.reject()
        elif dialog and dialog.inherits("QMessageBox"):
            self.note("answer", (button := self.rng.choice(dialog.buttons())).text())
            button.click()
