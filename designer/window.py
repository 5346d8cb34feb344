"""The window: it creates the parts and places them."""

from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from .analysis.problem_count import ProblemCount
from .analysis.profiles import tab as profiles_tab
from .analysis.synthesis_search import SynthesisSearch
from .bars import Bars
from .canvas.palette import Palette
from .canvas.view import Canvas
from .commands.command import CommandContext
from .data import commands as data_commands
from .data.shelf import DataShelf
from .document.changes import Change
from .document.preferences import Preferences
from .document.session import Session
from .document.user import User
from .experiments import commands as experiment_commands
from .experiments.controller import ExperimentController
from .features.ticks import FeatureBar
from .files.commands import offer_to_save
from .files.safety import watch_file
from .menus import menu_bar
from .opening import open_path
from .surface import commands as surface_commands
from .teaching.exercise_commands import ExerciseCommands
from .teaching.lesson_commands import LessonCommands
from .teaching.marking import Marking
from .training.controller import RunController
from .training.epoch_label import EpochLabel
from .training.live_measures import LiveMeasures
from .training.verdict import Verdict
from .widgets.basics import column, holding, row
from .widgets.dialogs import open_popups
from .widgets.fields import commit_typing
from .widgets.tabs import Tabs
from .widgets.theme import theme
from .workspace.areas import Workspace
from .workspace.banner import Banner
from .workspace.status_bar import StatusBar

SIZE = 1400, 880
_ON_DEMAND = {
    "profiles",
    "pictures",
    "loss surface",
    "copy",
    "experiment",
    "results",
    "run",
    "run details",
    "lesson",
    "exercise",
}


