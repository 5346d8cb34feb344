"""Turning the strokes of a pen into pictures that look like those of a data set."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...network.pictures import PictureShape

_MEASURED_PICTURES = 500
_SEGMENTS_OF_A_DRAWING = 400
_GREY_EDGES = 0.7
"""Even the thinnest line measures this thick, because of the grey pixels along its edges."""
_BLUR = 0.45
"""The deviation of the blur around a stroke, as a share of how far its ink reaches."""


class PictureStyle(NamedTuple):
    """How the pictures of a data set look. Lengths are in pixels."""

    shape: PictureShape
    paper: float
    """The value of the background."""
    ink: float
    """The value in the middle of a stroke. It is below `paper` for dark ink on white."""
    extent: float
    """The longer side of the box around a figure, as a share of the picture's side."""
    thickness: float

    @staticmethod
    def usual(shape: PictureShape, paper: float = 0.0, ink: float = 1.0) -> "PictureStyle":
        """Fill a picture of 8×8, and leave MNIST's margin of 4 pixels at 28×28."""
        side = min(shape.height, shape.width)
        extent = float(np.interp(side, (8, 28), (1, 20 / 28)))
        return PictureStyle(shape, paper, ink, extent, 0.125 * extent * side)


def paper_and_ink(pictures: Floats) -> tuple[float, float]:
    """Find the usual value at the border, and the value farthest from it. The last two axes are a picture."""
    border = np.concatenate([pictures[..., [0, -1], :].ravel(), pictures[..., [0, -1]].ravel()])
    paper, low, high = float(np.median(border)), float(pictures.min()), float(pictures.max())
    return paper, paper + 1 if low == high else high if high - paper >= paper - low else low


def style_of(rows: Floats, shape: PictureShape) -> PictureStyle:
    """Measure the style of pictures of shape (rows, pixels). Without rows, it is the usual one."""
    pictures = rows[:: len(rows) // _MEASURED_PICTURES + 1].reshape(-1, *shape)
    pictures = pictures[np.isfinite(pictures).all(axis=(1, 2, 3))]
    if not len(pictures):
        return PictureStyle.usual(shape)
    paper, ink = paper_and_ink(pictures)
    cover = (pictures.mean(axis=1) - paper) / (ink - paper)
    grain = min(np.quantile(cover[:, [0, -1]][..., [0, -1]], 0.95), 0.5)  # the corners hold only noise
    cover = ((cover - grain) / (1 - grain)).clip(0, 1)
    cover = cover[cover.any(axis=(1, 2))]
    if not len(cover):
        return PictureStyle.usual(shape, paper, ink)
    cover /= cover.max(axis=(1, 2), keepdims=True)
    extents = np.maximum(cover.max(axis=2).mean(axis=1), cover.max(axis=1).mean(axis=1))
    # A stroke's area is its length times its thickness, and its outline is twice its length.
    framed = np.pad(cover, ((0, 0), (1, 1), (1, 1)))
    outlines = np.hypot(np.diff(framed, axis=1)[..., 1:], np.diff(framed, axis=2)[:, 1:]).sum(axis=(1, 2))
    measured = float(np.median(2 * cover.sum(axis=(1, 2)) / outlines))
    thickness = math.sqrt(max(measured**2 - _GREY_EDGES**2, 0.25))
    # A pixel at the figure's edge is only partly covered, and yet it belongs to the figure.
    extent = min(float(np.median(extents)) + 0.6 / min(shape.height, shape.width), 1)
    return PictureStyle(shape, paper, ink, extent, thickness)


def draw(strokes: Sequence[ArrayLike], style: PictureStyle) -> Floats:
    """Draw strokes, centred and scaled in this style, and return the pixels' values in their order.

    A stroke is a list of points (x, y) in any unit, with y growing downwards. One point is a dot.
    """
    lines = [line for stroke in strokes if len(line := np.asarray(stroke, float).reshape(-1, 2))]
    cover = np.zeros(style.shape[1:])
    if lines:
        segments = even_segments(lines, _SEGMENTS_OF_A_DRAWING)
        cover = ink_cover(segments[None], style, np.array([style.thickness]))[0]
    return np.tile(style.paper + (style.ink - style.paper) * cover.ravel(), style.shape.channels)


def even_segments(lines: Sequence[Floats], count: int) -> Floats:
    """Cut lines into about `count` segments of equal length, in shape (2 ends, x and y, segments)."""
    distances = [np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum()) for line in lines]
    step = sum(along[-1] for along in distances) / count or 1
    parts = []
    for line, along in zip(lines, distances, strict=True):
        stops = np.linspace(0, along[-1], math.ceil(along[-1] / step) + 1)
        points = np.array([np.interp(stops, along, coordinate) for coordinate in line.T])
        # A segment without length at each end stands for the round tip of the pen.
        points = np.pad(points, ((0, 0), (1, 1)), "edge")
        parts.append(np.array([points[:, :-1], points[:, 1:]]))
    return np.concatenate(parts, axis=2)


def ink_cover(segments: Floats, style: PictureStyle, thickness: Floats, zoom: Floats | float = 1.0) -> Floats:
    """Find how much of each pixel is under ink, from 0 to 1, in shape (pictures, height, width).

    `segments` has shape (pictures, 2 ends, x and y, segments). `thickness` and `zoom` are per picture.
    """
    sides = np.array([style.shape.width, style.shape.height])
    middles, lengths = _placed(segments, sides, style.extent * np.reshape(zoom, (-1, 1)), thickness[:, None])
    # A blurred point is a product of a blur across and one down, so a matrix product adds up all the points.
    reach = ((thickness + 1) / 2).astype(np.float32)[:, None, None]
    blur = _BLUR * reach
    across, down = (
        np.exp(-0.5 * np.square((np.arange(side, dtype=np.float32) + 0.5 - at[..., None]) / blur).clip(0, 60))
        for side, at in zip(sides, middles.astype(np.float32).swapaxes(0, 1), strict=True)
    )
    lengths = lengths.astype(np.float32)[..., None]
    weights = np.where(lengths > 0, lengths / (blur * math.sqrt(2 * math.pi)), 0.5)
    density = (down * weights).swapaxes(1, 2) @ across
    # Beside a long line the density is exp(−distance² / 2 blur²), which gives the distance back.
    distance = blur * np.sqrt(-2 * np.log(density.clip(1e-9, 1)))
    return (reach - distance).clip(0, 1).astype(float)


def _placed(segments: Floats, sides: Floats, extent: Floats, thickness: Floats) -> tuple[Floats, Floats]:
    """Scale each figure, and centre its mass as far as it fits. Return the segments' middles and lengths."""
    middles, lengths = segments.mean(axis=1), np.hypot(*(segments[:, 1] - segments[:, 0]).swapaxes(0, 1))
    low, high = middles.min(axis=2), middles.max(axis=2)
    room = np.maximum(extent * sides - thickness, 0.1)
    fullness = ((high - low) / room).max(axis=1, keepdims=True)
    scale = 1 / np.where(fullness > 0, fullness, 1)
    mass = lengths[:, None] + 1e-9 / scale[..., None]  # dots have no length
    shift = sides / 2 - scale * (middles * mass).sum(axis=2) / mass.sum(axis=2)
    shift = shift.clip(thickness / 2 - scale * low, sides - thickness / 2 - scale * high)
    return middles * scale[..., None] + shift[..., None], lengths * scale
