"""The manual's window: a search field and a list beside the page."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QPushButton, QWidget

from ...core import manual
from ..widgets.basics import column, holding, named, row
from ..widgets.theme import TEXT_SIZE, font
from .page import PICTURE_WIDTH, ManualPage

_ADDRESS = Qt.ItemDataRole.UserRole
_LIST_WIDTH = 240
_PARTS = {"guide": "Guide", "reference": "Reference", "developers": "For developers"}


class ManualWindow(QDialog):
    """A window that stays open beside the main one, so that a tutorial can be followed."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Manual — Neurodraft")
        self.query = named(QLineEdit(placeholderText="Search the manual"), "Search the manual")
        self.list = named(QListWidget(), "Pages")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSpacing(2)
        self.list.setWordWrap(True)
        self.back = QPushButton("Back", autoDefault=False)
        self.page = ManualPage()
        self._visited: list[tuple[str, int]] = []
        """The addresses before this one, each with how far it was scrolled."""
        self.address = ""
        side = holding(column(row(self.query, self.back), self.list, margins=(10, 10, 10, 10)))
        side.setFixedWidth(_LIST_WIDTH)
        self.setLayout(row(side, self.page, spacing=0))
        self.resize(
            _LIST_WIDTH + PICTURE_WIDTH + 60, min(720, self.screen().availableGeometry().height() - 60)
        )

        self.query.textChanged.connect(self._fill_list)
        self.query.returnPressed.connect(self.list.setFocus)
        self.list.currentItemChanged.connect(self._pick)
        self.list.itemClicked.connect(self._pick)
        self.page.link_followed.connect(self.go_to)
        self.back.clicked.connect(self._go_back)
        QShortcut(QKeySequence.StandardKey.Back, self).activated.connect(self.back.click)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.query.setFocus)
        QShortcut(QKeySequence("Ctrl+W"), self).activated.connect(self.close)
        self._fill_list("")

    def go_to(self, address: str) -> None:
        if self.address and address != self.address:
            self._visited.append((self.address, self.page.verticalScrollBar().value()))
        self._show(address)

    def _go_back(self) -> None:
        address, scrolled = self._visited.pop()
        self._show(address)
        self.page.verticalScrollBar().setValue(scrolled)

    def _show(self, address: str) -> None:
        self.address = address
        self.page.show_address(address, self.query.text().split())
        self.back.setEnabled(bool(self._visited))
        self._mark_current()

    def _mark_current(self) -> None:
        addresses = [self.list.item(place).data(_ADDRESS) for place in range(self.list.count())]
        with QSignalBlocker(self.list):
            here = (addresses.index(each) for each in (self.address, self.page.page) if each in addresses)
            self.list.setCurrentRow(next(here, -1))

    def _pick(self, item: QListWidgetItem | None) -> None:
        if item and (address := item.data(_ADDRESS)):
            self.go_to(address)

    def _fill_list(self, query: str) -> None:
        with QSignalBlocker(self.list):
            self.list.clear()
        if not query.strip():
            self._list_contents()
            self.page.setExtraSelections([])
        elif found := manual.search(query):
            for section in found:
                titles = dict.fromkeys([section.page_title, section.title])
                self._add(" → ".join(titles), section.address)
            self._show(found[0].address)
        else:
            self._add("Nothing found. Try fewer words.")

    def _list_contents(self) -> None:
        last = None
        for page, title in manual.page_titles().items():
            if (part := _PARTS.get(page.partition("/")[0])) != last:
                self._add(last := part or "").setFont(font(TEXT_SIZE, bold=True))
            self._add(title, page)
        self._mark_current()

    def _add(self, text: str, address: str | None = None) -> QListWidgetItem:
        item = QListWidgetItem(text, self.list)
        item.setData(_ADDRESS, address)
        if not address:
            item.setFlags(Qt.ItemFlag.NoItemFlags)
        return item
