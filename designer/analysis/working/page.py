"""The page that shows one step, and turns on the keys."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTextBrowser

from ....core.analysis.working.notation import Line, Step
from ....core.analysis.working.writing import Html
from ...widgets.theme import TEXT_SIZE, theme


class StepPage(QTextBrowser):
    """Subscripts need markup. `Html` escapes every name that goes into it."""

    def __init__(self, keys: dict[Qt.Key, Callable[[], object]]) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Step")
        self.setTabChangesFocus(True)
        self.setMinimumHeight(40)
        self.document().setDocumentMargin(2)
        self._keys, self._shown = keys, ""

    def show_step(self, step: Step, writer: Html, where: str) -> None:
        muted = f'<span style="color: {theme.colors.muted}">'
        text = f"<div><b>{writer.prose(step.title)}</b> &nbsp; {muted}{where}</span></div>"
        text += self._equations(step.lines, writer) + self._table(step.table, writer)
        if step.note:
            text += f"<div>{muted}{writer.prose(step.note)}</span></div>"
        if step.message:
            text += f'<div style="margin-top: 4px">{writer.escape(step.message)}</div>'
        text = f'<div style="font-size: {round(TEXT_SIZE * theme.scale**0.7)}px">{text}</div>'
        if text != self._shown:
            self._shown = text
            self.setHtml(text)

    @staticmethod
    def _equations(lines: Sequence[Line], writer: Html) -> str:
        cells = []
        for line in lines:
            *steps, result = writer.sides(line)
            parts = [*steps, f"<b>{result}</b>"]
            # Several equations share the little height that there is.
            first, *rest = parts if len(lines) == 1 else [" = ".join(parts)]
            cells.append((f"{writer.math(line.left)}&nbsp;{line.sign}&nbsp;", first))
            cells += [("=&nbsp;", " = ".join(rest))] * bool(rest)
        rows = "".join(
            f'<tr><td align="right" style="white-space: pre">{left}</td><td>{right}</td></tr>'
            for left, right in cells
        )
        look = f"font-size: {round((16 if len(lines) == 1 else 14) * theme.scale)}px; margin-top: 2px"
        return f'<table style="{look}" cellspacing="1">{rows}</table>' * bool(rows)

    @staticmethod
    def _table(table: Sequence[Sequence[str]], writer: Html) -> str:
        looks = [f"color: {theme.colors.muted}", "", f"background-color: {theme.colors.wash}"]
        rows = "".join(
            f'<tr style="{looks[number] if number < len(looks) else ""}">'
            + "".join(f'<td align="right">&nbsp;&nbsp;&nbsp;{writer.math(cell)}</td>' for cell in row)
            + "</tr>"
            for number, row in enumerate(table)
        )
        return f'<table cellspacing="0" cellpadding="2">{rows}</table>' * bool(rows)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if run := self._keys.get(Qt.Key(event.key())):
            run()
        else:
            super().keyPressEvent(event)
