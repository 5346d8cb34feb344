from PySide6.QtWidgets import QApplication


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
