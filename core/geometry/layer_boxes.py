"""The box of one folded layer. Lengths are about the pixels that it takes on a laptop's canvas."""

import math
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..network import Network
from ..network.input_columns import as_columns
from ..network.map_layers import map_layers
from ..network.short_names import short_names
from .drawing import NodeBox
from .kernels import kernel_sheets, patch_text

HEIGHT = 344.0
_PAD = 6.0
_LETTER = 7.2
_MAX_LETTERS = 16
_RAGGED = 0.85
"""A grid with a short last row must have tiles that are clearly larger, to be chosen."""
_MAX_BARS = 26
_ROWS_PER_LIST, _MAX_LISTS = 24, 3
_MAX_TILES, _MAX_REGION_TILES = 512, 160
_MAX_CATEGORY_LETTERS = 11


def layer_box(network: Network, layer: int, width: float) -> NodeBox:
    """Shape the box of a layer, with its corner at the origin. It stays near `width` if its content can."""
    structure = network.structure
    nodes, is_last = structure.layers[layer], layer == len(structure.layers) - 1
    picture, found = structure.picture_of(nodes), map_layers(network).get(layer)
    if found:
        box = _maps(found.maps, width, kernel_sheets(found) if found.is_convolution else None)
        box = replace(box, band_label=patch_text(found))
    elif picture is not None:
        is_end = (layer == 0 or is_last) and structure.input_picture is not None
        is_image = is_end and len(picture) in (1, 3) and picture.shape[1] > 1
        box = _picture(picture, width) if is_image else _maps(picture, width, None)
    elif layer == 0:
        box = _named_rows(network, nodes) or _grid("values", nodes, width)
    elif is_last and len(nodes) <= _MAX_BARS:
        box = _bars(network, nodes, width)
    elif layer == 1 and structure.input_picture is not None and len(nodes) <= _MAX_TILES:
        box = _grid("weights", nodes, width)
    elif len(network.inputs) <= 2 and len(structure.hidden) <= _MAX_REGION_TILES and not is_last:
        box = _grid("regions", nodes, width)
    else:
        box = _grid("values", nodes, width)
    return replace(box, key=layer, title=_title(network, layer, picture))


def shape_text(picture: Ints) -> str:
    channels, height, width = picture.shape
    return f"{height} × {width}" + f" × {channels}" * (channels > 1)


def _title(network: Network, layer: int, picture: Ints | None) -> str:
    nodes = network.structure.layers[layer]
    size = str(len(nodes)) if picture is None else shape_text(picture)
    if layer == 0:
        return size if picture is not None else f"{size} input{'s' * (len(nodes) > 1)}"
    activation = network.structure.activation_of(nodes)
    return size if picture is not None and activation == "linear" else f"{size} · {activation}"


def tiled(count: int, columns: int, width: float, height: float) -> Floats:
    """Lay out `count` rectangles of one size, row by row from the origin."""
    row, column = np.divmod(np.arange(count), columns)
    return np.column_stack([column * width, row * height, np.full(count, width), np.full(count, height)])


