"""Reading an image file with Qt, and opening a file or a folder of images as a table."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...core.data.picture import PIXELS
from ...core.data.pixels.folder import read_folder
from ...core.data.tables import ReadOptions, Table, open_table
from ...core.errors import BadInput, Progress, no_progress
from ...core.files import FilePath, about


def open_file_or_folder(path: FilePath, options: ReadOptions, progress: Progress = no_progress) -> Table:
    if path and Path(path).is_dir():
        return read_folder(Path(path), read_picture, options.picture, progress)
    return open_table(path, options, progress)


def read_picture(path: Path) -> NDArray[np.uint8]:
    """Read a picture as RGBA, the right way up. It uses no QObject that outlives it, so a job may call it."""
    from PySide6.QtGui import QImage, QImageReader  # commands that read a table start without Qt

    with about(path, "read"):
        path.open("rb").close()
        reader = QImageReader(str(path))
        reader.setDecideFormatFromContent(True)
        reader.setAutoTransform(True)
        PIXELS.check(reader.size().width() * reader.size().height())
        QImageReader.setAllocationLimit(8 * PIXELS.most // 2**20)
        image = reader.read().convertToFormat(QImage.Format.Format_RGBA8888)
        if image.isNull():
            raise BadInput("It is damaged, or no picture of a known kind. Save it as PNG or JPEG.")
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4).copy()
