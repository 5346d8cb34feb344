"""The rows of the data as small pictures, with the wrong ones first."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from ...core.analysis.pictures.reader import PictureReader
from ...core.arrays import Ints
from ...core.data.samples import Samples
from ...core.engine.evaluation import evaluate
from ...core.training.row_choice import RowResults
from ..document.live import Memo
from ..document.session import Session
from ..widgets.fields import ARROW_STEPS, ENTER_KEYS
from ..widgets.painting import around, elided, text_width, write
from ..widgets.pixel_images import draw_framed, picture_image
from ..widgets.theme import theme

_SIDE, _GAP, _LINE, _SIZE = 48, 8, 14, 11
_WIDEST_CAPTION = 120


class Gallery(QAbstractScrollArea):
    """Only the pictures in view are drawn, so any number of rows is quick."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Gallery of rows")
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(40)
        self._session, self._memo = session, Memo()
        self.places: Ints = np.arange(0)
        """The rows on show in their order, by their places in the samples."""
        self.probed: int | None = None
        """The place of the row that was last picked, while it is the probe."""
        self._shown: tuple[PictureReader, Samples, RowResults] | None = None
        self._width, self._height = float(_SIDE), _SIDE + _LINE + _GAP

    def show_rows(self, reader: PictureReader, samples: Samples, results: RowResults, places: Ints) -> None:
        self._shown, self.places = (reader, samples, results), places
        longest = max(results.targets[0].labels, key=len) if results.targets and reader.targets else ""
        caption = min(text_width(f"{longest} as {longest}", _SIZE, True), _WIDEST_CAPTION)
        self._width = max(_SIDE if reader.copy_places is None else 2 * _SIDE + 2, caption) + _GAP
        self._height = _SIDE + _GAP + _LINE * (bool(longest) + (not samples.training.all()))
        self._fit_bar()
        self.follow_probe()
        self.viewport().update()

    def show_nothing(self) -> None:
        self._shown, self.places, self.probed = None, np.arange(0), None

    def follow_probe(self) -> None:
        if self._shown and self.probed is not None:
            inputs = self._shown[1].inputs
            if self.probed >= len(inputs) or not np.array_equal(
                inputs[self.probed], self._session.live.probe
            ):
                self.probed = None
                self.viewport().update()

    @property
    def _across(self) -> int:
        return max(int(self.viewport().width() // self._width), 1)

    def tile_rect(self, number: int) -> QRectF:
        line, column = divmod(number, self._across)
        width, top = self.viewport().width() / self._across, self.verticalScrollBar().value()
        return QRectF(column * width, line * self._height - top + 2, width, self._height)

    def caption(self, place: int) -> tuple[str, bool]:
        """Say what a row is and what it was taken for, and whether it is wrong."""
        if not (self._shown and self._shown[0].targets and (results := self._shown[2]).targets):
            return "", False
        labels = results.targets[0].labels
        true, predicted = labels[results.true[0][place]], labels[results.predicted[0][place]]
        wrong = results.right is not None and not results.right[place]
        return (true + " ✗" * wrong if true == predicted else f"{true} as {predicted}"), wrong

    def _fit_bar(self) -> None:
        bar, room = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(math.ceil(len(self.places) / self._across) * self._height - room, 0))
        bar.setPageStep(room)
        bar.setSingleStep(self._height // 3)

    def _pick(self, number: int) -> None:
        if self._shown and 0 <= number < len(self.places):
            self.probed, samples = int(self.places[number]), self._shown[1]
            row, caption = samples.rows[self.probed] + 1, self.caption(self.probed)[0]
            text = f"Row {row:,} is a {samples.part_of(self.probed)} row" + f": {caption}" * bool(caption)
            self.setAccessibleDescription(text)
            self._session.hint(text)
            self._session.live.set_probe(samples.inputs[self.probed])
            self.viewport().update()

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        self._fit_bar()

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            point = event.position() + QPointF(0, self.verticalScrollBar().value())
            column = int(point.x() * self._across // self.viewport().width())
            self._pick(int(point.y() // self._height) * self._across + column)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.key() not in (*ARROW_STEPS, *ENTER_KEYS):
            super().keyPressEvent(event)
            return
        down, right = ARROW_STEPS.get(Qt.Key(event.key()), (0, 0))
        found = np.flatnonzero(self.places == self.probed)
        number = int(found[0]) + down * self._across + right if len(found) else 0
        self._pick(number := min(max(number, 0), len(self.places) - 1))
        rect, bar = self.tile_rect(number), self.verticalScrollBar()
        bar.setValue(
            bar.value() + round(min(max(rect.bottom() - self.viewport().height(), 0), rect.top() - 2))
        )

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        if not self._shown or self._shown[0] is not self._session.live.picture_reader:
            return
        (reader, samples, _), colors = self._shown, theme.colors
        first = self.verticalScrollBar().value() // self._height * self._across
        places = self.places[first : first + (self.viewport().height() // self._height + 2) * self._across]
        with QPainter(self.viewport()) as painter:
            for at, pictures in enumerate(self._images(reader, samples, places.tolist())):
                place, rect = int(places[at]), self.tile_rect(first + at)
                (caption, wrong), x, y = self.caption(place), rect.center().x(), rect.top() + _SIDE / 2
                frame = (colors.accent, 2) if place == self.probed else (colors.negative * wrong, 1)
                for side, picture in enumerate(pictures):
                    room = around(x + (side - (len(pictures) - 1) / 2) * (_SIDE + 2), y, _SIDE, _SIDE)
                    draw_framed(painter, room, picture, *frame)
                y += _SIDE / 2 + _LINE / 2 + 2
                if caption:
                    text = elided(caption, _SIZE, int(rect.width()) - 2, wrong)
                    write(painter, x, y, text, _SIZE, bold=wrong)
                if not samples.training[place]:
                    under = y + (_LINE - 1) * bool(caption)
                    write(painter, x, under, samples.part_of(place), _SIZE, colors.muted)

    def _images(self, reader: PictureReader, samples: Samples, places: list[int]) -> list[list[QImage]]:
        """Draw each row's picture, and for an encoder its copy too. Those in view are kept."""
        network, copy = self._session.network, reader.copy_places
        kept = self._memo("images", (reader, theme.colors, None if copy is None else network), dict)
        if new := [place for place in places if place not in kept]:
            rows = samples.inputs[new]
            sides = [rows[:, reader.places], *([] if copy is None else [evaluate(network, rows)[:, copy]])]
            for place, *pictures in zip(new, *sides, strict=True):
                kept[place] = [picture_image(reader.levels(picture)) for picture in pictures]
        for place in kept.keys() - places:
            del kept[place]
        return [kept[place] for place in places]
