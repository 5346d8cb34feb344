"""The status bar, and the verdict at the end of the toolbar."""

import time
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar

from ...core.arrays import Bools
from ...core.compute.answers import Reading, right_rows
from ...core.data.samples import Samples
from ...core.errors import Progress, no_progress
from ...core.network import Network
from ...core.network.layers import describe
from ..state.changes import Change
from ..state.session import Session
from ..state.view import View
from ..widgets.basics import Line, holding, label, link, named, row, set_role

_QUICK_PRODUCTS = 2_000_000
"""Rows times edges that are judged without a thread."""


class Status(View):
    watches = Change.STRUCTURE | Change.SELECTION

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.hint, self.summary = Line(role="muted"), label(role="muted")
        self._said = ""
        self._title, self._bar = (
            label(),
            named(QProgressBar(textVisible=False, maximum=1000), "Progress"),
        )
        self._bar.setFixedWidth(140)
        self.job = holding(row(self._title, self._bar, link("Cancel", self._cancel)))
        self.job.hide()
        layout = row(self.hint, self.job, self.summary, spacing=16)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setContentsMargins(12, 0, 12, 0)
        self.setFixedHeight(22)
        session.hinted.connect(self._say)
        session.jobs.ticked.connect(self._show_job)

    def refresh(self, change: Change) -> None:
        if Change.STRUCTURE in change:
            self.summary.setText(describe(self.session.network) if self.session.network.nodes else "")
        self._say("" if Change.STRUCTURE in change else self._said)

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
        return "Drag a weight sideways to change it. Click a row or the plot to try another input."

    def _show_job(self) -> None:
        job = self.session.jobs.shown
        self.job.setVisible(job is not None and time.monotonic() - job.began > 0.15)
        if job:
            self._title.setText(job.title)
            self._bar.setValue(round(job.share * 1000))

    def _cancel(self) -> None:
        if job := self.session.jobs.shown:
            job.cancel()


def _judge(network: Network, samples: Samples, rule: Reading, progress: Progress) -> Bools:
    parts, rows = [], max(20 * _QUICK_PRODUCTS // (len(network.weights) + 20), 1)
    for start in range(0, len(samples), rows):
        progress(start / len(samples))
        parts.append(
            right_rows(
                network, samples.inputs[start : start + rows], samples.targets[start : start + rows], rule
            )
        )
    return np.concatenate(parts)


class Verdict(View):
    """How many rows the network has right."""

    watches = Change.VALUES | Change.HISTORY
    pace = 100

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.text = Line(width=290)
        self.text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(self.text))

    def refresh(self, change: Change) -> None:
        session, samples, rule = self.session, self.session.live.samples, self.session.live.reading
        if not samples or not rule.yes_or_no.all() or np.isnan(samples.targets[0]).all():
            session.jobs.cancel(self)
            self.text.setText("")
        elif len(samples) * (len(session.network.weights) + 20) <= _QUICK_PRODUCTS:
            session.jobs.cancel(self)
            self._show(samples, _judge(session.network, samples, rule, no_progress))
        elif not session.document.moving:
            session.jobs.start(
                "", partial(_judge, session.network, samples, rule), partial(self._show, samples), key=self
            )
        else:
            self.text.setText("")

    def _show(self, samples: Samples, right: Bools) -> None:
        if samples.test.any():
            training, test = right[~samples.test].mean(), right[samples.test].mean()
            text = f"Right: {training:.1%} training, {test:.1%} test"
        else:
            text = f"{right.sum():,} of {len(right):,} rows right"
        self.text.setText("✓ " + text if right.all() else text)
        set_role(self.text, "good" if right.all() else "muted")
