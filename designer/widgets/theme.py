"""The colours and type of the light and dark themes. Blue is positive and orange negative, everywhere."""

from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from string import Template
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPalette, QPen
from PySide6.QtWidgets import QApplication

from ...resources import FOLDER

ThemeName = Literal["system", "light", "dark"]
TEXT_SIZE = 13


@dataclass(frozen=True, eq=False)
class Colors:
    paper: str
    chrome: str
    border: str
    wash: str
    """Behind what is current, or under the pointer."""
    ink: str
    muted: str
    faint: str
    accent: str
    """Selection and focus."""
    spotlight: str
    good: str
    warning: str
    positive: str
    negative: str
    positive_wash: str
    negative_wash: str
    more_classes: tuple[str, ...]

    def signed(self, value: float) -> str:
        return self.negative if value < 0 else self.positive

    def of_class(self, number: int) -> str:
        """Return a class's colour. Class 0 is off and class 1 is on, so they are orange and blue."""
        classes = (self.negative, self.positive, *self.more_classes)
        return classes[number % len(classes)]

    def class_wash(self, number: int) -> str:
        washes = self.negative_wash, self.positive_wash
        return washes[number] if number < 2 else blend(self.paper, self.of_class(number), 0.36)


LIGHT = Colors(
    paper="#ffffff",
    chrome="#f6f7f9",
    border="#dfe3e8",
    wash="#e9f1fb",
    ink="#1a2233",
    muted="#616b80",
    faint="#b4bbc7",
    accent="#7048e8",
    spotlight="#ffd43b",
    good="#167c45",
    warning="#a85200",
    positive="#1f6fc5",
    negative="#d9730d",
    positive_wash="#a5caf1",
    negative_wash="#fad1a5",
    more_classes=("#8e44ad", "#0b8a8f", "#b59a00", "#5b6577", "#d6509b", "#7a4b24", "#00a3e0", "#23264d"),
)
DARK = Colors(
    paper="#171b23",
    chrome="#1f242e",
    border="#343b49",
    wash="#25344a",
    ink="#e8ecf3",
    muted="#a0aabc",
    faint="#566073",
    accent="#b197fc",
    spotlight="#c9a100",
    good="#5fd394",
    warning="#ffb066",
    positive="#62a8f5",
    negative="#f59b42",
    positive_wash="#28527f",
    negative_wash="#7a4d22",
    more_classes=("#c58af0", "#3cc9c4", "#e6d04c", "#aab3c4", "#f78cc6", "#c49a74", "#9fe3ff", "#eef0ff"),
)
PRINT = replace(
    LIGHT,
    ink="#000000",
    muted="#444444",
    faint="#999999",
    border="#cccccc",
    accent="#000000",
    positive="#000000",
    negative="#777777",
    positive_wash="#a8a8a8",
    negative_wash="#ffffff",
    more_classes=("#444444", "#b0b0b0", "#222222", "#909090", "#5a5a5a"),
)
"""For figures in grey: off is white, on is grey, and dashes and shapes do the rest."""


class _Theme(QObject):
    """The application's one theme. Painting code reads `theme.colors` each time it paints."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colors = LIGHT
        self.choice: ThemeName | None = None
        self.scale = 1.0
        """How much larger than usual the canvas and the plots draw their type and lines."""

    def set_scale(self, scale: float) -> None:
        if scale != self.scale:
            self.scale = scale
            self.changed.emit()

    def apply(self, choice: ThemeName) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        first, self.choice = self.choice is None, choice
        if first:
            app.setStyle("Fusion")
            app.setFont(font(TEXT_SIZE))
            app.styleHints().colorSchemeChanged.connect(self._follow_system)
        system_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        colors = DARK if choice == "dark" or (choice == "system" and system_dark) else LIGHT
        if first or colors is not self.colors:
            self.colors = colors
            app.setPalette(_palette(colors))
            sheet = Template((FOLDER / "style.qss").read_text(encoding="utf-8"))
            app.setStyleSheet(sheet.safe_substitute(asdict(colors), icons=(FOLDER / "icons").as_posix()))
            self.changed.emit()

    def _follow_system(self) -> None:
        self.apply(self.choice or "system")

    @contextmanager
    def using(self, colors: Colors) -> Generator[None]:
        """Paint with other colours for a moment, as a figure does."""
        before, self.colors, self.scale = (self.colors, self.scale), colors, 1.0
        try:
            yield
        finally:
            self.colors, self.scale = before


theme = _Theme()


def _palette(colors: Colors) -> QPalette:
    role, palette = QPalette.ColorRole, QPalette(QColor(colors.chrome), QColor(colors.paper))
    for color, roles in (
        (colors.paper, (role.Window, role.Base, role.HighlightedText, role.ToolTipBase)),
        (colors.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (colors.positive, (role.Highlight, role.Link, role.Accent)),
        (colors.muted, (role.PlaceholderText,)),
        (colors.chrome, (role.AlternateBase,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colors.faint))
    return palette


@lru_cache(maxsize=256)
def font(pixels: int, bold: bool = False) -> QFont:
    result = QFont(QApplication.font())
    result.setPixelSize(max(pixels, 1))
    result.setBold(bold)
    return result


def tint(color: str, opacity: float) -> QColor:
    result = QColor(color)
    result.setAlphaF(opacity)
    return result


def pen(color: str | QColor, width: float = 1.0, dashes: tuple[float, float] | None = None) -> QPen:
    """Make a pen. `dashes` are the lengths of a dash and a gap, in pixels."""
    return QPen(_pen(color if isinstance(color, str) else color.rgba(), width, dashes))


@lru_cache(maxsize=512)
def _pen(color: str | int, width: float, dashes: tuple[float, float] | None) -> QPen:
    result = QPen(
        QColor(color) if isinstance(color, str) else QColor.fromRgba(color), width, c=Qt.PenCapStyle.FlatCap
    )
    if dashes:
        result.setDashPattern([length / max(width, 1.0) for length in dashes])
    return result


def _channels(color: str) -> NDArray[np.float64]:
    return np.array(list(bytes.fromhex(color[1:])), float)


@lru_cache(maxsize=512)
def blend(start: str, end: str, share: float) -> str:
    return (
        "#" + bytes(np.rint(_channels(start) * (1 - share) + _channels(end) * share).astype(np.uint8)).hex()
    )


@lru_cache
def ramp(colors: Colors) -> list[int]:
    """Return 255 colours as ARGB, for levels from −1 through 0 to 1."""
    middle = (
        blend(colors.paper, colors.positive_wash, 0.5)
        if colors.negative_wash == colors.paper
        else colors.paper
    )
    return shades_through(colors.negative_wash, middle, colors.positive_wash)


@lru_cache(maxsize=16)
def shades_through(*stops: str) -> list[int]:
    """Make 255 colours as ARGB, which run evenly through `stops`."""
    places, channels = np.linspace(0, 254, len(stops)), np.array([_channels(color) for color in stops]).T
    red, green, blue = (np.rint(np.interp(np.arange(255), places, each)).astype(int) for each in channels)
    return (0xFF000000 | red << 16 | green << 8 | blue).tolist()
