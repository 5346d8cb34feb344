"""Opening and saving `.ndraft` files."""

from ..errors import Progress, no_progress
from ..exercise import Exercise
from ..files import FilePath, about, read_bytes, write_bytes
from ..network import Network
from ..project import Project
from ..text import decode
from .project_reading import decode_entry, loads
from .project_writing import dumps, json_line

__all__ = ["SUFFIX", "dumps", "load", "loads", "save"]

SUFFIX = ".ndraft"


def load(path: FilePath, progress: Progress = no_progress) -> Project:
    """Open a project, or raise `BadInput` with the cause and its place."""
    with about(path):
        return loads(decode(read_bytes(path)), progress)


def save(project: Project, path: FilePath, progress: Progress = no_progress) -> None:
    """Write a project. After a failure or `Cancelled`, the file is as it was."""
    with about(path, "write"):
        # Whatever is saved must open again. A network and its data were checked when they were made.
        loads(dumps(Project(Network(), None, project.training, None, project.notes, project.signed)).decode())
        if project.exercise:
            decode_entry(json_line(project.exercise), Exercise).check(
                project.network.structure.activation_table
            )
    write_bytes(path, dumps(project, progress))
