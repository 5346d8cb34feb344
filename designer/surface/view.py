"""The Loss surface tab: what it runs over, and where descents start."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QVariantAnimation
from PySide6.QtWidgets import QMenu

from ...core.analysis.surface import entries as choosing
from ...core.analysis.surface.descents import RACERS, USUAL_RACERS, USUAL_STEPS
from ...core.analysis.surface.surfaces import RunSurface
from ...core.errors import BadInput, no_progress
from ...core.formulas.losses import LOSSES
from ...core.geometry.plane import Box
from ...core.text import counted, short
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..tasks.background import Background
from ..training.controller import RunController, RunState
from ..widgets.basics import Choice, column, empty_note, link, menu_button, named, offer, row, show_or_hide
from .ground import Ground
from .landscape import Landscape, Request, Start, survey
from .paths import SurfacePlot, trails_of
from .point import Point

_STEPS = (10, 30, 100, 300, 1000)
_MAX_LISTED = 200
_RACE_MS = 1500
_NOTHING, _RUN = -1, -2
"""What the lists of axes offer beside the entries."""


class SurfaceView(View):
    watches = Change.VALUES | Change.REPLACED | Change.HISTORY | Change.SELECTION | Change.LOOK

    def __init__(self, session: Session, training: RunController | None = None) -> None:
        super().__init__(session)
        self._training = training
        self.entries: list[int] = []
        self.shows_run = False
        self.racers, self.steps = USUAL_RACERS, USUAL_STEPS
        self.landscape: Landscape | None = None
        self._keys: list[int] = []
        """The entries by identity, which outlasts edits."""
        self._selected: object = None
        self._start: Start | None = None
        self._box: Box | None = None
        self._zoomed = False
        self._asked: Request | None = None
        self._surveying = Background(session.jobs, self._take, self._say)
        self.plot, self.note = SurfacePlot(session), empty_note()
        self._ground, self.point = Ground(), Point(session, self.descend)
        self.plot.layers += [self._ground, self.plot.paths, self.point]
        self._playing = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_RACE_MS)
        self._playing.valueChanged.connect(self._play)
        self.axes = [
            Choice(name, [], partial(self._pick, axis)) for axis, name in enumerate(("Across", "Up"))
        ]
        self._race = link("Race", self.race, "Race the optimizers from one start")
        self.corner = named(menu_button("More", self._fill_menu), "More about the loss surface")
        self.setLayout(layout := column(row(*self.axes, self._race, margins=(8, 0, 8, 0)), spacing=0))
        for part in (self.plot, self.note):
            layout.addWidget(part, 1)
        self.setContentsMargins(4, 6, 0, 2)
        self.note.hide()
        self.plot.clicked.connect(self._descend_from)
        self.plot.double_clicked.connect(self.reset_zoom)
        self.plot.frame_changed.connect(self._follow_frame)
        session.runs.changed.connect(self._follow_run)
        session.escaped_at_rest.connect(self.clear_paths)

    def refresh(self, change: Change) -> None:
        session, network = self.session, self.session.network
        self.pace = 100 if session.document.streaming and not session.gesture else 0
        if Change.LOOK in change:
            self.plot.restyle()
        if Change.REPLACED in change:
            self._choose([])
        if change & (Change.STRUCTURE | Change.SELECTION):
            self._follow_selection()
        if self.landscape and self.landscape.request.project.network.structure is not network.structure:
            self._forget()
        self._ask()
        self._place_point()

    def _follow_selection(self) -> None:
        network, selection = self.session.network, self.session.selection
        keys, present = choosing.entry_keys(network), choosing.all_entries(network)
        entries = [entry for key in self._keys for entry in present[keys[present] == key].tolist()]
        offered = choosing.entries_of(network, selection.nodes[:2], selection.edges[:2])[:_MAX_LISTED]
        selected = keys[offered[:2]].tolist()
        if selected and selected != self._selected:
            self._choose(offered[:2])
        elif entries and len(entries) == len(self._keys):
            self.entries = entries
        else:
            self._choose(choosing.usual_entries(network))
        self._selected = selected
        listed = sorted({*self.entries, *offered, *present[:_MAX_LISTED].tolist()})
        options = [(entry, choosing.entry_title(network, entry)) for entry in listed]
        self.axes[0].set_options([(_RUN, "the whole run"), *options])
        self.axes[1].set_options([(_NOTHING, "loss: a curve over one weight"), *options])

    def _choose(self, entries: list[int], shows_run: bool = False) -> None:
        self.entries, self._keys = entries, choosing.entry_keys(self.session.network)[entries].tolist()
        self.shows_run, self._start, self._box, self._zoomed = shows_run, None, None, False
        self._forget()

    def _forget(self) -> None:
        self._surveying.cancel()
        self.landscape = self._asked = self._ground.grid = None
        self.plot.show_key([], "")

    def _pick(self, axis: int, entry: int) -> None:
        entries = [*self.entries, _NOTHING, _NOTHING][:2]
        if entry == entries[1 - axis]:  # then the two change places
            entries[1 - axis] = entries[axis]
        entries[axis] = entry
        self._choose(
            self.entries if entry == _RUN else [each for each in entries if each >= 0], entry == _RUN
        )
        self.refresh(Change.NOTHING)

    def show_run(self) -> None:
        self._pick(0, _RUN)

    def _request(self, rough: bool) -> Request:
        """Say what there is to work out, or raise `BadInput` with the reason why there is nothing."""
        session, training, latest = self.session, self._training, None
        if not session.project.may_train:
            raise BadInput("This exercise asks for weights that are set by hand.")
        if not self.entries:
            raise BadInput("Connect some nodes, and the loss is drawn here over their weights.")
        if (samples := session.live.samples) is None:
            raise BadInput(session.live.data_problem)
        run = training.run if training and self.shows_run else None
        if self.shows_run and not (training and run):
            raise BadInput("Press Train, and the path of the run is drawn here.")
        if run and training and training.state in (RunState.RUNNING, RunState.PAUSED):
            latest = session.network
        return Request(session.project, samples, self.entries, run, latest, self._box, self._start, rough)

    def _ask(self, rough: bool = True) -> None:
        self.axes[0].show_value(_RUN if self.shows_run else next(iter(self.entries), None))
        self.axes[1].show_value([*self.entries, _NOTHING, _NOTHING][1])
        for control in (self.axes[1], self._race):
            control.setVisible(not self.shows_run)
        if self._box and not (self._zoomed or self.session.gesture or self._holds_point(self._box)):
            self._box = None
        try:
            request = self._request(rough)
        except BadInput as error:
            self._say(str(error))
            return
        if not (rough and self._has_asked(request)):
            self._asked, let_finish = request, self.session.document.moving or self._zoomed
            self._surveying.request(partial(survey, request, self.landscape), let_finish=let_finish)
        elif self.landscape and not self._surveying.busy:
            self._refine(self.landscape)

    def _has_asked(self, request: Request) -> bool:
        """Tell whether only the point has moved since the last request."""
        last = self._asked
        if not last or (last.subject, last.latest, last.start) != (
            request.subject,
            request.latest,
            request.start,
        ):
            return False
        shown = self.landscape and self.landscape.request is last and self.landscape.grid.box
        if request.box != last.box and (last.box or request.box != shown):
            return False
        if request.box is None and shown and not request.run:
            return False
        now, before = (each.project.network.entry_values() for each in (request, last))
        changed = request.project.network.structure.owners[now != before]
        return bool(request.run) or bool(np.isin(changed, self.entries).all())

    def _holds_point(self, box: Box) -> bool:
        ranges = zip(self._own_point(), box[::2], box[1::2], strict=False)
        return all(low <= value <= high for value, low, high in ranges)

    def _own_point(self) -> list[float]:
        return self.session.network.entry_values()[self.entries].tolist()

    def _refine(self, landscape: Landscape) -> None:
        if landscape.is_rough and not self.session.document.moving and self.isVisible():
            self._ask(rough=False)

    def _take(self, landscape: Landscape) -> None:
        request, surface, before = landscape.request, landscape.surface, self.landscape
        if request.project.network.structure is not self.session.network.structure:
            return
        self.landscape, self._ground.grid, plot = landscape, landscape.grid, self.plot
        if not (request.box or request.run or self._zoomed):
            self._box = landscape.grid.box
        self.note.hide()
        plot.show()
        plot.keep_square(not landscape.is_curve and not request.run)
        plot.view_box.setMouseEnabled(True, not landscape.is_curve)
        plot.set_titles(*[*surface.titles, "loss"][:2])
        if not before or before.surface is not surface or before.descents is not landscape.descents:
            plot.show_key(trails_of(landscape), _remark(landscape))
            self._ground.paths = tuple(trail.points for trail in plot.paths.trails)
        if landscape.descents and not (plot.figure or (before and before.request.start == request.start)):
            self._playing.stop()
            self._playing.start()
        self._place_point()
        if not self._zoomed or (landscape.is_curve and landscape.grid.box == self._box):
            plot.show_box(landscape.shown_box())
        if not (self._surveying.busy or plot.figure):
            self._refine(landscape)
        self.session.commands_stale.emit()

    def _place_point(self) -> None:
        self.point.place_on(self.landscape and self.landscape.surface)
        self.plot.repaint_layers()

    def _say(self, text: str) -> None:
        self._forget()
        self._place_point()
        show_or_hide(self.note, text)
        self.plot.hide()

    def _play(self, share: float) -> None:
        self.plot.paths.share = share**2  # most of the way is covered in the first steps
        self.plot.repaint_layers()

    def _follow_run(self) -> None:
        if self.shows_run and not self.session.document.moving:
            self._follow(Change.WEIGHTS)

    def _follow_frame(self, by_hand: bool) -> None:
        if by_hand:
            self._zoomed, self._box = True, self.plot.frame.box
            self._ask()

    def reset_zoom(self) -> None:
        self._zoomed, self._box, self._asked = False, None, None
        self.clear_paths()

    def _descend_from(self, pixel: QPointF) -> None:
        if not self.shows_run:
            self._begin(self.plot.frame.rounded(pixel)[: len(self.entries)], ())

    def descend(self) -> None:
        """Descend from the network's own point."""
        self._begin(self._own_point(), ())

    def race(self) -> None:
        """Race from the start of the paths on show, or else from the network's own point."""
        self._begin(list(self._start.point) if self._start else self._own_point(), self.racers)

    def _begin(self, point: list[float], racers: tuple[str, ...]) -> None:
        if self.shows_run:
            self._choose(self.entries)
        if (start := Start(tuple(point), racers, self.steps)) == self._start:
            self._playing.start()
        elif racers and not self._zoomed:
            self._box = None  # so that it closes in on the paths
        self._start = start
        self._ask()

    def clear_paths(self) -> None:
        self._start = None
        if self.isVisible():
            self._ask()

    def take_best(self) -> None:
        """Move the network to the lowest end of the paths."""
        if self.landscape and (best := self.landscape.best):
            move = partial(choosing.with_entries, entries=self.entries, values=best.points[-1])
            self.session.document.edit_network("Move on the loss surface", move)

    def _set_race(self, racers: tuple[str, ...], steps: int) -> None:
        self.racers, self.steps = racers or self.racers, steps
        if start := self._start:
            self._begin(list(start.point), start.racers and self.racers)

    def _fill_menu(self, menu: QMenu) -> None:
        for name in ("descend", "race", "take_descent", "run_path"):
            menu.addAction(self.session.commands[name])
        offer(menu, "Clear the paths", self.clear_paths)
        menu.addSeparator()
        racers, steps = menu.addMenu("In the race"), menu.addMenu("Steps")
        for name, title in RACERS.items():
            toggled = tuple(each for each in RACERS if (each in self.racers) != (each == name))
            offer(racers, title, partial(self._set_race, toggled, self.steps), name in self.racers)
        for count in _STEPS:
            offer(steps, f"{count:,}", partial(self._set_race, self.racers, count), count == self.steps)
        offer(menu, "Centre on the point", self.reset_zoom)

    def copy_choices(self, other: "SurfaceView") -> None:
        """Show what `other` shows, for a figure."""
        self._surveying.cancel()
        self._training, self._keys, self._selected = other._training, other._keys, other._selected
        self.shows_run, self._start, self._box = other.shows_run, other._start, other._box
        self.landscape = other.landscape
        self._follow_selection()
        self.note.hide()
        self.plot.show()

    def finish(self) -> None:
        """Work the surface out now, in full. Raise `BadInput` if there is none."""
        self._surveying.cancel()
        old, self.landscape = self.landscape, None
        self._take(survey(self._request(rough=False), old, no_progress))
        self.plot.item.layout.activate()  # the key needs its room before the figure is painted


def _remark(landscape: Landscape) -> str:
    """Say what the ground shows, and on which rows."""
    surface, start = landscape.surface, landscape.request.start
    rows = counted(surface.training_rows, "row")
    rows = rows if len(surface.samples) == surface.training_rows else f"{len(surface.samples):,} of {rows}"
    text = f"{'Curve' if landscape.is_curve else 'Contours'}: {LOSSES[surface.loss].title.lower()} on {rows}."
    if not isinstance(surface, RunSurface) and start:
        rates = {short(descent.settings.rate) for descent in landscape.descents}
        text += f" {counted(start.steps, 'step')}{f' at rate {min(rates)}' * (len(rates) == 1)}."
    return text
