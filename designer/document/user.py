"""The one way in which the document's code asks the person at the window something."""

from PySide6.QtCore import QObject


class User:
    """The window overrides these. The answers here are for `neurodraft render`, which has nobody to ask."""

    def may_drop_work(self) -> bool:
        """Say whether the open project may be replaced. The user is asked if that would lose work."""
        return False

    def open_popups(self) -> list[QObject]:
        """List the dialogs and menus that the user is in."""
        return []
