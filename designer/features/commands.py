"""The Features menu."""

from functools import partial

from PySide6.QtCore import QPoint

from ..commands.command import Command, CommandContext, Submenu
from . import edits

_TITLES = {
    "square_x": "x1² (squared)",
    "square_y": "x2² (squared)",
    "product": "x1·x2 (product)",
    "sine_x": "sin x1",
    "sine_y": "sin x2",
    "radius": "radius",
    "angle": "angle",
}


def _open_panel(context: CommandContext) -> None:
    from .panel import FeaturePanel

    FeaturePanel(context.canvas).pop_up(context.canvas.mapToGlobal(QPoint(8, 44)))


def _has_inputs(context: CommandContext) -> bool:
    return len(context.session.network.inputs) > 0


def _tick(key: str, number: int) -> Command:
    return Command(
        f"feature {key}",
        f"Feature {_TITLES[key]}",
        lambda context: edits.toggle_feature(context.canvas, key),
        (f"Alt+Shift+{number}",),
        enabled=lambda context: edits.usual(context.session, key),
        checked=lambda context: edits.has_feature(context.session, key),
    )


def _set_degree(degree: int, context: CommandContext) -> None:
    edits.set_degree(context.canvas, degree)


MENU = Submenu(
    "Features (&computed inputs)",
    [
        Command(
            "features", "&Choose features, or type a formula…", _open_panel, ("Alt+Shift+0",), _has_inputs
        ),
        None,
        *(_tick(key, number) for number, key in enumerate(_TITLES, 1)),
        None,
        *(
            Command(
                f"powers {degree}",
                f"All powers up to degree {degree}" if degree > 1 else "No powers",
                partial(_set_degree, degree),
                enabled=_has_inputs,
            )
            for degree in edits.DEGREES
        ),
    ],
)
