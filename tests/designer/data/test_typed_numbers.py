"""Numbers as they are typed into the data dialogs."""

import pytest
from PySide6.QtWidgets import QApplication, QLineEdit


def retype(ui, field, text):
    ui.click(widget=field)
    ui.press("Ctrl+A")
    ui.type(text)


@pytest.mark.parametrize(("text", "rows"), [("2,000", 2000), ("2.000", 2000), ("1e3", 1000), ("20,5", None)])
def test_a_decimal_comma_does_not_multiply_the_rows(ui, text, rows):
    ui.command("generate_data")
    retype(ui, ui.find("Rows", QLineEdit), text)
    ui.settle()
    plan = QApplication.activeModalWidget().plan
    assert (plan and len(plan.data)) == rows
