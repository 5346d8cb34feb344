"""A searchable list of every command, with its shortcut."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from ..widgets.basics import keys_text, named
from ..widgets.dialogs import Dialog

_CANVAS_KEYS = {
    "Select the next node or edge": "Tab",
    "Select the nearest node in a direction": f"{keys_text('Ctrl+Right')} and the other arrows",
    "Move nodes, or nudge weights": "Arrows",
    "Type a weight, a bias or an input's value": "Enter, or a digit",
    "Turn an input on or off": "Space",
    "Cancel a drag": "Esc",
    "Zoom at the pointer": "Wheel, or pinch",
    "Pan": "Right or middle drag, or two fingers",
}


class CommandSearch(Dialog):
    def __init__(self, parent: QWidget, actions: list[QAction]) -> None:
        super().__init__(parent, "Commands and shortcuts", "Run")
        self.query = named(QLineEdit(placeholderText="Type to search"), "Search commands")
        self.list = named(QTreeWidget(columnCount=2), "Commands")
        self.list.setRootIsDecorated(False)
        self.list.setHeaderHidden(True)
        self._actions: dict[str, QAction] = {}
        for action in actions:
            title = f"{action.data()}: {action.text()}".replace("&", "")
            keys = ", ".join(
                key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()
            )
            QTreeWidgetItem(self.list, [title, keys]).setDisabled(not action.isEnabled())
            self._actions[title] = action
        for title, keys in _CANVAS_KEYS.items():
            QTreeWidgetItem(self.list, [f"Canvas: {title}", keys])
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.set_body(self.query, self.list)
        self.resize(580, 480)
        self.query.textChanged.connect(self._filter)
        self.query.installEventFilter(self)
        self.list.itemDoubleClicked.connect(self.accept)
        self.accepted.connect(self._run)
        self._filter("")

    def _filter(self, query: str) -> None:
        found, words = [], query.casefold().split()
        for item in self.list.findItems("", Qt.MatchFlag.MatchContains):
            text = f"{item.text(0)} {item.text(1)}".casefold()
            item.setHidden(not all(word in text for word in words))
            if not (item.isHidden() or item.isDisabled()):
                found.append(item)
        self.ok.setEnabled(bool(found))

        def rank(item: QTreeWidgetItem) -> tuple[int, int]:
            """Prefer words in the command's own title to those in its menu's, and then the shortest."""
            title = item.text(0).partition(": ")[2].casefold()
            return sum(word not in title for word in words), len(item.text(0))

        if found:
            self.list.setCurrentItem(min(found, key=rank) if query else found[0])

    def _run(self) -> None:
        item = self.list.currentItem()
        if item and not item.isDisabled() and (action := self._actions.get(item.text(0))):
            QTimer.singleShot(0, action, action.trigger)  # once the window has the keyboard again

    def eventFilter(self, _watched: QObject, event: QEvent, /) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            return QApplication.sendEvent(self.list, event)
        return False
