"""The commands that bring up the working and the problems."""

from ...commands.command import Command, CommandContext, Entry


def show_working(context: CommandContext) -> None:
    context.workspace.turn_to("Working").setFocus()
    context.session.hint(
        "Right and Left step through the working, + and − set the decimals, and Page Down changes the row."
    )


ENTRIES: list[Entry] = [
    Command("working", "Show &working", show_working, ("Ctrl+E",), short="Show working"),
    Command("problems", "Find pro&blems", lambda context: context.workspace.turn_to("Problems")),
]
TOOLBAR: list[str | None] = [None, "working"]
