"""The boxes, ports and wires of parts in a TikZ picture."""

from ..arrays import Floats, Ints
from ..geometry.drawing import Drawing
from ..latex import shortened
from ..network import Network
from ..network.parts.uses import member_of, port_of

_MAX_TITLE, _MAX_PORT_NAME = 24, 9


def part_boxes(network: Network, drawing: Drawing, stretch: Floats) -> list[str]:
    """Draw each box or frame, with a node for each port. `stretch` turns positions into centimetres."""
    lines = []
    for box in drawing.boxes:
        (left, top), (right, bottom) = box.rect[:2] * stretch, (box.rect[:2] + box.rect[2:]) * stretch
        style = "fill=black!4, semithick" if box.kind == "part" else "densely dashed"
        lines += [
            rf"\draw[draw=black!75, rounded corners=3pt, {style}] ({left:.2f}, {top:.2f}) "
            rf"rectangle ({right:.2f}, {bottom:.2f});",
            rf"\node[below, font=\small\bfseries] at ({(left + right) / 2:.2f}, {top:.2f}) "
            rf"{{{shortened(box.title, _MAX_TITLE)}}};",
        ]
        for port, node in zip(box.ports.tolist(), network.nodes_at(box.ports), strict=True):
            x, y = drawing.positions[port] * stretch
            side = "right" if port_of(node) == "in" else "left"
            lines += [
                rf"\node[draw=black!75, fill=white, circle, inner sep=1.4pt] (n{port}) "
                rf"at ({x:.2f}, {y:.2f}) {{}};",
                rf"\node[note, {side}=2pt] at (n{port}) "
                rf"{{{shortened(member_of(node).name, _MAX_PORT_NAME)}}};",
            ]
    return lines


def part_wires(network: Network, edges: Ints) -> list[str]:
    ends = zip(network.sources[edges].tolist(), network.targets[edges].tolist(), strict=True)
    return [rf"\draw[plus] (n{source}) -- (n{target});" for source, target in ends]
