"""The status bar: a hint, the progress of a job, and a summary of the network."""

import time

from PySide6.QtWidgets import QProgressBar

from ...core.network.layers import describe
from ...core.network.map_layers import map_layers
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..widgets.basics import RIGHT, ElidedLabel, holding, label, link, named, row
from ..widgets.painting import text_width
from ..widgets.theme import TEXT_SIZE

_WIDEST_SHAPE = 560
"""Pixels. Layers of feature maps need more than the usual room."""


class StatusBar(View):
    watches = Change.STRUCTURE | Change.SELECTION | Change.LAYOUT

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.hint, self.summary = ElidedLabel(role="muted"), ElidedLabel(role="muted", width=400, align=RIGHT)
        self._said = self._shape = self._added = ""
        self._title, self._bar = label(), named(QProgressBar(textVisible=False, maximum=1000), "Progress")
        self._bar.setFixedWidth(140)
        self.job = holding(row(self._title, self._bar, link("Cancel", self._cancel)))
        self.job.hide()
        self.setLayout(row(self.hint, self.job, self.summary, spacing=16, stretch=True))
        self.setContentsMargins(12, 0, 12, 0)
        self.setFixedHeight(22)
        session.hinted.connect(self._say)
        session.summarised.connect(self._summarise)
        session.jobs.ticked.connect(self._show_job)

    def refresh(self, change: Change) -> None:
        if Change.STRUCTURE in change:
            self._shape = describe(self.session.network) if self.session.network.nodes else ""
            self._summarise(self._added)
        self._say("" if Change.STRUCTURE in change else self._said)

    def _summarise(self, added: str) -> None:
        self._added = added
        text = "  ·  ".join(filter(None, (self._shape, added)))
        self.summary.setText(text)
        self.summary.setMinimumWidth(min(round(text_width(text, TEXT_SIZE)) + 2, _WIDEST_SHAPE))

    def _say(self, text: str) -> None:
        self._said = text
        self.hint.setText(text or self._next_step())

    def _next_step(self) -> str:
        network, selection = self.session.network, self.session.selection
        if not len(network.inputs) or not len(network.outputs):
            return "Drag inputs and an output from the left onto the canvas, or press I and O."
        if len(selection.edges):
            return "Type a weight, or nudge it with the arrow keys. Tab goes to the next edge."
        if not len(network.weights):
            return "Drag from a node's dot to another node to connect them, or select a node and press C."
        if self.session.folds.layers and map_layers(network):
            return "Point at a cell of a map to see what it reads. Click a kernel to type its weights."
        if self.session.folds.layers:
            return "Point at a neuron to see its edges. Double-click a layer to unfold it."
        return "Drag a weight sideways to change it. Click a row or the plot to try another input."

    def _show_job(self) -> None:
        job = self.session.jobs.shown
        self.job.setVisible(job is not None and time.monotonic() - job.began > 0.15)
        if job:
            self._title.setText(job.title)
            self._bar.setValue(round(job.progress * 1000))

    def _cancel(self) -> None:
        if job := self.session.jobs.shown:
            job.cancel()
