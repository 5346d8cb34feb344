"""Compiling the training kernel in the background, once for all windows."""

import atexit
import math
import os
import time
from contextlib import suppress
from functools import cache
from threading import Event, Thread

from PySide6.QtCore import QCoreApplication

from ...core.errors import Progress

_USUAL_SECONDS = 2.5
_over = Event()


def is_ready() -> bool:
    return _over.is_set()


@cache
def warm() -> None:
    """Begin, at the first sign that training is wanted."""
    Thread(target=_compile, name="kernel", daemon=True).start()
    atexit.register(_over.wait)
    if app := QCoreApplication.instance():
        app.aboutToQuit.connect(lambda: atexit.register(_leave))


def wait(progress: Progress) -> None:
    """For a job, which can then be cancelled although the compiler cannot."""
    began = time.monotonic()
    while not _over.wait(0.02):
        progress(1 - math.exp((began - time.monotonic()) / _USUAL_SECONDS))


def _compile() -> None:
    # A failure happens again in the job that needs the kernel, which reports it.
    with suppress(Exception):
        from ...core.training.run import warm_up

        warm_up()
    _over.set()


def _leave() -> None:
    """An ordinary exit must wait for the compiler, whose memory it frees. A user who quits need not."""
    if not is_ready():
        os._exit(0)
