"""The two lists of the preview: the columns with their roles, and the rows as they were read."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QMenu, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from ...core.arrays import Ints
from ...core.data.choices import ColumnChoices
from ...core.data.column import ColumnType, Role
from ...core.data.dataset import Dataset
from ...core.data.summary import describe_column
from ...core.text import short
from ..widgets.basics import tip
from ..widgets.tables import Index, TableModel
from ..widgets.theme import TEXT_SIZE, font, theme

_Role = Qt.ItemDataRole
_TICKS: dict[int, Role] = {1: "input", 2: "target"}
_AFTER_CLICK: dict[Role, dict[Role, Role]] = {
    "input": {"input": "ignored", "target": "both", "both": "target", "ignored": "input"},
    # A new target stops being an input, or the network would only have to copy the answer.
    "target": {"input": "target", "target": "ignored", "both": "input", "ignored": "target"},
}
"""The tick that is clicked → a column's role → its new role."""
TYPE_PART = 3
_TITLES = ("Column", "Input", "Target", "Type", "Holds")


class ColumnsModel(TableModel):
    """A line for each column. One with neither tick is ignored."""

    def __init__(self, parent: QObject, ticked: Callable[[str, Role], object]) -> None:
        super().__init__(parent)
        self.shown, self._ticked = Dataset(()), ticked
        self.roles: list[Role] = []
        self._described: dict[int, str] = {}

    def show(self, data: Dataset, choices: ColumnChoices) -> None:
        """Show the data's roles, except where the user's latest `choices` say otherwise."""

        def role(name: str, own: Role) -> Role:
            if name in choices.ignore:
                return "ignored"
            if name in choices.targets:
                return "both" if name in choices.use else "target"
            if name in choices.use or own != "ignored":
                return "both" if choices.encoder else "input"
            return own

        self.shown, self._described = data, {}
        self.roles = [role(column.name, column.role) for column in data.columns]
        if (len(self.roles), len(_TITLES)) != self.shape:
            self.reset(len(self.roles), len(_TITLES))
        elif self.roles:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.roles) - 1, len(_TITLES) - 1))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return _TITLES[section % len(_TITLES)] if role == _Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        ticks = Qt.ItemFlag.ItemIsUserCheckable if index.column() in _TICKS else Qt.ItemFlag.NoItemFlags
        return Qt.ItemFlag.ItemIsEnabled | ticks

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        place, part = index.row(), index.column()
        column, use = self.shown.columns[place], self.roles[place]
        if part in _TICKS:
            if role == _Role.CheckStateRole:
                return Qt.CheckState.Checked if use in (_TICKS[part], "both") else Qt.CheckState.Unchecked
            return f"{column.name} as {_TICKS[part]}" if role == _Role.AccessibleTextRole else None
        if part == TYPE_PART:
            hint = "Click, or press Space, to read the column as another type"
            return {_Role.DisplayRole: f"{column.type} ▾", _Role.ToolTipRole: hint}.get(_Role(role))
        if role in (_Role.DisplayRole, _Role.ToolTipRole):
            if part and place not in self._described:
                holds = (use == "ignored" and column.reason) or describe_column(column)
                self._described[place] = "ignored: " * (use == "ignored") + holds
            text = self._described[place] if part else column.name
            return text if role == _Role.DisplayRole else tip(column.problem or text)
        if role == _Role.ForegroundRole and (part or use == "ignored"):
            return QColor(theme.colors.muted)
        return font(TEXT_SIZE, True) if role == _Role.FontRole and use == "target" and not part else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        place, wanted = index.row(), _TICKS[index.column()]
        self._ticked(self.shown.columns[place].name, _AFTER_CLICK[wanted][self.roles[place]])
        return True


class TypeMenu(QStyledItemDelegate):
    """Opens the list of types from a column's cell, on a click or on Space."""

    def __init__(self, view: QTableView, picked: Callable[[str, ColumnType], object]) -> None:
        super().__init__(view)
        self._view, self._picked = view, picked
        self.menu = QMenu(view)

    def editorEvent(
        self, event: QEvent, model: QAbstractItemModel, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        space = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        chosen = space or event.type() == QEvent.Type.MouseButtonRelease
        if not (chosen and isinstance(model, ColumnsModel)):
            return False
        column = model.shown.columns[index.row()]
        self.menu.clear()
        for kind in get_args(ColumnType):
            action = self.menu.addAction(f"&{kind}", partial(self._picked, column.name, kind))
            action.setCheckable(True)
            action.setChecked(kind == column.type)
        self.menu.popup(self._view.viewport().mapToGlobal(self._view.visualRect(index).bottomLeft()))
        return True


class RowsModel(TableModel):
    def show(self, data: Dataset, rows: Ints | None = None) -> None:
        self._data, self._rows = data, range(len(data)) if rows is None else rows
        self.reset(len(self._rows), len(data.columns))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return " ".join(self._data.columns[section].name.split())
        return self._data.place(int(self._rows[section]))

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role not in (_Role.DisplayRole, _Role.ForegroundRole):
            return None
        cell = self._data.columns[index.column()].cell(int(self._rows[index.row()]))
        if role == _Role.ForegroundRole:
            return QColor(theme.colors.warning) if cell is None else None
        return "missing" if cell is None else cell[:200] if isinstance(cell, str) else short(cell, 8)
