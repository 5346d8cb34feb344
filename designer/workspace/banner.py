"""Messages between the canvas and the panels below it. They block nothing, and may offer what to do next."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from ..document.changes import Change
from ..document.session import Notice, Session
from ..widgets.basics import button, label, link, menu_text, named, row, set_role, stack_if


class Banner(QFrame):
    def __init__(self, session: Session, canvas: QWidget) -> None:
        super().__init__()
        self.setAccessibleName("Message")
        self._canvas, self._document = canvas, session.document
        self._notices: list[Notice] = []
        """The last is on show. Those before it are sticky, and come back."""
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._offers, close = row(spacing=6), named(link("✕", self.dismiss), "Dismiss")
        self._body = row(self.text, self._offers, spacing=6, stretch=True)
        self._body.setAlignment(self._offers, Qt.AlignmentFlag.AlignLeft)
        self._layout = row(self._body, close, margins=(14, 5, 8, 5))
        self.setLayout(self._layout)
        self.hide()
        session.noticed.connect(self._add)
        session.document.changed.connect(self._follow)
        session.notice_dropped.connect(self.drop_passing)

    @property
    def notice(self) -> Notice | None:
        return self._notices[-1] if self._notices else None

    def dismiss(self) -> None:
        self._notices = self._notices[:-1]
        self._show()

    def _add(self, notice: Notice) -> None:
        self._notices = [old for old in self._notices if old.sticky and old.text != notice.text] + [notice]
        self._show()
        QAccessible.updateAccessibility(QAccessibleEvent(self.text, QAccessible.Event.Alert))

    def _follow(self, change: Change) -> None:
        # A run changes the weights by itself, which is no sign that the message has been read.
        if change & Change.NETWORK_OR_DATA and not self._document.streaming:
            self.drop_passing()

    def drop_passing(self) -> None:
        if self.notice and not self.notice.sticky:
            self.dismiss()

    def _show(self) -> None:
        if self.isAncestorOf(self.window().focusWidget() or self._canvas):
            self._canvas.setFocus()
        while (item := self._offers.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        if notice := self.notice:
            self.text.setText(notice.text)
            set_role(self, "alert" if notice.warning else "message")
            for title in notice.offers:
                offered = button(menu_text(title), partial(self._take, notice, title))
                self._offers.addWidget(offered)
                offered.show()
            self._place()
        self.setVisible(notice is not None)

    def _take(self, notice: Notice, title: str) -> None:
        self.dismiss()
        notice.offers[title]()

    def _place(self) -> None:
        """Put the offers beside the text or under it, whichever takes less height."""

        def height(stacked: bool) -> int:
            stack_if(self._body, stacked)
            self._layout.invalidate()
            return self._layout.totalHeightForWidth(self._canvas.width())

        crowded = self._canvas.width() < self._offers.sizeHint().width() + 200
        self.setFixedHeight(max(height(crowded or height(True) < height(False)), 38))

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        self._place()
