"""A Linux desktop's entry, file type and icon."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from ...resources import FOLDER
from . import START
from .files import ICON, remove_all, write_all


def _home() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")


def _quoted(word: str) -> str:
    """Quote a word for an Exec line, which is unescaped twice: as a value, and then as a command."""
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("\\", "\\\\").replace("%", "%%") + '"'


def _files() -> dict[Path, bytes]:
    home, entry = _home(), (FOLDER / "desktop" / "neurodraft.desktop").read_text(encoding="utf-8")
    command = " ".join([_quoted(sys.executable), *START])
    return {
        home / "applications/neurodraft.desktop": os.fsencode(entry.replace("@COMMAND@", command)),
        home / "mime/packages/neurodraft.xml": (FOLDER / "desktop" / "neurodraft.xml").read_bytes(),
        home / "icons/hicolor/scalable/apps/neurodraft.svg": ICON.read_bytes(),
    }


def _tell_the_desktop() -> None:
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(tool):
            subprocess.run([tool, _home() / folder], check=False, capture_output=True)


def add() -> list[Path]:
    written = write_all(_files())
    _tell_the_desktop()
    return written


def remove() -> list[Path]:
    removed = remove_all(*_files())
    _tell_the_desktop()
    return removed
