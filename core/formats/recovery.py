"""A recovery copy of unsaved work. The data has a file of its own, written again only when it changes."""

import os
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from ..data.dataset import Dataset
from ..errors import BadInput, Progress, no_progress
from ..files import Stamp, about, read_bytes, write_bytes
from ..project import Project
from .project_reading import loads
from .project_writing import data_part, dumps, with_data_part

SUFFIX = ".recovery"


class Kept(msgspec.Struct, frozen=True):
    """What the work was, and where it belongs."""

    name: str
    path: bytes | None
    stamp: Stamp | None
    """Of the file at `path` when it was last opened or saved."""
    time: float
    data_file: str | None
    project: str
    drafts: dict[str, str] = {}
    """Text that was being typed into dialogs."""


class Copy:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._data: Dataset | None = None
        self._data_file: Path | None = None

    def write(
        self,
        project: Project,
        name: str,
        path: Path | None,
        stamp: Stamp | None,
        drafts: dict[str, str] | None = None,
    ) -> None:
        """Write the recovery copy. A failure at any point leaves the last copy whole."""
        if project.data is not self._data or not (self._data_file and self._data_file.exists()):
            data_file = None
            if project.data is not None:
                data_file = self.path.with_suffix(f".{os.urandom(4).hex()}.data")
                write_bytes(data_file, data_part(project.data))
            self._data, self._data_file = project.data, data_file
        kept = Kept(
            name.encode(errors="replace").decode(),
            path and os.fsencode(path),
            stamp,
            time.time(),
            self._data_file and self._data_file.name,
            dumps(project.but(data=None)).decode(),
            {key: text.encode(errors="replace").decode() for key, text in (drafts or {}).items()},
        )
        write_bytes(self.path, msgspec.json.encode(kept))
        self._remove(f"{self.path.stem}.*.data", but=self._data_file)

    def describe(self) -> Kept:
        with about(self.path):
            try:
                return msgspec.json.decode(read_bytes(self.path), type=Kept)
            except (msgspec.MsgspecError, ValueError, RecursionError):
                raise BadInput("The recovery copy is damaged.") from None

    def read(self, progress: Progress = no_progress) -> Project:
        kept = self.describe()
        with about(self.path):
            text = kept.project.encode()
            if kept.data_file:
                text = with_data_part(text, read_bytes(self.path.parent / Path(kept.data_file).name))
            text = text.decode(errors="replace")  # frees the bytes, which may be many
            return loads(text, progress)

    def remove(self) -> None:
        for pattern in (self.path.name, f"{self.path.stem}.*.data", f".{self.path.stem}.*.part"):
            self._remove(pattern)

    def _remove(self, pattern: str, but: Path | None = None) -> None:
        with suppress(OSError):
            for path in set(self.path.parent.glob(pattern)) - {but}:
                path.unlink()
