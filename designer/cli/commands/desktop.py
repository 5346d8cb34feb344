"""Add Neurodraft to the Linux desktop's applications, and make it open .ndraft files."""

import os
import re
import shutil
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ....core.errors import BadInput
from ....core.files import about, write_bytes
from ....resources import FOLDER


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take it off the desktop again")


def _quoted(word: str) -> str:
    """Quote a word for an Exec line, which is unescaped twice: as a value, and then as a command."""
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("\\", "\\\\").replace("%", "%%") + '"'


def run(args: Namespace) -> None:
    if sys.platform != "linux":
        raise BadInput("This command is for Linux desktops.")
    home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    entry = (FOLDER / "desktop" / "neurodraft.desktop").read_text(encoding="utf-8")
    files = {
        "applications/neurodraft.desktop": os.fsencode(entry.replace("@PYTHON@", _quoted(sys.executable))),
        "mime/packages/neurodraft.xml": (FOLDER / "desktop" / "neurodraft.xml").read_bytes(),
        "icons/hicolor/scalable/apps/neurodraft.svg": (FOLDER / "icons" / "neurodraft.svg").read_bytes(),
    }
    for name, content in files.items():
        path = home / name
        with about(path, "change"):
            path.unlink(missing_ok=True) if args.remove else path.parent.mkdir(parents=True, exist_ok=True)
        if not args.remove:
            write_bytes(path, content)
        print(f"{'Removed' if args.remove else 'Wrote'} {path}")
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(tool):
            subprocess.run([tool, home / folder], check=False, capture_output=True)
