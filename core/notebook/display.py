"""A project as a figure, or in the window. Each has its own process, so Qt stays out of this one."""

import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..errors import Unsuccessful
from ..formats.project_file import dumps, save
from ..project import Project

_COMMAND = sys.executable, "-P", "-m", "neurodraft.designer.cli"
_FIGURE_ROWS = 2_000
"""A figure needs the data only for the ranges of its small maps."""
_START_SECONDS = 2
"""How long to listen for the window to fail."""


def figure(project: Project) -> bytes:
    """Draw the network as `neurodraft render` does, and return the PNG."""
    data = project.data
    if data and len(data) > _FIGURE_ROWS and not data.truth_table:
        data = data.only(np.linspace(0, len(data) - 1, _FIGURE_ROWS, dtype=np.intp))
    with tempfile.TemporaryDirectory() as folder:
        source, picture = Path(folder, "network.ndraft"), Path(folder, "network.png")
        save(project.but(data=data, experiment=None, learnt=()), source)
        done = subprocess.run([*_COMMAND, "render", source, "-o", picture], capture_output=True, check=False)
        _check(done.returncode, done.stderr)
        return picture.read_bytes()


def show(project: Project) -> None:
    """Open a copy of the project in the window. To bring edits back, save it there and `load` the file."""
    with tempfile.TemporaryFile() as content, tempfile.TemporaryFile() as messages:
        content.write(dumps(project))
        content.seek(0)
        # In a session of its own, the window outlives a restart of the notebook.
        window = subprocess.Popen([*_COMMAND, "-"], stdin=content, stderr=messages, start_new_session=True)
        _windows.append(window)
        with suppress(subprocess.TimeoutExpired):
            window.wait(_START_SECONDS)
            messages.seek(0)
            _check(window.returncode, messages.read())


_windows: list[subprocess.Popen[bytes]] = []
"""Python warns about a running process that nothing refers to."""


def _check(status: int, message: bytes) -> None:
    if status:
        raise Unsuccessful(message.decode(errors="replace").removeprefix("neurodraft: ").strip())
