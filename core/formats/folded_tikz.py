"""The TikZ picture of a folded network, and its equations with one matrix for each band."""

import numpy as np

from .. import latex
from ..arrays import Floats, Ints
from ..geometry.drawing import Drawing, EdgeBand, NodeBox, centres
from ..geometry.layer_boxes import pixel_cells
from ..network import Network
from ..network.layer_specs import Pooling
from ..network.map_layers import MapLayer, map_layers
from .equations import function

_CM = 0.021
"""The length of one of the drawing's units, which makes the figure about as wide as a page."""
_MAX_CELLS = 300
"""More cells than this are drawn as a plain grid, which keeps the file small."""
_FINEST_CM = 0.03
_SMALLEST_FONT = 3.5
_MAX_LETTERS = 22


def _point(x: float, y: float) -> str:
    return f"({x:.3f}, {-y + 0.0:.3f})"


def _rectangle(rect: Floats) -> str:
    return f"{_point(*rect[:2])} rectangle {_point(*(rect[:2] + rect[2:]))}"


def _symbol(network: Network, layer: int) -> str:
    last = len(network.structure.layers) - 1
    return r"\mathbf{x}" if layer == 0 else r"\mathbf{y}" if layer == last else rf"\mathbf{{h}}_{{{layer}}}"


def folded_picture(network: Network, drawing: Drawing) -> list[str]:
    """Draw a network of which every layer is in a box."""
    scale = _CM / drawing.unit
    floor = float(drawing.extent[1] + drawing.extent[3]) * scale
    lines = [line for band in drawing.bands for line in _band(band, scale, floor)]
    for layer, box in enumerate(box.placed(0, 0, scale) for box in drawing.boxes):
        lines += _box(box) + _kernels(network, box)
        x, top = centres(box.cells[0] if box.kind == "bars" else box.rect)[0], drawing.extent[1] * scale
        title = rf"${_symbol(network, layer)}$\\" + r"\\".join(map(latex.escape, box.title.split(" · ")))
        lines.append(rf"\node[above, align=center, font=\scriptsize] at {_point(x, top)} {{{title}}};")
    for node in network.structure.bias_nodes.tolist()[:_MAX_CELLS]:
        place = _point(*drawing.positions[node] * scale)
        name = latex.shortened(network.nodes[node].name, _MAX_LETTERS)
        lines.append(rf"\node[bias, font=\scriptsize] at {place} {{{name}}};")
    return lines


def _band(band: EdgeBand, scale: float, floor: float) -> list[str]:
    (x0, y0, w0, h0), (x1, y1, w1, h1) = band.start * scale, band.end * scale
    if band.skips:
        way = _point(x0 + w0 / 2, y0 + h0), _point(x0 + w0 / 2, floor), _point(x1 + w1 / 2, y1 + h1)
        shape = r"\draw[black!8, line width=3mm, rounded corners] {} -- {} -| {};".format(*way)
        middle, turn = _point((x0 + x1 + w0 / 2 + w1 / 2) / 2, floor), 0
    else:
        corners = (x0 + w0, y0), (x1, y1), (x1, y1 + h1), (x0 + w0, y0 + h0)
        shape = rf"\fill[black!8] {' -- '.join(_point(*corner) for corner in corners)} -- cycle;"
        middle = _point((x0 + w0 + x1) / 2, (y0 + y1 + h0 / 2 + h1 / 2) / 2)
        turn = 90 * (x1 - x0 - w0 < 0.16 * len(band.label))
    return [shape, rf"\node[note, rotate={turn}] at {middle} {{{latex.escape(band.label)}}};"]


def _grid(rect: Floats, rows: int, columns: int) -> str:
    left, top, width, height = rect.tolist()
    scope = f"shift={{{_point(left, top + height)}}}, x={width / columns:.5f}cm, y={height / rows:.5f}cm"
    corner = f"({columns}, {rows})"
    lines = rf"\draw[black!25, ultra thin, step=1] (0, 0) grid {corner}; " * (width / columns > _FINEST_CM)
    return rf"\begin{{scope}}[{scope}] {lines}\draw[black!50] (0, 0) rectangle {corner}; \end{{scope}}"


