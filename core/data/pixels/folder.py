"""Reading a folder of images, with a subfolder for each class, as a table of pixels."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ... import limits
from ...arrays import Floats
from ...errors import BadInput, Progress, listed, no_progress
from ...files import about
from ...network.pictures import PictureShape
from ...text import counted
from ..column import Column
from ..dataset import Dataset
from ..hints import FILE_NAME
from ..picture import IMAGE_SUFFIXES, LUMA, on_white
from ..reading.builder import Table
from ..reading.pieces import CELL_BREAK
from .columns import pixel_columns

Decode = Callable[[Path], NDArray[np.uint8]]
"""Reads an image file as RGBA, of shape (height, width, 4)."""
_LONGEST_SIDE, _SAMPLE_FILES, _LINES_READ = 32, 30, 256


def read_folder(
    folder: Path, decode: Decode, shape: PictureShape | None = None, progress: Progress = no_progress
) -> Table:
    """Make a row of each image, with values from 0 to 255. Images outside any subfolder have no class.

    Without a `shape`, they take their commonest size, shrunk to at most 32 a side, and keep any colour.
    """
    with about(folder, "read"):
        files, others = _image_files(folder)
    shape = shape or _usual_shape(files, decode)
    if shape.channels not in (1, 3):
        raise BadInput(f"An image has 1 channel for grey or 3 for colour, not {shape.channels}.")
    limits.NODES.check(shape.size)
    limits.CELLS.check(len(files) * (shape.size + 2))
    pictures, resized = np.empty((len(files), shape.size), np.uint8), 0
    for row, path in enumerate(files):
        progress(row / len(files))
        image = decode(path)
        resized += image.shape[:2] != shape[1:]
        pictures[row] = _in_shape(image, shape).round().ravel()

    names = [_text(path.relative_to(folder).as_posix()) for path in files]
    texts = {"file": names}
    columns = [replace(Column.of_text("file", names, "ignored"), reason=FILE_NAME)]
    columns += pixel_columns(pictures, shape)
    if any(classes := [name.rpartition("/")[0] for name in names]):
        columns.append(Column.of_text("class", [name or None for name in classes], "target"))
        texts["class"] = classes
    notes = [f"{counted(len(files), 'image')}, read as {shape}"]
    notes += [f"{resized:,} resized"] * bool(resized)
    left_out = [f"{counted(others, 'other file or folder', 'other files or folders')} left out"] * bool(
        others
    )
    return Table(
        Dataset(tuple(columns), folder.resolve().name),
        (*notes, *left_out),
        warnings=tuple(f"{note}." for note in left_out),
        header=list(texts),
        of_images=True,
        texts=[[partial(CELL_BREAK.join, cells)] for cells in texts.values()],
    )


def _text(name: str) -> str:
    """Replace bytes that are no text, which a project could not save."""
    return name.encode(errors="replace").decode()


def _image_files(folder: Path) -> tuple[list[Path], int]:
    """List the images in the folder and its subfolders, and count what else is there."""

    def inside(folder: Path) -> list[Path]:
        return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX")))

    found = [each for path in inside(folder) for each in (inside(path) if path.is_dir() else [path])]
    files = [path for path in found if path.suffix.lower() in IMAGE_SUFFIXES and path.is_file()]
    if not files:
        deeper = dict.fromkeys(path.parent.name for path in found if path.is_dir())
        advice = (
            f"Open one of the folders inside it: {listed(deeper)}." if deeper else "Use PNG or JPEG files."
        )
        raise BadInput(f"It is a folder with no images, and no subfolder of images for each class. {advice}")
    return files, len(found) - len(files)


def _usual_shape(files: list[Path], decode: Decode) -> PictureShape:
    sizes, coloured = Counter[tuple[int, ...]](), False
    for image in map(decode, files[:: len(files) // _SAMPLE_FILES + 1]):
        sizes[image.shape[:2]] += 1
        coloured |= bool(np.ptp(_thinned(image)[..., :3], axis=2).max() > 8)
    (height, width), channels = sizes.most_common(1)[0][0], 3 if coloured else 1
    room = (limits.CELLS.most // len(files) - 2) / (channels * height * width)
    ratio = min(_LONGEST_SIDE / max(height, width), max(room, 0) ** 0.5, 1)
    return PictureShape(channels, max(int(height * ratio + 1e-9), 1), max(int(width * ratio + 1e-9), 1))


def _thinned(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Skip lines of a large image. A few hundred are plenty to average."""
    return image[:: image.shape[0] // _LINES_READ or 1, :: image.shape[1] // _LINES_READ or 1]


def _in_shape(image: NDArray[np.uint8], shape: PictureShape) -> Floats:
    """Stretch or shrink an image. Each new pixel is the mean of the area that it covers."""
    colours = 255 * on_white(_thinned(image))
    channels = (colours @ LUMA)[None] if shape.channels == 1 else colours.transpose(2, 0, 1)
    return _overlaps(shape.height, channels.shape[1]) @ channels @ _overlaps(shape.width, channels.shape[2]).T


@lru_cache(maxsize=16)
def _overlaps(new: int, old: int) -> Floats:
    """Return the share that each old pixel has in each new one, in shape (new, old)."""
    borders = np.linspace(0, old, new + 1)[:, None]
    return np.diff((borders - np.arange(old)).clip(0, 1), axis=0) * new / old
