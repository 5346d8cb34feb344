from PySide6.QtWidgets import QApplication

from neurodraft.core.network.layers import layered
from neurodraft.core.network.pictures import PictureShape


def test_add_layers(blank):
    blank.press("Ctrl+Shift+A")
    dialog = QApplication.activeModalWidget()
    for field, text in ((dialog.inputs, "6"), (dialog.hidden, "10"), (dialog.outputs, "2")):
        field.setFocus()
        blank.press("Ctrl+A")
        blank.type(text)
    assert (dialog.count.text(), dialog.suggestion.text()) == (
        "6-10-2 has 92 parameters.",
        "Use √(6 × 2) ≈ 3",
    )
    blank.press("Return")
    assert blank.window.status.summary.text().startswith("6-10-2  ·  80 weights + 12 biases")
    assert len(blank.canvas.scene.visible_nodes) == 18


def test_add_layers_takes_convolutions_and_says_when_they_do_not_fit(ui):
    ui.open(layered([PictureShape(1, 6, 6), 2]))
    ui.press("Ctrl+Shift+A")
    dialog = QApplication.activeModalWidget()
    ui.type("conv:2:7")
    assert "only 6×6" in dialog.count.text() and not dialog.ok.isEnabled()
    ui.press("Ctrl+A")
    ui.type("conv:2:3, pool:2, 5")
    ui.press("Return")
    assert ui.window.status.summary.text().startswith("6×6-4×4×2-2×2×2-5-2  ·  68 weights + 9 biases")


def test_add_layers_extends_the_network_and_can_keep_shortcuts(ui):
    ui.open(layered([2, 3, 1], "relu"))
    before = ui.session.project
    ui.press("Ctrl+Shift+A")
    dialog = QApplication.activeModalWidget()
    ui.type("5")
    assert dialog.count.text() == "The network becomes 2-3-5-1." and not dialog.inputs.isVisible()
    ui.click((8, dialog.shortcuts.height() / 2), dialog.shortcuts)
    ui.press("Return")
    assert ui.network.weights[:9].tolist() == before.network.weights.tolist()
    assert (len(ui.network.weights), ui.network.nodes[-1].activation) == (9 + 15 + 5, "relu")
    ui.press("Ctrl+Z")
    assert ui.session.project is before
