"""Writing a network as a standalone LaTeX document: a TikZ picture above its equations."""

import textwrap

import numpy as np

from .. import latex
from ..arrays import Floats
from ..errors import BadInput
from ..geometry.folding import can_fold, fold_layers, opens_folded
from ..geometry.part_boxes import draw_parts
from ..network import Network, edits
from ..network.layout import tidy
from ..network.parts.uses import wires
from ..project import Project
from .equations import definitions, equations, function, symbols
from .folded_tikz import folded_picture, layer_equations
from .part_tikz import part_boxes, part_wires

_MAX_NODES, _MAX_EDGES = 150, 2_000
"""Beyond these the page outgrows TeX's largest length, or its memory."""
_MAX_LABELS = 24
_KEY_LETTERS = 6_000
"""Shared among the names that are listed under the equations."""
_RIGHT = np.array([1.0, 0.0])
_POINTS = 61
_BENDS = (0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2.2, -2.2, 3, -3)
_CM_PER_PIXEL = 0.0095
_PART_STRETCH = _CM_PER_PIXEL * np.array([1.0, -1.0])
_LARGEST_CM = 240
_PREAMBLE = r"""\documentclass[border=6pt]{standalone}
%s
\usepackage{tikz}
\usetikzlibrary{arrows.meta}
\definecolor{positive}{HTML}{1F6FC5}
\definecolor{negative}{HTML}{D9730D}
\tikzset{
  unit/.style={draw=black!75, fill=white, semithick, minimum size=8mm, inner xsep=4pt},
  input/.style={unit, rounded corners=1pt, fill=black!5},
  feature/.style={input, fill=white},
  bias/.style={unit, densely dotted, minimum size=6mm},
  hidden/.style={unit, rounded corners=4mm},
  output/.style={hidden, double},
  note/.style={font=\scriptsize, text=black!70, inner sep=1.5pt},
  weight/.style={font=\scriptsize, fill=white, inner sep=1pt},
  link/.style={-{Stealth[length=4pt, width=3.5pt]}, shorten >=1pt},
  plus/.style={link, draw=positive},
  minus/.style={link, draw=negative, dash pattern=on 3pt off 2pt},
  zero/.style={link, draw=black!40, dotted},
}
\newcommand{\entry}[1]{\par\hangindent=2.5em #1\par\vspace{2pt}}
\begin{document}"""


def tikz(project: Project, folded: bool | None = None) -> bytes:
    """Write the document. Unless `folded` decides, the layers are folded as when the network opens."""
    network = project.network
    if not network.nodes:
        raise BadInput("There is nothing to draw yet.")
    fits = len(network.nodes) <= _MAX_NODES and len(network.weights) <= _MAX_EDGES
    if can_fold(network) and (opens_folded(network) or not fits if folded is None else folded):
        return _folded(network)
    if not fits:
        raise BadInput(
            f"An unfolded TikZ figure holds at most {_MAX_NODES} nodes and {_MAX_EDGES:,} edges, and this "
            f"network has {len(network.nodes):,} and {len(network.weights):,}. "
            + ("Fold its layers first." if can_fold(network) else "Export an SVG or PDF figure instead.")
        )
    return _unfolded(network)


def _folded(network: Network) -> bytes:
    drawing = fold_layers(network, range(len(network.structure.layers)))
    notes = [f"${line}$" for line in definitions(network)]
    if network.structure.offsets.any() or (network.structure.scales != 1).any():
        notes.append(r"$\mathbf{x}$ and $\mathbf{y}$ are scaled, as they are inside the network.")
    return _document(folded_picture(network, drawing), layer_equations(network), notes, 14)


def _unfolded(network: Network) -> bytes:
    names, renamed = symbols(network)
    letters = [2 if index in renamed else len(node.name) for index, node in enumerate(network.nodes)]
    halves = np.maximum(0.4, 0.15 + 0.1 * np.array(letters))
    drawing, is_wire = draw_parts(network), wires(network)
    halves[~drawing.is_loose] = 0.05
    places = drawing.positions * _PART_STRETCH if drawing.boxes else _places(network, halves)
    lines, shown = part_boxes(network, drawing, _PART_STRETCH), drawing.lines[0]
    loose = [(index, network.nodes[index]) for index in np.flatnonzero(drawing.is_loose).tolist()]
    for index, node in loose:
        x, y = places[index].tolist()
        lines.append(rf"\node[{node.kind}] (n{index}) at ({x:.2f}, {y:.2f}) {{${names[index]}$}};")
    lines += part_wires(network, shown[is_wire[shown]])
    unweighted = np.delete(np.arange(len(is_wire)), shown[~is_wire[shown]])
    lines += _edges(edits.remove(network, edges=unweighted), places, halves)
    for index, node in loose:
        if note := {"product": r"\Pi\;", "max": r"\max\;"}.get(node.combine, "") + function(network, index):
            lines.append(rf"\node[note, fill=white, below=1pt] at (n{index}.south) {{${note}$}};")

    notes = [f"${line}$" for line in definitions(network)]
    most = _KEY_LETTERS // max(len(renamed), 1)
    notes += [f"${names[index]}$: {_breakable(network.nodes[index].name, most)}" for index in renamed]
    longest = max(np.bincount(network.targets, 2 * halves[network.sources] + 0.8).max(initial=0) + 3, 6)
    width = max(np.ptp(places[:, 0]) + 1, min(longest + 6 * bool(renamed), 15))
    return _document(lines, equations(network, names), notes, width)


