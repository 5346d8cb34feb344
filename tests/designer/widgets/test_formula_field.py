from neurodraft.designer.widgets.formula_field import FormulaField


def test_a_mistake_is_underlined_as_it_is_typed_and_goes_when_mended(qtbot):
    qtbot.addWidget(field := FormulaField("Formula", ["x1", "<b>"]))
    field.show()
    seen = []
    field.changed.connect(lambda: seen.append(field.formula and field.formula.text))
    qtbot.keyClicks(field.edit, "2*(x1")
    assert field.edit.underlined == (2, 3) and "never closed" in field.message.text()
    qtbot.keyClicks(field.edit, "-`<b>`)^2")
    assert field.edit.underlined is None and field.message.text() == "= 2 × (x1 − `<b>`)²"
    assert seen[:2] == ["2", None] and seen[-1] == "2*(x1-`<b>`)^2"
    qtbot.addWidget(field := FormulaField("Formula", ["x2"]))
    qtbot.keyClicks(field.edit, "2*(x1-x2)^2")
    assert field.formula is None and field.edit.underlined == (3, 5) and "“x2”" in field.message.text()
