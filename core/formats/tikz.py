"""Writing a network as a standalone LaTeX document: a TikZ picture above its equations."""

import textwrap

import numpy as np

from .. import latex
from ..arrays import Floats
from ..errors import BadInput
from ..network import Network
from ..network.layout import tidy
from ..project import Project
from .equations import definitions, equations, function, symbols

_MOST_NODES, _MOST_EDGES = 150, 2_000
"""Beyond these the page outgrows TeX's largest length, or its memory."""
_MOST_LABELS = 24
_LONGEST_KEY = 600
_CM_PER_PIXEL = 0.0095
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


def tikz(project: Project) -> bytes:
    network = project.network
    if not network.nodes:
        raise BadInput("There is nothing to draw yet.")
    if len(network.nodes) > _MOST_NODES or len(network.weights) > _MOST_EDGES:
        raise BadInput(
            f"A TikZ figure holds at most {_MOST_NODES} nodes and {_MOST_EDGES:,} edges, and this network has "
            f"{len(network.nodes):,} and {len(network.weights):,}. Export it as an SVG or PDF figure instead."
        )
    names, renamed = symbols(network)
    letters = [2 if index in renamed else len(node.name) for index, node in enumerate(network.nodes)]
    halves = np.maximum(0.4, 0.15 + 0.1 * np.array(letters))
    places = _places(network, halves)
    lines = [_PREAMBLE % latex.PACKAGES, r"\begin{tikzpicture}"]
    for index, (node, (x, y)) in enumerate(zip(network.nodes, places.tolist(), strict=True)):
        lines.append(rf"\node[{node.kind}] (n{index}) at ({x:.2f}, {y:.2f}) {{${names[index]}$}};")
    lines += _edges(network, places, halves)
    for index, node in enumerate(network.nodes):
        if note := r"\Pi\;" * (node.combine == "product") + function(network, index):
            lines.append(rf"\node[note, fill=white, below=1pt] at (n{index}.south) {{${note}$}};")

    entries = [f"${line}$" for line in equations(network, names)]
    notes = [f"${line}$" for line in definitions(network)]
    notes += [f"${names[index]}$: {_breakable(network.nodes[index].name)}" for index in renamed]
    longest = max(np.bincount(network.targets, 2 * halves[network.sources] + 0.8).max(initial=0) + 3, 6)
    width = max(np.ptp(places[:, 0]) + 1, min(longest + 6 * bool(renamed), 15))
    lines += [
        rf"\node[below=5mm, text width={width:.1f}cm, align=flush left, font=\small]",
        "  at (current bounding box.south) {%",
        *(rf"\entry{{{entry}}}" for entry in entries),
        r"\vspace{4pt}\footnotesize",
        *(rf"\entry{{{note}}}" for note in notes),
        "};",
        r"\end{tikzpicture}",
        r"\end{document}",
    ]
    return ("\n".join(lines) + "\n").encode()


def _breakable(name: str) -> str:
    pieces = textwrap.wrap(name[:_LONGEST_KEY], 4 if not latex.printable(name) else 12, drop_whitespace=False)
    return r"\allowbreak{}".join(map(latex.escape, pieces)) + r"\dots" * (len(name) > _LONGEST_KEY)


def _places(network: Network, halves: Floats) -> Floats:
    """In centimetres: as drawn, unless nodes would overlap or lie needlessly far apart."""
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
    """The edges, strongest on top, and then their weights where there are few enough to read."""
    weights, lines, labels = network.weights, [], []
    strongest = abs(weights).max(initial=0) or 1
    along = np.array([0.5, 0.4, 0.6, 0.3, 0.7, 0.25, 0.75])
    starts, ends = places[network.sources], places[network.targets]
    taken, widths = list(places), list(halves)
    for edge in np.argsort(abs(weights), kind="stable").tolist():
        weight, source, target = weights[edge], network.sources[edge], network.targets[edge]
        style = "plus" if weight > 0 else "minus" if weight < 0 else "zero"
        width = 0.25 + 0.85 * abs(weight) / strongest
        # Among many edges, those that leave and arrive at a node's side pass no neighbour.
        sides = (
            (".east", ".west")
            if len(weights) > _MOST_LABELS and starts[edge, 0] < ends[edge, 0]
            else ("", "")
        )
        lines.append(
            rf"\draw[{style}, line width={width:.2f}pt] (n{source}{sides[0]}) -- (n{target}{sides[1]});"
        )
        if len(weights) <= _MOST_LABELS:
            spots = starts[edge] + along[:, None] * (ends[edge] - starts[edge])
            gaps = abs(spots[:, None] - np.array(taken))
            room = np.maximum(gaps[..., 0] / (np.array(widths) + 0.45), gaps[..., 1] / 0.35).min(axis=1)
            others = np.delete(np.linspace(starts, ends, 60), edge, axis=1).reshape(-1, 2)
            clear = np.linalg.norm(spots[:, None] - others, axis=2).min(axis=1, initial=0.25)
            x, y = spots[(10 * np.minimum(room, 1) + clear).argmax()]
            taken.append(np.array([x, y]))
            widths.append(0.4)
            labels.append(rf"\node[weight] at ({x:.2f}, {y:.2f}) {{${latex.number(weight)}$}};")
    return lines + labels
