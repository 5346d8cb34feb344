"""The unfolded canvas at 50,000 edges, beside a plain Qt scene with an item for each edge."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView
from windows import dragging, frames, idle, row, window_on

from neurodraft.core import Project
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered


def plain_scene(network, size):
    """Per gesture, the 95th percentile of a frame. It draws thin, smooth lines as we do, and nothing else."""
    scene, view = QGraphicsScene(), QGraphicsView()
    scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)  # an index of long lines is far slower
    pens = {False: QPen(QColor("#1f6fc5"), 0), True: QPen(QColor("#d9730d"), 0, Qt.PenStyle.DashLine)}
    ends = np.hstack([network.positions[network.sources], network.positions[network.targets]]).tolist()
    lines = [
        scene.addLine(*line, pens[weight < 0])
        for line, weight in zip(ends, network.weights.tolist(), strict=True)
    ]
    nodes = [
        scene.addEllipse(x - 48, y - 48, 96, 96, QPen(QColor("black"), 0))
        for x, y in network.positions.tolist()
    ]
    for node in nodes:
        node.setFlag(node.GraphicsItemFlag.ItemIsSelectable)
    view.setScene(scene)
    view.setRenderHint(QPainter.RenderHint.Antialiasing)
    view.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
    view.resize(size)
    view.show()
    view.fitInView(scene.itemsBoundingRect(), Qt.AspectRatioMode.KeepAspectRatio)
    view.setSceneRect(-1e6, -1e6, 2e6, 2e6)
    view.centerOn(scene.itemsBoundingRect().center())
    idle(0.5)
    hidden = network.structure.hidden
    into = network.structure.incoming(hidden[0]).tolist()

    def move(number):
        nodes[hidden[0]].setX(number % 2 * 5_000)
        for edge in into:
            lines[edge].setLine(*ends[edge][:2], ends[edge][2] + number % 2 * 5_000, ends[edge][3])

    def select(number):
        scene.clearSelection()
        nodes[hidden[number]].setSelected(True)
        for edge in network.structure.incoming(hidden[number]).tolist():  # its edges stand out, as ours do
            lines[edge].setPen(QPen(QColor("#7048e8"), 0))

    acts = {
        "Pan": lambda n: view.translate(2_000 * (-1) ** n, 0),
        "Zoom": lambda n: view.scale(*[1.05 ** (-1) ** n] * 2),
        "Select": select,
        "Drag": move,
        "Undo": move,
    }
    times = {name: float(np.percentile(frames(act, 5), 95)) for name, act in acts.items()}
    view.close()
    return times


def rows():
    network = layered([784, 64, 10], "relu", "softmax")
    hidden = network.structure.hidden
    with window_on(Project(network)) as ui:
        ui.command("fold_layers")
        canvas, size = ui.canvas, ui.canvas.size()
        times = {"Pan": dragging(ui, (30, 30), button=Qt.MouseButton.MiddleButton)}
        times["Zoom"] = frames(lambda n: canvas.zoom(1.05 ** (-1) ** (n // 10), QPointF(300, 300)))
        canvas.fit()
        times["Select"] = frames(lambda n: ui.click(canvas.scene.points[hidden[n % 64]]))
        times["Drag"] = dragging(ui, canvas.scene.points[hidden[0]])
        for n in range(40):
            ui.document.edit_network(
                "Move", lambda net, n=n: edits.move(net, [hidden[0]], [(5_000.0 * n, 0)])
            )
            ui.document.edit_network("Set", lambda net, n=n: edits.set_weights(net, [n], 1))
            if n % 4 == 0:
                ui.document.edit_network("Delete", lambda net: edits.remove(net, [hidden[5]]))
        times["Undo"] = frames(lambda _: ui.document.undo(), 90)
    theirs = plain_scene(network, size)
    for name, ours in times.items():
        yield row(f"{name} at {len(network.weights):,} edges", ours, {"an item per edge": theirs[name]})
