"""The Help menu's way into the manual."""

from ..commands.command import Command, CommandContext

SECTIONS = {
    "network": "reference/window.md#the-canvas",
    "table": "reference/data.md#the-table",
    "training": "reference/training.md#the-training-tab",
    "working": "reference/working.md#the-working",
    "problems": "reference/working.md#problems",
    "regions": "reference/window.md#the-probe-the-table-and-the-plot",
    "profiles": "reference/inputs.md#profiles",
    "hidden space": "reference/geometry.md#hidden-space",
    "weights": "reference/working.md#the-matrices",
    "loss surface": "reference/loss-surface.md",
    "pictures": "reference/pictures.md",
    "copy": "reference/data.md#one-picture-as-a-table",
    "inspector": "reference/neurons.md",
    "settings": "reference/training.md#the-settings-tab",
    "experiment": "reference/experiments.md",
    "results": "reference/experiments.md#charts",
    "run": "reference/experiments.md#what-a-run-is",
    "run details": "reference/experiments.md#what-a-run-is",
    "lesson": "reference/lessons.md",
    "exercise": "reference/teachers.md",
}
"""A tab's name → where the manual explains it."""


def _open(context: CommandContext, address: str) -> None:
    from .window import ManualWindow

    manual = context.window.findChild(ManualWindow) or ManualWindow(context.window)
    manual.query.clear()
    manual.show()
    manual.go_to(address)
    manual.query.setFocus()
    manual.raise_()
    manual.activateWindow()


def _explain_panel(context: CommandContext) -> None:
    _open(context, SECTIONS[context.workspace.in_hand.current])


ENTRIES = [
    Command("manual", "&Manual", lambda context: _open(context, "README.md")),
    Command("panel_help", "Help on this &panel", _explain_panel, ("F1", "Ctrl+?")),
]
