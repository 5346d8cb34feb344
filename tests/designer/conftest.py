import gc
import threading

import pytest
from driver import Driver
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from neurodraft.designer import app as start_up
from neurodraft.designer.window import Window


@pytest.fixture(scope="session")
def qapp():
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    app = start_up.application()
    start_up.tune_for_frames()
    yield app
    # Offscreen, Qt frees a copied figure only after Python has gone, and crashes.
    QApplication.clipboard().clear()


@pytest.fixture
def launch(qtbot, tmp_path, monkeypatch):
    """Starts the product as the command does. Fails a test that leaves a thread or a window behind."""
    monkeypatch.setenv("NEURODRAFT_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    threads, tops = set(threading.enumerate()), set(QApplication.topLevelWidgets())
    gc.disable()

    def start(file=None):
        window = start_up.open_window(file and str(file))
        window.resize(1400, 880)
        driver = Driver(window)
        driver.activate()
        driver.settle()
        return driver

    yield start
    for window in list(Window.all):
        while top := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            top.close()
        window.session.cancel_gesture()
        window.session.document.open(window.session.project)
        assert window.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    assert [thread for thread in set(threading.enumerate()) - threads if not thread.daemon] == []
    assert [thread.name for thread in threading.enumerate() if thread.name.startswith("job")] == []
    assert [top for top in set(QApplication.topLevelWidgets()) - tops if isinstance(top, Window)] == []


@pytest.fixture
def ui(launch):
    """A window as it first starts, with XOR open."""
    return launch()


@pytest.fixture
def blank(ui):
    ui.push("Blank canvas")
    return ui
