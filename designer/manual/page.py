"""One page of the manual, with its pictures and its links to other pages."""

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextEdit

from ...core import manual
from ...docs import FOLDER
from ..widgets.markdown import MarkdownView
from ..widgets.theme import font, theme, tint

PICTURE_WIDTH = 660


class ManualPage(MarkdownView):
    link_followed = Signal(str)

    def __init__(self) -> None:
        super().__init__("Manual page")
        self.page = manual.CONTENTS
        self.setFont(font(15))
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.anchorClicked.connect(self._follow)

    def show_address(self, address: str, words: list[str]) -> None:
        """Scroll to a section, and mark `words` all through its page."""
        self.page, _, anchor = address.partition("#")
        self.show_markdown(manual.read_page(self.page))
        document, top = self.document(), 0.0
        self.setExtraSelections([mark for word in words for mark in self._marks(word)])
        block = document.begin().next()
        while block.isValid() and not top:
            if block.blockFormat().headingLevel() and manual.anchor(block.text()) == anchor:
                top = document.documentLayout().blockBoundingRect(block).top()
            block = block.next()
        document.size()  # lay it all out, so that the scroll bar reaches that far
        self.verticalScrollBar().setValue(round(top))

    def _marks(self, word: str) -> list[QTextEdit.ExtraSelection]:
        marks, cursor = [], QTextCursor()
        while len(word) > 1 and not (cursor := self.document().find(word, cursor)).isNull():
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor = cursor
            mark.format.setBackground(tint(theme.colors.spotlight, 0.5))
        return marks

    def _follow(self, link: QUrl) -> None:
        self.link_followed.emit(manual.follow(self.page, link.toString()))

    def restyle_document(self, document: QTextDocument) -> None:
        document.setDocumentMargin(18)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderBrush(QColor(theme.colors.border))
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                look.setBorder(1)
                look.setBorderCollapse(True)
                look.setCellPadding(5)
                look.setBottomMargin(10)
                table.setFormat(look)

    def restyle_picture(self, cursor: QTextCursor, look: QTextCharFormat) -> None:
        picture, ratio = look.toImageFormat(), self.devicePixelRatio()
        image = QImage(FOLDER / manual.follow(self.page, picture.name()))
        picture.setWidth(min(image.width(), PICTURE_WIDTH))
        # The text view would scale it without smoothing.
        image = image.scaledToWidth(
            round(picture.width() * ratio), Qt.TransformationMode.SmoothTransformation
        )
        cursor.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(picture.name()), image)
        cursor.setCharFormat(picture)

    def restyle_link(self, cursor: QTextCursor, look: QTextCharFormat) -> None:
        if manual.is_page(manual.follow(self.page, look.anchorHref()).partition("#")[0]):
            look.setForeground(QColor(theme.colors.positive))
            look.setFontUnderline(True)
            cursor.setCharFormat(look)
        else:
            super().restyle_link(cursor, look)
