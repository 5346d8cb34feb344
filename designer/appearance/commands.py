"""The View and Help menus."""

from typing import get_args

from ...core.geometry.folding import can_fold
from ..commands.command import Command, CommandContext, Entry, Submenu
from ..widgets.theme import ThemeName, theme

_THEMES = dict(zip(get_args(ThemeName), ("Follow the &system", "&Light", "&Dark"), strict=True))


def _theme_command(choice: ThemeName, text: str) -> Command:
    def choose(context: CommandContext) -> None:
        context.session.preferences.set("theme", choice)
        theme.apply(choice)

    return Command(f"theme {choice}", text, choose, checked=lambda _: theme.choice == choice)


def _canvas_switch(name: str, text: str) -> Command:
    """Make the command that turns one of the canvas's options on or off, and remembers it."""

    def toggle(context: CommandContext) -> None:
        setattr(context.canvas, name, on := not getattr(context.canvas, name))
        context.session.preferences.set(name.replace("_", " "), on)
        context.canvas.redraw()

    return Command(name, text, toggle, checked=lambda context: getattr(context.canvas, name))


def _all_folded(context: CommandContext) -> bool:
    return len(context.session.folds.layers) == len(context.session.network.structure.layers)


def _search(context: CommandContext) -> None:
    from ..commands.search import CommandSearch

    CommandSearch(
        context.window, [action for action in context.session.commands.values() if action.data()]
    ).open()


def _about(context: CommandContext) -> None:
    from importlib.metadata import version

    context.session.tell(
        f"Neurodraft {version('neurodraft')}. Draw small neural networks and see what they compute."
    )


ENTRIES: list[Entry] = [
    Command("fit", "&Fit the network", lambda context: context.canvas.fit(), ("Ctrl+0",), short="Fit"),
    Command("zoom_in", "Zoom &in", lambda context: context.canvas.zoom(1.25), ("Ctrl++", "Ctrl+=")),
    Command("zoom_out", "Zoom &out", lambda context: context.canvas.zoom(0.8), ("Ctrl+-",)),
    Command(
        "fold_layers",
        "Fol&d the layers",
        lambda context: context.session.folds.fold_all(not _all_folded(context)),
        ("Shift+F",),
        lambda context: can_fold(context.session.network),
        _all_folded,
        on_canvas=True,
    ),
    _canvas_switch("snapping", "&Snap while dragging"),
    _canvas_switch("every_number", "Show &every number"),
    None,
    Submenu("&Theme", [_theme_command(choice, text) for choice, text in _THEMES.items()]),
    Command("next_panel", "Go to the &next panel", lambda context: context.workspace.focus_next(), ("F6",)),
    Command("reset_layout", "&Reset the panels", lambda context: context.workspace.reset()),
]
HELP: list[Entry] = [
    Command("search", "&Commands and shortcuts…", _search, ("Ctrl+K",)),
    Command("about", "&About Neurodraft", _about),
]
