"""Writing and removing a launcher's files."""

from collections.abc import Mapping
from pathlib import Path

from ...core.files import about, write_bytes
from ...resources import FOLDER

ICON = FOLDER / "icons" / "neurodraft.svg"


def icon_as(kind: str, side: int) -> bytes:
    """Draw the icon in another format, such as `ico`."""
    from PySide6.QtCore import QBuffer, QSize
    from PySide6.QtGui import QImageReader, QImageWriter

    reader, buffer = QImageReader(str(ICON)), QBuffer()
    reader.setScaledSize(QSize(side, side))
    QImageWriter(buffer, kind.encode()).write(reader.read())
    return bytes(buffer.data().data())


def write_all(files: Mapping[Path, bytes]) -> list[Path]:
    for path, content in files.items():
        with about(path, "write"):
            path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, content)
    return list(files)


def remove_all(*paths: Path) -> list[Path]:
    for path in paths:
        with about(path, "remove"):
            path.unlink(missing_ok=True)
    return list(paths)
