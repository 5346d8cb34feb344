"""Which rows the table and the gallery of pictures show."""

from PySide6.QtCore import QObject, Signal

from ...core.training.row_choice import RowChoice


class RowFilter(QObject):
    """View state: changing it is no undo step."""

    changed = Signal()
    asked = Signal()
    """The user wants to see the chosen rows now, so the window turns to a tab that shows them."""
    chosen = RowChoice()

    def choose(self, choice: RowChoice) -> None:
        if choice != self.chosen:
            self.chosen = choice
            self.changed.emit()

    def show(self, choice: RowChoice) -> None:
        self.choose(choice)
        self.asked.emit()

    def clear(self) -> None:
        self.choose(RowChoice())
