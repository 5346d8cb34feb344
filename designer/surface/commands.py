"""The loss surface's commands, and when its tab is offered."""

from typing import TYPE_CHECKING, cast

from ..commands.command import Command, CommandContext, Entry, Submenu, can_train
from ..document.changes import Change

if TYPE_CHECKING:
    from .view import SurfaceView

_TAB = "loss surface"


def _view(context: CommandContext) -> "SurfaceView":
    return cast("SurfaceView", context.workspace.turn_to(_TAB))


def _has_descent(context: CommandContext) -> bool:
    view = cast("SurfaceView | None", context.workspace.plots.pages.get(_TAB))
    return bool(view and view.isVisible() and view.landscape and view.landscape.best)


MENU: Entry = Submenu(
    "&Loss surface",
    [
        Command("surface", "Show the &loss surface", _view, (), can_train),
        Command("descend", "&Descend from the point", lambda c: _view(c).descend(), (), can_train),
        Command("race", "&Race the optimizers", lambda c: _view(c).race(), (), can_train),
        Command(
            "take_descent",
            "&Move the point to the lowest end",
            lambda c: _view(c).take_best(),
            (),
            _has_descent,
        ),
        Command("run_path", "Show the &path of the whole run", lambda c: _view(c).show_run(), (), can_train),
    ],
)


def attach(context: CommandContext) -> None:
    """Offer the tab while the network has targets and an output with a slope to follow."""
    session, applied = context.session, False

    def follow(change: Change) -> None:
        nonlocal applied
        if not change & (Change.STRUCTURE | Change.DATA | Change.SETTINGS):
            return
        network, samples = session.network, session.live.samples
        sloped = any(not network.structure.functions[node].is_flat for node in network.outputs.tolist())
        applies = bool(sloped and len(network.weights) and samples and samples.has_targets.any())
        applies = applies and session.project.may_train
        if applies:
            context.workspace.plots.offer(_TAB)
        elif applied or Change.REPLACED in change:
            context.workspace.withdraw(_TAB)
        applied = applies

    session.document.changed.connect(follow)
