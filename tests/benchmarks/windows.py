"""A real window for the benchmarks, and the time that it takes to answer an event."""

import gc
import time
from contextlib import contextmanager

import numpy as np
from driver import Driver
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from neurodraft.designer.app import application, tune_for_frames
from neurodraft.designer.document.preferences import Preferences
from neurodraft.designer.widgets.theme import theme
from neurodraft.designer.window import SIZE, Window

FRAME = 1 / 60


@contextmanager
def window_on(project, *tabs):
    application()
    tune_for_frames()
    theme.apply("light")
    gc.disable()  # as the product does
    window = Window(Preferences(None))
    window.resize(*SIZE)
    window.show()
    QTest.qWaitForWindowExposed(window)
    ui = Driver(window)
    ui.open(project)
    for tab in tabs:
        ui.page(tab)
    idle(0.3)
    try:
        yield ui
    finally:
        ui.session.cancel_gesture()
        ui.document.open(ui.session.project)
        window.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.enable()


def idle(seconds, until=lambda: False):
    """Let the window run, and return how long each turn of its loop took that did any real work."""
    turns, end = [], time.perf_counter() + seconds
    while (began := time.perf_counter()) < end and not until():
        QApplication.processEvents()
        turns.append(time.perf_counter() - began)
        time.sleep(0.001)
    return [turn for turn in turns if turn > 0.0005]


def frames(act, count=120):
    """Per frame at 60 a second: the time for `act(number)`, all painting, and any timers that were due."""
    times = []
    for number in range(count):
        began = time.perf_counter()
        act(number)
        QApplication.processEvents()
        QApplication.processEvents()
        times.append(time.perf_counter() - began)
        time.sleep(max(FRAME - times[-1], 0))
    return times


def dragging(ui, start, widget=None, reach=(60, 0), **how):
    """The frames of a drag that swings to and fro about `start`."""
    start = np.asarray(start, float)
    ui.hold(start, start + reach, widget, **how)
    assert ui.session.gesture
    times = frames(lambda n: ui.move(start + np.multiply(reach, abs(n % 20 - 10) / 10 * 1.5), widget))
    ui.session.cancel_gesture()
    ui.release(start, widget, **how)
    return times


def training(ui, seconds=2):
    """Press Train, and return the turns of the window's loop from when the first weights show."""
    ui.command("train")
    idle(30, lambda: ui.document.streaming)
    return idle(seconds)


def row(work, times, peers=None, note=""):
    spread = f"median {np.median(times) * 1000:.1f} ms, longest {max(times) * 1000:.0f} ms"
    return (
        f"{work}, 95th percentile",
        float(np.percentile(times, 95)),
        peers or {},
        "; ".join(filter(None, [spread, note])),
    )
