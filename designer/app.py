"""Start-up and shutdown."""

import ctypes
import gc
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import BadInput
from ..resources import FOLDER

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from .window import Window

SYSTEM_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0 fonts-dejavu-core"
)


def application(display: bool = True) -> "QApplication":
    """Return the one application. Without `display` it draws to memory, the same on every machine."""
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    if not display:
        os.environ["QT_HASH_SEED"] = "0"  # a PDF lists its fonts in the order of a hash table
    try:
        from PySide6.QtCore import qInstallMessageHandler
        from PySide6.QtGui import QIcon
        from PySide6.QtWidgets import QApplication

        from .application import Application

        if isinstance(running := QApplication.instance(), QApplication):
            return running
        if display:
            _check_display()
    except (ImportError, OSError) as error:
        raise BadInput(
            f"Qt lacks a system library: {error}\nOn Debian or Ubuntu, this installs what it needs:\n"
            f"  sudo apt-get install {SYSTEM_PACKAGES}"
        ) from None
    if not display:
        for name in ("QT_SCALE_FACTOR", "QT_SCREEN_SCALE_FACTORS", "QT_FONT_DPI", "QT_QPA_PLATFORMTHEME"):
            os.environ.pop(name, None)
        qInstallMessageHandler(_print_unless_about_the_screen)
        os.environ["QT_ENABLE_HIGHDPI_SCALING"] = "0"
    # Off the screen, Qt finds no font on Windows. A display is always there, and no window is shown on it.
    unseen = ["-platform", "windows" if sys.platform == "win32" else "offscreen"]
    app = Application(["neurodraft"] if display else ["neurodraft", *unseen])
    app.setApplicationName("Neurodraft")
    app.setDesktopFileName("neurodraft")
    app.setWindowIcon(QIcon(str(FOLDER / "icons" / "neurodraft.svg")))
    return app


def _print_unless_about_the_screen(_kind: object, _context: object, message: str) -> None:
    if not (message.startswith("This plugin does not support") or "Dpi" in message):
        print(message, file=sys.stderr)


def _check_display() -> None:
    """Look for the usual reasons why no display can be reached, since Qt would abort."""
    from PySide6.QtCore import QLibraryInfo

    if (
        sys.platform != "linux"
        or os.environ.get("QT_QPA_PLATFORM", "xcb") != "xcb"
        or os.environ.get("WAYLAND_DISPLAY")
    ):
        return
    if not os.environ.get("DISPLAY"):
        raise BadInput("There is no display for the window. The commands in `neurodraft --help` need none.")
    ctypes.CDLL(f"{QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)}/platforms/libqxcb.so")


def _collect_garbage() -> None:
    counts, thresholds = gc.get_count(), gc.get_threshold()
    if counts[0] > thresholds[0]:
        gc.collect(2 if counts[2] > thresholds[2] else 1 if counts[1] > thresholds[1] else 0)


def open_window(file: str | None) -> "Window":
    """Show the first window, with `file` or what was open last. `-` is a project on standard input."""
    from PySide6.QtCore import QTimer

    from ..core.formats.project_file import loads
    from ..core.text import decode
    from . import opening
    from .document.preferences import Preferences, home
    from .files import commands as files
    from .files import safety
    from .widgets.theme import ThemeName, theme
    from .window import Window

    preferences = Preferences(home())
    theme.apply(preferences.get("theme", ThemeName, "system"))  # pyright: ignore[reportArgumentType]
    window = Window(preferences)
    if file is None:
        files.start(window.context)
    elif file == "-":
        files.replace_project(window.context, loads(decode(sys.stdin.buffer.read())))
    else:
        QTimer.singleShot(0, window, lambda: opening.open_path(window.context, Path(file)))
    safety.offer_recovery(window.context)
    window.show()
    return window


def tune_for_frames() -> None:
    """Let nothing hold up the window's thread, such as BLAS waiting for a busy core."""
    from threadpoolctl import threadpool_limits

    # A frame lets go of the GIL at each array operation, and would wait 5 ms each time to get it back.
    sys.setswitchinterval(0.0002)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for SciPy's, which loads later
    threadpool_limits(1)


def run(file: str | None) -> int:
    # A collection in a worker thread could free a Qt object there, so only the timer below collects.
    gc.disable()
    app = application()
    from PySide6.QtCore import QTimer

    from .crashes import Reporter, keep_all_work
    from .document.preferences import home

    if sys.platform == "win32":  # or the taskbar shows Python's icon
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("Neurodraft")
    open_window(file)
    tune_for_frames()
    Reporter(home(), app).install()
    gc.freeze()
    collector = QTimer(app, interval=500)
    collector.timeout.connect(_collect_garbage)
    collector.start()
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, app.closeAllWindows))
    signal.signal(signal.SIGTERM, lambda *_: (keep_all_work(), os._exit(143)))
    return app.exec()
