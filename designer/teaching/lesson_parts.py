"""The pieces of a lesson's page: its text, its picture, and the row of steps."""

import re
from collections.abc import Callable
from dataclasses import asdict
from math import ceil
from pathlib import Path
from string import Template

from PySide6.QtCore import QByteArray, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from ...core.errors import BadInput
from ...core.files import about, read_bytes
from ...core.text import decode
from ..widgets.basics import row, tip
from ..widgets.markdown import MarkdownView
from ..widgets.painting import draw_text, set_style, smooth_painter
from ..widgets.theme import pen, theme, tint


class Prose(MarkdownView):
    """As tall as its text, so that the page scrolls as a whole. With no text it is hidden."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setStyleSheet("QTextBrowser { background: transparent; }")

    def show_markdown(self, text: str) -> None:
        super().show_markdown(text.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"))
        self.setHidden(not text)
        self._fit()

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        if self.document().textWidth() != self.viewport().width():
            self.document().setTextWidth(self.viewport().width())
        self.setFixedHeight(ceil(self.document().size().height()))


class LessonPicture(QWidget):
    """An SVG file in which `$ink`, `$paper` and so on stand for the theme's colours."""

    def __init__(self) -> None:
        super().__init__()
        self._source = ""

    def show_file(self, path: Path | None, description: str) -> None:
        self._source = ""
        self.setAccessibleName(description)
        if path:
            with about(path):
                self._source = decode(read_bytes(path))
            if re.search(r"<([\w.-]+:)?(image|feImage)\b|<!ENTITY", self._source):
                self._source = ""
                raise BadInput(f"The picture {path.name} loads other files, which a lesson may not do.")
            if not self._renderer().isValid():
                raise BadInput(f"The picture {path.name} is not an SVG file.")
            self.setFixedHeight(min(self._renderer().viewBox().height(), 400))
        self.setVisible(bool(path))

    def _renderer(self) -> QSvgRenderer:
        text = Template(self._source).safe_substitute(asdict(theme.colors), font=self.font().family())
        renderer = QSvgRenderer(QByteArray(text.encode()))
        renderer.setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
        return renderer

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        if self._source:
            with QPainter(self) as painter:
                self._renderer().render(painter, QRectF(self.rect()))


class _Dot(QAbstractButton):
    def __init__(self, number: int, title: str, done: bool, current: bool) -> None:
        super().__init__()
        self._mark, self._done, self._current = "✓" if done else str(number + 1), done, current
        self.setAccessibleName(f"Step {number + 1}: {title}{', done' * done}")
        self.setToolTip(tip(self.accessibleName()))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(26, 26)

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        colors = theme.colors
        with smooth_painter(self) as painter:
            rim = colors.accent if self.hasFocus() else colors.positive if self._current else colors.border
            width = 2 if self._current or self.hasFocus() else 1
            set_style(painter, pen(rim, width), tint(colors.wash, float(self._current)))
            painter.drawEllipse(QRectF(self.rect()).center(), 11, 11)
            ink = colors.good if self._done else colors.ink if self._current else colors.muted
            draw_text(painter, QRectF(self.rect()), self._mark, 12, ink, self._current or self._done)


class Dots(QWidget):
    """A button for each step, with a tick on those that are done."""

    def __init__(self, go: Callable[[int], object]) -> None:
        super().__init__()
        self._go, self._row = go, row(None, spacing=3)
        self._dots: list[_Dot] = []
        self._shown: object = None
        self.setLayout(self._row)

    def show_steps(self, titles: list[str], done: list[int], current: int) -> None:
        if self._shown == (titles, done, current):
            return
        self._shown = titles, done, current
        for dot in self._dots:
            self._row.removeWidget(dot)
            dot.hide()
            dot.deleteLater()
        self._dots = [_Dot(n, title, n in done, n == current) for n, title in enumerate(titles)]
        for number, dot in enumerate(self._dots):
            dot.clicked.connect(lambda _checked, number=number: self._go(number))
            self._row.insertWidget(number, dot)
