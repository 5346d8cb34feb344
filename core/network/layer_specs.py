"""What a layer is to be: a number of fully connected neurons, a convolution or a pooling, and its text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from ..errors import BadInput, quoted
from .patches import Patches, Sides, patches_on
from .pictures import PictureShape


@dataclass(frozen=True)
class Convolution:
    """Each filter slides one kernel over all channels, and makes one feature map."""

    filters: int
    size: Sides = 3
    stride: Sides = 1
    padding: Sides = 0

    def patches(self, picture: PictureShape) -> Patches:
        return patches_on(picture, self.size, self.stride, self.padding)

    def __str__(self) -> str:
        return _text("conv", [self.filters, self.size, self.stride, self.padding], [1, 0])


@dataclass(frozen=True)
class Pooling:
    """Each map shrinks to the largest value, or the mean, of each patch. A mean counts padding as 0."""

    size: Sides = 2
    kind: Literal["max", "mean"] = "max"
    stride: Sides | None = None
    """None is the size, so that the patches just touch."""
    padding: Sides = 0

    def patches(self, picture: PictureShape) -> Patches:
        return patches_on(picture, self.size, self.size if self.stride is None else self.stride, self.padding)

    def __str__(self) -> str:
        numbers = [self.size, self.stride or self.size, self.padding]
        return _text("pool" if self.kind == "max" else "mean", numbers, [self.size, 0])


LayerSpec = int | Convolution | Pooling

_NUMBER = "[0-9]{1,9}"
_LAYER = rf"[a-z]+(?::{_NUMBER}(?:[x×]{_NUMBER})*)+|{_NUMBER}"
_POOLINGS: dict[str, Literal["max", "mean"]] = {"pool": "max", "max": "max", "mean": "mean", "avg": "mean"}
_FORMS = "conv:FILTERS:SIZE, pool:SIZE or mean:SIZE. A :STRIDE and a :PADDING may follow"


def parse_layers(text: str) -> list[LayerSpec]:
    """Read layers from a text such as `8,8` or `conv:4:3,pool:2,16`. An empty text means no layers."""
    plain = re.sub(r"\s*:\s*", ":", " ".join(text.lower().split())).rstrip(", ")
    # Each layer is taken whole, so that the x of `conv:4:3x5` is never read as the gap before another.
    if not re.fullmatch(rf"((?>{_LAYER})((?> ?[-–,;x×] ?| )(?>{_LAYER}))*)?", plain):
        example = "conv:4:3,pool:2,16" if re.search("conv|pool|mean|:", plain) else "8,8"
        raise BadInput(f"{quoted(text)} is not a list of layer sizes. Try {example}.")
    return [_parse_layer(layer) for layer in re.findall(_LAYER, plain)]


def parse_hidden(layers: str | int | Iterable[str | int]) -> list[LayerSpec]:
    """Read all the hidden layers from a text, a number or a list of those. `0` and `none` mean no layers."""
    text = str(layers) if isinstance(layers, str | int) else ",".join(map(str, layers))
    specs = [] if text.strip().lower() == "none" else parse_layers(text)
    return [] if specs == [0] else specs


def _parse_layer(text: str) -> LayerSpec:
    if text.isdigit():
        return int(text)
    word, *fields = text.split(":")
    numbers: list[Sides] = [int(n) if n.isdigit() else tuple(map(int, re.split("[x×]", n))) for n in fields]
    if word == "conv" and 2 <= len(numbers) <= 4 and isinstance(numbers[0], int):
        return Convolution(numbers[0], *numbers[1:])
    if word in _POOLINGS and len(numbers) <= 3:
        return Pooling(numbers[0], _POOLINGS[word], *numbers[1:])
    raise BadInput(f"{quoted(text)} is not a layer. Write a number of neurons, {_FORMS}.")


def _text(word: str, numbers: list[Sides], usual_ends: list[Sides]) -> str:
    """Write a layer as `parse_layers` reads it, without the last numbers where those are the usual ones."""
    while usual_ends and numbers[-1] == usual_ends.pop():
        numbers.pop()
    return ":".join([word, *(str(n) if isinstance(n, int) else "x".join(map(str, n)) for n in numbers)])


def shape_after(picture: PictureShape, spec: LayerSpec) -> PictureShape:
    """Give the shape of the layer that reads `picture`. Fully connected neurons count as one row."""
    if isinstance(spec, int):
        return PictureShape(1, 1, spec)
    try:
        height, width = spec.patches(picture).counts
    except BadInput as error:
        raise BadInput(f"The layer {spec} cannot be built. {error}") from None
    return PictureShape(spec.filters if isinstance(spec, Convolution) else picture.channels, height, width)


def layer_shapes(inputs: int | PictureShape, specs: Sequence[LayerSpec]) -> list[PictureShape]:
    """List the shapes of the inputs, and then of each layer."""
    shapes = [PictureShape(1, 1, inputs) if isinstance(inputs, int) else inputs]
    for spec in specs:
        if not shapes[-1].size:
            break
        shapes.append(shape_after(shapes[-1], spec))
    if min(shape.size for shape in shapes) < 1:
        raise BadInput("Every layer needs at least one node.")
    return shapes


def edge_count(picture: PictureShape, spec: LayerSpec) -> int:
    """Count the edges into the layer that reads `picture`."""
    if isinstance(spec, int):
        return picture.size * spec
    filters = spec.filters if isinstance(spec, Convolution) else 1
    return filters * picture.channels * spec.patches(picture).pixels_read


def parameter_count(picture: PictureShape, spec: LayerSpec, biases: bool = True) -> int:
    """Count the weights and biases that the layer which reads `picture` can learn."""
    if isinstance(spec, Convolution):
        height, width = spec.patches(picture).size
        return spec.filters * (picture.channels * height * width + biases)
    return (picture.size + biases) * spec if isinstance(spec, int) else 0
