"""A picture as data, from a pixel's place to its brightness or colour, and back again."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import limits
from ..arrays import Floats
from ..errors import BadInput, Progress, no_progress
from .column import Column
from .dataset import Dataset

USUAL_SIDE, LONGEST_SIDE = 64, 1000
PIXELS = limits.Limit(100_000_000, "pixels in one picture")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".ppm", ".pgm")
LUMA = np.array([0.299, 0.587, 0.114])
"""How much red, green and blue count towards brightness, from ITU-R BT.601."""


def picture_data(
    pixels: ArrayLike,
    colour: bool = False,
    side: int = USUAL_SIDE,
    source: str = "Picture",
    progress: Progress = no_progress,
) -> Dataset:
    """Make data of `pixels`: 0 to 255, top row first, of shape (height, width) or (height, width, 3 or 4).

    A larger picture shrinks until its longer side is `side`. Along that side x or y runs from −1 to 1,
    with y growing upwards. The targets run from 0 to 1, and what is transparent is white.
    """
    image = np.asarray(pixels)
    image = image[..., None] if image.ndim == 2 else image
    if image.ndim != 3 or image.shape[2] not in (1, 3, 4) or not image.size:
        raise BadInput(f"A picture needs rows of grey, RGB or RGBA pixels, not the shape {image.shape}.")
    if not 1 <= side <= LONGEST_SIDE:
        raise BadInput(f"A picture's side must be from 1 to {LONGEST_SIDE:,} pixels, not {side:,}.")
    PIXELS.check(image.shape[0] * image.shape[1])
    ratio = min(side / max(image.shape[:2]), 1)
    height, width = (max(round(length * ratio), 1) for length in image.shape[:2])
    rgb = np.broadcast_to(_shrunk(image, height, width, progress), (height, width, 3)).reshape(-1, 3)

    rows, columns = np.divmod(np.arange(height * width), width)
    longer = max(height, width)
    x, y = (2 * columns + 1 - width) / longer, (height - 1 - 2 * rows) / longer
    targets = (
        dict(zip(("red", "green", "blue"), rgb.T, strict=True)) if colour else {"brightness": rgb @ LUMA}
    )
    # Four decimals keep every one of the 256 levels apart, and the project file short.
    outputs = [Column(name, v.round(4), role="target", task="numbers") for name, v in targets.items()]
    return Dataset((Column("x", x), Column("y", y), *outputs), source, image_size=(width, height))


def _shrunk(image: NDArray[np.generic], height: int, width: int, progress: Progress) -> Floats:
    """Shrink a picture, so that each new pixel is the mean of those that it covers."""
    tops, lefts = (
        np.arange(new + 1) * old // new for new, old in zip((height, width), image.shape, strict=False)
    )
    result = np.empty((height, width, min(image.shape[2], 3)))
    for row in range(height):
        progress(row / height)
        band = on_white(image[tops[row] : tops[row + 1]])
        result[row] = np.add.reduceat(band.mean(axis=0), lefts[:-1]) / np.diff(lefts)[:, None]
    return result


def on_white(image: NDArray[np.generic]) -> Floats:
    """Convert levels of 0 to 255 to levels of 0 to 1. What is transparent becomes white."""
    levels = image.astype(float) / 255
    return 1 - (1 - levels[..., :3]) * levels[..., 3:] if levels.shape[2] == 4 else levels


def picture_of(data: Dataset) -> NDArray[np.uint8]:
    """Turn the data back into its picture, as RGB of shape (height, width, 3)."""
    if data.image_size is None:
        raise BadInput("The data is not a picture.")
    values = np.array([column.values for column in data.having("target")]).T
    if values.shape not in ((len(data), 1), (len(data), 3)):
        raise BadInput("A picture needs one output for brightness, or three for red, green and blue.")
    width, height = data.image_size
    return levels_of(values.reshape(height, width, -1))


def levels_of(values: Floats) -> NDArray[np.uint8]:
    """Convert values of shape (height, width, 1 or 3) to RGB from 0 to 255."""
    levels = (255 * np.nan_to_num(values).clip(0, 1)).round().astype(np.uint8)
    return np.broadcast_to(levels, (*values.shape[:2], 3)).copy()


def sample_picture(side: int = 256) -> NDArray[np.uint8]:
    """Draw a sailing boat under the sun, in RGB: smooth sky, straight edges, a circle and ripples."""
    y, x = np.meshgrid(np.linspace(1, -1, side), np.linspace(-1, 1, side), indexing="ij")
    image = np.array([250.0, 215, 170]) + ((y + 1) / 2)[..., None] * np.array([-170, -75, 60])
    sea = y < -0.42 + 0.035 * np.sin(11 * x)
    for where, colour in (
        (np.hypot(x - 0.55, y - 0.55) < 0.24, (255, 235, 110)),
        (sea, (25, 85, 150)),
        (sea & (np.sin(17 * y + 1.5 * np.sin(6 * x)) > 0.6), (70, 140, 200)),
        ((y > -0.52) & (y < -0.27) & (abs(x + 0.2) < 0.85 + y), (110, 40, 30)),
        ((y > -0.2) & (x > -0.17) & (y < 0.45 - 1.8 * x), (255, 255, 250)),
        ((y > -0.2) & (x < -0.25) & (y < 0.95 + 1.6 * x), (205, 50, 45)),
    ):
        image[where] = colour
    return image.round().astype(np.uint8)
