"""Painting the deltas and gradients that the working has found so far, each beside its neuron or edge."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ..document.session import FoundGradients
from ..widgets.painting import around, draw_pill, draw_text, text_width
from ..widgets.sprites import draw_sprite
from ..widgets.theme import blend, pen, theme
from .fading import paint_fading
from .scene import Scene

_ALONG = (0.5, 0.62, 0.38, 0.72, 0.28, 0.8, 0.2)


def _spots(scene: Scene, entry: int, width: float, height: float) -> list[tuple[float, float]]:
    """List the centres at which the label of a weight or a neuron may stand, the best first."""
    if (node := entry - len(scene.network.weights)) >= 0:
        body, tag = scene.body(node), scene.bias_tag(node)
        (x, _), y = scene.points[node].tolist(), (tag[1] if tag else body).bottom() + height / 2 + 3
        aside = (body.width() + width) / 2 + 4
        beside = [(x + side * aside, body.bottom() + down * height) for down in (0, 1) for side in (1, -1)]
        return [(x, y), (x, y + height + 1), *beside, (x, y + 2 * height + 2)]
    x0, y0, x1, y1 = scene.centre_lines(np.array([entry]))[0].tolist()
    spots = [(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) for share in _ALONG]
    if label := scene.weight_labels.get(entry):
        centre, gap = label[1].center(), (label[1].height() + height) / 2 + 1
        spots = [(centre.x(), centre.y() + gap), (centre.x(), centre.y() - gap), *spots]
    return spots


def _is_in_closed_part(scene: Scene, entry: int) -> bool:
    network, node = scene.network, entry - len(scene.network.weights)
    return (
        network.structure.has_parts
        and not scene.drawing.is_loose[node if node >= 0 else network.targets[entry]]
    )


def gradient_labels(scene: Scene, found: FoundGradients | None) -> list[tuple[str, QRectF]]:
    """Place each label where it covers nothing. One with no room is left out, unless it is the latest."""
    if not found or found.structure is not scene.network.structure:
        return []
    size, labels = scene.size(14, 11), []
    weights = [[*rect.center().toTuple(), *rect.size().toTuple()] for _, rect in scene.weight_labels.values()]
    taken = np.vstack([scene.obstacles + np.array([scene.camera.x, scene.camera.y, 0, 0]), *weights])
    deltas = [number for number, (_, _, is_delta) in enumerate(found.labels) if is_delta]
    # A network that hides its weights has no room for all its gradients either, only for the last neuron's.
    first, latest = max(deltas, default=0) * scene.is_overview, len(found.labels) - 1
    for number in dict.fromkeys([*deltas, *range(first, latest + 1)]):
        entry, text, _ = found.labels[number]
        if _is_in_closed_part(scene, entry):
            continue
        extent = text_width(text, size, True) + size, size * 1.45
        spots = np.array(_spots(scene, entry, *extent))
        free = np.all(np.any(abs(spots[:, None] - taken[:, :2]) >= (taken[:, 2:] + extent) / 2, -1), -1)
        if free.any() or number == latest:
            x, y = spots[free.argmax()].tolist()
            labels.append((text, around(x, y, *extent)))
            taken = np.vstack([taken, (x, y, *extent)])
    return labels


def _draw_label(painter: QPainter, rect: QRectF, text: str, size: int) -> None:
    colors = theme.colors
    draw_pill(painter, rect, pen(colors.spotlight), blend(colors.paper, colors.spotlight, 0.35))
    draw_text(painter, rect, text, size, colors.ink, bold=True)


def paint_gradients(painter: QPainter, scene: Scene, found: FoundGradients | None) -> None:
    paint_fading(painter, scene, found)
    for text, rect in gradient_labels(scene, found):
        draw_sprite(painter, _draw_label, rect, text, scene.size(14, 11), margin=1, cached=scene.cacheable)
