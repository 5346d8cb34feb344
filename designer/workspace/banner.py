"""Messages over the top of the canvas. They block nothing, and may offer what to do next."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleEvent
from PySide6.QtWidgets import QFrame, QWidget

from ..document.changes import Change
from ..document.session import Notice, Session
from ..widgets.basics import button, label, link, menu_text, row, set_role


class Banner(QFrame):
    covering = Signal(int)
    """How far down it reaches."""

    def __init__(self, session: Session, over: QWidget) -> None:
        super().__init__(over)
        self.setAccessibleName("Message")
        self._over, self._document = over, session.document
        self._notices: list[Notice] = []
        """The last is on show. Those before it are sticky, and come back."""
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._offers, close = row(), link("✕", self.dismiss)
        close.setAccessibleName("Dismiss")
        layout = row(self.text, self._offers, close)
        layout.setStretch(0, 1)
        layout.setContentsMargins(14, 7, 8, 7)
        self.setLayout(layout)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.hide()
        over.installEventFilter(self)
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
        if change & (Change.STRUCTURE | Change.WEIGHTS | Change.DATA) and not self._document.streaming:
            self.drop_passing()

    def drop_passing(self) -> None:
        if self.notice and not self.notice.sticky:
            self.dismiss()

    def _show(self) -> None:
        if self.isAncestorOf(self.window().focusWidget() or self._over):
            self._over.setFocus()
        while (item := self._offers.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        if notice := self.notice:
            self.text.setText(notice.text)
            set_role(self, "alert" if notice.warning else "notice")
            for title in notice.offers:
                self._offers.addWidget(
                    offered := button(menu_text(title), partial(self._take, notice, title))
                )
                offered.show()
            self._place()
        self.setVisible(notice is not None)
        self.covering.emit(self.geometry().bottom() - 10 if notice else 0)

    def _take(self, notice: Notice, title: str) -> None:
        self.dismiss()
        notice.offers[title]()

    def _place(self) -> None:
        width = min(self._over.width() - 24, 820)
        self.setGeometry((self._over.width() - width) // 2, 10, width, max(self.heightForWidth(width), 40))

    def eventFilter(self, _watched: QObject, event: QEvent, /) -> bool:
        if event.type() == QEvent.Type.Resize and self.notice:
            self._place()
            self.covering.emit(self.geometry().bottom() - 10)
        return False
