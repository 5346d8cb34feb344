"""The verdict at the end of the toolbar."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from ...core.arrays import Bools
from ...core.compute.answers import Reading, right_rows
from ...core.data.samples import Samples
from ...core.errors import Progress, no_progress
from ...core.network import Network
from ..state.changes import Change
from ..state.session import Session
from ..state.view import View
from ..widgets.basics import Line, row, set_role

_QUICK_PRODUCTS = 2_000_000
"""Rows times edges that are judged without a thread."""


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
