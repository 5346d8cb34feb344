"""Drawing digits as varied handwriting: each has its own shape, slant, width, wobble and pen."""

import numpy as np
from numpy.random import Generator as Random

from ... import limits
from ...arrays import Floats, slices
from ...network.pictures import PictureShape
from ..noise import blurred
from .digit_shapes import SHAPES, strokes_of
from .strokes import PictureStyle, draw, even_segments, ink_cover

INK = 255
_AT_ONCE = 250
_WAVES = np.array([1.5, 3.0, 3.0, 6.0], np.float32), np.array([0.07, 0.04, 0.04, 0.012], np.float32)
"""How quickly and how far each wave bends a digit of height 1."""


def draw_digits(rng: Random, count: int, noise: float, side: int) -> tuple[Floats, Floats]:
    """Return pictures of shape (count, side²) with whole numbers from 0 to 255, and the digit in each."""
    limits.CELLS.check(count * (side * side + 1))
    style = PictureStyle.usual(PictureShape(1, side, side))
    digits, choices = np.arange(count) % 10, rng.random(count)
    pictures = np.empty((count, side * side), np.uint8)
    for digit, shapes in enumerate(SHAPES):
        for number, shape in enumerate(shapes):
            rows = np.flatnonzero((digits == digit) & ((choices * len(shapes)).astype(int) == number))
            for part in slices(len(rows), _AT_ONCE):
                cover = _written(rng, shape, len(rows[part]), style).reshape(-1, side * side)
                if noise:
                    cover = blurred(rng, cover, noise / 2).clip(0, 1)
                pictures[rows[part]] = (INK * cover).round()
    return np.asfortranarray(pictures).astype(float), digits.astype(float)


def sample_digit() -> Floats:
    """Draw a neat 3, from 0 to 1 in shape (1, 8, 8)."""
    shape = PictureShape(1, 8, 8)
    return draw(strokes_of(SHAPES[3][0]), PictureStyle.usual(shape)).reshape(shape)


def _written(rng: Random, shape: str, count: int, style: PictureStyle) -> Floats:
    """Write one shape `count` times, each time in another hand."""
    segments = even_segments(strokes_of(shape), 24 + 3 * style.shape.height // 2).astype(np.float32)
    points = segments.swapaxes(0, 1).reshape(2, -1)
    # Waves bend the paper and not each stroke, so that strokes which met still meet.
    speeds, sizes = _WAVES
    directions = rng.standard_normal((count, len(speeds), 2), np.float32) * speeds[:, None]
    phases = 2 * np.pi * rng.random((count, len(speeds), 1), np.float32)
    pushes = rng.standard_normal((count, 2, len(speeds)), np.float32) * sizes
    bent = points + pushes @ np.sin(directions @ points + phases)

    width = np.exp(rng.normal(0.05, 0.2, count))
    slant = rng.normal(0.05, 0.2, count)
    turn = rng.normal(0, 0.08, count)
    hands = np.array([[width, -slant - turn], [width * turn, np.ones(count)]]).transpose(2, 0, 1)
    written = (hands @ bent).reshape(count, 2, 2, -1).swapaxes(1, 2)
    return ink_cover(
        written, style, style.thickness * rng.uniform(0.7, 1.4, count), rng.uniform(0.92, 1, count)
    )
