"""The row of the preview in which the user overrides the reader's guesses."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from ...core.data.dates import DATE_ORDERS
from ...core.data.tables import ReadOptions, Table
from ..widgets.basics import Choice, holding, label, row

_AUTOMATIC = (None, "Automatic")
_HEADER_LINES = 40
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16",
    "cp1252": "Western European",
    "mac_roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}


class ReadingBar(QWidget):
    def __init__(self, changed: Callable[[ReadOptions], object]) -> None:
        super().__init__()

        def picked(_: object) -> None:
            choices = (self.sheet, self.header, self.decimal, self.encoding, self.dates)
            changed(ReadOptions(*(choice.currentData() for choice in choices)))

        lines = [(line, f"Line {line}") for line in range(1, _HEADER_LINES + 1)]
        encodings = [(name, f"{title} ({name})") for name, title in _ENCODINGS.items()]
        orders = [(order, text.capitalize()) for order, text in DATE_ORDERS.items()]
        self.sheet = Choice("Sheet", [], picked)
        self.header = Choice("Header", [_AUTOMATIC, (0, "None"), *lines], picked)
        self.decimal = Choice(
            "Decimal mark", [_AUTOMATIC, (".", "Point: 1,234.5"), (",", "Comma: 1.234,5")], picked
        )
        self.encoding = Choice("Encoding", [_AUTOMATIC, *encodings], picked)
        self.dates = Choice("Dates", [_AUTOMATIC, *orders], picked)
        self._parts = {
            choice: holding(row(label(choice.accessibleName()), choice))
            for choice in (self.sheet, self.header, self.decimal, self.encoding, self.dates)
        }
        self.setLayout(row(*self._parts.values(), spacing=16))
        self._parts[self.sheet].hide()
        self._parts[self.dates].hide()

    def show_table(self, table: Table | None) -> None:
        """Show the choices that apply. After a reading that failed, they stay as they were."""
        if table:
            self.sheet.set_options((name, name) for name in table.sheets)
            self.sheet.show_value(table.sheet)
            self._parts[self.sheet].setVisible(len(table.sheets) > 1)
            self._parts[self.encoding].setVisible(not table.sheets)
            dated = any(column.dated for column in table.data.columns)
            self._parts[self.dates].setVisible(dated or self.dates.currentData() is not None)