def _box(box: NodeBox) -> list[str]:
    rounding = 0 if box.kind == "picture" else 3
    frame = rf"\draw[black!75, fill=white, rounded corners={rounding}pt] {_rectangle(box.rect)};"
    lines = [] if box.kind == "bars" else [frame]
    if box.labels:
        size = min(box.panels[0, 3] * 24, 8)
        for panel, nodes, label in zip(box.panels, box.members, box.labels, strict=True):
            left, y = panel[0] + (box.cells[0, 2] + 0.08) * (box.kind == "bars"), centres(panel)[1]
            text = latex.shortened(label, _MAX_LETTERS) + f" ({len(nodes)})" * (len(nodes) > 1)
            font = rf"\fontsize{{{size:.1f}}}{{{size:.1f}}}\selectfont"
            lines.append(rf"\node[right, inner sep=1pt, font={font}] at {_point(left, y)} {{{text}}};")
        return lines + (_circles(box.cells, "double") if box.kind == "bars" else [])
    if box.members:
        return lines + [_grid(p, *nodes.shape[-2:]) for p, nodes in zip(box.panels, box.members, strict=True)]
    if len(box.nodes) <= _MAX_CELLS:
        return lines + _circles(box.cells, "thin")
    columns = int((box.cells[:, 1] == box.cells[0, 1]).sum())
    rows, rest = divmod(len(box.nodes), columns)
    lines.append(_grid(box.cells[0] * (1, 1, columns, rows), rows, columns))
    return lines + ([_grid(box.cells[-rest] * (1, 1, rest, 1), 1, rest)] if rest else [])


def _kernels(network: Network, box: NodeBox) -> list[str]:
    """Draw each kernel of a convolution as a grid, with its weights if they can be read."""
    lines = []
    for rect, edges in zip(box.kernels, box.kernel_edges, strict=True):
        lines.append(_grid(rect, *edges.shape))
        cells = pixel_cells(rect, *edges.shape)[edges.ravel() >= 0]
        if (size := min(cells[0, 2] * 13, 8)) >= _SMALLEST_FONT:
            for centre, weight in zip(
                centres(cells), network.weights[edges[edges >= 0]].tolist(), strict=True
            ):
                number = latex.number(round(weight, 1), 2)
                lines.append(rf"\node[scale={size / 10:.2f}] at {_point(*centre)} {{${number}$}};")
    return lines


def _circles(cells: Floats, style: str) -> list[str]:
    radius = cells[0, 2:].min() * 0.38
    return [
        rf"\draw[black!75, {style}] {_point(*centre)} circle ({radius:.3f});" for centre in centres(cells)
    ]


def layer_equations(network: Network) -> list[str]:
    """Write each layer as one equation of vectors, with the size of each matrix."""
    structure = network.structure
    layers, numbers = structure.layers, structure.layer_numbers
    reads = np.zeros((len(layers), len(layers)), bool)
    real = ~structure.is_bias[network.sources]
    reads[numbers[network.targets[real]], numbers[network.sources[real]]] = True
    return [_equation(network, n, np.flatnonzero(reads[n])) for n in range(1, len(layers))]


def _map_terms(found: MapLayer, layer: int, source: str) -> tuple[str, list[str]]:
    """Write what a convolution or a pooling does with its `source`, and its settings."""
    size, stride, padding = (r" \times ".join(map(str, np.atleast_1d(n))) for n in found.patches.settings())
    settings = [rf"\text{{stride }} {stride}", *[rf"\text{{padding }} {padding}"] * (padding != "0")]
    if isinstance(found.spec, Pooling):
        return rf"\operatorname{{{found.spec.kind}pool}}({source})", [rf"\text{{size }} {size}", *settings]
    shape = r" \times ".join(map(str, found.kernel_edges.shape))
    return rf"K_{{{layer}}} \star {source}", [rf"K_{{{layer}}} \text{{ is }} {shape}", *settings]


def _equation(network: Network, layer: int, sources: Ints) -> str:
    structure = network.structure
    nodes, terms, sizes = structure.layers[layer], [], []
    for source in sources.tolist():
        matrix = f"W_{{{layer}}}" if source == layer - 1 else f"W_{{{layer},{source}}}"
        terms.append(rf"{matrix}\,{_symbol(network, source)}")
        sizes.append(rf"{matrix} \text{{ is }} {len(nodes)} \times {len(structure.layers[source])}")
    total = " + ".join(terms) or "0"
    if found := map_layers(network).get(layer):
        total, sizes = _map_terms(found, layer, _symbol(network, layer - 1))
    elif not structure.is_sum[nodes].all():  # no matrix product says what these neurons do
        total, sizes = rf"g_{{{layer}}}({', '.join(_symbol(network, n) for n in sources.tolist())})", []
    if structure.has_bias[nodes].any():
        total += rf" + \mathbf{{b}}_{{{layer}}}"
    is_mixed = len({structure.activations[node] for node in nodes.tolist()}) > 1
    applied = f"f_{{{layer}}}" if is_mixed else function(network, int(nodes[0]))
    total = f"{applied}({total})" if applied else total
    return r", \quad ".join([f"{_symbol(network, layer)} = {total}", *sizes])
