"""What must hold after every action."""

from weakref import WeakKeyDictionary

import numpy as np
from invariants import check_whole

from neurodraft.core.engine.evaluation import evaluate
from neurodraft.core.formats.project_file import dumps
from neurodraft.core.text import short


class Checks:
    def __init__(self, ui):
        self.ui, self._last, self._contents = ui, None, WeakKeyDictionary()

    def check(self):
        ui = self.ui
        project, network, scene = ui.session.project, ui.network, ui.canvas.scene
        assert scene.network is network
        assert scene.selected_nodes.tolist() == ui.session.selection.nodes.tolist()
        expected = evaluate(network, [ui.session.live.probe], range(len(network.nodes)))[0]
        np.testing.assert_allclose(scene.values, expected, rtol=1e-6, atol=1e-9)
        assert ("•" in ui.window.windowTitle()) == ui.document.modified
        if ui.document.moving:
            return
        assert project is ui.document.history.current
        self._check_views(network)
        if project not in self._contents:
            self._contents[project] = check_whole(project)
        elif project is not self._last:  # Undo or Redo has come back to it
            assert dumps(project) == self._contents[project]
        self._last = project

    def _check_views(self, network):
        pages = {name: page for tabs in self.ui.window.workspace.groups for name, page in tabs.pages.items()}
        regions, table = pages.get("regions"), pages["table"]
        if regions and regions.isVisible() and regions.plotted:
            assert np.array_equal(regions.plotted.network.weights, network.weights)
        if table.isVisible() and self.ui.session.live.uses_truth_table and (sheet := table.grid.sheet):
            values = evaluate(
                network, [sheet.inputs[sheet.place(len(sheet) - 1)]], range(len(network.nodes))
            )[0]
            for column, heading in enumerate(sheet.headings):
                if heading.kind == "output":
                    assert sheet.text(len(sheet) - 1, column) == short(float(values[heading.at]))

    def undo_everything(self):
        document = self.ui.document
        document.end_stream()
        oldest = document.history._steps[0].project
        while document.history.undo_label:
            document.undo()
        self.check()
        assert document.project is oldest
