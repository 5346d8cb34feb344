"""Data → Predict for a file, and honest test rows in the window."""

import csv

import pytest

from neurodraft.core import evaluate, save
from neurodraft.core.building import project_for_data, with_test_share
from neurodraft.core.data.generators import generate
from neurodraft.core.data.tables import read_text

KNOWN = "size,colour,kind\n" + "".join(
    f"{n}.5,{['red', 'blue'][n % 2]},{'ab'[n % 3 > 0]}\n" for n in range(12)
)


def predict(ui, source, output):
    ui.choose_file(source)
    ui.choose_file(output)
    ui.command("predict")
    ui.settle()


def test_new_rows_come_back_as_typed_and_as_the_command_prints_them(ui, tmp_path, cli):
    ui.open(project_for_data(read_text(KNOWN)))
    project, source = ui.session.project, tmp_path / "new.csv"
    source.write_text(
        "key,colour,size,note\n00123,red,1.50,1\n00124,green,,2\n00125,blue,2,Müller\n", "utf-8"
    )
    predict(ui, source, tmp_path / "out.csv")
    text = (tmp_path / "out.csv").read_text("utf-8-sig")
    rows = list(csv.reader(text.splitlines()))
    assert [",".join(row[:4]) for row in rows] == source.read_text("utf-8").splitlines()
    assert float(rows[1][4]) == pytest.approx(evaluate(project.network, [[1.5, 0, 1]])[0, 0])
    assert ui.session.project is project and "3 rows" in ui.notice and "“green”" in ui.notice
    save(project, "net.ndraft")
    assert cli("eval", "net.ndraft", source, "--keep", "--classes").out == text


def test_a_table_that_does_not_fit_writes_nothing(ui, tmp_path):
    ui.open(project_for_data(read_text(KNOWN)))
    (tmp_path / "new.csv").write_text("size,shade\n1,red\n")
    predict(ui, tmp_path / "new.csv", tmp_path / "out.csv")
    assert "no column for “colour”" in ui.notice and not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("command", ["train", "step", "solve"])
def test_learnt_rows_follow_the_weights_through_undo_and_fresh_weights(ui, qtbot, command):
    def test_rows():
        return with_test_share(ui.session.project, 0.5).samples().test.sum()

    project = project_for_data(generate("moons", 60), [2], test_share=0.2)
    ui.open(project.but(training=project.training.but(epochs=2, l2=0.0)))
    ui.command(command)
    qtbot.waitUntil(lambda: bool(ui.session.project.learnt) and not ui.document.moving, timeout=20_000)
    ui.settle()
    assert test_rows() == 12
    ui.command("undo")
    assert test_rows() == 30
    ui.command("redo")
    assert test_rows() == 12
    ui.command("randomize")
    assert test_rows() == 30