def _document(picture: list[str], formulas: list[str], notes: list[str], width: float) -> bytes:
    lines = [
        _PREAMBLE % latex.PACKAGES,
        r"\begin{tikzpicture}",
        *picture,
        rf"\node[below=5mm, text width={width:.1f}cm, align=flush left, font=\small]",
        "  at (current bounding box.south) {%",
        *(rf"\entry{{${formula}$}}" for formula in formulas),
        r"\vspace{4pt}\footnotesize",
        *(rf"\entry{{{note}}}" for note in notes),
        "};",
        r"\end{tikzpicture}",
        r"\end{document}",
    ]
    return ("\n".join(lines) + "\n").encode()


def _breakable(name: str, most: int) -> str:
    pieces = textwrap.wrap(name[:most], 4 if not latex.printable(name) else 12, drop_whitespace=False)
    return r"\allowbreak{}".join(map(latex.escape, pieces)) + r"\dots" * (len(name) > most)


def _places(network: Network, halves: Floats) -> Floats:
    """Place the nodes, in centimetres: as drawn, unless they would overlap or lie too far apart."""
    stretch = _CM_PER_PIXEL * np.array([max(1, 0.55 + halves.max()), -1])
    plain = tidy(network.with_nodes(node.but(name=str(index)) for index, node in enumerate(network.nodes)))
    tidied, drawn = ((each.positions - each.positions.min(axis=0)) * stretch for each in (plain, network))
    gaps = abs(drawn[:, None] - drawn)
    crowded = (gaps[..., 0] < halves[:, None] + halves + 0.2) & (gaps[..., 1] < 1.2)
    places = tidied if crowded.sum() > len(drawn) or abs(drawn).max() > 3 * abs(tidied).max() else drawn
    if abs(places).max() > _LARGEST_CM:
        raise BadInput("The network is too long for a TeX page. Export it as an SVG or PDF figure instead.")
    return places


def _edges(network: Network, places: Floats, halves: Floats) -> list[str]:
    """Draw the edges, strongest on top, and then their weights where there are few enough to read."""
    weights, lines, paths = network.weights, [], []
    strongest, few = abs(weights).max(initial=0) or 1, len(weights) <= _MAX_LABELS
    order = np.argsort(abs(weights), kind="stable")
    for edge in order.tolist():
        weight, source, target = float(weights[edge]), int(network.sources[edge]), int(network.targets[edge])
        start, end, sides = places[source], places[target], ("", "")
        if not few and start[0] + halves[source] < end[0] - halves[target]:
            # Edges that leave and arrive at a node's side pass none of its neighbours.
            start, end = start + halves[source] * _RIGHT, end - halves[target] * _RIGHT
            sides = ".east", ".west"
        path, control = _route(
            start, end, *(np.delete(each, [source, target], 0) for each in (places, halves))
        )
        paths.append(path)
        way = "--" if control is None else f".. controls ({control[0]:.2f}, {control[1]:.2f}) .."
        style = "plus" if weight > 0 else "minus" if weight < 0 else "zero"
        width = 0.25 + 0.85 * (abs(weight) / strongest)
        lines.append(
            rf"\draw[{style}, line width={width:.2f}pt] (n{source}{sides[0]}) {way} (n{target}{sides[1]});"
        )
    return lines + (_labels(weights[order], np.array(paths), places, halves) if few else [])


def _route(start: Floats, end: Floats, places: Floats, halves: Floats) -> tuple[Floats, Floats | None]:
    """Find points on the straightest way that misses the other nodes, and its control point if it bends."""
    between = (places[:, 0] > min(start[0], end[0])) & (places[:, 0] < max(start[0], end[0]))
    # A node takes more room below, where its activation is printed.
    centres, room = places[between] - [0, 0.12], halves[between] + 0.05
    across = (end - start)[::-1] * [-1, 1] / (np.linalg.norm(end - start) or 1)
    t, tried = np.linspace(0, 1, _POINTS)[:, None], []
    for bend in _BENDS:
        control = (start + end) / 2 + bend * across
        path = (1 - t) ** 3 * start + 3 * t * (1 - t) * control + t**3 * end
        gaps = abs(path[:, None] - centres)
        hits = ((gaps[..., 0] < room) & (gaps[..., 1] < 0.6)).any(axis=0).sum()
        tried.append((hits, path, control if bend else None))
        if not hits:
            break
    return min(tried, key=lambda way: way[0])[1:]


def _labels(weights: Floats, paths: Floats, places: Floats, halves: Floats) -> list[str]:
    """Put each weight on its path, clear of nodes and other weights and, if possible, of other edges."""
    taken = [*places, *(places - [0, 0.25]), *(places - [0, 0.55]), *(places + 0.25 * _RIGHT[::-1])]
    widths, labels = np.tile(halves, 4).tolist(), []
    nearest_middle = np.argsort(abs(np.arange(_POINTS) - _POINTS // 2), kind="stable")[: _POINTS * 2 // 3]
    for edge, weight in enumerate(weights.tolist()):
        spots, others = paths[edge, nearest_middle, None], np.delete(paths, edge, axis=0).reshape(-1, 2)
        gaps = abs(spots - np.array(taken))
        room = np.maximum(gaps[..., 0] / (np.array(widths) + 0.45), gaps[..., 1] / 0.35).min(axis=1)
        clear = np.linalg.norm(spots - others, axis=2).min(axis=1, initial=0.35)
        x, y = spots[(10 * np.minimum(room, 1) + clear).argmax(), 0]
        taken.append(np.array([x, y]))
        widths.append(0.4)
        labels.append(rf"\node[weight] at ({x:.2f}, {y:.2f}) {{${latex.number(weight)}$}};")
    return labels
