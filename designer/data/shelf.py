"""The data sets as thumbnails under the palette, with the noise and the test share of the one on show."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QEnterEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QMenu, QSlider, QStyle

from ...core import evaluate
from ...core.data.dataset import Dataset
from ...core.data.generators import GENERATORS, PICTURES, make_data
from ...core.data.pixels.digits import sample_digit
from ...core.data.recipe import Recipe
from ...core.errors import BadInput, Progress
from ...core.network.layers import layered
from ...core.text import short
from ..document.changes import Change
from ..document.large_edits import is_large
from ..document.session import Session
from ..document.view import View
from ..tasks.background import Background
from ..widgets.basics import column, holding, keys_text, label, link, menu_button, named, row, tip
from ..widgets.pixel_images import picture_image
from ..widgets.theme import pen, theme
from . import data_sets
from .data_sets import MAX_NOISE, THUMBNAILS

_THUMBNAIL_ROWS = 120


def _evaluate_many_rows(_progress: Progress) -> None:
    for output in ("sigmoid", "linear"):
        evaluate(layered([2, 4, 1], "tanh", output), np.zeros((50_000, 2)), ties=True)


class DataShelf(View):
    watches = Change.DATA | Change.SETTINGS | Change.OPENED | Change.LOOK

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._narrow = self._compiler_loaded = False
        self.tiles = {name: _Thumbnail(name) for name in THUMBNAILS}
        grid = QGridLayout()
        grid.setSpacing(4)
        for place, (name, tile) in enumerate(self.tiles.items()):
            grid.addWidget(tile, *divmod(place, 2))
            tile.clicked.connect(partial(self._run, f"data_set {name}"))
            tile.setToolTip(tip(f"{GENERATORS[name].title}. {keys_text('Ctrl+G')} goes to the next set"))
        self.more = menu_button("More data", self._list_sets)
        self.noise = _Slider("Noise", round(100 * MAX_NOISE), partial(data_sets.set_noise, session))
        self.share = _Slider("Test share", 90, partial(data_sets.set_test_share, session))
        self._noise_text, self._share_text = label(), label()
        self.new_points = link(
            "New points", partial(self._run, "new_points"), f"Draw other points. Key: {keys_text('Ctrl+7')}"
        )
        self._settings = holding(
            column(
                row(label("Noise", "muted"), None, self._noise_text),
                self.noise,
                row(label("Test", "muted"), None, self._share_text),
                self.share,
                self.new_points,
                spacing=4,
            )
        )
        self._parts = holding(column(label("Data", "muted"), grid, self.more, self._settings, spacing=6))
        self.setLayout(column(self._parts))
        self._parts.setFixedWidth(108)

    def enterEvent(self, _event: QEnterEvent, /) -> None:
        """Load the compiler before the click, which would otherwise wait 80 ms for its first map."""
        if not self._compiler_loaded:
            self._compiler_loaded = True
            Background(self.session.jobs, id).request(_evaluate_many_rows)

    def set_narrow(self, narrow: bool) -> None:
        """Make room for a lesson or an exercise, which brings its own data."""
        self._narrow = narrow
        self.refresh(Change.LOOK)

    def refresh(self, change: Change) -> None:
        project, recipe = self.session.project, data_sets.current_recipe(self.session)
        self._parts.setVisible(not self._narrow and project.exercise is None)
        self._settings.setVisible(recipe is not None)
        for name, tile in self.tiles.items():
            chosen = bool(recipe and recipe.name == name)
            tile.show_set(data_sets.remembered(self.session, name), chosen, faint=recipe is None)
        if recipe:
            share = project.training.test_share or 0
            for slider, value in ((self.noise, recipe.noise), (self.share, share)):
                slider.show_value(value)
                slider.setTracking(not is_large(project))
            self._noise_text.setText(short(recipe.noise))
            self._share_text.setText(f"{share:.0%}")

    def _run(self, command: str, _checked: bool = False) -> None:
        self.session.commands[command].trigger()

    def _list_sets(self, menu: QMenu) -> None:
        commands = self.session.commands
        menu.addActions([commands[name] for name in ("formula_data", "generate_data", "open_data")])
        for group in ("Shapes", "Curves", "Surfaces"):
            menu.addSeparator()
            names = (name for name, generator in GENERATORS.items() if generator.group == group)
            menu.addActions([commands[f"data_set {name}"] for name in names if name not in THUMBNAILS])


class _Thumbnail(QAbstractButton):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(f"{GENERATORS[name].title} data")
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.chosen = self._faint = False
        self._recipe: Recipe | None = None
        self._data: Dataset | None = None
        self._digit = sample_digit() if GENERATORS[name].group == PICTURES else None

    def sizeHint(self) -> QSize:
        return QSize(52, 52)

    def show_set(self, recipe: Recipe, chosen: bool, faint: bool) -> None:
        """Show the set without its noise. It is `faint` while no generated set is in use."""
        sketch = Recipe(recipe.name, rows=_THUMBNAIL_ROWS, setting=recipe.setting)
        if (sketch, chosen, faint) != (self._recipe, self.chosen, self._faint):
            self.update()
        if sketch != self._recipe and self._digit is None:
            with suppress(BadInput):  # from damaged preferences
                self._data = make_data(sketch)
        self._recipe, self.chosen, self._faint = sketch, chosen, faint

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        colors, box = theme.colors, QRectF(self.rect()).adjusted(1, 1, -1, -1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                pen(colors.accent if self.chosen or self.hasFocus() else colors.border, 1 + self.chosen)
            )
            painter.setBrush(QColor(colors.wash if self.underMouse() else colors.paper))
            painter.drawRoundedRect(box, 7, 7)
            painter.setOpacity(0.4 if self._faint and not self.underMouse() else 1)
            if self._digit is not None:
                painter.drawImage(box.adjusted(5, 5, -5, -5), picture_image(self._digit))
            if self._data is None:
                return
            across, up, *target = (column.values for column in self._data.columns)
            classes = target[0] if target else np.ones(len(across))
            reach = (min(box.width(), box.height()) / 2 - 5) / max(abs(across).max(), abs(up).max())
            spots = np.column_stack([across, -up]) * reach + box.center().toTuple()
            for number in np.unique(classes).tolist():
                dot = pen(colors.of_class(int(number)), 2.4)
                dot.setCapStyle(Qt.PenCapStyle.RoundCap)
                painter.setPen(dot)
                painter.drawPoints([QPointF(x, y) for x, y in spots[classes == number].tolist()])


class _Slider(QSlider):
    """Counts in hundredths, and goes straight to a click. All that one press changes is one undo step."""

    def __init__(self, name: str, highest: int, changed: Callable[[float, object], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        named(self, name)
        self.setRange(0, highest)
        self.setSingleStep(5)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._press: object = None
        self.valueChanged.connect(lambda value: changed(value / 100, self._press))

    def show_value(self, value: float) -> None:
        self.blockSignals(True)
        self.setValue(round(min(100 * value, self.maximum())))
        self.blockSignals(False)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._press = object()
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if self.isSliderDown():
            handle = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, self)
            along = round(event.position().x()) - handle // 2
            value = QStyle.sliderValueFromPosition(0, self.maximum(), along, self.width() - handle)
            self.setSliderPosition(5 * round(value / 5))

    def mouseReleaseEvent(self, _event: QMouseEvent, /) -> None:
        self.setSliderDown(False)
        self._press = None

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        event.ignore()  # scrolling the sidebar must not change the data
