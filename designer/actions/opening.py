"""What happens to a file that is opened or dropped, by its kind."""

from pathlib import Path

from ...core.formats.project_file import SUFFIX
from .command import Desk
from .files import open_project


def kinds() -> str:
    """The filters of the Open dialog."""
    return f"Neurodraft projects (*{SUFFIX});;All files (*)"


def open_path(desk: Desk, path: Path) -> None:
    open_project(desk, path)
