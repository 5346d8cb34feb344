"""Random use. NEURODRAFT_ROUNDS and NEURODRAFT_SEED make the run longer or different.

With `-s`, it ends by listing the commands, gestures, dialogs and edits that it has reached.
"""

import gc
import random

import pytest
from mixed import seeds
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from random_use.monkey import Monkey
from random_use.reach import Reach

from neurodraft.designer.widgets.theme import theme

ACTIONS = 500


@pytest.fixture(scope="module")
def reach():
    yield (counted := Reach())
    print(f"\n{counted.report()}")


@pytest.mark.parametrize("seed", seeds(1))
def test_random_use(launch, tmp_path, seed, qtbot, reach):
    random.seed(seed)  # the window draws the seeds of new weights from here
    widgets = len(QApplication.allWidgets())
    ui = launch()
    monkey = Monkey(ui, tmp_path, seed, reach)
    try:
        with qtbot.captureExceptions() as errors:
            for _ in range(ACTIONS):
                monkey.act()
                if errors:
                    raise errors[0][1]
            monkey.let_go()
            monkey.checks.undo_everything()
            while top := QApplication.activePopupWidget() or QApplication.activeModalWidget():
                top.close()
            # Whatever job or run is going, the window must close.
            for _ in range(50):
                if ui.window.close():
                    break
        assert not errors
    except BaseException as error:
        error.add_note("\n".join(["The last actions:", *monkey.log]))
        raise
    finally:
        monkey.stop()
        theme.set_scale(1)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    del ui, monkey
    gc.collect()
    assert len(QApplication.allWidgets()) <= widgets + 2  # Qt keeps its tooltip
