"""When the Profiles tab is offered."""

from ...commands.command import CommandContext
from ...document.changes import Change

_TAB = "profiles"


def attach(context: CommandContext) -> None:
    """Offer the tab for more inputs than the plot can show, unless they are on-or-off or a picture."""
    session = context.session

    def follow(change: Change) -> None:
        if change & (Change.STRUCTURE | Change.DATA):
            network = session.network
            many = len(network.inputs) > 2 and len(network.outputs) > 0
            if many and not session.live.uses_truth_table and network.structure.input_picture is None:
                context.workspace.below.offer(_TAB)
            else:
                context.workspace.withdraw(_TAB)

    session.document.changed.connect(follow)
