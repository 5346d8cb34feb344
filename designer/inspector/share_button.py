"""The chain beside a number in the inspector, which shows that it is shared, and shares or parts it."""

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QAbstractButton

from ...core.arrays import Ints, indices
from ...core.errors import quoted
from ...core.network import sharing
from ..document.session import Session
from ..document.sharing_edits import share_biases, share_weights, unshare
from ..widgets.basics import tip
from ..widgets.painting import around, draw_pill, smooth_painter
from ..widgets.theme import pen, theme


class ShareButton(QAbstractButton):
    """A button that shows only beside a number that is shared, or beside several that could be."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._neurons, self._edges = session, indices([]), indices([])
        self._shown_for: object = None
        self.setCheckable(True)
        self.setProperty("tabLast", True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._toggle)
        self.hide()

    def show_for(self, name: str, neurons: Ints, edges: Ints) -> None:
        """Stand for the own biases of `neurons`, or for the weights of `edges`."""
        network = self._session.network
        if (wanted := (network.structure, name, neurons.tobytes(), edges.tobytes())) == self._shown_for:
            return
        self._shown_for, self._neurons, self._edges = wanted, neurons, edges
        entries = np.append(edges, len(network.weights) + neurons)
        label = sharing.label_of(network, int(entries[0]))
        if label and np.ptp(network.structure.owners[entries]) == 0:
            holders = sharing.count_sharers(network, int(entries[0]))
            text = f"{holders} share this number, as {quoted(label)}. Click to stop sharing it here"
        else:
            label, text = None, "Share one number among these: changing one then changes all"
        self.setAccessibleName(f"Share {name}")
        self.setToolTip(tip(text))
        self.setChecked(label is not None)
        self.setVisible(label is not None or len(entries) > 1)

    def _toggle(self, share: bool) -> None:
        session, neurons, edges = self._session, self._neurons, self._edges
        self._shown_for = None
        if not share:
            unshare(session, neurons, edges)
        elif len(edges):
            share_weights(session, edges)
        else:
            share_biases(session, neurons)

    def sizeHint(self) -> QSize:
        return QSize(22, 22)

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        with smooth_painter(self) as painter:
            x, y, joined = self.width() / 2, self.height() / 2, self.isChecked()
            outline = pen(theme.colors.ink if joined else theme.colors.faint, 1.5)
            for side in (-1, 1):
                draw_pill(
                    painter,
                    around(x + side * (3.5 if joined else 5.5), y, 11 if joined else 8, 7),
                    outline,
                    None,
                )
            if self.hasFocus():
                painter.setPen(pen(theme.colors.accent))
                painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 4, 4)
