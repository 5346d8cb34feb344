"""The View and Help menus."""

from functools import partial
from typing import get_args

from ..commands.command import Command, Desk, Entry, Submenu
from ..widgets.theme import ThemeName, theme

_THEMES = dict(zip(get_args(ThemeName), ("Follow the &system", "&Light", "&Dark"), strict=True))


def _set_theme(choice: ThemeName, desk: Desk) -> None:
    desk.session.preferences.set("theme", choice)
    theme.apply(choice)


def _toggle_snapping(desk: Desk) -> None:
    desk.canvas.snapping = not desk.canvas.snapping
    desk.session.preferences.set("snapping", desk.canvas.snapping)


def _search(desk: Desk) -> None:
    from ..commands.search import CommandSearch

    CommandSearch(desk.window, [action for action in desk.session.commands.values() if action.data()]).open()


def _about(desk: Desk) -> None:
    from importlib.metadata import version

    desk.session.tell(
        f"Neurodraft {version('neurodraft')}. Draw small neural networks and see what they compute."
    )


ENTRIES: list[Entry] = [
    Command("fit", "&Fit the network", lambda desk: desk.canvas.fit(), ("Ctrl+0",), short="Fit"),
    Command("zoom_in", "Zoom &in", lambda desk: desk.canvas.zoom(1.25), ("Ctrl++", "Ctrl+=")),
    Command("zoom_out", "Zoom &out", lambda desk: desk.canvas.zoom(0.8), ("Ctrl+-",)),
    Command("snapping", "&Snap while dragging", _toggle_snapping, checked=lambda desk: desk.canvas.snapping),
    None,
    Submenu(
        "&Theme",
        [
            Command(
                f"theme {choice}",
                text,
                partial(_set_theme, choice),
                checked=partial(lambda c, _: theme.choice == c, choice),
            )
            for choice, text in _THEMES.items()
        ],
    ),
    Command("next_panel", "Go to the &next panel", lambda desk: desk.workspace.focus_next(), ("F6",)),
    Command("reset_layout", "&Reset the panels", lambda desk: desk.workspace.reset()),
]
HELP: list[Entry] = [
    Command("search", "&Commands and shortcuts…", _search, ("Ctrl+K", "F1")),
    Command("about", "&About Neurodraft", _about),
]
