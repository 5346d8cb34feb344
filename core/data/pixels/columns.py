"""Which columns of a table are the pixels of a picture."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Ints
from ...errors import BadInput, quoted
from ...network.pictures import PictureShape
from ..column import Column
from ..dataset import Dataset

COLOURS = ("red", "green", "blue")


def parse_shape(text: str) -> PictureShape:
    """Read a height and a width such as `8x8`, and perhaps the channels, as in `32x32x3`."""
    parts = re.split(r"\s*[x×*,]\s*|\s+", text.strip().lower())
    if len(parts) not in (2, 3) or not all(re.fullmatch(r"0*[1-9][0-9]{0,8}", part) for part in parts):
        raise BadInput(f"{quoted(text)} is not a picture's size. Give its height and width, such as 8x8.")
    height, width, *channels = map(int, parts)
    return PictureShape(channels[0] if channels else 1, height, width)


def pixel_columns(pictures: ArrayLike, shape: PictureShape) -> list[Column]:
    """Make columns r1c1, r1c2, … for pictures of shape (rows, pixels). They share its memory."""
    matrix = np.asfortranarray(pictures, float)
    matrix.flags.writeable = False
    colours = [f"{colour} " for colour in COLOURS] if shape.channels > 1 else [""]
    return [
        Column(f"{colours[channel]}r{row + 1}c{column + 1}", values, pixel=(channel, row, column))
        for (channel, row, column), values in zip(shape.pixels(), matrix.T, strict=True)
    ]


def pixels_of(data: Dataset) -> list[Column]:
    """List the inputs that are pixels, in the picture's order."""
    return sorted((c for c in data.having("input") if c.pixel), key=lambda column: column.pixel or ())


def shape_of(data: Dataset) -> PictureShape | None:
    """Find the shape of the picture in each row, if the inputs hold a whole one."""
    pixels = [column.pixel for column in pixels_of(data)]
    if not pixels or pixels[-1] is None:
        return None
    shape = PictureShape(*(place + 1 for place in pixels[-1]))
    return shape if shape.size == len(pixels) and pixels == shape.pixels() else None


def some_rows(data: Dataset, count: int) -> Ints:
    """Pick up to `count` rows from all over the table, the same ones every time."""
    return np.random.default_rng(0).choice(len(data), min(count, len(data)), replace=False)


def with_pixels(data: Dataset, shape: PictureShape | None) -> Dataset:
    """Read the inputs, in their order, as a picture of this shape. None makes them plain columns again."""
    if shape == shape_of(data):
        return data
    plain = data.with_columns(replace(column, pixel=None) for column in data.columns if column.pixel)
    if shape is None:
        return plain
    inputs = plain.having("input")
    if shape.size != len(inputs):
        raise BadInput(
            f"A picture of {shape} has {shape.size:,} values, and the data has {len(inputs):,} inputs. "
            "Give another size, or ignore the columns that are not pixels."
        )
    for column in inputs:
        if column.type != "number":
            raise BadInput(f"Column {quoted(column.name)} cannot be a pixel, because it holds no numbers.")
    return plain.with_columns(replace(c, pixel=at) for c, at in zip(inputs, shape.pixels(), strict=True))
