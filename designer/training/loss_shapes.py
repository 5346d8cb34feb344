"""The losses side by side: those of an error, and those of a margin."""

import numpy as np

from ...core.formulas.losses import LOSSES
from ...core.geometry.plane import Box
from ...core.training.defaults import resolve
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..plots.traces import Series, TracePlot
from ..widgets.basics import column, label, row
from ..widgets.theme import theme

_X = np.linspace(-3, 5, 161)
_DASHES = (None, (7, 3), (2, 2), (12, 3))
_SAME_SHAPE = {"cross_entropy": "logistic", "multiclass_hinge": "hinge"}
"""The margin is then that of a sigmoid's sum, or the true class's lead over a rival."""
_SHARED_TITLES = {"logistic": "Logistic, cross-entropy", "hinge": "Hinge, multiclass"}


class LossShapes(View):
    """The loss in use is drawn thick."""

    watches = Change.LOOK | Change.SETTINGS | Change.STRUCTURE | Change.DATA

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.error, self.margin = (
            TracePlot(session, "Losses by error"),
            TracePlot(session, "Losses by margin"),
        )
        self.error.lines.key_at, self.margin.lines.key_at = (0.5, 0.0), (1.0, 0.0)
        self.error.show_box(Box(-3, 3, -0.1, 4.1))
        self.margin.show_box(Box(-2, 5, -0.1, 4.1))
        halves = []
        for plot, text in (self.error, "error: output − target"), (self.margin, "margin: above 0 is right"):
            title = label(text, "muted")
            title.setAlignment(title.alignment().AlignCenter)
            title.setContentsMargins(38, 0, 0, 3)
            halves.append(column(plot, title, spacing=0))
        self.setLayout(row(*halves, spacing=0))

    def refresh(self, change: Change) -> None:
        project, samples = self.session.project, self.session.live.samples
        used = resolve(project if samples else project.but(data=None), samples).loss
        used = _SAME_SHAPE.get(used, used)
        for plot, margin in (self.error, False), (self.margin, True):
            shown = [
                loss for loss in LOSSES.values() if loss.margin == margin and loss.name not in _SAME_SHAPE
            ]
            plot.restyle()
            plot.set_titles("", "loss")
            traces = [
                Series(
                    _SHARED_TITLES.get(loss.name, loss.short_title or loss.title)
                    + " (in use)" * (loss.name == used),
                    _X,
                    loss.value(_X, 1.0 if margin else 0.0, _X, 0.0),
                    theme.colors.of_class(place),
                    3.0 if loss.name == used else 1.5,
                    _DASHES[place % len(_DASHES)],
                )
                for place, loss in enumerate(shown)
            ]
            plot.show_traces(traces[::-1])
