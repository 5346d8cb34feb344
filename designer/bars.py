"""Turns the table of commands into Qt's actions, menus and toolbar, and keeps them up to date."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from . import menus
from .commands.command import Command, CommandContext, Entry
from .document.changes import Change
from .editing.commands import escape
from .editing.network_commands import ACTIVATION_MENU
from .widgets.basics import Menu, keys_text, live_menu, row, set_role
from .widgets.fields import commit_typing

_AFFECTS_COMMANDS = (
    Change.STRUCTURE | Change.DATA | Change.SETTINGS | Change.SELECTION | Change.HISTORY | Change.LOOK
)
_MENU_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


class Bars(QObject):
    def __init__(
        self, context: CommandContext, titled_entries: dict[str, list[Entry]], toolbar_end: QWidget
    ) -> None:
        super().__init__(context.window)
        self._context, self._actions = context, context.session.commands
        self._commands: dict[str, Command] = {}
        self._submenus: dict[str, QMenu] = {}
        for title, entries in titled_entries.items():
            context.window.menuBar().addMenu(menu := Menu(title, context.window.menuBar()))
            menu.aboutToShow.connect(self.refresh)
            self._fill(menu, entries)
        self.toolbar, self.run_bar = self._make_toolbar(), self._make_run_bar()
        self.top = QFrame()
        """The row that holds both bars. Where it is too short, the toolbar's last entries go into a menu."""
        self.top.setObjectName("top")
        self.top.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.top.setLayout(row(self.toolbar, self.run_bar, toolbar_end, margins=(12, 1, 12, 6), stretch=True))
        self.canvas_menu = QMenu(context.window)
        QShortcut(QKeySequence(Qt.Key.Key_Escape), context.window).activated.connect(partial(escape, context))
        context.canvas.menu_wanted.connect(self._pop_up)
        context.document.changed.connect(self._follow)
        context.session.commands_stale.connect(self.refresh)
        self.refresh()

    def _fill(self, menu: QMenu, entries: list[Entry]) -> None:
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Command):
                menu.addAction(self._make_action(entry, menu.title()))
            elif callable(entry.entries):
                menu.addMenu(live_menu(menu, partial(entry.entries, self._context), entry.text))
            else:
                self._submenus[entry.text] = menu.addMenu(entry.text)
                self._fill(self._submenus[entry.text], entry.entries)

    def _make_action(self, command: Command, group: str) -> QAction:
        action = self._actions[command.name] = QAction(
            command.text, self, checkable=command.checked is not None
        )
        action.setData(group)
        # Left to itself, a Mac would also take any command with "settings" in its text out of its menu.
        action.setMenuRole(_MENU_ROLES.get(command.name, QAction.MenuRole.NoRole))
        action.setIconText(command.short)
        action.setShortcuts([QKeySequence(keys) for keys in command.keys])
        plain = command.text.replace("&", "").removesuffix("…")
        action.setToolTip(f"{plain} ({keys_text(command.keys[0])})" if command.keys else plain)
        action.triggered.connect(partial(self._run, command))
        if command.on_canvas:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        # On a widget as well as in its menu, so that the keys work while the menu bar is hidden.
        (self._context.canvas if command.on_canvas else self._context.window).addAction(action)
        self._commands[command.name] = command
        return action

    def _make_toolbar(self) -> QToolBar:
        bar = QToolBar("Toolbar")
        bar.setObjectName("toolbar")
        bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        bar.setMinimumWidth(160)
        for name in menus.TOOLBAR:
            bar.addAction(self._actions[name]) if name else bar.addSeparator()
        for overflow in bar.findChildren(QToolButton, "qt_toolbar_ext_button"):
            overflow.setAccessibleName("More of the toolbar")
        return bar

    def _make_run_bar(self) -> QToolBar:
        bar = QToolBar("Run", self._context.window)
        bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        for place, name in enumerate(menus.BUTTONS):
            bar.addAction(action := self._actions[name])
            set_role(widget := bar.widgetForAction(action), "button" if place else "primary")
            if stop := self._commands[name].stop:  # wide enough for both texts, so that nothing moves
                width = widget.sizeHint().width()
                action.setIconText(stop.short)
                widget.setMinimumWidth(max(width, widget.sizeHint().width()))
        return bar

    def _run(self, command: Command, _checked: bool = False) -> None:
        context = self._context
        context.canvas.editor.close()
        commit_typing()
        if context.session.gesture:
            context.session.cancel_gesture()
            if command.name == "undo":  # taking back the drag is the undo
                return
        if not command.enabled or command.enabled(context):
            if command.name in menus.ON_THE_DRAWING:
                context.workspace.turn_to("network")
            with context.session.jobs.holding():
                context.session.attempt(command.run, context)
        self.refresh()

    def _follow(self, change: Change) -> None:
        if change & _AFFECTS_COMMANDS:
            self.refresh()

    def refresh(self) -> None:
        answers: dict[object, bool] = {None: True}
        for command in self._commands.values():
            action = self._actions[command.name]
            if command.enabled and command.enabled not in answers:
                answers[command.enabled] = bool(command.enabled(self._context))
            action.setEnabled(answers[command.enabled])
            if command.visible:
                action.setVisible(command.visible(self._context))
            if command.stop:
                shown = command.stop if command.stop.going() else command
                action.setText(shown.text)
                action.setIconText(shown.short)
            if command.checked:
                action.setChecked(command.checked(self._context))
            if command.title:
                action.setText(command.title(self._context))

    def _pop_up(self, at: QPoint) -> None:
        selection, menu = self._context.selection, self.canvas_menu
        menu.clear()
        if len(selection.neurons):
            menu.addMenu(self._submenus[ACTIVATION_MENU.text])
        for name in menus.ON_SELECTION if selection else menus.ON_NOTHING:
            if name is None:
                menu.addSeparator()
            elif self._actions[name].isEnabled():
                menu.addAction(self._actions[name])
        menu.popup(at)
