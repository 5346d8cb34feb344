"""The Pictures tab, which takes the place of Regions when the network reads a picture."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton

from ...core.analysis.pictures.reader import Answer, PictureReader
from ...core.analysis.pictures.saliency import saliency
from ...core.arrays import Floats
from ...core.painting import with_drawing
from ...core.text import short
from ...core.training.row_choice import ClassTarget, RowChoice
from ..document.changes import Change
from ..document.large_edits import edit_large
from ..document.session import Session
from ..document.view import View
from ..tasks.background import Background
from ..training.live_measures import LiveMeasures
from ..widgets.basics import (
    ElidedLabel,
    button,
    column,
    empty_note,
    holding,
    live_menu,
    menu_button,
    menu_text,
    named,
    offer,
    row,
    show_or_hide,
    tip,
)
from ..widgets.pixel_images import picture_image, signed_image
from .answer_view import AnswerPictures
from .gallery import Gallery
from .pad import DrawingPad

_QUICK_EDGES = 60_000
"""With more edges, the pixels that drove the answer take too much of a frame."""
_SALIENCY = "Blue pixels speak for the answer, and orange ones against it. A stronger colour counts for more."


class PicturesPanel(View):
    watches = Change.VALUES | Change.PROBE | Change.LOOK | Change.HISTORY
    pace = 60
    urgent = Change.STRUCTURE | Change.DATA | Change.PROBE | Change.LOOK

    def __init__(self, session: Session, measures: LiveMeasures) -> None:
        super().__init__(session)
        self._measures = measures
        self.reader: PictureReader | None = None
        self._drawn: Floats | None = None
        """The pixels that the pad last gave the probe."""
        self._listed: tuple[object, object, object] = None, None, None
        """What the gallery's rows were chosen from."""
        self._saliency = Background(session.jobs, self._show_saliency)
        self.pad, self.pictures, self.gallery = DrawingPad(session), AnswerPictures(), Gallery(session)
        self.answer = ElidedLabel(role="strong")
        self.add_button = QPushButton("Add to the data ")
        self.add_button.setMenu(live_menu(self.add_button, self._fill_classes))
        self.rows_button = named(menu_button("", self._fill_rows), "Rows in the gallery")
        self.note = empty_note()
        buttons = row(button("Clear", self.pad.clear), self.add_button, None, spacing=6)
        left = column(ElidedLabel("Draw here", "muted"), self.pad, spacing=5)
        self._top = holding(row(left, column(self.pictures, self.answer, buttons, spacing=5), spacing=16))
        layout = column(self._top, row(self.rows_button, None), spacing=6, margins=(14, 8, 10, 0))
        for widget in (self.gallery, self.note):
            layout.addWidget(widget, 1)
        self.setLayout(layout)
        self.setMinimumSize(260, 80)  # or the pad's fixed size would keep the panel from shrinking
        self.pad.drawn.connect(self._probe_drawing)
        measures.changed.connect(self._show_rows)
        session.row_filter.changed.connect(self._show_choice)

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        side = round(max(min(self.width() * 0.42, self.width() - 250, self.height() * 0.47), 80))
        self.pad.setFixedSize(side, side)
        self._top.setFixedHeight(side + self.fontMetrics().height() + 7)

    def refresh(self, change: Change) -> None:
        live, network = self.session.live, self.session.network
        self.reader = reader = live.picture_reader
        if reader is None:
            self.pad.forget()
            self.gallery.show_nothing()
            return
        pixels = live.probe[reader.places]
        if self._drawn is None or not np.array_equal(pixels.ravel(), self._drawn):
            self.pad.forget()
        self.pictures.show_image(0, picture_image(reader.levels(pixels)))
        outputs = live.values[network.outputs]
        if reader.copy_places is None:
            self._show_answer(reader, reader.answer(outputs))
        else:
            self._show_copy(reader, pixels, outputs[reader.copy_places])
        self.add_button.setEnabled(bool(self.pad.strokes))
        self.gallery.follow_probe()
        if change & ~Change.PROBE:
            self.add_button.setVisible(live.has_data_set and self.session.project.exercise is None)
            if not self.session.document.moving:  # in a run, the verdict asks for them at its own pace
                self._measures.update()
            self._show_rows()

    def _probe_drawing(self) -> None:
        if reader := self.session.live.picture_reader:
            self._drawn = reader.drawn(self.pad.strokes)
            self.session.live.set_probe(self._drawn, reader.nodes)

    def _show_answer(self, reader: PictureReader, answer: Answer | None) -> None:
        self.answer.setText(f"and says {answer.text}" if answer else "Add an output to get an answer.")
        self.pictures.titles[1] = "What drove it", "Why"
        self.pictures.setToolTip(tip(_SALIENCY))
        if answer is None:
            self._saliency.cancel()
            self.pictures.show_image(1, None)
            return
        network, probe = self.session.network, self.session.live.probe
        blank = probe.copy()
        blank[reader.places] = reader.style.paper
        self._saliency.request(
            lambda _: saliency(network, probe, blank, answer)[reader.places].sum(axis=0),
            quick=len(network.weights) <= _QUICK_EDGES,
            let_finish=True,
        )

    def _show_saliency(self, shares: Floats) -> None:
        self.pictures.show_image(1, signed_image(shares))

    def _show_copy(self, reader: PictureReader, pixels: Floats, copy: Floats) -> None:
        self._saliency.cancel()
        self.pictures.titles[1] = "and rebuilds", "Its copy"
        self.pictures.setToolTip("")
        self.pictures.show_image(1, picture_image(reader.levels(copy)))
        alike = copy.shape == pixels.shape
        self.answer.setText(f"Mean error {short(float(abs(copy - pixels).mean()), 2)}" if alike else "")

    def _show_choice(self) -> None:
        self.gallery.verticalScrollBar().setValue(0)
        self.invalidate()

    def _show_rows(self) -> None:
        if not self.isVisible():
            return
        live, choice = self.session.live, self.session.row_filter.chosen
        reader, samples = live.picture_reader, live.data_samples
        part = next(iter(self._measures.parts.values()), None)
        if reader and samples and part and sum(p.rows for p in self._measures.parts.values()) == len(samples):
            results = part.results
            if self._listed[0] is reader and self._listed[1] is results and self._listed[2] is choice:
                return
            self._listed = reader, results, choice
            places = choice.worst_first(samples, results, by_size=reader.copy_places is not None)
            self.gallery.show_rows(reader, samples, results, places)
            counts = f"{len(places):,}"
            if results.right is None or reader.copy_places is not None:
                counts += ", worst first"
            elif not (choice.wrong or choice.cell):
                counts += f", the {np.count_nonzero(~results.right[places]):,} wrong first"
            self.rows_button.setText(menu_text(f"{choice.title(results.targets)} ({counts})", 60))
            note = "" if len(places) else "There are no such rows now."
        else:
            self.gallery.show_nothing()
            self._listed = None, None, None
            note = "Open a table or a folder of pictures, and its rows will show here."
            if live.has_data_set:
                note = live.data_problem or (
                    "Reading the rows…" if samples and samples.has_targets.any() else note
                )
            part = None
        show_or_hide(self.note, note)
        self.gallery.setVisible(not note)
        self.rows_button.setVisible(part is not None)

    def _fill_rows(self, menu: QMenu) -> None:
        parts, row_filter = self._measures.parts, self.session.row_filter
        can_be_wrong = any(part.accuracy is not None for part in parts.values())
        for wrong in [False, True][: 1 + can_be_wrong]:
            for part in [None, *(reversed(parts) if len(parts) > 1 else ())]:
                choice = RowChoice(wrong, part)
                offer(menu, choice.title([]), partial(row_filter.choose, choice), choice == row_filter.chosen)
            menu.addSeparator()

    def _fill_classes(self, menu: QMenu) -> None:
        if self.reader and self.reader.targets:
            target = self.reader.targets[0]
            for number, label in enumerate(target.labels):
                offer(menu, f"As {label}", partial(self._add, target, number))
        else:
            offer(menu, "As a new row", partial(self._add, None, 0))

    def _add(self, target: ClassTarget | None, number: int) -> None:
        session, live = self.session, self.session.live
        inputs, rule, outputs = live.probe, live.reading, np.arange(0) if target is None else target.outputs
        edit = partial(with_drawing, inputs=inputs, rule=rule, outputs=outputs, chosen=number)
        if edit_large(session, "Add a drawing", edit) and (data := session.project.data) is not None:
            self.pad.forget()
            self.add_button.setEnabled(False)
            if live.samples and live.samples.rows[-1] == len(data) - 1:
                session.hint(f"The drawing is now training row {len(data):,}. Train again to learn from it.")
            else:
                session.tell(f"The drawing is now row {len(data):,}. Type its targets into the table.")
