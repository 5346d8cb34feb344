"""The frame of every dialog, questions, and choosing files."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLayout,
    QMessageBox,
    QWidget,
)

from .basics import column, menu_text

_unanswered: list[QDialog] = []
"""Dialogs whose `exec` has not returned. One hides a moment before it returns, and timers run between."""


class Dialog(QDialog):
    """A title, a body, and a button that accepts beside Cancel. Show it with `open()`; it deletes itself."""

    def __init__(self, parent: QWidget, title: str, accept: str, cancel: bool = True) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox()
        self.ok = self.buttons.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole)
        if cancel:
            self.buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        self.ok.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def set_body(self, *parts: QWidget | QLayout | None) -> None:
        self.setLayout(column(*parts, self.buttons, spacing=12, margins=(18, 18, 18, 14)))


def _belongs(part: QObject | None, window: QWidget) -> bool:
    return part is window or (part is not None and _belongs(part.parent(), window))


def _wait_for(dialog: QDialog) -> bool:
    _unanswered.append(dialog)
    try:
        return bool(dialog.exec())
    finally:
        _unanswered.remove(dialog)
        dialog.deleteLater()


def open_popups(window: QWidget) -> list[QObject]:
    """List the menu and the dialogs that keep the user from `window`."""
    found: list[QObject] = [menu] if (menu := QApplication.activePopupWidget()) else []
    found += [each for each in _unanswered if _belongs(each, window)]
    if top := QApplication.activeModalWidget():
        found += [top] * (top.windowModality() == Qt.WindowModality.ApplicationModal)
        found += [each for each in window.findChildren(QDialog) if each.isVisible() and each.isModal()]
    return found


def confirm(parent: QWidget, question: str, no: str, yes: str) -> bool:
    """Ask before something that cannot be undone. `no` is the default."""
    return ask(parent, question, {"no": no, "yes": yes}) == "yes"


def ask(parent: QWidget, question: str, answers: Mapping[str, str]) -> str | None:
    """Return the key of the answer chosen, or None for Cancel. The first is the default, so keep it safe."""
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText, text=question)
    buttons = [
        box.addButton(menu_text(answer), QMessageBox.ButtonRole.AcceptRole) for answer in answers.values()
    ]
    box.setEscapeButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    box.setDefaultButton(buttons[0])
    _wait_for(box)
    clicked = box.clickedButton()
    return next((answer for answer, each in zip(answers, buttons, strict=True) if each is clicked), None)


def _chosen(dialog: QFileDialog) -> Path | None:
    return Path(dialog.selectedFiles()[0]) if _wait_for(dialog) else None


def file_to_open(parent: QWidget, title: str, folder: Path, kinds: str) -> Path | None:
    dialog = QFileDialog(parent, title, str(folder), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def folder_to_open(parent: QWidget, title: str, folder: Path) -> Path | None:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return _chosen(dialog)


def file_to_write(parent: QWidget, title: str, suggested: Path, kind: str) -> Path | None:
    """Ask for a path with the suffix of `suggested`, and before replacing a file that is there."""
    dialog = QFileDialog(parent, title, str(suggested), f"{kind} (*{suggested.suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggested.suffix)
    path = _chosen(dialog)
    if path is None or path.suffix.lower() == suggested.suffix:
        return path
    # The dialog takes whatever follows a dot for a suffix, as in "xor v1.2".
    path = path.with_name(path.name + suggested.suffix)
    if path.exists() and not confirm(parent, f"Replace “{path.name}”?", "Keep it", "Replace"):
        return None
    return path