class Window(QMainWindow, User):
    all: list["Window"] = []  # noqa: RUF012
    """Those that are open. Python would otherwise free a window that nothing else refers to."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        session = self.session = Session(preferences, self, self)
        self.training, self.marking = RunController(session), Marking(session)
        self.experiments = ExperimentController(session)
        self.measures, self.problem_count = LiveMeasures(session), ProblemCount(session)
        self._selected: object = None
        self.synthesis = SynthesisSearch(session)
        self.canvas, self.node_palette = Canvas(session), Palette(session)
        self.banner = Banner(session, self.canvas)
        self.status, self.verdict = StatusBar(session), Verdict(session, self.marking, self.measures)
        self.feature_bar = FeatureBar(self.canvas)
        self.workspace = Workspace(self.canvas, holding(column(self.feature_bar, self.banner, spacing=0)))
        self.workspace.sidebar.add(self.node_palette, self.node_palette.set_narrow)
        self.data_shelf = DataShelf(session)
        self.workspace.sidebar.add(self.data_shelf, self.data_shelf.set_narrow)
        self.epoch = EpochLabel(self.training)
        self.context = CommandContext(
            self, session, self.canvas, self.workspace, self._another, self.open_path, self._open_lesson
        )
        self.lessons, self.exercises = LessonCommands(self.context), ExerciseCommands(self.context)
        menus = menu_bar(self.training, self.synthesis, self.lessons, self.exercises)
        self.bars = Bars(self.context, menus, holding(row(self.epoch, self.verdict, spacing=20)))
        self._add_tabs()
        self.setCentralWidget(holding(central := column(self.bars.top, self.workspace, spacing=0)))
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(self.status, 1)

        self.node_palette.carried.connect(self.canvas.show_ghost)
        self.node_palette.dropped.connect(self.canvas.drop_node)
        self.node_palette.picked.connect(self.canvas.add)
        session.document.changed.connect(self._turn_side)
        session.document.changed.connect(self._offer_pictures)
        session.document.changed.connect(self._show_title)
        self.training.started.connect(self._show_training)
        session.row_filter.asked.connect(self._show_rows)
        theme.changed.connect(self._restyle)

        room = self.screen().availableGeometry()
        self.resize(min(SIZE[0], room.width()), min(SIZE[1], room.height() - 30))
        self.restoreGeometry(QByteArray(preferences.get("geometry", bytes, b"")))
        for layout in filter(None, (self.layout(), central)):
            layout.activate()  # so that the panels share out the height that they really have
        self.workspace.restore(preferences)
        self.canvas.setFocus()
        self._show_title()
        watch_file(self.context)
        data_commands.attach(self.context)
        surface_commands.attach(self.context)
        profiles_tab.attach(self.context)
        experiment_commands.attach(self.context, self.experiments)
        Window.all.append(self)

    def finish(self) -> None:
        """Draw now what is usually drawn bit by bit, for a picture."""
        self.grab()
        self.canvas.edge_layer.finish()
        self.workspace.plots.pages["regions"].finish()  # pyright: ignore[reportAttributeAccessIssue]
        self.problem_count.check()
        self.session.jobs.finish()

    def open_path(self, path: Path) -> None:
        open_path(self.context, path)

    def _open_lesson(self, path: Path) -> None:
        self.lessons.open_file(path)

    def may_drop_work(self) -> bool:
        commit_typing()
        return not self.session.document.modified or self.lessons.keep_work() or offer_to_save(self.context)

    def open_popups(self) -> list[QObject]:
        return open_popups(self)

    def _add_tabs(self) -> None:
        """Name each tab's `View` and what it needs. It is imported when its tab is first shown."""

        def add(tabs: Tabs, name: str, title: str, path: str, *parts: object) -> None:
            path = f"{__package__}.{path}"
            tabs.add(name, title, lambda: resolve_name(path)(self.session, *parts), name not in _ON_DEMAND)

        (below, plots, side), main, guide = self.workspace.groups, self.workspace.main, self.workspace.guide
        add(below, "table", "Table", "data.table.panel:TablePanel")
        add(below, "training", "Training", "training.panel:TrainingPanel", self.training, self.measures)
        add(below, "profiles", "Profiles", "analysis.profiles.panel:ProfilesPanel")
        add(below, "working", "Working", "analysis.working.panel:WorkingPanel")
        self.problem_count.titled.connect(partial(below.retitle, "problems"))
        add(below, "problems", "Problems", "analysis.problems_panel:ProblemsPanel", self.problem_count)
        add(plots, "regions", "Regions", "plots.regions:Regions")
        add(plots, "pictures", "Pictures", "pictures.panel:PicturesPanel", self.measures)
        add(plots, "hidden space", "Hidden space", "plots.hidden_space:HiddenSpace")
        add(plots, "weights", "Weights", "plots.matrices:Matrices")
        add(plots, "loss surface", "Loss surface", "surface.view:SurfaceView", self.training)
        plots.shorten("loss surface", "Surface", below=540)
        add(plots, "copy", "Copy", "plots.picture_copy:PictureCopy")
        add(side, "inspector", "Inspector", "inspector.panel:Inspector")
        add(side, "settings", "Settings", "training.settings:SettingsPanel", self.training)
        runs, export_csv = self.experiments, partial(experiment_commands.export_csv, self.context)
        add(main, "experiment", "Experiment", "experiments.panel:ExperimentPanel", runs, export_csv)
        add(below, "results", "Results", "experiments.results_table:ResultsTable", runs)
        add(plots, "run", "Run", "experiments.run_views:RunPlot", runs)
        add(side, "run details", "Run details", "experiments.run_views:RunDetails", runs)
        add(guide, "lesson", "Lesson", "teaching.lesson_panel:LessonPanel", self.lessons)
        add(guide, "exercise", "Exercise", "teaching.exercise_panel:ExercisePanel", self.marking)

    def _show_training(self) -> None:
        if self.workspace.below.current not in ("working", "problems", "profiles"):
            self.workspace.turn_to("training")
        self.workspace.turn_to("settings")

    def _show_rows(self) -> None:
        self.workspace.turn_to("pictures" if "pictures" in self.workspace.plots.offered else "table")

    def _offer_pictures(self, change: Change) -> None:
        if Change.STRUCTURE in change:
            reads_picture = self.session.network.structure.input_picture is not None
            self.workspace.stand_in("regions", "pictures" if reads_picture else "regions")

    def _turn_side(self, change: Change) -> None:
        """Show the inspector for a new selection, and the settings when there is data but no selection."""
        selection = self.session.selection
        selected = selection.nodes.tobytes(), selection.edges.tobytes()
        if change & (Change.REPLACED | Change.DATA) or (
            Change.SELECTION in change and selected != self._selected
        ):
            learning = self.training.going or self.session.live.has_data_set
            has_notes = Change.OPENED in change and self.session.project.notes
            self.workspace.turn_to("settings" if learning and not (selection or has_notes) else "inspector")
        self._selected = selected

    def _another(self) -> CommandContext:
        window = Window(self.session.preferences)
        window.move(self.x() + 40, self.y() + 40)
        window.show()
        return window.context

    def _show_title(self) -> None:
        document = self.session.document
        title = f"{document.name}{' •' * document.modified} — Neurodraft".replace("[*]", "[*][*]")
        if title != self.windowTitle():
            self.setWindowTitle(title)

    def _restyle(self) -> None:
        self.session.document.announce(Change.LOOK)

    def dragEnterEvent(self, event: QDragEnterEvent, /) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent, /) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        # Later, since the other program waits on this event.
        QTimer.singleShot(0, self, partial(self.open_path, path))

    def closeEvent(self, event: QCloseEvent, /) -> None:
        if self not in Window.all:
            return
        if self.session.jobs.waiting:  # an edit or a save is half done
            event.ignore()
            QTimer.singleShot(50, self, self.close)
            return
        self.session.cancel_gesture()
        if not self.may_drop_work():
            event.ignore()
            return
        preferences = self.session.preferences
        preferences.set("geometry", bytes(self.saveGeometry().data()))
        preferences.set("last", str(self.session.document.path or ""))
        self.workspace.remember(preferences)
        self.session.close()
        Window.all.remove(self)
