"""Drives a window with real mouse and key events."""

import warnings

import numpy as np
from networks import edge
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QMenu, QWidget
from shiboken6 import isValid

from neurodraft.core import Project

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier


def _point(at):
    if isinstance(at, QPoint | QPointF):
        return QPointF(at).toPoint()
    return QPoint(round(at[0]), round(at[1]))


def pixels(widget):
    """Shape (height, width, RGB)."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), int).reshape(image.height(), image.width(), 4)[..., :3]


class Driver:
    def __init__(self, window):
        self.window, self.session, self.canvas = window, window.session, window.canvas
        self.document, self.context = self.session.document, window.context

    @property
    def network(self):
        return self.session.network

    @property
    def notice(self):
        return self.window.banner.notice.text if self.window.banner.notice else ""

    def settle(self):
        """Let jobs end and the window paint."""
        QApplication.processEvents()
        self.session.jobs.finish()
        QApplication.processEvents()

    def activate(self):
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)

    def open(self, what):
        self.document.open(what if isinstance(what, Project) else Project(what))
        self.settle()

    def page(self, name):
        page = self.window.workspace.turn_to(name.lower())
        self.settle()
        return page

    def command(self, name):
        action = self.session.commands[name]
        assert action.isEnabled(), name
        action.trigger()
        QApplication.processEvents()

    # Keys go to whatever has the focus.

    def press(self, *combinations):
        for keys in combinations:
            combination = QKeySequence(keys)[0]
            QTest.keyClick(self._focus(), combination.key(), combination.keyboardModifiers())
            QApplication.processEvents()

    def type(self, text):
        """A newline is Enter."""
        for letter in text:
            if letter == "\n":
                self.press("Return")
            elif letter.isascii():
                QTest.keyClicks(self._focus(), letter)
            else:
                for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
                    QApplication.sendEvent(self._focus(), QKeyEvent(kind, Qt.Key.Key_unknown, NONE, letter))

    def drop(self, path):
        """Drag a file from another program onto the window."""
        content, at = QMimeData(), QPointF(self.window.rect().center())
        content.setUrls([QUrl.fromLocalFile(str(path))])
        rest = Qt.DropAction.CopyAction, content, LEFT, NONE
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # Qt 6.9 has no other way
            QApplication.sendEvent(self.window, QDragEnterEvent(at.toPoint(), *rest))
        QApplication.sendEvent(self.window, QDropEvent(at, *rest))
        self.settle()

    def _focus(self):
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window
        # With no window manager, nothing hands the keyboard back once a menu or a dialog has closed.
        if QApplication.focusWindow() is not top.windowHandle() and not QApplication.activePopupWidget():
            top.windowHandle().requestActivate()
            QApplication.processEvents()
        self._top = top  # PySide6 6.9 drops a child's wrapper along with its parent's
        return top.focusWidget() or top

    # The mouse. Points are in the widget's pixels, and the widget is the canvas unless one is named.

    def click(self, at=None, widget=None, modifiers=NONE, button=LEFT):
        widget = widget or self.canvas
        QTest.mouseClick(widget, button, modifiers, widget.rect().center() if at is None else _point(at))
        QApplication.processEvents()

    def double_click(self, at, widget=None):
        self.click(at, widget)
        QTest.mouseDClick(widget or self.canvas, LEFT, NONE, _point(at))
        self.release(at, widget)

    def hold(self, start, end, widget=None, modifiers=NONE, button=LEFT):
        """Press at `start` and move to `end`, without letting go."""
        QTest.mousePress(widget or self.canvas, button, modifiers, _point(start))
        for point in (_point(start) + _point(end)) / 2, end:
            if isValid(widget or self.canvas):  # a job's result may replace it on the way
                self.move(point, widget)

    def move(self, to, widget=None):
        QTest.mouseMove(widget or self.canvas, _point(to))
        QApplication.processEvents()

    def release(self, at, widget=None, button=LEFT):
        QTest.mouseRelease(widget or self.canvas, button, NONE, _point(at))
        QApplication.processEvents()

    def drag(self, start, end, widget=None, modifiers=NONE, button=LEFT):
        self.hold(start, end, widget, modifiers, button)
        self.release(end, widget, button)

    def push(self, text, within=None):
        """Click the visible button with this text."""
        buttons = (within or QApplication.activeModalWidget() or self.window).findChildren(QAbstractButton)
        self.click(widget=next(b for b in buttons if b.isVisible() and b.text().replace("&", "") == text))

    def find(self, name, kind=QWidget, within=None):
        """The visible widget with this accessible name."""
        widgets = (within or QApplication.activeModalWidget() or self.window).findChildren(kind)
        return next(w for w in widgets if w.isVisible() and w.accessibleName() == name)

    def pick(self, menu_button, text):
        """Choose from the menu of a button."""
        menu = menu_button.menu()
        menu.popup(QPoint(0, 0))
        action = next(action for action in menu.actions() if action.text() == text)
        self.click(menu.actionGeometry(action).center(), menu)

    def choose(self, *path):
        """Click an entry of the open menu. Submenus on the way open when the pointer rests on them."""
        for text in path:
            menu = QApplication.activePopupWidget()
            action = next(action for action in menu.actions() if action.text() == text)
            at = menu.actionGeometry(action).center()
            if submenu := QMenu.menuInAction(action):
                for step in range(8):  # a menu ignores the first few movements
                    QTest.mouseMove(menu.windowHandle(), at + QPoint(step, 0))
                for _ in range(200):
                    QTest.qWait(0 if submenu.isVisible() else 10)
            else:
                self.click(at, menu)

    # Places on the canvas, by name.

    def head(self, name, layer):
        return next(part for part in self.canvas.heads.parts if (part.name, part.layer) == (name, layer))

    def click_head(self, name, layer):
        self.click(self.head(name, layer).rect.center(), self.canvas.heads)

    def edge(self, source, target):
        return edge(self.network, source, target)

    def weight(self, source, target):
        return float(self.network.weights[self.edge(source, target)])

    def centre(self, name):
        return self.canvas.scene.points[self.network.index(name)]

    def body(self, name):
        """On the node, but off its value."""
        return self.centre(name) - (self.canvas.scene.radii[self.network.index(name)] * 0.7, 0)

    def port(self, name):
        return self.canvas.scene.port(self.network.index(name))

    def label(self, source, target):
        return np.array(self.canvas.scene.weight_labels[self.edge(source, target)][1].center().toTuple())

    # Modal dialogs block, so these are called before whatever opens one. Several wait their turn.

    def answer(self, text):
        self._when_modal(lambda dialog: self.push(text, dialog))

    def choose_file(self, path):
        def choose(dialog):
            assert isinstance(dialog, QFileDialog)
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            field.setFocus()
            field.setText(str(path))
            dialog.accept()

        self._when_modal(choose)

    def _when_modal(self, act):
        self._waiting = [*getattr(self, "_waiting", []), act]
        timer = QTimer(self.window, interval=5)

        def look():
            if self.session.jobs.waiting:  # the window takes no input, and its question is still to come
                return
            if self._waiting[0] is act and (dialog := QApplication.activeModalWidget()):
                timer.stop()
                self._waiting.pop(0)
                try:
                    act(dialog)
                except Exception:
                    dialog.reject()  # so that the test fails, and does not wait for ever
                    raise

        timer.timeout.connect(look)
        timer.start()
