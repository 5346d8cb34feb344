"""The outline of each kind of node, for the canvas and the palette."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from ...core.network import Kind


def face(kind: Kind, body: QRectF) -> QRectF:
    """Find the part of a node that its map fills: for an output, the inner ring."""
    inset = body.width() / 18 if kind == "output" else 0
    return body.adjusted(inset, inset, -inset, -inset)


def draw_outline(painter: QPainter, kind: Kind, body: QRectF) -> None:
    if kind in ("input", "feature"):
        painter.drawRoundedRect(body, 26, 26, Qt.SizeMode.RelativeSize)
    elif kind == "bias":
        x, y = body.center().x(), body.center().y()
        corners = (x, body.top()), (body.right(), y), (x, body.bottom()), (body.left(), y)
        painter.drawConvexPolygon([QPointF(*corner) for corner in corners])
    else:
        painter.drawEllipse(body)


def draw_shape(painter: QPainter, kind: Kind, body: QRectF, ring: float = 0.0) -> None:
    """Draw a node. `ring` is the gap between an output's circles, where the usual one is too fine."""
    draw_outline(painter, kind, body)
    if kind == "output":
        painter.drawEllipse(body.adjusted(ring, ring, -ring, -ring) if ring else face(kind, body))
