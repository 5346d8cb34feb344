"""The two lists of the preview: the columns with their roles, and the rows as they were read."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor

from ...core.arrays import Ints
from ...core.data.column import Role
from ...core.data.dataset import Dataset
from ...core.data.summary import describe_column
from ...core.text import short
from ..widgets.basics import tip
from ..widgets.cell_editing import Index
from ..widgets.theme import TEXT_SIZE, font, theme

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_TICKS: dict[int, Role] = {1: "input", 2: "target"}


class ColumnsModel(QAbstractTableModel):
    """A line for each column. One with neither tick is ignored."""

    def __init__(self, parent: QObject, ticked: Callable[[], object]) -> None:
        super().__init__(parent)
        self._data, self._ticked = Dataset(()), ticked
        self.roles: list[Role] = []
        self._described: dict[int, str] = {}

    def show(self, data: Dataset, roles: list[Role]) -> None:
        self.beginResetModel()
        self._data, self.roles, self._described = data, roles, {}
        self.endResetModel()

    def set_roles(self, roles: list[Role]) -> None:
        self.roles = roles
        self.dataChanged.emit(self.index(0, 0), self.index(len(roles) - 1, 3))
        self._ticked()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.roles)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 4

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return ("Column", "Input", "Target", "Holds")[section % 4] if role == _Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        ticks = Qt.ItemFlag.ItemIsUserCheckable if index.column() in _TICKS else Qt.ItemFlag.NoItemFlags
        return Qt.ItemFlag.ItemIsEnabled | ticks

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        place, part = index.row(), index.column()
        column, use = self._data.columns[place], self.roles[place]
        if part in _TICKS:
            if role == _Role.CheckStateRole:
                return Qt.CheckState.Checked if use == _TICKS[part] else Qt.CheckState.Unchecked
            return f"{column.name} as {_TICKS[part]}" if role == _Role.AccessibleTextRole else None
        if role in (_Role.DisplayRole, _Role.ToolTipRole):
            if part and place not in self._described:
                self._described[place] = describe_column(column)
            text = "ignored: " * (use == "ignored") + self._described[place] if part else column.name
            return text if role == _Role.DisplayRole else tip(column.problem or text)
        if role == _Role.ForegroundRole and (part or use == "ignored"):
            return QColor(theme.colors.muted)
        return font(TEXT_SIZE, True) if role == _Role.FontRole and use == "target" and not part else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        roles, wanted = list(self.roles), _TICKS[index.column()]
        roles[index.row()] = "ignored" if roles[index.row()] == wanted else wanted
        self.set_roles(roles)
        return True


class RowsModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._data = Dataset(())
        self._rows: Ints | range = range(0)

    def show(self, data: Dataset, rows: Ints | None = None) -> None:
        self.beginResetModel()
        self._data, self._rows = data, range(len(data)) if rows is None else rows
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._data.columns)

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
