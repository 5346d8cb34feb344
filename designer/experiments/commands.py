"""The menu's way to the Experiment tab, its CSV, and the tabs that come and go with it."""

from functools import partial

from ...core.files import write_csv
from ..canvas.palette import Palette
from ..commands.command import Command, CommandContext, Entry, can_train, may_train
from ..document.changes import Change
from ..files.commands import suggested
from ..tasks.jobs import JobKind
from ..widgets.dialogs import file_to_write
from .controller import ExperimentController


def _show(context: CommandContext) -> None:
    context.workspace.turn_to("experiment").setFocus()


def _run(context: CommandContext) -> None:
    from .panel import ExperimentPanel

    if isinstance(panel := context.workspace.turn_to("experiment"), ExperimentPanel):
        panel.run()


_command = partial(Command, enabled=can_train, visible=may_train)
ENTRIES: list[Entry] = [
    _command("experiment", "Experiment: &compare many runs", _show, ("F9",)),
    _command("run_experiment", "Run t&he experiment", _run),
]


def export_csv(context: CommandContext, experiments: ExperimentController) -> None:
    from ...core.experiments.results import runs_csv

    experiment, session = experiments.experiment, context.session
    if experiment and (
        path := file_to_write(context.window, "Export the runs", suggested(context, " runs.csv"), "CSV")
    ):
        session.jobs.start(
            f"Writing {path.name}",
            lambda _: write_csv(path, [runs_csv(experiment)]),
            lambda _: session.hint(f"Saved {path}"),
            kind=JobKind.WRITE,
        )


def attach(context: CommandContext, experiments: ExperimentController) -> None:
    """Offer the Experiment tab where it applies, and its companions while it is in front."""
    workspace, session = context.workspace, context.session

    def follow_project(change: Change) -> None:
        project, main = session.project, workspace.main
        got_rows = Change.DATA in change and session.live.has_data_set
        if got_rows or change & (Change.OPENED | Change.REPLACED):
            if Change.OPENED in change or not project.may_train:
                workspace.turn_to("network")
            applies = project.may_train and (project.experiment or session.live.has_data_set)
            if applies:
                main.offer("experiment")
            elif main.current != "experiment":
                main.withdraw("experiment")

    def follow_front() -> None:
        in_front = workspace.main.current == "experiment"
        if not (in_front and experiments.experiment and experiments.experiment.runs):
            workspace.withdraw("results")
        elif "results" not in workspace.below.offered:
            workspace.turn_to("results")

    def follow_choice() -> None:
        for name in ("run", "run details"):
            shown = workspace.main.current == "experiment" and experiments.chosen
            workspace.turn_to(name) if shown else workspace.withdraw(name)

    def show_network() -> None:
        workspace.turn_to("network")
        context.canvas.fit()
        context.canvas.setFocus()

    session.document.changed.connect(follow_project)
    for signal in (workspace.main.turned, experiments.changed):
        signal.connect(follow_front)
    for signal in (workspace.main.turned, experiments.picked):
        signal.connect(follow_choice)
    experiments.opened.connect(show_network)
    for palette in workspace.sidebar.findChildren(Palette):
        for signal in (palette.carried, palette.picked):
            signal.connect(lambda *_: context.canvas.isVisible() or workspace.turn_to("network"))
