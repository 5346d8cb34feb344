"""Turning a drawing into a network's inputs, and its outputs into an answer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...answers import AnswerRule, is_probability
from ...arrays import Floats, Ints
from ...data.pixels.strokes import PictureStyle, draw, style_of
from ...data.samples import Samples
from ...network import Network
from ...network.pictures import PictureShape
from ...network.ranges import input_ranges
from ...text import percent, short
from ...training.row_choice import ClassTarget, class_targets

_MEASURED_CELLS = 400_000
_PLAIN_PAPER = 0.15
"""A background this near to the darkest or lightest value is paper. Any other belongs to a photograph."""


class Answer(NamedTuple):
    text: str
    """Such as “3  (99%)”."""
    output: int
    """The place of the output that gives the answer."""
    rivals: Ints
    """The places of the outputs that it has beaten."""
    sign: float
    """−1 when it is a low value of that output that gives the answer."""


class PictureReader:
    """Knows which input is which pixel. Make a new one when the wiring or the data changes."""

    def __init__(self, network: Network, samples: Samples | None, rule: AnswerRule) -> None:
        structure, picture = network.structure, network.structure.input_picture
        assert picture is not None
        self.nodes: Ints = picture.ravel()
        self.places: Ints = network.inputs.searchsorted(picture)
        """Per pixel its place among the inputs, in shape (channels, height, width)."""
        shape = PictureShape(*picture.shape)
        if samples:
            rows = samples.some_inputs(_MEASURED_CELLS)[:, self.places.ravel()]
            self.style, self._low, self._high = style_of(rows, shape), float(rows.min()), float(rows.max())
        else:
            ranges = input_ranges(network)[self.places]
            self._low, self._high = float(ranges.min()), float(ranges.max())
            self.style = PictureStyle.usual(shape, self._low, self._high)
        copy = structure.picture_of(network.outputs)
        self.copy_places = None if copy is None else network.outputs.searchsorted(copy)
        """The same among the outputs, when they are a picture too."""
        everything = np.ones(len(network.outputs), bool)
        self.targets = [] if copy is not None else class_targets(network, rule, everything)
        self._rule, self._outputs = rule, network.nodes_at(network.outputs)

    def drawn(self, strokes: Sequence[ArrayLike]) -> Floats:
        """Give the values of `nodes` for a drawing in the unit square, centred and scaled as the data is.

        A picture of one row is a signal, so there the drawing is its graph.
        """
        channels, height, width = self.style.shape
        if height > 1 or not strokes:
            return draw(strokes, self.style)
        x, y = np.concatenate([np.reshape(stroke, (-1, 2)) for stroke in strokes]).T
        order = np.argsort(x, kind="stable")
        heights = 1 - np.interp((np.arange(width) + 0.5) / width, x[order], y[order])
        return np.tile(self._low + heights * (self._high - self._low), channels)

    def levels(self, pixels: Floats) -> Floats:
        """Turn a picture in the user's units into levels from 0 to 1.

        One channel gives the amount of ink. Three give the brightness of red, green and blue.
        """
        reach = (self._high - self._low) or 1.0
        levels, paper = (pixels - self._low) / reach, (self.style.paper - self._low) / reach
        if len(pixels) == 3 or paper <= _PLAIN_PAPER:
            return levels
        return 1 - levels if paper >= 1 - _PLAIN_PAPER else levels.mean(axis=0, keepdims=True).repeat(3, 0)

    def answer(self, outputs: Floats) -> Answer | None:
        """Read the outputs of one row. The answer is that of the first target."""
        if self.copy_places is not None or not len(outputs):
            return None
        if not self.targets or not np.isfinite(outputs).all():
            return Answer(f"{self._outputs[0].name} = {short(float(outputs[0]))}", 0, np.arange(0), 1.0)
        return self._class_answer(self.targets[0], outputs)

    def _class_answer(self, target: ClassTarget, outputs: Floats) -> Answer:
        chosen, group = int(target.classes(self._rule.on(outputs[None]))[0]), target.outputs
        place = int(group[chosen if len(group) > 1 else 0])
        node, value, label = self._outputs[place], float(outputs[place]), target.labels[chosen]
        low = value < outputs[group].mean() if len(group) > 1 else chosen == 0
        if len(group) == 1 and node.category is None:
            label = f"{node.name} = {label}"
        if is_probability(node):
            sureness = percent(round(1 - value if low and len(group) == 1 else value, 2))
        else:
            sureness = f"score {short(value)}"
        return Answer(f"{label}  ({sureness})", place, group[group != place], -1.0 if low else 1.0)
