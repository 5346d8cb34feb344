from driver import Driver
from PySide6.QtWidgets import QApplication

from neurodraft.core import evaluate
from neurodraft.core.formats.project_file import dumps
from neurodraft.designer.window import Window


def test_copy_and_paste_between_windows(ui):
    ui.press("Ctrl+A", "Ctrl+C", "Ctrl+Shift+N")
    other = Driver(Window.all[-1])
    other.press("Ctrl+V")
    assert evaluate(other.network, [[0, 1], [1, 1]]).tolist() == [[1], [0]]
    other.press("Ctrl+D")
    assert len(other.network.weights) == 18
    assert len({tuple(position) for position in other.network.positions.tolist()}) == 14


def test_paste_obeys_the_rules(ui):
    QApplication.clipboard().setText(
        dumps(ui.session.project).decode().replace('"from": "x1"', '"from": "XOR"')
    )
    ui.press("Ctrl+V")
    assert "cycle" in ui.notice
    assert not ui.document.modified


def test_a_duplicate_keeps_the_edges_and_an_output_becomes_hidden_and_back(ui):
    ui.click(ui.body("AND"))
    ui.press("Ctrl+D")
    assert (ui.weight("b1", "AND1"), ui.weight("AND1", "XOR")) == (-1.5, ui.weight("AND", "XOR"))
    for kind in ("output", "hidden"):
        ui.press("M")
        assert ui.network.nodes[ui.network.index("AND1")].kind == kind
