"""The dialog that previews a figure, and saves or copies it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QWidget

from ...core.errors import BadInput
from ...core.files import write_bytes
from ..document.session import Session
from ..widgets.basics import Choice, button, empty_note, label, row
from ..widgets.dialogs import Dialog, file_to_write
from . import output, views
from .output import Figure

_T = TypeVar("_T")
_PREVIEW = 560, 380


def copy_figure(session: Session, window: QWidget, name: str, grey: bool = False) -> None:
    """Put a figure on the clipboard, both as a picture and as SVG."""
    picture, drawing = views.make(session, name, lambda f: (output.image(f), output.svg(f)), grey, window)
    content = QMimeData()
    content.setImageData(picture)
    content.setData("image/svg+xml", drawing)
    QApplication.clipboard().setMimeData(content)
    session.hint(f"Copied the figure: {views.TITLES[name].lower()}.")


class FigureDialog(Dialog):
    def __init__(
        self, session: Session, window: QWidget, suggested: Callable[[str], Path], first: str = "network"
    ) -> None:
        super().__init__(window, "Export a figure", "Save…")
        self._session, self._window, self._suggested = session, window, suggested
        self.view = Choice("Figure", views.TITLES.items(), self._show)
        self.view.show_value(first)
        self.look = Choice("Style", [(False, "Colour"), (True, "Grey, for print")], self._show)
        self.kind = Choice("Format", [(suffix, suffix[1:].upper()) for suffix in output.FORMATS])
        self.preview = empty_note()
        self.preview.setMargin(0)
        self.preview.setFixedSize(*_PREVIEW)
        self._copy = button("Copy", self._copy_it)
        self.buttons.addButton(self._copy, QDialogButtonBox.ButtonRole.ActionRole)
        pairs = ((label(each.accessibleName(), "muted"), each) for each in (self.view, self.look, self.kind))
        self.set_body(row(*sum(pairs, ())), self.preview)
        self._show()

    def _make(self, write: Callable[[Figure], _T]) -> _T:
        return views.make(
            self._session, self.view.currentData(), write, self.look.currentData(), self._window
        )

    def _show(self, _choice: object = None) -> None:
        try:
            picture = self._make(partial(output.image, within=self.preview.size() * self.devicePixelRatioF()))
        except BadInput as error:
            self.preview.setText(str(error))
        else:
            picture.setDevicePixelRatio(self.devicePixelRatioF())
            self.preview.setPixmap(QPixmap.fromImage(picture))
        for each in (self.ok, self._copy):
            each.setEnabled(not self.preview.text())

    def _copy_it(self) -> None:
        copy_figure(self._session, self._window, self.view.currentData(), self.look.currentData())
        self.reject()

    def _file(self, suffix: str) -> bytes:
        if suffix != ".png":
            return self._make(output.FORMATS[suffix])
        return self._session.jobs.wait("Saving", partial(output.compressed, self._make(output.image)))

    def accept(self) -> None:
        suffix = self.kind.currentData()
        suggested = self._suggested(f" {self.view.currentText().lower()}{suffix}")
        if path := file_to_write(self, "Save the figure", suggested, self.kind.currentText()):
            try:
                write_bytes(path, self._file(suffix))
                self._session.hint(f"Saved {path}")
            except BadInput as error:
                self._session.warn(str(error))
            super().accept()