def _best_fit(count: int, width: float, aspect: float, tallest: float) -> tuple[int, float]:
    """Choose the columns that give the largest tiles of this aspect, and find the height of one."""
    columns = np.arange(1, count + 1)
    heights = np.minimum((width - 2 * _PAD) / columns / aspect, (HEIGHT - 2 * _PAD) / -(-count // columns))
    best = int((np.minimum(heights, tallest) * np.where(count % columns, _RAGGED, 1)).argmax())
    return best + 1, min(float(heights[best]), tallest)


def _frame(tiles: Floats) -> Floats:
    return np.array([0, 0, *(tiles[:, :2] + tiles[:, 2:]).max(axis=0) + _PAD])


def _grid(kind: str, nodes: Ints, width: float) -> NodeBox:
    aspect, tallest = (1.45, 30.0) if kind == "values" else (0.96, 72.0)
    columns, height = _best_fit(len(nodes), width, aspect, tallest)
    cells = tiled(len(nodes), columns, height * aspect, height) + np.array([_PAD, _PAD, 0, 0])
    return NodeBox(kind, 0, _frame(cells), nodes, cells)


def pixel_cells(panel: Floats, height: int, width: int) -> Floats:
    """Cut a rectangle into a grid of cells, row by row."""
    return tiled(height * width, width, panel[2] / width, panel[3] / height) + np.append(panel[:2], (0, 0))


def _picture(picture: Ints, width: float) -> NodeBox:
    """Shape a grey or a colour picture. The channels of one pixel share its cell."""
    rows, columns = picture.shape[1:]
    pixel = min(min(width, 144) / columns, HEIGHT / rows)
    rect = np.array([0, 0, pixel * columns, pixel * rows])
    cells = np.tile(pixel_cells(rect, rows, columns), (len(picture), 1))
    return NodeBox("picture", 0, rect, picture.ravel(), cells, panels=rect[None], members=(picture,))


def _maps(picture: Ints, width: float, sheets: Ints | None) -> NodeBox:
    """Shape a stack of feature maps, with a panel for each. A convolution has each kernel before its map."""
    count, rows, columns = picture.shape
    aspect, kernel = min(max(columns / rows, 0.25), 4), 0 if sheets is None else 1.8 if rows == 1 else 0.95
    across, height = _best_fit(count, width, aspect + kernel, 132)
    tiles = tiled(count, across, height * (aspect + kernel), height) + np.array([_PAD, _PAD, 0, 0])
    margin = min(height / 14, 4) * np.array([1, 1, -2, -2])
    panels = tiles + margin + kernel * height * np.array([1, 0, -1, 0])
    cells = np.vstack([pixel_cells(panel, rows, columns) for panel in panels])
    box = NodeBox("maps", 0, _frame(tiles), picture.ravel(), cells, panels=panels, members=tuple(picture))
    if sheets is None:
        return box
    room = np.array([kernel * height, height]) + margin[2:]
    size = np.array(sheets.shape[:0:-1]) * (room / sheets.shape[:0:-1]).min()
    kernels = np.hstack([tiles[:, :2] + margin[:2] + (room - size) / 2, np.tile(size, (count, 1))])
    return replace(box, kernels=kernels, kernel_edges=sheets)


def _text_room(texts: list[str], most: int = _MAX_LETTERS) -> float:
    return min(max(map(len, texts)), most) * _LETTER


def _named_rows(network: Network, nodes: Ints) -> NodeBox | None:
    """Shape a list of the inputs, if they are few enough. The categories of one column share a row."""
    rows = as_columns(network.nodes_at(nodes))
    lists = math.ceil(len(rows) / _ROWS_PER_LIST)
    if lists > _MAX_LISTS:
        return None
    labels = short_names([row.name for row in rows], _MAX_LETTERS if lists == 1 else 30 // lists)
    members = tuple(nodes[row.places] for row in rows)
    length = math.ceil(len(rows) / lists)
    height, strip = min((HEIGHT - 2 * _PAD) / length, 30), 34.0 if len(rows) < len(nodes) else 16.0
    if lists == 1:
        values = [node.category or "−0.888" for node in network.nodes_at(nodes)]
        width = _text_room(labels) + _text_room(values, _MAX_CATEGORY_LETTERS) + strip + 26
    else:
        width = _text_room(labels) + strip + 18
    panels = tiled(len(rows), length, height, width)[:, [1, 0, 3, 2]] + (_PAD, _PAD, 0, 0)
    side = min(height - 3, 16)
    cells = [
        pixel_cells(np.array([x + width - strip - 2, y + (height - side) / 2, strip, side]), 1, len(row))
        for (x, y), row in zip(panels[:, :2].tolist(), members, strict=True)
    ]
    nodes, frame = np.concatenate(members), _frame(panels)
    return NodeBox(
        "rows", 0, frame, nodes, np.vstack(cells), panels=panels, members=members, labels=(*labels,)
    )


def output_labels(network: Network) -> list[str]:
    """Name each output: by its class alone when they are all classes of one column."""
    nodes = network.nodes_at(network.outputs)
    if len(nodes) > 1 and len({node.column for node in nodes}) == 1 and all(n.category for n in nodes):
        return [str(node.category) for node in nodes]
    return [node.name if node.other is None else f"{node.name} = {node.category}" for node in nodes]


def _bars(network: Network, nodes: Ints, width: float) -> NodeBox:
    """Shape a row for each output: its circle, its name unless that fits inside, its bar and its value."""
    labels = short_names(output_labels(network), _MAX_LETTERS)
    height = min(HEIGHT / len(nodes), 31)
    side = min(height - 2, 25)
    names = 0 if max(map(len, labels)) <= 2 else _text_room(labels) + 8
    panels = tiled(len(nodes), 1, max(min(width, 184), side + names + 104), height)
    cells = panels * (0, 1, 0, 0) + (2, (height - side) / 2, side, side)
    rect, members = np.array([0, 0, panels[0, 2], height * len(nodes)]), tuple(nodes[:, None])
    return NodeBox("bars", 0, rect, nodes, cells, panels=panels, members=members, labels=(*labels,))
