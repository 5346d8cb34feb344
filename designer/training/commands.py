"""Train, Step, Reset and Solve, and fresh starts."""

from functools import partial

from PySide6.QtWidgets import QToolBar

from ...core.network.starts import STARTS, randomize
from ...core.project import Project
from ..commands.command import Command, Desk, Entry, Submenu
from ..document.changes import Change
from ..workspace.banner import Banner
from . import kernel
from .controller import Trainer, Unit
from .preflight import offered
from .runner import SPEEDS
from .runs import Runs
from .solver import Solver

_PLAY, _PAUSE = "▶  Train", "❚❚  Pause"
_TEXTS = {"train": (_PLAY, _PAUSE), "solve": ("Solve", "Stop")}
"""On the toolbar: at rest, and while it goes."""
_UNITS: dict[Unit, str] = {"row": "A &row", "batch": "A &batch", "epoch": "An &epoch"}


def _trainer(desk: Desk) -> Trainer:
    return desk.session.part(Trainer)


def _offered(desk: Desk) -> bool:
    return offered(desk.session.project) and len(desk.session.network.nodes) > 0


def _training(desk: Desk) -> bool:
    return _trainer(desk).going and not _trainer(desk).stepping


def _solving(desk: Desk) -> bool:
    return desk.session.part(Solver).going


def _stop_solving(desk: Desk) -> None:
    desk.session.part(Solver).abandon()
    desk.session.document.end_stream()


def _drop_advice(desk: Desk) -> None:
    """Messages outlast a run's frames, so one from before the run goes as it starts."""
    for banner in desk.canvas.findChildren(Banner):
        banner.drop_passing()


def _train(desk: Desk) -> None:
    if _training(desk):
        _trainer(desk).pause()
    else:
        _stop_solving(desk)
        _drop_advice(desk)
        _trainer(desk).train()


def _step(desk: Desk) -> None:
    _stop_solving(desk)
    _drop_advice(desk)
    _trainer(desk).step()


def _reset(desk: Desk) -> None:
    _stop_solving(desk)
    _trainer(desk).pause()
    desk.session.part(Runs).reset()


def _can_reset(desk: Desk) -> bool:
    return _offered(desk) and (_training(desk) or _solving(desk) or desk.session.part(Runs).can_reset)


def _solve(desk: Desk) -> None:
    if _solving(desk):
        desk.session.part(Solver).stop()
    else:
        _trainer(desk).pause()
        _drop_advice(desk)
        desk.session.part(Solver).solve()


def _start_afresh(start: str | None, desk: Desk) -> None:
    """A named start takes the seed in the settings, as `train --start` does. With none, the seed moves on."""

    def draw(project: Project) -> Project:
        if start is None:
            seed = ((project.training.seed or 0) + 1) % 2**63
            project = project.but(training=project.training.but(seed=seed))
        return project.with_network(randomize(project.network, project.training.seed or 0, start))

    if desk.session.document.edit("Fresh weights", draw):
        seed = desk.session.project.training.seed or 0
        desk.session.hint(f"The unlocked weights are drawn afresh, with seed {seed}.")


def _set_unit(unit: Unit, desk: Desk) -> None:
    _trainer(desk).unit = unit


def _unit_command(unit: Unit) -> Command:
    return Command(
        f"step by {unit}", _UNITS[unit], partial(_set_unit, unit), checked=lambda d: _trainer(d).unit == unit
    )


def _speed_command(speed: str) -> Command:
    return Command(
        f"speed {speed}",
        speed,
        lambda desk: _trainer(desk).set_speed(speed),
        checked=lambda desk: _trainer(desk).speed == speed,
    )


ENTRIES: list[Entry] = [
    Command(
        "train",
        "&Train",
        _train,
        ("Ctrl+R", "F5"),
        _offered,
        title=lambda desk: "&Pause" if _training(desk) else "&Train",
        short=_PLAY,
    ),
    Command("step", "&Step", _step, ("F10",), _offered, short="Step"),
    Command("reset", "&Reset to the weights before the run", _reset, (), _can_reset, short="Reset"),
    Command(
        "solve",
        "S&olve",
        _solve,
        ("Ctrl+Shift+R",),
        _offered,
        title=lambda desk: "St&op solving" if _solving(desk) else "S&olve",
        short="Solve",
    ),
    None,
    Submenu("Step b&y", [_unit_command(unit) for unit in _UNITS]),
    Submenu("Sp&eed", [_speed_command(speed) for speed in SPEEDS]),
    Submenu(
        "&Fresh weights",
        [
            Command("randomize", "Random, with the &next seed", partial(_start_afresh, None), (), _offered),
            None,
            *(
                Command(f"start {name}", title, partial(_start_afresh, name), (), _offered)
                for name, (title, _) in STARTS.items()
            ),
        ],
    ),
]
BUTTONS = ["train", "step", "reset", "solve"]


def attach(desk: Desk) -> None:
    session, below = desk.session, desk.workspace.below

    def label_buttons() -> None:
        session.commands["train"].setIconText(_TEXTS["train"][_training(desk)])
        session.commands["solve"].setIconText(_TEXTS["solve"][_solving(desk)])

    def come_forward() -> None:
        if below.current not in ("Working", "Problems"):
            below.turn_to("Training")

    def follow(change: Change) -> None:
        if change & (Change.OPENED | Change.SETTINGS):
            for name in BUTTONS:
                session.commands[name].setVisible(offered(session.project))

    for bar in desk.window.findChildren(QToolBar):
        for name, texts in _TEXTS.items():
            if widget := bar.widgetForAction(session.commands[name]):
                widths = []
                for text in texts:
                    session.commands[name].setIconText(text)
                    widths.append(widget.sizeHint().width())
                widget.setMinimumWidth(max(widths))
    label_buttons()
    for name in BUTTONS:
        session.commands[name].hovered.connect(kernel.warm)
    session.commands_stale.connect(label_buttons)
    session.document.changed.connect(follow)
    session.part(Runs).started.connect(come_forward)
