"""Opening the models that people have, in the window."""

import gzip

from onnx_models import SAMPLING_AGENT, model_from
from PySide6.QtWidgets import QApplication, QLabel


def test_the_outputs_that_can_be_imported_are_offered_and_can_be_chosen_again(ui, tmp_path):
    packed = tmp_path / "agent.onnx.gz"
    packed.write_bytes(gzip.compress(model_from(tmp_path / "agent.onnx", SAMPLING_AGENT).read_bytes()))
    ui.choose_file(packed)
    ui.press("Ctrl+O")
    ui.settle()
    assert not ui.find("sampled").isEnabled()
    assert any("RandomNormalLike" in x.text() for x in QApplication.activeModalWidget().findChildren(QLabel))
    ui.push("Import")
    ui.settle()
    assert (ui.document.name, ui.network.names(ui.network.outputs)) == ("agent", ["mean", "value"])
    ui.push("Choose outputs…")
    ui.settle()
    ui.find("mean").setFocus()
    ui.press("Space")
    ui.push("Import")
    ui.settle()
    assert ui.network.weights.tolist() == [3, 4]


def test_another_programs_model_is_named_with_a_line_to_copy(ui, tmp_path):
    before = ui.network
    (tmp_path / "digits.keras").write_bytes(b"PK\3\4")
    for command in ("open", "import_onnx"):
        QApplication.clipboard().clear()
        ui.choose_file(tmp_path / "digits.keras")
        ui.command(command)
        assert "Keras model" in ui.notice
        ui.push("Copy the line")
        assert QApplication.clipboard().text().endswith(".export('digits.onnx', format='onnx')")
    assert ui.network is before


def test_a_classifier_finds_the_column_of_its_classes_in_a_table(ui, cli, tmp_path):
    model = model_from(
        tmp_path / "birds.onnx",
        """m (float[n,1] x) => (string[n] label, float[n,3] scores) {
        label, scores = ai.onnx.ml.LinearClassifier<coefficients = [-9.0, 0.0, 9.0],
            intercepts = [13.0, 0.0, -22.0], classlabels_strings = ["tit", "jay", "owl"],
            post_transform = "SOFTMAX">(x)}""",
    )
    table = tmp_path / "birds.csv"
    table.write_text("kind,x1,year\n" + "tit,1,2008\njay,2,2009\nowl,3,2007\n" * 3, "utf-8")
    assert '"accuracy": 1' in cli("score", model, table, "--json").out
    for path in (model, table):
        ui.window.open_path(path)
        ui.settle()
    ui.press("Return")
    ui.settle()
    assert ui.network.names(ui.network.outputs) == ["tit", "jay", "owl"]
    assert "9 of 9" in ui.window.verdict.text.text()
