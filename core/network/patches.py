"""The patches of a picture that a convolution or a pooling reads: their size, stride and padding."""

from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..errors import BadInput
from .pictures import PictureShape

Sides = int | tuple[int, ...]
"""One number for all sides, or (down, across). A padding may also be (top, left, bottom, right).

On a row of values, one number applies only along the row.
"""


class Slide(NamedTuple):
    """How a patch moves along one axis of a picture, which has `length` pixels."""

    length: int
    size: int
    stride: int
    before: int
    after: int
    """The padding at each end."""

    @property
    def stops(self) -> int:
        return (self.before + self.length + self.after - self.size) // self.stride + 1

    @property
    def starts(self) -> Ints:
        """Where the patch begins at each stop. In the padding that is below 0."""
        return np.arange(self.stops) * self.stride - self.before

    @property
    def ends(self) -> tuple[Ints, Ints]:
        """The first and the last pixel that the patch covers at each stop."""
        return self.starts.clip(min=0), (self.starts + self.size).clip(max=self.length) - 1


class Patches(NamedTuple):
    down: Slide
    across: Slide

    @property
    def size(self) -> tuple[int, int]:
        return self.down.size, self.across.size

    @property
    def stride(self) -> tuple[int, int]:
        return self.down.stride, self.across.stride

    @property
    def padding(self) -> tuple[int, int, int, int]:
        """Top, left, bottom and right."""
        return self.down.before, self.across.before, self.down.after, self.across.after

    @property
    def counts(self) -> tuple[int, int]:
        """The height and the width of the maps."""
        return self.down.stops, self.across.stops

    @property
    def pixels_read(self) -> int:
        """The pixels of one channel in all patches together."""
        rows, columns = (int((last - first + 1).sum()) for first, last in (self.down.ends, self.across.ends))
        return rows * columns

    def cut(self, picture: Ints) -> Ints:
        """Cut nodes of shape (channels, height, width) into patches, with −1 for the padding.

        Returns shape (map rows, map columns, channels, patch rows, patch columns).
        """
        padded = np.pad(picture, [(0, 0), *((each.before, each.after) for each in self)], constant_values=-1)
        every = np.lib.stride_tricks.sliding_window_view(padded, (len(picture), *self.size))[0]
        return every[:: self.down.stride, :: self.across.stride]

    def settings(self) -> tuple[Sides, Sides, Sides]:
        """Give the size, the stride and the padding, each as one number where that says the same."""

        def simplest(sides: tuple[int, ...], on_row: int) -> Sides:
            is_plain = _pair(sides[1], on_row if self.down.length == 1 else None) * (len(sides) // 2) == sides
            return sides[1] if is_plain else sides

        return simplest(self.size, 1), simplest(self.stride, 1), simplest(self.padding, 0)


def _pair(sides: Sides, down: int | None) -> tuple[int, ...]:
    return (sides if down is None else down, sides) if isinstance(sides, int) else sides


def patches_on(picture: PictureShape, size: Sides, stride: Sides, padding: Sides) -> Patches:
    """Lay patches over a picture. Raises `BadInput` where they do not fit."""
    is_row = picture.height == 1
    sizes, strides = (_pair(sides, 1 if is_row else None) for sides in (size, stride))
    pads = _pair(padding, 0 if is_row else None)
    if len(sizes) != 2 or len(strides) != 2 or len(pads) not in (2, 4):
        raise BadInput("Give its size, stride and padding as one number each, or as two, such as 3x5.")
    if min(*sizes, *strides) < 1 or min(pads) < 0:
        raise BadInput("Its size and its stride must be at least 1, and its padding at least 0.")
    patches = Patches(*map(Slide, picture[1:], sizes, strides, pads[:2], pads[-2:]))
    for slide in patches:
        if max(slide.before, slide.after) >= min(slide.size, slide.length + 1):
            raise BadInput("Its padding must be less than its size, and no more than what it reads.")
        if slide.stops < 1:
            read = f"a row of {picture.width:,}" if is_row else f"{picture.height}×{picture.width}"
            raise BadInput(f"What it reads is only {read}. Try a smaller size, or fewer layers before it.")
    return patches


def slides_through(length: int, first: Ints, last: Ints, usual_stride: int | None) -> list[Slide]:
    """Find each slide whose patch covers the pixels from `first` to `last` at its stops.

    A single stop does not tell its stride. It gets `usual_stride`, or else its size, if that fits.
    """
    stops, found = np.arange(len(first)), []
    if len(stops) > 1:
        # Padding hides less than a patch at each end, so the stride is near the mean step.
        least = max(int(first[-1] - first[0]) // (len(stops) - 1), 1)
        strides = range(least, least + int((last - first).max()) + 2)
    else:
        strides = [max(usual_stride or int(last[0]) + 1, length - int(last[0]))]
    for stride in strides:
        before = int((stops * stride - first).max())
        size = int((last - stops * stride).max()) + before + 1
        needed = max(int(stops[-1]) * stride + size - before - length, 0)
        for after in (before, needed):
            slide = Slide(length, size, stride, before, after)
            if before >= 0 and slide.stops == len(stops) and np.array_equal(slide.ends, (first, last)):
                found.append(slide)
                break
    return found
