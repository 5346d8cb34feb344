"""The one way in which the document's code asks the person at the window something."""

from typing import Protocol

from PySide6.QtCore import QObject


class User(Protocol):
    def may_drop_work(self) -> bool:
        """Say whether the open project may be replaced. The user is asked if that would lose work."""
        ...

    def open_popups(self) -> list[QObject]:
        """List the dialogs and menus that the user is in."""
        ...


class Nobody:
    """Stands in for the user where there is no window, as in `neurodraft render`."""

    def may_drop_work(self) -> bool:
        return False

    def open_popups(self) -> list[QObject]:
        return []
