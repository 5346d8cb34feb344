"""Markdown in the theme's look, which loads nothing from disk or the network and follows no link."""

from PySide6.QtCore import QByteArray, Qt, QUrl
from PySide6.QtGui import QTextBlock, QTextCharFormat, QTextCursor, QTextDocument, QTextFormat
from PySide6.QtWidgets import QTextBrowser

from ...core.teaching.task_text import FIRST_MARK, MARKS, MathSpan, with_marks
from .theme import theme, tint

_FEATURES = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML
_PROPERTY = QTextFormat.Property
_HEIGHT = QTextCharFormat.VerticalAlignment
_SCRIPTS = {"": _HEIGHT.AlignNormal, "_": _HEIGHT.AlignSubScript, "^": _HEIGHT.AlignSuperScript}


class MarkdownView(QTextBrowser):
    """HTML stays text, a picture becomes its description, and a link its words and its address."""

    def __init__(self, name: str = "Text") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setMinimumSize(80, 40)
        self._text = ""
        self._shown: QTextDocument | None = None
        theme.changed.connect(self._render)

    def show_markdown(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self._render()

    def loadResource(self, _kind: int, _name: QUrl | str, /) -> QByteArray:
        return QByteArray(b" ")  # given nothing, Qt would look on the disk itself

    def _render(self) -> None:
        # Qt reads a picture's file while laying it out, so the document is cleaned before it has a layout.
        document = QTextDocument(self)
        document.setUndoRedoEnabled(False)
        document.setDefaultFont(self.font())
        document.setIndentWidth(20)
        markdown, formulas = with_marks(self._text)
        document.setMarkdown(markdown, _FEATURES)
        block = document.lastBlock()
        while block.isValid():
            _space(block)
            self._restyle(block)
            _write_formulas(block, formulas)
            block = block.previous()
        self.restyle_document(document)
        self.setDocument(document)
        if self._shown:
            self._shown.deleteLater()
        self._shown = document

    def _restyle(self, block: QTextBlock) -> None:
        """Go through a block's spans from the end backwards, so that nothing still to come is moved."""
        for span in reversed(block.textFormats()):
            cursor, look = QTextCursor(block), QTextCharFormat(span.format)
            cursor.setPosition(block.position() + span.start)
            cursor.setPosition(block.position() + span.start + span.length, QTextCursor.MoveMode.KeepAnchor)
            if look.isImageFormat():
                self.restyle_picture(cursor, look)
            elif look.isAnchor():
                self.restyle_link(cursor, look)
            elif look.fontFixedPitch():
                look.clearProperty(_PROPERTY.FontPointSize)
                look.setBackground(tint(theme.colors.faint, 0.25))
                cursor.setCharFormat(look)

    def restyle_document(self, document: QTextDocument) -> None:
        document.setDocumentMargin(2)

    def restyle_picture(self, cursor: QTextCursor, look: QTextCharFormat) -> None:
        cursor.insertText(f"[{look.stringProperty(_PROPERTY.ImageAltText) or 'picture'}]", QTextCharFormat())

    def restyle_link(self, cursor: QTextCursor, look: QTextCharFormat) -> None:
        words, address = cursor.selectedText(), look.anchorHref()
        cursor.insertText(words if address.endswith(words) else f"{words} ({address})", QTextCharFormat())


def _space(block: QTextBlock) -> None:
    cursor, shape = QTextCursor(block), block.blockFormat()
    if cursor.currentTable():
        return
    code = shape.hasProperty(_PROPERTY.BlockCodeLanguage)
    shape.setTopMargin(6 if shape.headingLevel() and block.position() else 0)
    shape.setBottomMargin(0 if code and block.next().blockFormat() == block.blockFormat() else 8)
    shape.setNonBreakableLines(False)
    cursor.setBlockFormat(shape)


def _write_formulas(block: QTextBlock, formulas: list[list[MathSpan]]) -> None:
    text = block.text()
    for mark in reversed(list(MARKS.finditer(text))):
        if (number := ord(mark[0]) - FIRST_MARK) >= len(formulas):
            continue
        cursor = QTextCursor(block)
        cursor.setPosition(block.position() + len(text[: mark.start()].encode("utf-16-le")) // 2)
        cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor)
        look = cursor.charFormat()
        for span in formulas[number]:
            look.setVerticalAlignment(_SCRIPTS[span.script])
            look.setFontItalic(span.italic)
            cursor.insertText(span.text, look)
