"""Actions that lead to one feature each, since blind clicks would seldom get that far."""

import time

import numpy as np
from mixed import STARTS, start
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from neurodraft.core.experiment import Sweep
from neurodraft.core.experiments.variables import vary
from neurodraft.core.network.parts.geometry import shown_uses
from neurodraft.core.network.parts.uses import nodes_in
from neurodraft.core.training.row_choice import RowChoice
from neurodraft.designer.document.range_edits import set_range

from .hands import Hands

_VARIED = [("hidden", "2,3"), ("rate", "0.1,1e9"), ("activation", "tanh,relu")]
_ON_A_USE = ["open_part", "open_part", "unlink_part", "ungroup", "make_part", "duplicate", "rename", "steps"]
_ON_A_LAYER = ["make_part", "share_biases", "unshare", "select_fellows", "fold_layer", "layer_activation"]
_ON_EDGES = ["share_weights", "unshare", "select_fellows", "lock"]


class Errands(Hands):
    @property
    def workspace(self):
        return self.ui.window.workspace

    def open_a_start(self):
        self.let_go()
        self.note("open", name := self.rng.choice(STARTS))
        self.ui.document.open(start(name))
        if self.rng.random() < 0.3:
            self.workspace.turn_to("working")

    def drop_a_file(self):
        self.let_go()
        self.note("drop", (path := self.rng.choice([self.folder, *sorted(self.folder.iterdir())])).name)
        self.ui.window.open_path(path)

    def edit_a_selection(self):
        """Select a part, a layer or some edges, and do something that applies to it."""
        self.let_go()
        network, rng = self.ui.network, self.rng
        edges = rng.sample(range(len(network.weights)), min(len(network.weights), 3))
        choices = [([], sorted(edges), _ON_EDGES)]
        if layers := network.structure.layers[1:]:
            choices.append((rng.choice(layers), [], _ON_A_LAYER))
        if uses := shown_uses(network):
            choices += [(nodes_in(network, rng.choice(uses)), [], _ON_A_USE)] * 2
        nodes, edges, commands = rng.choice(choices)
        self.note("select", nodes, edges)
        self.ui.session.selection.set(nodes, edges)
        self.ui.canvas.setFocus()
        if commands := [name for name in commands if self.ui.session.commands[name].isEnabled()]:
            self.run_command(rng.choice(commands))

    def click_a_head(self):
        heads = self.ui.canvas.heads
        if heads.isVisible() and heads.parts and not self.ui.session.gesture:
            part = self.rng.choice(heads.parts)
            self.note("click the head", part.name, part.layer)
            self.ui.click(part.rect.center(), heads)

    def carry_a_part(self):
        self.let_go()
        if tiles := list(self.ui.window.node_palette.parts.tiles.values()):
            tile = self.rng.choice(tiles)
            spot = self.ui.canvas.mapToGlobal(self.spot(self.ui.canvas))
            self.drag(self.spot(tile), tile.mapFromGlobal(spot), tile)

    def draw_a_loop(self):
        self.let_go()
        if hidden := self.ui.network.names(self.ui.network.structure.hidden):
            self.note("loop", name := self.rng.choice(hidden))
            self.ui.drag(self.ui.port(name), self.ui.body(name))
            self.take_an_offer()

    def take_an_offer(self):
        self.let_go()
        if self.ui.window.banner.notice and (offers := list(self.ui.window.banner.notice.offers)):
            buttons = [b for b in self.ui.window.banner.findChildren(QAbstractButton) if b.isVisible()]
            self.note("take one of", offers)
            if buttons := [button for button in buttons if button.accessibleName() != "Dismiss"]:
                self.ui.click(widget=self.rng.choice(buttons))

    def use_a_page(self):
        """Work in one tab, or in a window that blocks nothing, such as the manual or the marks."""
        groups = self.workspace.main, *self.workspace.groups, self.workspace.guide
        names = [name for tabs in groups for name in tabs.offered if name != "network"]
        windows = [window for window in self.ui.window.findChildren(QDialog) if window.isVisible()]
        if windows and self.rng.random() < 0.5:
            self.use_a_control(self.rng.choice(windows))
            return
        self.note("tab", name := self.rng.choice(names))
        self.rng.choice([self.use_a_control, self.use_a_control, self.use_a_plot])(
            self.workspace.turn_to(name)
        )

    def order_the_table(self):
        self.let_go()
        header = self.workspace.turn_to("table").grid.horizontalHeader()
        self.note("sort at", at := self.spot(header))
        self.ui.click(at, header.viewport())
        self.ui.session.row_filter.choose(RowChoice(wrong=self.rng.random() < 0.3))

    def drag_a_profile(self):
        inputs = self.ui.network.inputs
        if "profiles" in self.workspace.below.offered:
            strip = self.workspace.turn_to("profiles").strip
            self.drag(self.spot(strip), self.spot(strip), strip)
        elif self.ui.session.project.data is None and len(inputs) > 2:
            self.note("give ranges")
            set_range(self.ui.session, inputs, -1.0, 3.0)

    def draw_on_the_pad(self):
        if "pictures" in self.workspace.plots.offered:
            pad = self.workspace.turn_to("pictures").pad
            self.drag(self.spot(pad), self.spot(pad), pad)

    def drag_a_point(self):
        """Paint, erase or move, starting on a point of the data."""
        self.let_go()
        if "regions" not in self.workspace.plots.offered:
            return
        regions = self.workspace.turn_to("regions")
        if not self.ui.session.paint_mode.on and self.ui.session.commands["paint"].isEnabled():
            self.run_command("paint")
        QApplication.processEvents()
        points, plot = regions.points.points, regions.plot
        if (
            regions.brush.bar.isVisible()
            and points
            and len(points.spots)
            and not self.ui.window.open_popups()
        ):
            self.ui.click(widget=self.rng.choice(list(regions.brush.tools.values())))
            pixel = plot.frame.to_pixels(self.rng.choice(points.spots)) * plot.frame.scale
            self.drag(np.clip(np.nan_to_num(pixel), 0, 2_000), self.spot(plot), plot.viewport())

    def scrub_the_timeline(self):
        self.let_go()
        timeline = self.workspace.turn_to("training").timeline
        if not timeline.isEnabled() and self.ui.session.commands["train"].isEnabled():
            self.run_command("train")
            self.wait()
            QTest.qWait(50)
        if timeline.isVisible() and timeline.isEnabled() and not self.ui.window.open_popups():
            self.drag(self.spot(timeline), self.spot(timeline), timeline)

    def run_an_experiment(self):
        """A short one, which is waited for, so that later actions find its charts and runs."""
        self.let_go()
        if not self.ui.session.live.has_data_set or len(self.ui.session.project.data) > 300:
            return
        self.ui.document.edit("Few epochs", lambda project: project.with_settings(epochs=3, l2=0.0))
        if self.rng.random() < 0.5:
            self.run_command("run_experiment")
        else:
            self.workspace.turn_to("experiment")
            self.ui.window.experiments.start(
                Sweep((vary(*self.rng.choice(_VARIED)),), 2, self.rng.choice([0, 2]))
            )
        self.wait()
        experiments = self.ui.window.experiments
        if experiments.experiment and experiments.experiment.runs:
            experiments.pick(self.rng.choice(experiments.experiment.runs))

    def wait(self):
        """Let jobs deliver, which they seldom would between actions this quick."""
        self.note("wait")
        for _ in range(20):
            if not self.ui.session.jobs.busy:
                break
            QApplication.processEvents()
            time.sleep(0.01)
