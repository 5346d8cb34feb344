"""Pictures as inputs: a picture's shape, and which input is which pixel."""

from itertools import product
from typing import NamedTuple

from ..errors import BadInput
from .model import Network


class PictureShape(NamedTuple):
    """Pixels are listed channel by channel, and each channel row by row. A row of values has height 1."""

    channels: int
    height: int
    width: int

    @property
    def size(self) -> int:
        return self.channels * self.height * self.width

    def pixels(self) -> list[tuple[int, int, int]]:
        """List each pixel's channel, row and column."""
        return list(product(range(self.channels), range(self.height), range(self.width)))

    def __str__(self) -> str:
        return f"{self.height}×{self.width}" + (f"×{self.channels}" if self.channels > 1 else "")


def picture_shape(network: Network) -> PictureShape | None:
    """Find the shape of the picture that the network reads, if it reads one."""
    picture = network.structure.input_picture
    return None if picture is None else PictureShape(*picture.shape)


def check_picture(shape: PictureShape, inputs: int) -> None:
    if shape.size != inputs:
        raise BadInput(f"A picture of {shape} needs {shape.size:,} inputs, but there are {inputs:,}.")
