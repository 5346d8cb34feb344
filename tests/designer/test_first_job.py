"""Build XOR from a blank canvas, see it, save it and open it again."""

import numpy as np
from driver import pixels

from neurodraft.core import evaluate
from neurodraft.core.formats.project_file import dumps

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
EDGES = [
    ("x1", "h1", ""),
    ("x2", "h1", ""),
    ("x1", "h2", ""),
    ("x2", "h2", ""),
    ("b1", "h1", "-0,5"),
    ("b1", "h2", "−3/2"),
    ("h1", "y1", ""),
    ("h2", "y1", "-1"),
    ("b1", "y1", "-5e-1"),
]


def table_column(ui, title):
    model = ui.page("Table").grid.model()
    column = [heading.title for heading in ui.page("Table").grid.sheet.headings].index(title)
    return [model.index(row, column).data() for row in range(model.rowCount())]


def region_is_blue(ui, points):
    plot = ui.page("Regions").plot
    picture = pixels(plot)
    return [
        bool(picture[y, x, 2] > picture[y, x, 0] + 30) for x, y in plot.frame.to_pixels(points).astype(int)
    ]


def test_with_the_mouse(blank, launch, tmp_path):
    ui = blank
    spots = {"input": [(90, 120), (90, 290)], "hidden": [(360, 120), (360, 290)], "bias": [(200, 470)]}
    for kind, points in (spots | {"output": [(620, 210)]}).items():
        tile = ui.window.node_palette.tiles[kind]
        for x, y in points:
            offset = tile.mapFromGlobal(ui.canvas.mapToGlobal(ui.canvas.rect().topLeft()))
            ui.drag(tile.rect().center(), (offset.x() + x, offset.y() + y), tile)
    for source, target, weight in EDGES:
        ui.drag(ui.port(source), ui.centre(target))
        ui.type(weight + "\n" * bool(weight))
    ui.pick(ui.page("Table").targets, "XOR")

    assert table_column(ui, "y1") == ["0", "1", "1", "0"]
    assert table_column(ui, "") == ["✓"] * 4
    assert ui.window.verdict.text.text() == "✓ 4 of 4 rows right"
    assert region_is_blue(ui, np.array(CORNERS) - 0.12) == [False, True, True, False]
    assert "•" in ui.window.windowTitle()

    drawn = dumps(ui.session.project)
    ui.choose_file(tmp_path / "my xor")
    ui.press("Ctrl+S")
    assert ui.window.windowTitle() == "my xor.ndraft — Neurodraft"
    ui.press("Ctrl+Q")

    again = launch()
    assert dumps(again.session.project) == drawn == (tmp_path / "my xor.ndraft").read_bytes()
    assert table_column(again, "y1") == ["0", "1", "1", "0"]
    assert not again.document.modified


def test_with_the_keyboard_alone(ui):
    ui.press("Ctrl+N", "I", "I", "B", "H", "H", "O")

    def go_to(name):
        while ui.network.names(ui.session.selection.nodes) != [name]:
            ui.press("Tab")

    for source, target, weight in EDGES:
        ui.press("Esc", "Esc")
        go_to(source)
        ui.press("C")
        go_to(target)
        ui.press("Return")
        ui.type(weight + "\n")
    assert evaluate(ui.network, CORNERS)[:, 0].tolist() == [0, 1, 1, 0]
