"""The Profiles tab: it ranks the inputs, and keeps the cards in view fed from the session."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from ....core.analysis.inputs.importance import InputRanking, rank_inputs
from ....core.analysis.inputs.profiles import STEPS, InputProfile, input_profiles
from ....core.arrays import Floats, Ints, indices
from ...document.changes import Change
from ...document.session import Session
from ...document.view import View
from ...plots.plot_view import MAX_IN_MENU
from ...plots.predicted_actual import PredictedActual, numeric_outputs
from ...tasks.background import Background
from ...widgets.basics import (
    column,
    empty_note,
    holding,
    menu_button,
    menu_text,
    named,
    offer,
    row,
    show_or_hide,
)
from .strip import ProfileStrip

_QUICK_PRODUCTS = 20_000_000
_MAX_CURVES = 6


class ProfilesPanel(View):
    watches = Change.VALUES | Change.PROBE | Change.HISTORY | Change.LOOK
    pace = 50
    urgent = Change.STRUCTURE | Change.DATA

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.strip, self.fit, self._empty = ProfileStrip(session), PredictedActual(session), empty_note()
        self.menu = named(menu_button("", self._fill_menu), "Output of the profiles")
        self.corner = holding(row(self.menu))
        self.columns = session.live.columns
        """In the order of the last ranking."""
        self._output: int | None = None
        """The id of the output that the user chose."""
        self._ranked = False
        self._structure: object = None
        self._ranking = Background(session.jobs, self._take_ranking)
        self._profiles = Background(session.jobs, self._take_profiles)
        cards = column(self.strip, self.strip.bar, spacing=0)
        self.setLayout(row(cards, self.fit, self._empty, spacing=4, margins=(4, 2, 6, 2)))
        self.strip.moved.connect(self._request_profiles)

    def refresh(self, change: Change) -> None:
        session, live = self.session, self.session.live
        problem = live.data_problem if live.has_data_set else None
        if not (len(session.network.inputs) and len(session.network.outputs)):
            problem = "With inputs and an output, this shows how the output follows each input."
        show_or_hide(self._empty, problem or "")
        self.strip.setVisible(not problem)
        self.fit.setVisible(not problem and bool(numeric_outputs(session)))
        self.menu.setVisible(len(session.network.outputs) > 1)
        if change & (Change.STRUCTURE | Change.DATA):
            places = {each.name: place for place, each in enumerate(self.columns)}
            self.columns = sorted(live.columns, key=lambda each: places.get(each.name, len(places)))
            self.strip.profiles, self._structure = [], session.network.structure
        if change & Change.VALUES:
            self._ranking.cancel()
            self._ranked = False
            if session.document.moving or Change.STRUCTURE in change:
                self.strip.importances, self.strip.meaning = {}, ""
        # The ranking waits for the end of a run or a drag, since cards that swap places cannot be read.
        if not (problem or self._ranked or session.document.moving):
            self._ranked = True
            samples = live.data_samples
            self._ranking.request(
                partial(rank_inputs, session.network, samples, session.project.training.loss)
            )
        self._request_profiles()

    @property
    def _is_stale(self) -> bool:
        """Whether the columns are those of an earlier network, as when a resize comes before the change."""
        return self._structure is not self.session.network.structure

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        self.fit.setFixedWidth(min(self.height() + 16, self.width() // 3))

    def _take_ranking(self, ranking: InputRanking) -> None:
        if self._pending & Change.VALUES:  # the tab is hidden, and the project has moved on
            return
        largest = max(float(ranking.drops.max()), 1e-300)
        self.columns, self.strip.meaning = ranking.columns, ranking.meaning
        self.strip.importances = {
            each.name: (ranking.text(place), max(float(ranking.drops[place]), 0) / largest)
            for place, each in enumerate(ranking.columns)
        }
        self._request_profiles()

    def _request_profiles(self) -> None:
        network, live, strip = self.session.network, self.session.live, self.strip
        if self._is_stale or self._empty.text():
            strip.show_columns([])
            return
        strip.show_columns(self.columns)
        samples, columns = live.data_samples, self.columns[strip.in_view]
        probe, values = live.probe, live.values[network.outputs]

        def work(_progress: object) -> tuple[list[InputProfile], Floats, Floats]:
            return input_profiles(network, samples, probe, columns), probe, values

        quick = len(columns) * STEPS * len(network.weights) <= _QUICK_PRODUCTS
        self._profiles.request(work, quick, let_finish=bool(strip.profiles))

    def _take_profiles(self, found: tuple[list[InputProfile], Floats, Floats]) -> None:
        if self._is_stale:
            return
        strip, network = self.strip, self.session.network
        strip.profiles, strip.probe, strip.values = found
        strip.outputs = self._outputs(strip.values)
        strip.names = network.names(network.outputs[strip.outputs])
        strip.heights = self._heights()
        self.menu.setText(f"Show: {menu_text(strip.names[0], 16) if len(strip.names) == 1 else 'Classes'}")
        self.fit.show_output(int(strip.outputs[0]))
        strip.setAccessibleDescription(
            ", ".join(f"{name} {text}" for name, (text, _) in strip.importances.items())
        )
        strip.update()

    def _outputs(self, values: Floats) -> Ints:
        """Choose the places of the outputs to draw. Of many classes, take those that lead at the probe."""
        network, rule = self.session.network, self.session.live.reading
        chosen = np.flatnonzero(network.structure.ids[network.outputs] == self._output)
        if len(chosen) or not rule.groups:
            return chosen if len(chosen) else indices([0])
        rivals = rule.groups[0]
        return np.sort(rivals[np.argsort(-(values * rule.signs)[rivals], kind="stable")[:_MAX_CURVES]])

    def _heights(self) -> tuple[float, float]:
        """Choose the cards' common range: the outputs' own, or else that of the curves and the targets."""
        strip, network, samples = self.strip, self.session.network, self.session.live.samples
        structure, first = network.structure, network.outputs[strip.outputs[0]]
        ends = np.array([structure.functions[first].low, structure.functions[first].high])
        if np.isfinite(ends).all() and ends[0] < ends[1]:
            found = [ends * structure.scales[first] + structure.offsets[first]]
        else:
            found = [samples.target_limits[strip.outputs].ravel()] if samples else []
        found += [profile.outputs[:, strip.outputs].ravel() for profile in strip.profiles]
        if self.session.gesture:  # a scale that shrank under the pointer would hide what the drag does
            found.append(np.array(strip.heights))
        heights = np.clip(np.concatenate([np.empty(0), *found]), -1e300, 1e300)
        low, high = np.fmin.reduce(heights, initial=np.inf), np.fmax.reduce(heights, initial=-np.inf)
        if not low < high:
            middle = low if low == high else 0.0
            low, high = middle - max(abs(middle), 1), middle + max(abs(middle), 1)
        return float(low), float(high)

    def _fill_menu(self, menu: QMenu) -> None:
        network, shown = self.session.network, self.strip.outputs.tolist()
        if self.session.live.reading.groups:
            offer(menu, "The classes", partial(self._show_output, None), len(shown) > 1)
        for place, node in enumerate(network.nodes_at(network.outputs[:MAX_IN_MENU])):
            offer(menu, node.name, partial(self._show_output, node.id), shown == [place])

    def _show_output(self, node_id: int | None) -> None:
        self._output = node_id
        self._request_profiles()
