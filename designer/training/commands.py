"""The Train menu: Train, Step, Reset, Solve and fresh weights."""

from functools import partial

from ...core.files import write_csv
from ...core.network.starts import STARTS
from ...core.project import Project
from ...core.training.run_records import curves_as_csv
from ..commands.command import Command, CommandContext, Entry, Stop, Submenu, can_train, may_train
from ..document.shared_edits import use_textbook_settings
from ..files import commands as files
from ..widgets.dialogs import file_to_write
from .controller import RunController, StepUnit
from .training_thread import SPEEDS, Speed

_UNITS: dict[StepUnit, str] = {"row": "A &row", "batch": "A &batch", "epoch": "An &epoch"}
_SETTINGS = {
    "optimizer": "&Optimizer…",
    "rate": "Learning &rate…",
    "batch": "&Batch size…",
    "l2": "&L2 regularization (weight decay)…",
    "speed": "&Speed…",
    "dropout": "&Dropout…",
    "validation_share": "&Validation share…",
    "patience": "&Patience (early stopping)…",
}
_SETTINGS_WITH_KEYS = 5


def _choose(name: str, context: CommandContext) -> None:
    from .settings import SettingsPanel

    if context.workspace.lecture_layout:
        context.session.commands["lecture"].trigger()
    if isinstance(panel := context.workspace.turn_to("settings"), SettingsPanel):
        panel.choose(name)


def _textbook(context: CommandContext) -> None:
    if use_textbook_settings(context.session):
        context.session.hint("Training now uses plain SGD and half squared error, with no penalty.")


def _export_curves(context: CommandContext) -> None:
    suggested = files.suggested(context, " curves.csv")
    if path := file_to_write(context.window, "Export the curves", suggested, "CSV"):
        write_csv(path, [curves_as_csv(context.session.runs.records)])
        context.session.hint(f"Exported {path}")


def _draw_weights(start: str | None, context: CommandContext) -> None:
    """Draw from a named `start` with the project's seed, as `train --start` does, or with the next seed."""

    def draw(project: Project) -> Project:
        if start is None:
            seed = ((project.training.seed or 0) + 1) % 2**63
            project = project.with_settings(seed=seed)
        return project.with_fresh_weights(project.training.seed or 0, start)

    if context.document.edit("New weights", draw):
        seed = context.session.project.training.seed or 0
        context.session.hint(f"The unlocked weights are drawn afresh, with seed {seed}.")


def entries(run: RunController) -> list[Entry]:
    def train(context: CommandContext) -> None:
        context.session.drop_notice()
        run.pause() if run.training else run.train()

    def step(context: CommandContext) -> None:
        context.session.drop_notice()
        run.step()

    def solve(context: CommandContext) -> None:
        context.session.drop_notice()
        run.pause() if run.solving else run.solve()

    def unit_command(unit: StepUnit) -> Command:
        return Command(
            f"step by {unit}",
            _UNITS[unit],
            lambda _: setattr(run, "unit", unit),
            checked=lambda _: run.unit == unit,
        )

    def speed_command(name: str, speed: Speed) -> Command:
        return Command(
            f"speed {name}", speed.title, lambda _: run.set_speed(speed), checked=lambda _: run.speed is speed
        )

    button = partial(Command, enabled=can_train, visible=may_train)
    settings = [
        button(
            f"choose {name}",
            text,
            partial(_choose, name),
            (f"Ctrl+{number}",) * (number <= _SETTINGS_WITH_KEYS),
        )
        for number, (name, text) in enumerate(_SETTINGS.items(), 1)
    ]
    starts: list[Entry] = [
        Command(f"start {name}", title, partial(_draw_weights, name), enabled=can_train)
        for name, (title, _) in STARTS.items()
    ]
    return [
        button(
            "train",
            "&Train",
            train,
            ("Ctrl+R", "F5"),
            short="▶  Train",
            stop=Stop(lambda: run.training, "&Pause", "❚❚  Pause"),
        ),
        button("step", "&Step", step, ("Ctrl+U", "F10"), short="Step"),
        button(
            "reset",
            "&Reset to the weights before the run",
            lambda _: run.reset(),
            enabled=lambda context: can_train(context) and (run.going or run.runs.can_reset),
            short="Reset",
        ),
        button("randomize", "&New weights", partial(_draw_weights, None), ("F7",), short="New weights"),
        button(
            "solve",
            "S&olve",
            solve,
            ("Ctrl+Shift+R",),
            short="Solve",
            stop=Stop(lambda: run.solving, "St&op solving", "Stop"),
        ),
        None,
        Submenu("Sett&ings", [*settings, None, button("textbook", "Use &textbook settings", _textbook)]),
        Submenu("Step b&y", [unit_command(unit) for unit in _UNITS]),
        Submenu("Sp&eed", [speed_command(name, speed) for name, speed in SPEEDS.items()]),
        Submenu("New weights &from", starts),
        None,
        button(
            "export curves",
            "E&xport the curves as CSV…",
            _export_curves,
            enabled=lambda _: bool(run.runs.records),
        ),
    ]
