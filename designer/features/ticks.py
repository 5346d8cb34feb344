"""A tick for each input of the plot and each usual feature, and the bar that holds them under the canvas."""

import math
from functools import partial
from itertools import accumulate

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSizePolicy

from ...core.features import USUAL_FEATURES
from ..canvas.viewport import Viewport
from ..document.changes import Change
from ..document.view import View
from ..widgets.basics import keys_text, label, link, menu_text, row, tip
from . import edits

_INPUT_HINT = "Whether neurons read this input itself. Features read it either way."
_MAX_LETTERS = 14


class Ticks(View):
    watches = Change.STRUCTURE | Change.PLANE | Change.HISTORY

    def __init__(self, canvas: Viewport, columns: int) -> None:
        super().__init__(canvas.session)
        self._canvas, self._inputs = canvas, [QCheckBox(), QCheckBox()]
        self._features = {key: QCheckBox() for key in USUAL_FEATURES}
        self.room = math.inf
        """Pixels. The last ticks are left out when they do not fit."""
        grid = QGridLayout(self)
        grid.setSpacing(10)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, box in enumerate([*self._inputs, *self._features.values()]):
            # In two columns x1·x2 stands alone, so that the other ticks stay in pairs.
            grid.addWidget(box, *divmod(place + (columns == 2 and place > 4), columns))
            box.clicked.connect(partial(self._toggle, place))

    def refresh(self, change: Change) -> None:
        session, axes = self.session, edits.axes(self.session)
        for place, box in enumerate(self._inputs):
            box.setVisible(place < len(axes))
            for node in axes[place : place + 1]:
                _show(box, session.network.nodes[node].name, _INPUT_HINT, edits.is_connected(session, node))
        for number, (key, box) in enumerate(self._features.items(), 1):
            box.setVisible(bool(feature := edits.usual(session, key)))
            if feature:
                _show(
                    box,
                    feature[0],
                    f"{feature[1].text} ({keys_text(f'Alt+Shift+{number}')})",
                    edits.has_feature(session, key),
                )
        boxes = [box for box in (*self._inputs, *self._features.values()) if not box.isHidden()]
        for box, end in zip(boxes, accumulate(box.sizeHint().width() + 10 for box in boxes), strict=True):
            box.setHidden(end > self.room)

    def _toggle(self, place: int, _checked: bool = False) -> None:
        if place < len(self._inputs):
            edits.toggle_input(self._canvas, edits.axes(self.session)[place])
        else:
            edits.toggle_feature(self._canvas, list(self._features)[place - len(self._inputs)])
        self.refresh(Change.STRUCTURE)  # after a refusal, the tick goes back


def _show(box: QCheckBox, name: str, hint: str, checked: bool) -> None:
    box.setText(menu_text(name, _MAX_LETTERS))
    box.setAccessibleName(name)
    box.setToolTip(tip(hint))
    box.setChecked(checked)


class FeatureBar(View):
    """It shows for points in a plane or along a line, where features are at home. XOR's table has none."""

    watches = Change.NOTHING

    def __init__(self, canvas: Viewport) -> None:
        super().__init__(canvas.session)
        self.ticks = Ticks(canvas, columns=2 + len(USUAL_FEATURES))
        more = link("More…", lambda: self.session.commands["features"].trigger(), "Powers, or any formula")
        layout = row(label("Features", "muted"), self.ticks, more, None, spacing=10)
        layout.setContentsMargins(14, 2, 6, 2)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.session.document.changed.connect(self._appear)
        self._appear(Change.DATA)

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        self.ticks.room = self.width() - self.fontMetrics().horizontalAdvance("Features More…") - 46
        self.ticks.refresh(Change.STRUCTURE)

    def _appear(self, change: Change) -> None:
        if change & (Change.STRUCTURE | Change.DATA | Change.SETTINGS):
            project, data = self.session.project, self.session.project.data
            has_points = data is not None and not (data.truth_table or data.image_size)
            allowed = project.exercise is None or project.exercise.features
            self.setHidden(not (has_points and allowed and 0 < len(project.network.inputs) <= 2))
