"""The chart on show as a figure for a slide, with all that a reader needs written on it."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from ...core.errors import BadInput
from ...core.experiments.results import best_text, repeats_text
from ...core.experiments.variables import phrase_of
from ...core.experiments.variants import fits
from ..document.session import Session
from ..widgets.painting import elided, write
from ..widgets.theme import font, theme
from .charts.choices import choose_chart
from .panel import ExperimentPanel

_SIZE = QSize(800, 450)


def experiment_figure(session: Session, window: QWidget | None) -> tuple[QSize, Callable[[QPainter], None]]:
    """Return the figure's size, and the function that paints it. It follows the choices in `window`."""
    panel, project = window and window.findChild(ExperimentPanel), session.project
    shown = panel.choice if panel else None
    if not (experiment := shown.experiment if shown and panel and panel.isVisible() else project.experiment):
        raise BadInput("There is no experiment yet, so there is no figure of it. Choose Train → Experiment.")
    choice = choose_chart(session, experiment, *((shown.kind, shown.measure) if shown else ()))
    chart, sweep = session.jobs.wait("Drawing", choice.make), experiment.sweep
    things = " and ".join(phrase_of(each.name) for each in sweep.varied)
    title = (choice.measures.get(choice.measure) or choice.kinds[choice.kind]) + f" by {things}" * bool(
        things
    )
    source = project.data.source if project.data and fits(experiment, project) else ""
    if source and project.data and project.data.truth_table:
        source += f" of {', '.join(experiment.network.names(experiment.network.outputs))}"
    ended = f"stopped after {len(experiment.runs):,} runs" * (len(experiment.runs) < sweep.run_count)
    subtitle = "  ·  ".join(filter(None, (source, repeats_text(sweep), ended, experiment.method)))
    caption = " ".join(filter(None, (chart.caption, best_text(experiment), *experiment.notes)))

    def paint(painter: QPainter) -> None:
        rect, colors = QRectF(0, 0, _SIZE.width(), _SIZE.height()).adjusted(16, 10, -12, -8), theme.colors
        write(painter, rect.left(), rect.top() + 12, elided(title, 19, int(rect.width())), 19, align=1)
        write(
            painter,
            rect.left(),
            rect.top() + 36,
            elided(subtitle, 12, int(rect.width())),
            12,
            colors.muted,
            1,
        )
        painter.setFont(font(12))
        painter.setPen(QColor(colors.muted))
        below = painter.boundingRect(
            rect, flags := int(Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap), caption
        )
        painter.drawText(rect, flags, caption)
        chart.paint(painter, rect.adjusted(0, 52, 0, -below.height() - 4), True)

    return _SIZE, paint
