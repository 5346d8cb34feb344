"""What is remembered between starts, apart from projects."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from PySide6.QtCore import QStandardPaths

from ...core.errors import BadInput
from ...core.files import write_bytes

_T = TypeVar("_T")


def home() -> Path:
    """Return the folder for preferences, recovery copies and the log."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("NEURODRAFT_HOME") or Path(usual, "neurodraft"))


class Preferences:
    """A JSON file that several processes share. One that is damaged or cannot be written stops nothing."""

    def __init__(self, folder: Path | None) -> None:
        """Read the preferences in `folder`. With no folder, nothing is read or written."""
        self.folder = folder
        self._values: dict[str, Any] = {}
        self._reload()

    def _reload(self) -> None:
        if self.folder:
            with suppress(OSError, ValueError, msgspec.MsgspecError, RecursionError):
                self._values |= msgspec.json.decode(
                    (self.folder / "preferences.json").read_bytes(), type=dict
                )

    def get(self, key: str, shape: type[_T], default: _T) -> _T:
        try:
            return msgspec.convert(self._values[key], shape)
        except (KeyError, msgspec.ValidationError):
            return default

    def set(self, key: str, value: object) -> None:
        self._reload()
        self._values[key] = msgspec.to_builtins(value)
        if self.folder:
            with suppress(OSError, BadInput, UnicodeError):
                self.folder.mkdir(parents=True, exist_ok=True)
                write_bytes(self.folder / "preferences.json", msgspec.json.encode(self._values))
