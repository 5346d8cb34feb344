"""Random use. NEURODRAFT_ROUNDS and NEURODRAFT_SEED make the run longer or different."""

import gc
import os

import pytest
from monkey import Monkey
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from neurodraft.designer.widgets.theme import theme

FIRST, ROUNDS = int(os.environ.get("NEURODRAFT_SEED", "0")), int(os.environ.get("NEURODRAFT_ROUNDS", "2"))
ACTIONS = 500


@pytest.mark.parametrize("seed", range(FIRST, FIRST + ROUNDS))
def test_random_use(launch, tmp_path, seed, qtbot):
    widgets = len(QApplication.allWidgets())
    ui = launch()
    monkey = Monkey(ui, tmp_path, seed)
    try:
        with qtbot.captureExceptions() as errors:
            for _ in range(ACTIONS):
                monkey.run(1)
                if errors:
                    raise errors[0][1]
        assert monkey.undo_everything()
        while top := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            top.close()
        # Whatever job or run is going, the window must close.
        for _ in range(50):
            if ui.window.close():
                break
    finally:
        print("\n".join(monkey.log))
        monkey.stop()
        theme.set_scale(1)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    del ui, monkey
    gc.collect()
    assert len(QApplication.allWidgets()) <= widgets + 2  # Qt keeps its tooltip
