"""What can be made into a figure, and in which style."""

from collections.abc import Callable, Generator
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt
from PySide6.QtWidgets import QApplication, QWidget

from ...core.errors import BadInput
from ..document.session import Session
from ..widgets.theme import LIGHT, PRINT, theme
from .network import network_figure
from .output import Figure

_T = TypeVar("_T")


class _PlotView(NamedTuple):
    title: str
    path: str
    """A `View` with a `plot`, `finish()` and `copy_choices(other)`. It hides the plot when it is empty."""
    size: tuple[int, int]


PLOTS = {
    "regions": _PlotView("Regions", "plots.regions:Regions", (504, 480)),
    "hidden": _PlotView("Hidden space", "plots.hidden_space:HiddenSpace", (504, 480)),
    "surface": _PlotView("Loss surface", "surface.view:SurfaceView", (520, 530)),
    "curves": _PlotView("Training curves", "training.curves:CurvesView", (640, 380)),
}
TITLES = (
    {"network": "Network"} | {name: view.title for name, view in PLOTS.items()} | {"experiment": "Experiment"}
)


def lay_out(widget: QWidget) -> None:
    """Give a widget its sizes and content without putting it on the screen."""
    widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    widget.show()
    for _ in range(3):  # a layout may ask for another
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def widget_figure(widget: QWidget) -> Figure:
    return Figure(widget.size(), lambda painter: widget.render(painter, QPoint()))


@contextmanager
def _plot_figure(session: Session, name: str, on_screen: QWidget | None) -> Generator[Figure]:
    shape = resolve_name(f"neurodraft.designer.{PLOTS[name].path}")
    view: Any = shape(session)
    try:
        view.plot.figure = True
        view.plot.setFixedSize(*PLOTS[name].size)
        lay_out(view)
        if original := on_screen and on_screen.findChild(shape):
            view.copy_choices(original)
        if not view.plot.isVisible():
            raise BadInput(f"There is nothing in the {TITLES[name]} plot yet, so there is no figure of it.")
        view.finish()
        rect = view.plot.viewport().rect()
        yield Figure(rect.size(), lambda painter: view.plot.render(painter, QRectF(rect), rect))
    finally:
        view.hide()
        for widget in filter(None, (view, getattr(view, "corner", None))):
            widget.deleteLater()


def make(
    session: Session,
    name: str,
    write: Callable[[Figure], _T],
    grey: bool = False,
    on_screen: QWidget | None = None,
) -> _T:
    """Pass one of `TITLES` to `write`, in light or grey. A plot takes its choices from `on_screen`."""
    with theme.using(PRINT if grey else LIGHT):
        if name == "network":
            return write(network_figure(session))
        if name == "experiment":
            from ..experiments.figure import experiment_figure

            return write(Figure(*experiment_figure(session, on_screen)))
        with _plot_figure(session, name, on_screen) as figure:
            return write(figure)
